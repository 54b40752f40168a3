"""One stream's log: its posts, people's marks, and a snapshot of the engine. Only its owner may write."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from crisiswire_engine.labels import SITUATIONAL_THRESHOLD
from crisiswire_engine.posts import StoredPost
from crisiswire_server.errors import ServiceError, unavailable
from crisiswire_server.storage.backend import Database, Session
from crisiswire_server.storage.records import ROW, Record, Rows, join

RECORD_POSTS = 512
OPEN_RECORD_BYTES = 12_000
"""A last record smaller than this is extended, so that single posts do not make a row each."""
PAGE_RECORDS = 16


class Totals(NamedTuple):
    next_seq: int = 0
    next_mark: int = 1
    posts: int = 0
    situational: int = 0
    unreadable: int = 0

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


def fenced() -> ServiceError:
    return unavailable("OWNER_CHANGED", "the stream has a newer owner; try again")


@dataclass(frozen=True)
class LogView:
    """The log as it stood at one moment."""

    session: Session
    key: str

    def totals(self) -> Totals:
        row = self.session.execute(
            f"SELECT {', '.join(Totals._fields)} FROM logs WHERE stream = ?", [self.key]
        ).fetchone()
        if row is None:
            raise fenced()
        return Totals(*row)

    def records(
        self, from_seq: int = 0, *, texts: bool = True, times: tuple[int, int] | None = None
    ) -> Iterator[Record]:
        """From the record that holds `from_seq`. With `times`, only those that may have a post between them."""
        columns = "names, texts" if texts else "NULL, NULL"
        overlap = "AND latest >= ? AND earliest < ?" if times else ""
        sql = f"""SELECT first_seq, models, labels, {columns} FROM records
            WHERE stream = ? AND first_seq >= ? {overlap} ORDER BY first_seq LIMIT {PAGE_RECORDS}"""
        start = self._start_of(from_seq)
        while page := self.session.execute(sql, [self.key, start, *(times or ())]).fetchall():
            yield from (_record(*row) for row in page)
            start = page[-1][0] + 1

    def record_with(self, seq: int) -> Record:
        sql = """SELECT first_seq, models, labels, names, texts FROM records
            WHERE stream = ? AND first_seq <= ? ORDER BY first_seq DESC LIMIT 1"""
        return _record(*self.session.execute(sql, [self.key, seq]).fetchone())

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
        for first_seq, labels in self.session.execute(sql, [self.key, arrival, most_records]).fetchall():
            rows = np.frombuffer(labels, ROW)
            seqs += (first_seq + np.flatnonzero(rows["live"] & (rows["arrival"] < arrival))).tolist()
        return seqs

    def marks(self) -> list[StoredMark]:
        sql = f"SELECT {', '.join(StoredMark._fields)} FROM marks WHERE stream = ? ORDER BY id"
        return [StoredMark(*row) for row in self.session.execute(sql, [self.key]).fetchall()]

    def snapshot(self) -> Snapshot | None:
        sql = "SELECT next_seq, version, content FROM snapshots WHERE stream = ?"
        row = self.session.execute(sql, [self.key]).fetchone()
        return Snapshot(*row) if row else None

    def _start_of(self, seq: int) -> int:
        sql = "SELECT max(first_seq) FROM records WHERE stream = ? AND first_seq <= ?"
        return int(self.session.execute(sql, [self.key, seq]).fetchone()[0] or 0)


class Log:
    def __init__(self, database: Database, key: str) -> None:
        self._database, self._key = database, key

    def create(self) -> None:
        with self._database.writing() as session:
            session.execute("INSERT INTO logs VALUES (?, 0, ?, ?, ?, ?, ?)", [self._key, *Totals()])

    @contextmanager
    def view(self) -> Iterator[LogView]:
        with self._database.reading() as session:
            yield LogView(session, self._key)

    def posts(self, seqs: Iterable[int]) -> list[StoredPost]:
        with self.view() as view:
            return view.posts(seqs)

    def claim(self) -> OwnedLog:
        """Become the owner. Every earlier one is refused from now on."""
        with self._database.writing() as session:
            session.execute("UPDATE logs SET epoch = epoch + 1 WHERE stream = ?", [self._key])
            totals = LogView(session, self._key).totals()
            (epoch,) = session.execute("SELECT epoch FROM logs WHERE stream = ?", [self._key]).fetchone()
        return OwnedLog(self._database, self._key, epoch, totals)

    def close(self) -> None:
        self._database.close()


class OwnedLog(Log):
    """For one thread at a time."""

    def __init__(self, database: Database, key: str, epoch: int, totals: Totals) -> None:
        super().__init__(database, key)
        self.epoch, self.totals = epoch, totals
        self._last: Record | None = None

    def check_ownership(self) -> None:
        with self._database.reading() as session:
            if session.execute("SELECT epoch FROM logs WHERE stream = ?", [self._key]).fetchone() != (self.epoch,):
                raise fenced()

    def append(self, record: Record) -> None:
        totals = self.totals.counting(record.rows, 1)._replace(next_seq=record.next_seq)
        if self._last and self._last.models == record.models and len(record) < RECORD_POSTS // 2:
            record = join([self._last, record])
        parts = [record]
        if len(record) > RECORD_POSTS:
            parts = [record.part(start, start + RECORD_POSTS) for start in range(0, len(record), RECORD_POSTS)]
        with self._writing(totals) as session:
            for part in parts:
                self._put(session, part)
        self._last = parts[-1] if parts[-1].rows.nbytes + len(parts[-1].texts) < OPEN_RECORD_BYTES else None

    def delete(self, seqs: Sequence[int]) -> None:
        """Rewrite the posts' records without them. The snapshot goes too, since it still counts them."""
        self._last, totals = None, self.totals
        with self._writing(totals) as session:
            for record, held in LogView(session, self._key).by_record(seqs):
                deleted = np.isin(record.seqs, held)
                totals = totals.counting(record.rows[deleted], -1)
                self._put(session, record.without(deleted))
            session.execute("DELETE FROM snapshots WHERE stream = ?", [self._key])
            self._set_totals(session, totals)
        self.totals = totals

    def scrub(self) -> None:
        self._database.scrub()

    def add_mark(self, mark: StoredMark) -> None:
        """It replaces any mark on the same post."""
        with self._writing(self.totals._replace(next_mark=mark.id + 1)) as session:
            session.execute("DELETE FROM marks WHERE stream = ? AND seq = ?", [self._key, mark.seq])
            session.execute("INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?)", [self._key, *mark])

    def remove_mark(self, mark_id: int) -> bool:
        with self._writing(self.totals) as session:
            return session.execute("DELETE FROM marks WHERE stream = ? AND id = ?", [self._key, mark_id]).rowcount > 0

    def save_snapshot(self, snapshot: Snapshot) -> None:
        with self._writing(self.totals) as session:
            session.execute("DELETE FROM snapshots WHERE stream = ?", [self._key])
            session.execute("INSERT INTO snapshots VALUES (?, ?, ?, ?)", [self._key, *snapshot])

    def copy_from(self, source: LogView) -> None:
        """Fill this empty log with another's content, record for record."""
        for record in source.records():
            with self._writing(self.totals) as session:
                self._put(session, record)
        for mark in source.marks():
            self.add_mark(mark)
        self.totals = source.totals()
        if snapshot := source.snapshot():
            self.save_snapshot(snapshot)
        with self._writing(self.totals):
            pass

    @contextmanager
    def _writing(self, totals: Totals) -> Iterator[Session]:
        with self._database.writing() as session:
            self._set_totals(session, totals)
            yield session
        self.totals = totals

    def _set_totals(self, session: Session, totals: Totals) -> None:
        """The fence: it changes no row for an owner whose epoch is old, and locks the row against a new one."""
        sql = """UPDATE logs SET next_seq = ?, next_mark = ?, posts = ?, situational = ?, unreadable = ?
            WHERE stream = ? AND epoch = ?"""
        if session.execute(sql, [*totals, self._key, self.epoch]).rowcount != 1:
            raise fenced()

    def _put(self, session: Session, record: Record) -> None:
        live = record.rows["live"]
        times, arrivals = record.rows["time"][live], record.rows["arrival"][live]
        bounds = [int(times.min()), int(times.max()), int(arrivals.min())] if len(times) else [None] * 3
        sql = """INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (stream, first_seq) DO UPDATE SET
            earliest = excluded.earliest, latest = excluded.latest, first_arrival = excluded.first_arrival,
            labels = excluded.labels, names = excluded.names, texts = excluded.texts"""
        content = record.models, record.rows.tobytes(), record.names, record.texts
        session.execute(sql, [self._key, record.first_seq, *bounds, *content])


def _record(first_seq: int, models: str, labels: bytes, names: bytes | None, texts: bytes | None) -> Record:
    return Record(first_seq, models, np.frombuffer(labels, ROW), names or b"", texts or b"")
