"""Turning stored posts back into the engine's input."""

from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass

import numpy as np

from crisiswire_engine.kernel import Ints
from crisiswire_engine.labels import Labels
from crisiswire_engine.posts import NO_TIME, Fetch, Posts, StoredPost
from crisiswire_engine.reading import Reading, read_again
from crisiswire_server.owner.scan import Query, scan
from crisiswire_server.storage.log import Log, LogView
from crisiswire_server.storage.records import ROW, Record, Rows

CHUNK_POSTS = 1024


def engine_input(reading: Reading, record: Record) -> Posts:
    return _posts(reading, record.rows, record.seqs, record.posts)


def replay(view: LogView, seqs: Iterable[int]) -> Iterator[Posts]:
    """These posts in the order of the stream, a chunk at a time."""
    chunk: list[tuple[Record, list[int]]] = []
    for each in view.by_record(seqs):
        chunk.append(each)
        if sum(len(held) for _, held in chunk) >= CHUNK_POSTS:
            yield _read_again(chunk)
            chunk = []
    if chunk:
        yield _read_again(chunk)


def replay_record(record: Record) -> Posts:
    return _read_again([(record, record.seqs.tolist())])


@dataclass(frozen=True)
class EngineLog:
    """A log, as the engine asks of it."""

    log: Log

    def posts(self, seqs: Iterable[int]) -> list[StoredPost]:
        return self.log.posts(seqs)

    def first_copies(self, fingerprints: Set[int]) -> list[Posts]:
        first: dict[int, int] = {}
        with self.log.view() as view:
            for matches in scan(view, Query(fingerprints=np.array(sorted(fingerprints), np.uint64))):
                for fingerprint, seq in zip(matches.column("fingerprint").tolist(), matches.seqs.tolist(), strict=True):
                    first.setdefault(fingerprint, seq)
            return list(replay(view, first.values()))


def _read_again(chunk: list[tuple[Record, list[int]]]) -> Posts:
    positions = [(record, np.array(held) - record.first_seq) for record, held in chunk]
    rows = np.frombuffer(b"".join(record.rows[at].tobytes() for record, at in positions), ROW)
    texts = [text for record, at in positions for text in record.texts_at(at)]
    labels = Labels(*(np.array(rows[column]) for column in ("situational", "category", "urgency")))
    reading = read_again(texts, np.array(rows["language"]), np.array(rows["fingerprint"]), labels)

    def whole(seqs: Iterable[int]) -> list[StoredPost]:
        wanted = set(seqs)
        return [post for record, held in chunk for post in record.posts([seq for seq in held if seq in wanted])]

    return _posts(reading, rows, np.concatenate([held for _, held in chunk]), whole)


def _posts(reading: Reading, rows: Rows, seqs: Ints, whole: Fetch) -> Posts:
    times = np.where(rows["has_own_time"], rows["time"], NO_TIME)
    return Posts(reading, seqs, times, np.array(rows["author_key"]), rows["author_bytes"] > 0, whole)
