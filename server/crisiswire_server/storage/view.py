"""Reading one stream's log."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from crisiswire_engine.labels import SITUATIONAL_THRESHOLD
from crisiswire_engine.posts import StoredPost
from crisiswire_server.errors import fenced
from crisiswire_server.storage.backend import Session
from crisiswire_server.storage.records import ROW, Record, Rows, join
from crisiswire_server.storage.schema import FORMAT_VERSION

PAGE_RECORDS = 16
ALL = 2**62


class Totals(NamedTuple):
    next_seq: int = 0
    next_mark: int = 1
    posts: int = 0
    situational: int = 0
    unreadable: int = 0

    def after(self, record: Record) -> Totals:
        return self.counting(record.rows, 1)._replace(next_seq=record.next_seq)

    def counting(self, rows: Rows, sign: int) -> Totals:
        """With these rows added or taken away."""
        return self._replace(
            posts=self.posts + sign * int(np.count_nonzero(rows["live"])),
            situational=self.situational + sign * int(np.count_nonzero(rows["situational"] >= SITUATIONAL_THRESHOLD)),
            unreadable=self.unreadable + sign * int(np.count_nonzero(rows["live"] & (rows["language"] == 0))),
        )


class StoredMark(NamedTuple):
    id: int
    seq: int
    verdict: int
    created: int
    claim: bytes


class Snapshot(NamedTuple):
    next_seq: int
    version: str
    content: bytes


@dataclass(frozen=True)
class LogView:
    """The log as it stood at one moment."""

    session: Session
    key: str
    format: int = FORMAT_VERSION
    tail: Record | None = None
    """The last posts, if they are still in the tray."""

    def with_tail(self, records: Sequence[Record]) -> LogView:
        """They must have been fetched before this view began, so that none can be missing from both."""
        next_seq = self.totals().next_seq if records else 0
        unfiled = [record for record in records if record.first_seq >= next_seq]
        return replace(self, tail=join(unfiled)) if unfiled else self

    def totals(self) -> Totals:
        row = self.session.execute(
            f"SELECT {', '.join(Totals._fields)} FROM logs WHERE stream = ?", [self.key]
        ).fetchone()
        if row is None:
            raise fenced()
        return Totals(*row).after(self.tail) if self.tail else Totals(*row)

    def records(
        self, from_seq: int = 0, *, texts: bool = True, times: tuple[int, int] | None = None
    ) -> Iterator[Record]:
        """From the record that holds `from_seq`. With `times`, only those that may have a post between them."""
        columns = self._content if texts else "NULL, NULL"
        overlap = "AND latest >= ? AND earliest < ?" if times else ""
        sql = f"""SELECT first_seq, models, labels, {columns} FROM records
            WHERE stream = ? AND first_seq >= ? {overlap} ORDER BY first_seq LIMIT {PAGE_RECORDS}"""
        start = self._start_of(from_seq)
        while page := self.session.execute(sql, [self.key, start, *(times or ())]).fetchall():
            yield from (Record.from_stored(*row) for row in page)
            start = page[-1][0] + 1
        if self.tail:
            yield self.tail

    def record_with(self, seq: int) -> Record:
        if self.tail and seq >= self.tail.first_seq:
            return self.tail
        sql = f"""SELECT first_seq, models, labels, {self._content} FROM records
            WHERE stream = ? AND first_seq <= ? ORDER BY first_seq DESC LIMIT 1"""
        return Record.from_stored(*self.session.execute(sql, [self.key, seq]).fetchone())

    def by_record(self, seqs: Iterable[int]) -> Iterator[tuple[Record, list[int]]]:
        """Each record that holds some of these posts, with the ones that it holds."""
        wanted, start = np.unique(np.fromiter(seqs, np.int64)), 0
        while start < len(wanted):
            record = self.record_with(int(wanted[start]))
            stop = max(int(wanted.searchsorted(record.next_seq)), start + 1)
            yield record, wanted[start:stop].tolist()
            start = stop

    def posts(self, seqs: Iterable[int]) -> list[StoredPost]:
        """In the order of the stream, less those that were deleted."""
        return [post for record, held in self.by_record(seqs) for post in record.posts(held)]

    def arrived_before(self, arrival: int, most_records: int) -> list[int]:
        sql = """SELECT first_seq, labels FROM records
            WHERE stream = ? AND first_arrival < ? ORDER BY first_seq LIMIT ?"""
        seqs: list[int] = []
        found = self.session.execute(sql, [self.key, arrival, most_records]).fetchall()
        if self.tail and len(found) < most_records:
            found.append((self.tail.first_seq, self.tail.rows.tobytes()))
        for first_seq, labels in found:
            rows = np.frombuffer(labels, ROW)
            seqs += (first_seq + np.flatnonzero(rows["live"] & (rows["arrival"] < arrival))).tolist()
        return seqs

    def labelled_otherwise(self, models: str) -> list[int]:
        """The first post of each record that other models labelled."""
        sql = "SELECT first_seq FROM records WHERE stream = ? AND models <> ? ORDER BY first_seq"
        return [seq for (seq,) in self.session.execute(sql, [self.key, models]).fetchall()]

    def entries(self, kind: str, after: str = "", limit: int = ALL) -> list[tuple[str, bytes]]:
        """Keys and contents, in the order of the keys' code points. No key is empty."""
        sql = "SELECT key, content FROM entries WHERE stream = ? AND kind = ? AND key > ? ORDER BY key LIMIT ?"
        return [(key.decode(), content) for key, content in self._entry_rows(sql, kind, after.encode(), limit)]

    def entry(self, kind: str, key: str) -> bytes | None:
        rows = self._entry_rows(
            "SELECT content FROM entries WHERE stream = ? AND kind = ? AND key = ?", kind, key.encode()
        )
        return rows[0][0] if rows else None

    def entry_kinds(self) -> list[str]:
        return sorted(kind for (kind,) in self._entry_rows("SELECT DISTINCT kind FROM entries WHERE stream = ?"))

    def marks(self) -> list[StoredMark]:
        """The oldest first. Of two on one post, the newer holds."""
        sql = f"SELECT {', '.join(StoredMark._fields)} FROM marks WHERE stream = ? ORDER BY id"
        return [StoredMark(*row) for row in self.session.execute(sql, [self.key]).fetchall()]

    def shelf_pages(self) -> Iterator[list[tuple[bytes, bytes]]]:
        sql = "SELECT key, content FROM shelf WHERE stream = ? AND key >= ? ORDER BY key LIMIT 1024"
        start = b""
        while page := self._entry_rows(sql, start):
            yield page
            start = page[-1][0] + b"\0"

    def snapshot(self) -> Snapshot | None:
        sql = "SELECT next_seq, version, content FROM snapshots WHERE stream = ?"
        row = self.session.execute(sql, [self.key]).fetchone()
        return Snapshot(*row) if row else None

    @property
    def _content(self) -> str:
        return "names, texts, origins" if self.format >= 2 else "names, texts"

    def _entry_rows(self, sql: str, *parameters: object) -> list[Any]:
        return self.session.execute(sql, [self.key, *parameters]).fetchall() if self.format >= 2 else []

    def _start_of(self, seq: int) -> int:
        sql = "SELECT max(first_seq) FROM records WHERE stream = ? AND first_seq <= ?"
        return int(self.session.execute(sql, [self.key, seq]).fetchone()[0] or 0)
