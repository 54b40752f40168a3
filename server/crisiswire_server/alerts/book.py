"""A stream's rules, their outboxes, and how far its posts have been looked at. One transaction keeps them in step."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from msgspec import msgpack

from crisiswire.v1.alert_pb2 import AlertRule
from crisiswire_server.alerts.destination import Destination
from crisiswire_server.alerts.outbox import NEVER, Outbox
from crisiswire_server.storage.log import LogView, OwnedLog

ROUTES, TOLD, PROGRESS = "alert-rules", "alert-cases", ("alert-progress", "stream")


@dataclass
class Route:
    """A rule, with all that is kept for it."""

    content: bytes
    destination: Destination
    first_seq: int
    outbox: Outbox = field(default_factory=Outbox)
    heard: dict[str, int] = field(default_factory=dict)
    """When each of its sources last sent a post."""
    silent: list[str] = field(default_factory=list)

    @property
    def rule(self) -> AlertRule:
        return AlertRule.FromString(self.content)


@dataclass
class Progress:
    calls_seq: int = 0
    changes_seq: int = 0
    """The first posts not yet looked at for calls and silence, and for other changes."""
    figures: dict[str, dict[int, tuple[int, int]]] = field(default_factory=dict)
    """By event and kind, each total as last seen, with the event's time then."""
    due: int = NEVER
    """When there is something to do, though no post arrives."""

    @classmethod
    def stored_in(cls, view: LogView) -> Progress:
        return msgpack.decode(content, type=cls) if (content := view.entry(*PROGRESS)) else cls()


def routes_in(view: LogView) -> dict[str, Route]:
    return {name: msgpack.decode(content, type=Route) for name, content in view.entries(ROUTES)}


class Book:
    def __init__(self, log: OwnedLog) -> None:
        self._log = log
        self._saved: dict[tuple[str, str], bytes] = {}
        self._told: dict[int, dict[str, int]] = {}
        self._load()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """After a failure, such as a full disk, what is in memory goes back to what is stored."""
        try:
            yield
        except Exception:
            self._load()
            raise

    def told(self, cases: Sequence[int]) -> list[dict[str, int]]:
        """For each case, the post for which each rule last raised it. Changes to these are saved."""
        if unread := [case for case in cases if case not in self._told]:
            with self._log.view() as view:
                stored = {case: view.entry(TOLD, str(case)) for case in unread}
            self._told |= {case: msgpack.decode(content) if content else {} for case, content in stored.items()}
        return [self._told[case] for case in cases]

    def forget(self, seqs: Sequence[int]) -> None:
        """Comes before the posts leave the log, so that a crash between leaves none of their words here."""
        with self.changing():
            for route in self.routes.values():
                route.outbox.forget(set(seqs))
            self.save()

    def save(self) -> None:
        whole: dict[tuple[str, str], bytes] = {(ROUTES, name): msgpack.encode(it) for name, it in self.routes.items()}
        changes: dict[tuple[str, str], bytes | None] = dict.fromkeys(self._saved.keys() - whole.keys() - {PROGRESS})
        if self.routes:
            whole[PROGRESS] = msgpack.encode(self.progress)
            changes |= {place: content for place, content in whole.items() if self._saved.get(place) != content}
            changes |= {(TOLD, str(case)): msgpack.encode(told) for case, told in self._told.items() if told}
        elif changes:
            with self._log.view() as view:
                changes |= dict.fromkeys([PROGRESS, *((TOLD, case) for case, _ in view.entries(TOLD))])
        self._log.put_entries((*place, content) for place, content in changes.items())
        self._saved, self._told = whole, {}

    def _load(self) -> None:
        with self._log.view() as view:
            self.routes, self.progress = routes_in(view), Progress.stored_in(view)
        self._saved = {(ROUTES, name): msgpack.encode(route) for name, route in self.routes.items()}
        self._told = {}
