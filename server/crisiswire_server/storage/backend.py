"""What a database must offer. The SQL itself is written once, in `store` and `log`, with `?` for parameters."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Protocol


class Cursor(Protocol):
    @property
    def rowcount(self) -> int: ...

    def fetchone(self) -> Any: ...

    def fetchall(self) -> list[Any]: ...


class Session(Protocol):
    def execute(self, sql: str, parameters: Sequence[Any] = ..., /) -> Cursor: ...

    def executemany(self, sql: str, rows: Iterable[Sequence[Any]], /) -> object: ...


class Database(Protocol):
    """Safe to use from several threads. Its failures are raised as ServiceError."""

    def writing(self) -> AbstractContextManager[Session]:
        """A transaction that is durable once the block has ended."""

    def reading(self) -> AbstractContextManager[Session]:
        """A transaction that sees one moment throughout, and holds up no writer."""

    def row(self, sql: str, parameters: Sequence[Any]) -> Any:
        """The first row of one query, or None. Quicker than a transaction."""

    def format_in(self, session: Session) -> int:
        """An old format can be read as it is, so that a backup is never changed."""

    def upgrade(self) -> None:
        """Bring the tables to the newest format, which writing needs."""

    def scrub(self, *, wait: bool) -> None:
        """Remove what was deleted from the files too. Without `wait`, what a reader holds goes at a later write."""

    def close(self) -> None: ...


class Backend(Protocol):
    @property
    def catalog(self) -> Database: ...

    @property
    def tray(self) -> Database | None:
        """Where streams share commits. A database server shares its syncs by itself, and has none."""

    @property
    def scratch(self) -> Path | None:
        """A local folder for temporary files, or None for the system's."""

    def open_log(self, key: str, *, new: bool = False) -> Database:
        """A database with the tables of a log, in which to find this stream's rows."""

    def drop_log(self, key: str) -> None:
        """Erase the stream's rows, if there still are any."""

    def close(self) -> None: ...
