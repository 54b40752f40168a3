"""A data folder: one SQLite file for the catalog and one for each stream, so that streams share no write lock."""

import os
import shutil
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from crisiswire_server.errors import ServiceError, damaged, newer_format, storage_full, unavailable
from crisiswire_server.storage.backend import Database, Session
from crisiswire_server.storage.schema import CATALOG_STEPS, FORMAT_VERSION, LOG_STEPS, TRAY_STEPS, Steps

CATALOG, TRAY = "catalog.db", "tray.db"
OWN_NAMES = {CATALOG, TRAY, f"{TRAY}-wal", f"{TRAY}-shm", "streams", "security", "server.lock", "lost+found"}
BUSY_SECONDS = 30
SCRUB_TRY_MS = 10
NEARLY_FULL = 1 << 20
WAL_PAGES = 128
"""A short write-ahead log is soon overwritten in place, which syncs faster, and its checkpoints stall less."""


class SqliteDatabase:
    def __init__(self, path: Path, steps: Steps) -> None:
        self._path, self._steps = path, steps
        self._idle: list[sqlite3.Connection] = []
        self._closed = self._is_current = self._unscrubbed = False

    def prepare(self, journal: str, page_size: int = 16384) -> None:
        """Create the file and its tables, unless that is done."""
        with self._translated():
            if not self._path.exists():
                self._path.touch(mode=0o600)
                _sync(self._path.parent)
        with self._connection() as connection:
            if not self.format_in(connection):
                connection.executescript(f"PRAGMA page_size = {page_size}; PRAGMA journal_mode = {journal}")
        self.upgrade(oldest=0)

    def upgrade(self, oldest: int = 1) -> None:
        if self._is_current:
            return
        with self.writing() as session:
            if (version := self.format_in(session)) < oldest:
                raise sqlite3.DatabaseError("it has no tables")
            for statement in chain(*self._steps[version:]):
                session.execute(statement)
            if version < FORMAT_VERSION:
                session.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    def format_in(self, session: Session) -> int:
        if self._is_current:
            return FORMAT_VERSION
        version: int = session.execute("PRAGMA user_version").fetchone()[0]
        self._is_current = version == FORMAT_VERSION
        return version

    @contextmanager
    def writing(self) -> Iterator[Session]:
        with self._connection() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection
        if self._unscrubbed:
            self.scrub(wait=False)

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._connection() as connection, connection:
            connection.execute("BEGIN")
            yield connection

    def row(self, sql: str, parameters: Sequence[Any]) -> Any:
        with self._connection() as connection:
            return next(iter(connection.execute(sql, parameters).fetchall()), None)

    def scrub(self, *, wait: bool) -> None:
        """`secure_delete` has zeroed the pages. Their old copies are in the write-ahead log until it is emptied.

        SQLite keeps writers out while it waits for readers, so it is never left to wait for long.
        """
        self._unscrubbed = True
        if not wait:
            with suppress(ServiceError):
                self._empty_wal(0)
            return
        deadline = time.monotonic() + BUSY_SECONDS
        while not self._empty_wal(SCRUB_TRY_MS):
            if time.monotonic() > deadline:
                raise unavailable("STORAGE_BUSY", "the posts are deleted, but a reader holds their bytes; call again")
            time.sleep(10 * SCRUB_TRY_MS / 1000)

    def close(self) -> None:
        self._closed = True
        while self._idle:
            self._idle.pop().close()

    def _empty_wal(self, patience_ms: int) -> bool:
        with self._connection() as connection:
            connection.execute(f"PRAGMA busy_timeout = {patience_ms}")
            try:
                self._unscrubbed = held = bool(connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0])
            finally:
                connection.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000:.0f}")
        return not held

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with self._translated():
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            try:
                yield connection
            finally:
                if self._idle or self._closed:
                    connection.close()
                else:
                    self._idle.append(connection)

    def _connect(self) -> sqlite3.Connection:
        # Reading a file in WAL mode makes two more beside it, which a read-only backup has no room for.
        writable = os.access(self._path, os.W_OK) and os.access(self._path.parent, os.W_OK)
        wal = Path(f"{self._path}-wal")
        mode = "mode=rw" if writable or (wal.exists() and wal.stat().st_size) else "mode=ro&immutable=1"
        uri = f"{self._path.absolute().as_uri()}?{mode}"
        connection = sqlite3.connect(uri, timeout=BUSY_SECONDS, uri=True, isolation_level=None, check_same_thread=False)
        if (version := connection.execute("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
            connection.close()
            raise newer_format(self._path, version, FORMAT_VERSION)
        # EXTRA also syncs the folder once a rollback journal is deleted. With a write-ahead log it is FULL.
        connection.executescript("PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON; PRAGMA cache_size = -128")
        connection.execute(f"PRAGMA wal_autocheckpoint = {WAL_PAGES}")
        return connection

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith("SQLITE_BUSY"):
                raise unavailable("STORAGE_BUSY", f"{self._path.name} is locked by another process") from error
            # Only a failed write of a page is reported as SQLITE_FULL. Creating a journal fails in other ways.
            if name == "SQLITE_FULL" or shutil.disk_usage(self._path.parent).free < NEARLY_FULL:
                raise storage_full() from error
            raise damaged(f"{self._path.name} cannot be used ({error})") from error


class SqliteBackend:
    def __init__(self, folder: Path) -> None:
        self.scratch = folder
        self._streams = folder / "streams"
        # With a rollback journal, reading the catalog's version writes nothing.
        self.catalog = SqliteDatabase(folder / CATALOG, CATALOG_STEPS)
        self.tray: SqliteDatabase | None = None

    @classmethod
    def from_folder(cls, folder: Path, *, create: bool) -> SqliteBackend:
        backend = cls(folder)
        if not (folder / CATALOG).exists():
            if not create:
                raise ValueError(f"{folder} is not a Crisiswire data folder: it has no {CATALOG}")
            if any(backend._streams.glob("*.db")):
                raise ValueError(f"{folder} has streams but no {CATALOG}; restore it from a backup")
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if create:
            backend.catalog.prepare(journal="DELETE")
            # A folder that others use too, such as /tmp, keeps its mode. What is written in it is private anyway.
            if folder.stat().st_uid == os.geteuid() and {path.name for path in folder.iterdir()} <= OWN_NAMES:
                folder.chmod(0o700)
            backend._streams.mkdir(mode=0o700, exist_ok=True)
        if create or (folder / TRAY).exists():
            backend.tray = SqliteDatabase(folder / TRAY, TRAY_STEPS)
            if create:
                backend.tray.prepare(journal="WAL", page_size=4096)
        return backend

    def open_log(self, key: str, *, new: bool = False) -> Database:
        database = SqliteDatabase(self._streams / f"{key}.db", LOG_STEPS)
        if new:
            database.prepare(journal="WAL")
        return database

    def drop_log(self, key: str) -> None:
        for suffix in "", "-wal", "-shm":
            (self._streams / f"{key}.db{suffix}").unlink(missing_ok=True)

    def close(self) -> None:
        self.catalog.close()
        if self.tray:
            self.tray.close()


@contextmanager
def sole_use(folder: Path) -> Iterator[None]:
    """The system releases the lock when the process ends, however it ends."""
    lock = FileLock(folder / "server.lock", timeout=0, mode=0o600, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise ValueError(f"a server is using {folder}; stop it first, or choose another --data-dir") from None
    try:
        yield
    finally:
        lock.release()


def _sync(folder: Path) -> None:
    """A new file outlasts a power cut only once its folder is synced."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
