"""A data folder: one SQLite file for the catalog and one for each stream, so that streams share no write lock."""

import os
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from grpc import StatusCode

from crisiswire_server.errors import ServiceError, newer_format, storage_full, unavailable
from crisiswire_server.storage.backend import CATALOG_SCHEMA, FORMAT_VERSION, LOG_SCHEMA, Database, Session

CATALOG = "catalog.db"
OWN_NAMES = {CATALOG, "streams", "security", "server.lock", "lost+found"}
BUSY_SECONDS = 30
NEARLY_FULL = 1 << 20
WAL_PAGES = 128
"""A short write-ahead log is soon overwritten in place, which syncs faster, and its checkpoints stall less."""


class SqliteDatabase:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._idle: list[sqlite3.Connection] = []
        self._closed = False

    def prepare(self, schema: Sequence[str], journal: str) -> None:
        """Create the file and its tables, unless that is done."""
        with self._translated():
            if not self._path.exists():
                self._path.touch(mode=0o600)
        with self._connection() as connection:
            if connection.execute("PRAGMA user_version").fetchone()[0]:
                return
            connection.executescript(f"PRAGMA page_size = 16384; PRAGMA journal_mode = {journal}")
        with self.writing() as session:
            for statement in (*schema, f"PRAGMA user_version = {FORMAT_VERSION}"):
                session.execute(statement)

    def writing(self) -> AbstractContextManager[Session]:
        return self._transaction("BEGIN IMMEDIATE")

    def reading(self) -> AbstractContextManager[Session]:
        return self._transaction("BEGIN")

    def scrub(self) -> None:
        """`secure_delete` has zeroed the pages. Their old copies are in the write-ahead log until it is emptied."""
        with self._connection() as connection:
            if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise unavailable("STORAGE_BUSY", "the posts are deleted, but a reader holds their bytes; call again")

    def close(self) -> None:
        self._closed = True
        while self._idle:
            self._idle.pop().close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Session]:
        with self._connection() as connection, connection:
            connection.execute(begin)
            yield connection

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
        uri = f"{self._path.absolute().as_uri()}?mode=rw"
        connection = sqlite3.connect(uri, timeout=BUSY_SECONDS, uri=True, isolation_level=None, check_same_thread=False)
        if (version := connection.execute("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
            connection.close()
            raise newer_format(self._path, version, FORMAT_VERSION)
        connection.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA cache_size = -128")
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
            message = f"{self._path.name} cannot be used ({error}); check the disk, or restore a backup"
            raise ServiceError(StatusCode.DATA_LOSS, "STORAGE_DAMAGED", message) from error


class SqliteBackend:
    def __init__(self, folder: Path) -> None:
        self.scratch = folder
        self._streams = folder / "streams"
        # With a rollback journal, reading the catalog's version writes nothing.
        self.catalog = SqliteDatabase(folder / CATALOG)

    @classmethod
    def from_folder(cls, folder: Path, *, create: bool) -> SqliteBackend:
        backend = cls(folder)
        if not (folder / CATALOG).exists():
            if not create:
                raise ValueError(f"{folder} is not a Crisiswire data folder: it has no {CATALOG}")
            if any(backend._streams.glob("*.db")):
                raise ValueError(f"{folder} has streams but no {CATALOG}; restore it from a backup")
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        backend.catalog.prepare(CATALOG_SCHEMA, journal="DELETE")
        if create:
            # A folder that others use too, such as /tmp, keeps its mode. What is written in it is private anyway.
            if folder.stat().st_uid == os.geteuid() and {path.name for path in folder.iterdir()} <= OWN_NAMES:
                folder.chmod(0o700)
            backend._streams.mkdir(mode=0o700, exist_ok=True)
        return backend

    def open_log(self, key: str, *, new: bool = False) -> Database:
        database = SqliteDatabase(self._streams / f"{key}.db")
        if new:
            database.prepare(LOG_SCHEMA, journal="WAL")
            _sync(self._streams)
        return database

    def drop_log(self, key: str) -> None:
        for suffix in "", "-wal", "-shm":
            (self._streams / f"{key}.db{suffix}").unlink(missing_ok=True)

    def close(self) -> None:
        self.catalog.close()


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
