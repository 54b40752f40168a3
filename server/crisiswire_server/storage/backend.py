"""What a database must offer. The SQL itself is written once, in `store` and `log`, with `?` for parameters."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Protocol

FORMAT_VERSION = 1

CATALOG_SCHEMA = (
    # A stream with no name is being erased.
    """CREATE TABLE streams (
        stream TEXT PRIMARY KEY, name TEXT UNIQUE, language INTEGER NOT NULL, preset TEXT NOT NULL,
        settings TEXT NOT NULL, retention BIGINT NOT NULL, created BIGINT NOT NULL)""",
)
LOG_SCHEMA = (
    """CREATE TABLE logs (
        stream TEXT PRIMARY KEY, epoch BIGINT NOT NULL, next_seq BIGINT NOT NULL, next_mark BIGINT NOT NULL,
        posts BIGINT NOT NULL, situational BIGINT NOT NULL, unreadable BIGINT NOT NULL)""",
    # Small columns come first, so that SQLite can read them without walking through the texts.
    """CREATE TABLE records (
        stream TEXT NOT NULL, first_seq BIGINT NOT NULL, earliest BIGINT, latest BIGINT, first_arrival BIGINT,
        models TEXT NOT NULL, labels BYTEA NOT NULL, names BYTEA NOT NULL, texts BYTEA NOT NULL,
        PRIMARY KEY (stream, first_seq))""",
    """CREATE TABLE marks (
        stream TEXT NOT NULL, id BIGINT NOT NULL, seq BIGINT NOT NULL, verdict INTEGER NOT NULL,
        created BIGINT NOT NULL, claim BYTEA NOT NULL, PRIMARY KEY (stream, id))""",
    """CREATE TABLE snapshots (
        stream TEXT PRIMARY KEY, next_seq BIGINT NOT NULL, version TEXT NOT NULL, content BYTEA NOT NULL)""",
)


class Cursor(Protocol):
    @property
    def rowcount(self) -> int: ...

    def fetchone(self) -> Any: ...

    def fetchall(self) -> list[Any]: ...


class Session(Protocol):
    def execute(self, sql: str, parameters: Sequence[Any] = ..., /) -> Cursor: ...


class Database(Protocol):
    """Safe to use from several threads. Its failures are raised as ServiceError."""

    def writing(self) -> AbstractContextManager[Session]:
        """A transaction that is durable once the block has ended."""

    def reading(self) -> AbstractContextManager[Session]:
        """A transaction that sees one moment throughout, and holds up no writer."""

    def scrub(self) -> None:
        """Remove what was deleted from the files too."""

    def close(self) -> None: ...


class Backend(Protocol):
    @property
    def catalog(self) -> Database: ...

    @property
    def scratch(self) -> Path | None:
        """A local folder for temporary files, or None for the system's."""

    def open_log(self, key: str, *, new: bool = False) -> Database:
        """A database with the tables of LOG_SCHEMA, in which to find this stream's rows."""

    def drop_log(self, key: str) -> None:
        """Erase the stream's rows, if there still are any."""

    def close(self) -> None: ...
