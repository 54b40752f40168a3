"""Finding the posts that meet a filter, by reading through the log in bounded memory."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crisiswire.limits import MAX_QUERY_CHARACTERS
from crisiswire.v1.post_pb2 import PostFilter
from crisiswire_engine.kernel import Hashes, Ints, Mask
from crisiswire_engine.labels import Category
from crisiswire_engine.text.search import containing_all, may_contain, query_terms
from crisiswire_server.clock import from_timestamp
from crisiswire_server.errors import invalid, over_limit
from crisiswire_server.owner.intake import keys_of
from crisiswire_server.storage.log import LogView
from crisiswire_server.storage.records import Record, Rows, join

EARLIEST, LATEST = -(2**63), 2**63 - 1
LABEL_CHUNK, TEXT_CHUNK = 16_384, 1024


@dataclass(frozen=True)
class Query:
    start: int = EARLIEST
    end: int = LATEST
    categories: tuple[int, ...] = ()
    terms: tuple[str, ...] = ()
    author_key: int = 0
    seqs: range = range(LATEST)
    fingerprints: Hashes | None = None

    @classmethod
    def of(cls, wanted: PostFilter) -> Query:
        if len(wanted.words) + len(wanted.place) > MAX_QUERY_CHARACTERS:
            raise over_limit(f"the words and place are longer than the limit of {MAX_QUERY_CHARACTERS} characters")
        start = from_timestamp(wanted.start_time) if wanted.HasField("start_time") else EARLIEST
        end = from_timestamp(wanted.end_time) if wanted.HasField("end_time") else LATEST
        if start is None or end is None:
            raise invalid("start_time and end_time must lie between the years 1 and 9999")
        if start >= end:
            raise invalid("start_time must be before end_time")
        if unknown := set(wanted.categories) - set(Category):
            raise invalid(f"there is no category {min(unknown)}")
        terms = query_terms(wanted.words) + ([wanted.place.strip()] if wanted.place.strip() else [])
        author_key = int(keys_of([wanted.author.encode()])[0]) if wanted.author else 0
        return cls(start, end, tuple(set(wanted.categories)), tuple(terms), author_key)

    def matches(self, record: Record) -> Mask:
        rows, seqs = record.rows, record.seqs
        found: Mask = rows["live"] & (seqs >= self.seqs.start) & (seqs < self.seqs.stop)
        found &= (rows["time"] >= self.start) & (rows["time"] < self.end)
        if self.categories:
            found &= np.isin(rows["category"], self.categories)
        if self.author_key:
            found &= rows["author_key"] == self.author_key
        if self.fingerprints is not None:
            found &= np.isin(rows["fingerprint"], self.fingerprints)
        if self.terms and found.any():
            found &= may_contain(record.texts, rows["text_bytes"].astype(np.int64), self.terms)
            lengths = rows["text_characters"][found].astype(np.int64)
            found[found] = containing_all(record.joined_texts(found), lengths, self.terms)
        return found


@dataclass(frozen=True)
class Matches:
    record: Record
    found: Mask

    @property
    def seqs(self) -> Ints:
        return self.record.seqs[self.found]

    def column(self, name: str) -> NDArray[Any]:
        rows: Rows = self.record.rows
        return rows[name][self.found]


def scan(view: LogView, query: Query) -> Iterator[Matches]:
    for record in _chunks(view, query):
        if (found := query.matches(record)).any():
            yield Matches(record, found)


def _chunks(view: LogView, query: Query) -> Iterator[Record]:
    """Adjacent records are joined, since each step of numpy has a cost whatever its size."""
    run: list[Record] = []
    size = TEXT_CHUNK if query.terms else LABEL_CHUNK
    for record in view.records(query.seqs.start, texts=bool(query.terms), times=(query.start, query.end)):
        if record.first_seq >= query.seqs.stop:
            break
        if run and (record.first_seq != run[-1].next_seq or record.first_seq - run[0].first_seq >= size):
            yield join(run)
            run = []
        run.append(record)
    if run:
        yield join(run)


class Top:
    """The posts with the largest keys so far. Of two with the same key, the later in the stream wins."""

    def __init__(self, size: int, key: Callable[[Matches], NDArray[Any]]) -> None:
        self._size, self._key = size, key
        self.keys: NDArray[Any] = np.zeros(0, np.int64)
        self.seqs: Ints = np.zeros(0, np.int64)

    def offer(self, matches: Matches) -> None:
        keys, seqs = self._key(matches), matches.seqs
        if len(self.keys) == self._size:
            rivals = keys >= self.keys[-1]
            keys, seqs = keys[rivals], seqs[rivals]
        keys, seqs = np.concatenate([self.keys[::-1], keys]), np.concatenate([self.seqs[::-1], seqs])
        best = np.argsort(keys, kind="stable")[::-1][: self._size]
        self.keys, self.seqs = keys[best], seqs[best]
