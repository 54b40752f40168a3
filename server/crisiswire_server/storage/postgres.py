"""A PostgreSQL database: all streams share its tables, in the schema `crisiswire`, and each locks only its own rows."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

from grpc import StatusCode

from crisiswire_server.errors import ServiceError, damaged, newer_format, storage_full, unavailable
from crisiswire_server.storage.backend import Cursor, Database, Session
from crisiswire_server.storage.schema import CATALOG_STEPS, FORMAT_VERSION, LOG_STEPS, LOG_TABLES, Steps

try:
    import psycopg
    from psycopg import errors
    from psycopg.conninfo import conninfo_to_dict
except ModuleNotFoundError as missing:
    raise ValueError("PostgreSQL needs an extra: pip install 'crisiswire[postgres]'") from missing

Connection = psycopg.Connection[tuple[Any, ...]]

MOST_IDLE = 4
BUSY_SECONDS = 30
ASK_AFTER_SECONDS = 0.2
FROZEN_SECONDS = 2
"""A writer that has been silent for this long, while another waits for its lock, loses its transaction."""

# The URL can override these. Without them, a database whose machine has vanished is awaited for many minutes.
CONNECTION_DEFAULTS = {
    "connect_timeout": 10,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 5,
    "tcp_user_timeout": 15_000,
}
SESSION_SETTINGS = f"""
    SET search_path = crisiswire; SET application_name = crisiswire; SET client_encoding = UTF8;
    SET lock_timeout = '{FROZEN_SECONDS}s'; SET idle_in_transaction_session_timeout = '1h';
    SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 6;
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"""
# A timeout for idle transactions would not do: it misses a client that froze halfway through sending a statement.
END_FROZEN_BLOCKERS = f"""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE pid = ANY(pg_blocking_pids(?)) AND usename = session_user AND application_name = 'crisiswire'
    AND wait_event_type = 'Client'
    AND state_change < now() - interval '{FROZEN_SECONDS}s'"""
OWN_STEPS: Steps = (
    (
        # EXTERNAL is uncompressed: the default compression would cost the database more than all its other work.
        """ALTER TABLE records ALTER labels SET STORAGE EXTERNAL, ALTER names SET STORAGE EXTERNAL,
            ALTER texts SET STORAGE EXTERNAL""",
        "ALTER TABLE snapshots ALTER content SET STORAGE EXTERNAL",
        "CREATE TABLE format (version INTEGER NOT NULL, identity TEXT NOT NULL)",
        "INSERT INTO format VALUES (1, gen_random_uuid())",
    ),
    ("ALTER TABLE records ALTER origins SET STORAGE EXTERNAL", "ALTER TABLE shelf ALTER content SET STORAGE EXTERNAL"),
)


class _Transaction:
    def __init__(self, connection: Connection, begin: str, end_frozen_blockers: Callable[[int], None]) -> None:
        self._connection, self._begin, self._has_run = connection, begin, False
        self._end_frozen_blockers = end_frozen_blockers

    def execute(self, sql: str, parameters: Sequence[Any] = (), /) -> Cursor:
        """A writer's first statement takes the lock on its stream, so that is where it can meet a frozen owner."""
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                cursor = self._connection.execute(sql.replace("?", "%s"), parameters, binary=True)
            except errors.LockNotAvailable:
                if self._has_run or time.monotonic() > deadline:
                    raise
                self._connection.rollback()
                self._connection.execute(self._begin)
                # The database tells who is in the way only during a wait, so another connection asks during the next.
                threading.Timer(
                    ASK_AFTER_SECONDS, self._end_frozen_blockers, [self._connection.info.backend_pid]
                ).start()
            else:
                self._has_run = True
                return cursor

    def executemany(self, sql: str, rows: Iterable[Sequence[Any]], /) -> None:
        if rows := list(rows):
            self._connection.cursor().executemany(sql.replace("?", "%s"), rows)


class PostgresDatabase:
    """Connections are not limited in number, since a thread that holds a view may need a second one."""

    def __init__(self, options: dict[str, Any]) -> None:
        self._options = options
        self._idle: list[Connection] | None = []
        self._is_current = False

    def writing(self) -> AbstractContextManager[Session]:
        return self._transaction("BEGIN ISOLATION LEVEL READ COMMITTED")

    def reading(self) -> AbstractContextManager[Session]:
        return self._transaction("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    def row(self, sql: str, parameters: Sequence[Any]) -> Any:
        with self.reading() as session:
            return session.execute(sql, parameters).fetchone()

    def format_in(self, session: Session) -> int:
        if self._is_current:
            return FORMAT_VERSION
        version: int = session.execute("SELECT version FROM crisiswire.format").fetchone()[0]
        self._is_current = version == FORMAT_VERSION
        return version

    def upgrade(self) -> None:
        """Does nothing: the backend upgrades every stream's tables at once."""

    def scrub(self, *, wait: bool) -> None:
        """Does nothing. No query can see deleted posts, but only the database's operator can erase their bytes.

        Plain VACUUM overwrites nothing, VACUUM FULL stops every stream, and neither reaches the write-ahead log.
        """

    def close(self) -> None:
        """Does nothing: every log shares these connections, and the backend closes them."""

    def disconnect(self) -> None:
        idle, self._idle = self._idle or [], None
        while idle:
            idle.pop().close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Session]:
        try:
            connection = self._begun(begin)
            try:
                yield _Transaction(connection, begin, self._end_frozen_blockers)
                connection.commit()
            except BaseException:
                # This rolls back. It also leaves a server that has become a standby.
                connection.close()
                raise
        except psycopg.Error as error:
            raise _translated(error) from error
        if (idle := self._idle) is not None and len(idle) < MOST_IDLE:
            idle.append(connection)
        else:
            connection.close()

    def _end_frozen_blockers(self, waiting_pid: int) -> None:
        with suppress(ServiceError):
            self.row(END_FROZEN_BLOCKERS, [waiting_pid])

    def _begun(self, begin: str) -> Connection:
        """An idle connection may have died with the server, and it is safe to find that out with BEGIN."""
        with suppress(IndexError):
            while True:
                connection = (self._idle or []).pop()
                try:
                    connection.execute(begin)
                    return connection
                except psycopg.Error:
                    connection.close()
        connection = psycopg.connect(**self._options, autocommit=True)
        connection.execute(SESSION_SETTINGS)
        connection.execute(begin)
        return connection


class PostgresBackend:
    scratch = tray = None

    def __init__(self, database: PostgresDatabase) -> None:
        self.catalog = database

    @classmethod
    def from_url(cls, url: str, *, create: bool) -> PostgresBackend:
        backend = cls(PostgresDatabase(CONNECTION_DEFAULTS | _parsed(url)))
        try:
            backend._prepare(create=create)
        except BaseException as error:
            backend.close()
            # Whoever starts a server is told the database's own reason. Callers of the API are not.
            if isinstance(error, ServiceError) and isinstance(error.__cause__, psycopg.Error):
                reason = str(error.__cause__).partition("\n")[0]
                raise ServiceError(error.code, error.reason, f"cannot use the database: {reason}") from None
            raise
        return backend

    def identity(self) -> str:
        """The same for every URL that leads to this database."""
        with self.catalog.reading() as session:
            return str(session.execute("SELECT identity FROM format").fetchone()[0])

    def open_log(self, key: str, *, new: bool = False) -> Database:
        return self.catalog

    def drop_log(self, key: str) -> None:
        with self.catalog.writing() as session:
            # `logs` comes first: that waits for a write in progress, and refuses every later one.
            for table in LOG_TABLES:
                session.execute(f"DELETE FROM {table} WHERE stream = ?", [key])

    def close(self) -> None:
        self.catalog.disconnect()

    def _prepare(self, *, create: bool) -> None:
        with self.catalog.writing() as session:
            if create:
                # Several servers may start at once on an empty database.
                session.execute("SELECT pg_advisory_xact_lock(hashtext('crisiswire'))")
            sql = "SELECT 1 FROM pg_tables WHERE schemaname = 'crisiswire' AND tablename = 'format'"
            version = self.catalog.format_in(session) if session.execute(sql).fetchone() else 0
            if version > FORMAT_VERSION:
                raise newer_format("the database", version, FORMAT_VERSION)
            if not version and not create:
                raise ValueError("the database holds no Crisiswire data; check its name")
            if create and version < FORMAT_VERSION:
                if not version:
                    session.execute("CREATE SCHEMA IF NOT EXISTS crisiswire")
                for step in range(version, FORMAT_VERSION):
                    for statement in (*CATALOG_STEPS[step], *LOG_STEPS[step], *OWN_STEPS[step]):
                        session.execute(statement)
                session.execute("UPDATE format SET version = ?", [FORMAT_VERSION])


def _parsed(url: str) -> dict[str, Any]:
    """libpq's own messages quote what they cannot parse, and take the rest of a password with an @ for the host."""
    with suppress(psycopg.Error, UnicodeError):
        options = conninfo_to_dict(url)
        if not any("@" in str(options.get(key, "")) for key in ("host", "port", "dbname")):
            return options
    raise ValueError(
        "the database URL is not like postgresql://USER:PASSWORD@HOST:PORT/DATABASE; percent-encode the password"
    )


def _translated(error: psycopg.Error) -> ServiceError:
    # A full write-ahead log is a PANIC, after which nobody knows whether the commit took effect.
    if isinstance(error, errors.DiskFull) and error.diag.severity_nonlocalized == "ERROR":
        return storage_full()
    if isinstance(error, errors.LockNotAvailable):
        return unavailable("STORAGE_BUSY", "the stream is locked in the database; try again")
    if isinstance(
        error, psycopg.OperationalError | errors.ReadOnlySqlTransaction | errors.IdleInTransactionSessionTimeout
    ):
        return unavailable("STORAGE_UNAVAILABLE", "the database cannot be reached; try again")
    if isinstance(error, errors.DataCorrupted | errors.IndexCorrupted):
        return damaged("the database is damaged")
    message = f"the database refused a statement ({type(error).__name__}); its own log says why"
    return ServiceError(StatusCode.INTERNAL, "STORAGE_FAILED", message)
