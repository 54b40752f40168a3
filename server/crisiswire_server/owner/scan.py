"""Finding the posts that meet a filter, by reading through the log in bounded memory."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crisiswire.v1.post_pb2 import PostFilter
from crisiswire_engine.kernel import Hashes, Ints, Mask
from crisiswire_engine.labels import Category
from crisiswire_engine.text.search import containing_all, query_terms
from crisiswire_server.clock import from_timestamp
from crisiswire_server.errors import invalid
from crisiswire_server.owner.intake import keys_of
from crisiswire_server.owner.region import Region
from crisiswire_server.storage.log import LogView
from crisiswire_server.storage.records import Record, Rows, join

EARLIEST, LATEST = -(2**63), 2**63 - 1
LABEL_CHUNK, TEXT_CHUNK = 16_384, 4096


def time_in(message: Any, field: str) -> int | None:
    if not message.HasField(field):
        return None
    if (time := from_timestamp(getattr(message, field))) is None:
        raise invalid(f"{field} must lie between the years 1 and 9999")
    return time


@dataclass(frozen=True)
class Query:
    start: int = EARLIEST
    end: int = LATEST
    categories: tuple[int, ...] = ()
    words: tuple[str, ...] = ()
    """Each is in the text, or is the author's name."""
    names: tuple[str, ...] = ()
    """A place that the gazetteer lacks, which is in the text."""
    author: str = ""
    region: Region | None = None
    seqs: range = range(LATEST)
    fingerprints: Hashes | None = None

    @classmethod
    def of(cls, wanted: PostFilter, region: Region | None) -> Query:
        start, end = time_in(wanted, "start_time"), time_in(wanted, "end_time")
        start, end = EARLIEST if start is None else start, LATEST if end is None else end
        if start >= end:
            raise invalid("start_time must be before end_time")
        if unknown := set(wanted.categories) - set(Category):
            raise invalid(f"there is no category {min(unknown)}")
        name = wanted.place.strip()
        names = (name,) if name and not (region and region.place) else ()
        return cls(
            start, end, tuple(set(wanted.categories)), tuple(query_terms(wanted.words)), names, wanted.author, region
        )

    @property
    def needs_texts(self) -> bool:
        return bool(self.words or self.names or self.region)

    def matches(self, record: Record) -> Mask:
        """With a region, these are only a shortlist."""
        rows, seqs = record.rows, record.seqs
        found: Mask = rows["live"] & (seqs >= self.seqs.start) & (seqs < self.seqs.stop)
        if (self.start, self.end) != (EARLIEST, LATEST):
            found &= (rows["time"] >= self.start) & (rows["time"] < self.end)
        if self.categories:
            found &= np.isin(rows["category"], self.categories)
        if self.author:
            found &= rows["author_key"] == keys_of([self.author.encode()])
        if self.fingerprints is not None:
            found &= np.isin(rows["fingerprint"], self.fingerprints)
        if (self.words or self.names) and found.any():
            found = self._worded(record, found)
        return self.region.shortlist(record, found) if self.region and found.any() else found

    def _worded(self, record: Record, found: Mask) -> Mask:
        texts, sizes, authors = record.texts, record.rows["text_bytes"].astype(np.int64), record.rows["author_key"]
        if self.names:
            found = containing_all(texts, sizes, self.names, found)
        for word, (bare, handle) in zip(self.words, self._as_authors, strict=True):
            found = found & ((authors == bare) | (authors == handle)) | containing_all(texts, sizes, [word], found)
        return found

    @cached_property
    def _as_authors(self) -> list[Hashes]:
        return [keys_of((mark + word.removeprefix("@")).encode() for mark in ("", "@")) for word in self.words]


@dataclass(frozen=True)
class Matches:
    record: Record
    found: Mask

    @cached_property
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
    size = TEXT_CHUNK if query.needs_texts else LABEL_CHUNK
    for record in view.records(query.seqs.start, texts=query.needs_texts, times=(query.start, query.end)):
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
            if not len(keys):
                return
        keys, seqs = np.concatenate([self.keys[::-1], keys]), np.concatenate([self.seqs[::-1], seqs])
        best = np.argsort(keys, kind="stable")[::-1][: self._size]
        self.keys, self.seqs = keys[best], seqs[best]
