"""One stream's log: its posts, people's marks and edits, and a snapshot of the engine. Only its owner may write."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import batched

import numpy as np

from crisiswire_engine.posts import StoredPost
from crisiswire_server.errors import fenced
from crisiswire_server.storage.backend import Database, Session
from crisiswire_server.storage.records import Record, join
from crisiswire_server.storage.shelf import Shelf
from crisiswire_server.storage.tray import Tray
from crisiswire_server.storage.view import PAGE_RECORDS, LogView, Snapshot, StoredMark, Totals

__all__ = ["Log", "LogView", "OwnedLog", "Snapshot", "StoredMark", "Totals"]

RECORD_POSTS = 512
OPEN_RECORD_BYTES = 12_000
"""A last record smaller than this is extended, so that single posts do not make a row each."""


class Log:
    def __init__(self, database: Database, key: str, tray: Tray | None = None) -> None:
        self._database, self._key, self._tray = database, key, tray

    def create(self) -> None:
        with self._database.writing() as session:
            session.execute("INSERT INTO logs VALUES (?, 0, ?, ?, ?, ?, ?)", [self._key, *Totals()])

    @contextmanager
    def view(self) -> Iterator[LogView]:
        tail = self._unfiled()
        with self._database.reading() as session:
            yield LogView(session, self._key, self._database.format_in(session)).with_tail(tail)

    def posts(self, seqs: Iterable[int]) -> list[StoredPost]:
        with self.view() as view:
            return view.posts(seqs)

    def claim(self) -> OwnedLog:
        """Become the owner. Every earlier one is refused from now on."""
        self._database.upgrade()
        tail = self._unfiled()
        with self._database.writing() as session:
            session.execute("UPDATE logs SET epoch = epoch + 1 WHERE stream = ?", [self._key])
            view = LogView(session, self._key)
            totals, view = view.totals(), view.with_tail(tail)
            (epoch,) = session.execute("SELECT epoch FROM logs WHERE stream = ?", [self._key]).fetchone()
        log = OwnedLog(self._database, self._key, self._tray, epoch, totals)
        if view.tail:
            log._tail = (view.tail,)
        if tail:
            log.file()
        return log

    def scrub(self) -> None:
        """Wait until the bytes of what was deleted have left the files. Any thread may, and writes go on meanwhile."""
        self._database.scrub(wait=True)
        if self._tray:
            self._tray.database.scrub(wait=True)

    def close(self) -> None:
        self._database.close()

    def _unfiled(self) -> Sequence[Record]:
        return self._tray.tail(self._key) if self._tray else ()


class OwnedLog(Log):
    """For one thread at a time."""

    def __init__(self, database: Database, key: str, tray: Tray | None, epoch: int, totals: Totals) -> None:
        super().__init__(database, key, tray)
        self.epoch, self._filed = epoch, totals
        self.shelf = Shelf(database, key, epoch)
        self._last: Record | None = None
        self._tail: tuple[Record, ...] = ()

    @property
    def totals(self) -> Totals:
        return self._filed.after(join(self._tail)) if self._tail else self._filed

    @property
    def next_seq(self) -> int:
        return self._tail[-1].next_seq if self._tail else self._filed.next_seq

    def check_ownership(self) -> None:
        if self._database.row("SELECT epoch FROM logs WHERE stream = ?", [self._key]) != (self.epoch,):
            raise fenced()

    def append(self, record: Record) -> None:
        with self._writing(self.totals.after(record), record):
            pass

    @staticmethod
    def append_together(tray: Tray, appends: Sequence[tuple[OwnedLog, Record]]) -> None:
        """One commit for several logs."""
        tray.put([(log._key, record) for log, record in appends])
        for log, record in appends:
            log._tail += (record,)

    @property
    def unfiled_posts(self) -> int:
        return self.next_seq - self._filed.next_seq

    def file(self) -> None:
        """Leave nothing of this log in the tray."""
        if self._tail:
            with self._writing(self.totals):
                pass
        if self._tray:
            self._tray.erase(self._key, self.totals.next_seq)

    def delete(self, seqs: Sequence[int]) -> None:
        """Rewrite the posts' records without them. The snapshot goes too, since it still counts them."""
        self._rewrite(seqs, lambda record, held: record.without(np.isin(record.seqs, held)))
        self.file()
        self._database.scrub(wait=False)

    def relabel(self, models: str, relabelled: Callable[[Record], Record]) -> None:
        """Rewrite each record that other models labelled. What was done before a crash is not done again."""
        with self.view() as view:
            stale = view.labelled_otherwise(models)
        for page in batched(stale, PAGE_RECORDS, strict=False):
            # Reading takes long, and a writer that is silent for long is taken to be frozen.
            with self.view() as view:
                fresh = {seq: relabelled(view.record_with(seq)) for seq in page}
            self._rewrite(page, lambda record, _: fresh[record.first_seq])  # noqa: B023

    def add_mark(self, mark: StoredMark) -> None:
        self.put_marks([mark])

    def put_marks(self, marks: Sequence[StoredMark]) -> None:
        """In one transaction. A mark whose id is taken only replaces that mark's claim."""
        next_mark = max([self.totals.next_mark, *(mark.id + 1 for mark in marks)])
        sql = (
            "INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (stream, id) DO UPDATE SET claim = excluded.claim"
        )
        with self._writing(self.totals._replace(next_mark=next_mark)) as session:
            session.executemany(sql, [(self._key, *mark) for mark in marks])

    def remove_mark(self, mark_id: int) -> bool:
        with self._writing(self.totals) as session:
            return session.execute("DELETE FROM marks WHERE stream = ? AND id = ?", [self._key, mark_id]).rowcount > 0

    def put_entries(self, changes: Iterable[tuple[str, str, bytes | None]]) -> None:
        """Each change is a kind, a key, and the new content or None to erase it. They are one transaction."""
        last = {(self._key, kind, key.encode()): content for kind, key, content in changes}
        if not last:
            return
        erased = [place for place, content in last.items() if content is None]
        sql = """INSERT INTO entries VALUES (?, ?, ?, ?)
            ON CONFLICT (stream, kind, key) DO UPDATE SET content = excluded.content"""
        with self._writing(self.totals) as session:
            session.executemany("DELETE FROM entries WHERE stream = ? AND kind = ? AND key = ?", erased)
            session.executemany(sql, [(*place, content) for place, content in last.items() if content is not None])
        if erased:
            self._database.scrub(wait=False)

    def save_snapshot(self, snapshot: Snapshot) -> None:
        """With the shelf, so that the two always match on disk."""
        with self._writing(self.totals) as session:
            session.execute("DELETE FROM snapshots WHERE stream = ?", [self._key])
            session.execute("INSERT INTO snapshots VALUES (?, ?, ?, ?)", [self._key, *snapshot])
            self.shelf.write(session)
        self.shelf.committed()

    def copy_from(self, source: LogView) -> None:
        """Fill this empty log with another's content. The snapshot comes too: after a deletion, a replay may differ."""
        for page in batched(source.records(), PAGE_RECORDS, strict=False):
            with self._writing(self.totals) as session:
                for record in page:
                    self._put(session, record)
        for kind in source.entry_kinds():
            self.put_entries((kind, key, content) for key, content in source.entries(kind))
        self._filed = source.totals()
        self.put_marks(source.marks())
        if source.format >= 2 and (snapshot := source.snapshot()):
            for rows in source.shelf_pages():
                with self._writing(self.totals) as session:
                    session.executemany("INSERT INTO shelf VALUES (?, ?, ?)", [(self._key, *row) for row in rows])
            self.save_snapshot(snapshot)

    def _rewrite(self, seqs: Sequence[int], changed: Callable[[Record, list[int]], Record]) -> None:
        totals = self.totals
        with self._writing(totals) as session:
            for old, held in LogView(session, self._key).by_record(seqs):
                new = changed(old, held)
                totals = totals.counting(old.rows, -1).counting(new.rows, 1)
                self._put(session, new)
            session.execute("DELETE FROM snapshots WHERE stream = ?", [self._key])
            self._set_totals(session, totals)
        self._last, self._filed = None, totals

    def _unfiled(self) -> Sequence[Record]:
        return self._tail

    @contextmanager
    def _writing(self, totals: Totals, *new: Record) -> Iterator[Session]:
        """Each write also files the tail, which `totals` already count."""
        parts = self._as_stored([*self._tail, *new])
        with self._database.writing() as session:
            self._set_totals(session, totals)
            for part in parts:
                self._put(session, part)
            yield session
        if self._tray and self._tail:
            self._tray.note_filed(self._key, totals.next_seq)
        self._filed, self._tail = totals, ()
        if parts:
            last = parts[-1]
            is_small = last.rows.nbytes + len(last.texts) + len(last.packed_origins) < OPEN_RECORD_BYTES
            self._last = last if is_small else None

    def _as_stored(self, records: list[Record]) -> list[Record]:
        if not records:
            return []
        if self._last and self._last.models == records[0].models and len(records[-1]) < RECORD_POSTS // 2:
            records = [self._last, *records]
        return join(records).parts(RECORD_POSTS)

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
        sql = """INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (stream, first_seq) DO UPDATE SET
            earliest = excluded.earliest, latest = excluded.latest, first_arrival = excluded.first_arrival,
            models = excluded.models, labels = excluded.labels, names = excluded.names, texts = excluded.texts,
            origins = excluded.origins"""
        session.execute(sql, [self._key, record.first_seq, *bounds, *record.stored()])
