"""Alerts of sources that go silent. They go by when posts arrive, whatever times the posts give."""

from collections.abc import Iterable, Set

import numpy as np

from crisiswire.v1 import alert_pb2 as pb
from crisiswire_server.alerts.book import Route
from crisiswire_server.alerts.outbox import NEVER
from crisiswire_server.clock import to_timestamp
from crisiswire_server.owner.intake import keys_of
from crisiswire_server.storage.log import LogView

WHOLE_STREAM = ""


def sources_of(rule: pb.AlertRule) -> list[str]:
    return list(rule.sources or [WHOLE_STREAM]) if pb.TRIGGER_SILENCE in rule.triggers else []


def last_arrivals(view: LogView, from_seq: int, sources: Set[str]) -> dict[str, int]:
    named = sorted(sources - {WHOLE_STREAM})
    keys, heard = keys_of(map(str.encode, named)), dict[str, int]()
    for record in view.records(from_seq, texts=bool(named)):
        new, arrivals = record.rows["live"] & (record.seqs >= from_seq), record.rows["arrival"]
        hosts = {_host(link): seq - record.first_seq for seq, (link, _) in record.origins().items() if seq >= from_seq}
        sent = {source: new & (record.rows["author_key"] == key) for source, key in zip(named, keys, strict=True)}
        for source, rows in (sent | {WHOLE_STREAM: new}).items():
            if source and (at := hosts.get(_bare(source))) is not None:
                rows[at] = True
            if rows.any():
                heard[source] = int(np.max(arrivals[rows]))
    return heard


def hear(routes: Iterable[Route], arrivals: dict[str, int]) -> None:
    for route in routes:
        for source in route.heard.keys() & arrivals.keys():
            if source in route.silent:
                route.silent.remove(source)
                route.outbox.add(_alert(source, route.heard[source], ended=True))
            route.heard[source] = max(route.heard[source], arrivals[source])


def deadline(route: Route) -> int:
    """When its next source will count as silent."""
    allowed = route.rule.silence.ToMicroseconds()
    return min((heard + allowed for source, heard in route.heard.items() if source not in route.silent), default=NEVER)


def raise_silences(route: Route, now: int) -> None:
    for source, heard in route.heard.items():
        if source not in route.silent and heard + route.rule.silence.ToMicroseconds() <= now:
            route.silent.append(source)
            route.outbox.add(_alert(source, heard, ended=False))


def _alert(source: str, heard: int, *, ended: bool) -> pb.Alert:
    silence = pb.Silence(source=source, start_time=to_timestamp(heard), ended=ended)
    return pb.Alert(trigger=pb.TRIGGER_SILENCE, silence=silence)


def _host(link: str) -> str:
    return _bare(link.partition("://")[2].partition("/")[0].partition(":")[0])


def _bare(host: str) -> str:
    return host.lower().removeprefix("www.")
