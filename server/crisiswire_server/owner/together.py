"""Ingesting a few posts for each of many streams, with one reading and one commit for all.

The engines are not fed here: a batch costs them much the same whatever its size, so they catch up later.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from crisiswire.v1.ingest_pb2 import ClassifyAndIngestRequest as Request
from crisiswire_engine.lang import BY_NUMBER
from crisiswire_engine.models import Models
from crisiswire_engine.reading import read
from crisiswire_server import clock
from crisiswire_server.owner.intake import Incoming
from crisiswire_server.owner.live_stream import LiveStream
from crisiswire_server.owner.residents import Residents
from crisiswire_server.owner.results import Ingested, responses
from crisiswire_server.storage.log import OwnedLog
from crisiswire_server.storage.records import Record
from crisiswire_server.storage.tray import Tray

MOST_UNFILED = 128


class Part(NamedTuple):
    position: int
    stream: LiveStream
    requests: Sequence[Request]
    posts: int


def ingest_together(
    runs: Sequence[Sequence[Request]], residents: Residents, tray: Tray | None, models: Models
) -> list[Ingested | None]:
    """Each run is for another stream. One that needs more than an append is left alone, and answered with None."""
    answers: list[Ingested | None] = [None] * len(runs)
    if not tray:
        return answers
    with residents.free([requests[0].stream for requests in runs]) as streams:
        by_language: dict[int, list[Part]] = defaultdict(list)
        for position, (stream, requests) in enumerate(zip(streams, runs, strict=True)):
            posts = sum(len(request.posts) for request in requests)
            fits = stream and 0 < posts <= MOST_UNFILED - stream.log.unfiled_posts
            if stream and fits and requests[0].language in (0, stream.info.language or requests[0].language):
                by_language[stream.info.language].append(Part(position, stream, requests, posts))
        prepared = [each for parts in by_language.values() for each in _prepared(parts, models)]
        if prepared:
            OwnedLog.append_together(tray, [(part.stream.log, record) for part, record, _ in prepared])
        for part, record, answer in prepared:
            part.stream.index.add(record.rows["id_key"], record.seqs)
            part.stream.unfed.append(record)
            answers[part.position] = answer
    return answers


def _prepared(parts: list[Part], models: Models) -> list[tuple[Part, Record, Ingested]]:
    """Those of the parts whose posts are all good and new. Their streams have one language."""
    requests = [request for part in parts for request in part.requests]
    incoming, first = Incoming.of([post for request in requests for post in request.posts]), parts[0].stream
    bounds, bad = list(accumulate((part.posts for part in parts), initial=0)), incoming.problems()
    plain = [
        part
        for part, (start, stop) in zip(parts, pairwise(bounds), strict=True)
        if bad.keys().isdisjoint(range(start, stop)) and part.stream.index.are_new(incoming.keys[start:stop])
    ]
    if len(plain) < len(parts):
        return _prepared(plain, models) if plain else []
    reading = read(incoming.texts, BY_NUMBER.get(first.info.language), models)
    whole = incoming.record(reading, 0, first.model_names, clock.now())
    records = whole.cut(bounds, [part.stream.log.next_seq for part in parts])
    answers = iter(
        responses([len(request.posts) for request in requests], incoming.ids, incoming.texts, reading, {}).responses
    )
    for part, record in zip(parts, records, strict=True):
        part.stream.index.reserve(record.next_seq)
    return [
        (part, record, Ingested(list(islice(answers, len(part.requests))), part.posts, 0, 0))
        for part, record in zip(parts, records, strict=True)
    ]
