"""The catalog of streams, and the way to each one's log."""

import json
import secrets
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from grpc import StatusCode

from crisiswire_server.errors import ServiceError, not_found, over_limit
from crisiswire_server.storage.backend import Backend
from crisiswire_server.storage.log import Log
from crisiswire_server.storage.sqlite import SqliteBackend
from crisiswire_server.storage.tray import Tray
from crisiswire_server.storage.view import ALL

MAX_STREAMS = 10_000
COLUMNS = "name, language, preset, settings, retention, created, stream"


@dataclass(frozen=True)
class StreamInfo:
    name: str
    language: int = 0
    preset: str = "default"
    settings: dict[str, str] = field(default_factory=dict)
    retention: int = 0
    """In microseconds, as `created` is. Zero keeps posts for ever."""
    created: int = 0
    key: str = field(default_factory=lambda: secrets.token_hex(12))
    """Names the log. It is random, so a stream's name is never a path."""
    trusted: tuple[str, ...] = ()
    """The authors who outweigh the crowd."""
    alerting: bool = False
    """Its log may hold rules for alerts."""


def stream_exists(name: str) -> ServiceError:
    return ServiceError(StatusCode.ALREADY_EXISTS, "STREAM_EXISTS", f"there is already a stream {name!r}")


class Store:
    def __init__(self, backend: Backend) -> None:
        self.backend, self.tray = backend, Tray(backend.tray) if backend.tray else None

    @classmethod
    def from_location(cls, location: Path | str, *, create: bool = True) -> Store:
        """A Path is a data folder, and a string is a PostgreSQL connection URL."""
        if isinstance(location, Path):
            return cls(SqliteBackend.from_folder(location, create=create))
        from crisiswire_server.storage.postgres import PostgresBackend

        return cls(PostgresBackend.from_url(location, create=create))

    def create(self, info: StreamInfo, fill: Callable[[Log], None] | None = None) -> None:
        """The stream appears only once its log is whole. `fill` writes the log's first content."""
        if self.find(info.name):
            raise stream_exists(info.name)
        self._check_room()
        try:
            with closing(Log(self.backend.open_log(info.key, new=True), info.key)) as log:
                log.create()
                if fill:
                    fill(log)
        except BaseException:
            self.backend.drop_log(info.key)
            raise
        values = (
            info.name,
            info.language,
            info.preset,
            json.dumps(info.settings),
            info.retention,
            info.created,
            info.key,
            json.dumps(info.trusted),
            int(info.alerting),
        )
        with self.backend.catalog.writing() as session:
            sql = f"""INSERT INTO streams ({COLUMNS}, trusted, alerting) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT DO NOTHING"""
            created = session.execute(sql, values).rowcount
        if not created:
            self.backend.drop_log(info.key)
            raise stream_exists(info.name)

    def find(self, name: str) -> StreamInfo | None:
        return next(iter(self._select("name = ?", name)), None)

    def get(self, name: str) -> StreamInfo:
        if info := self.find(name):
            return info
        raise not_found("stream", name)

    def streams(self) -> list[StreamInfo]:
        """By name, in the order of code points whatever the database's collation."""
        return sorted(self._select("name IS NOT NULL"), key=lambda info: info.name)

    def expiring(self) -> list[StreamInfo]:
        return self._select("name IS NOT NULL AND retention > 0")

    def alerting(self) -> list[StreamInfo]:
        return self._select("name IS NOT NULL AND alerting > 0")

    def set_alerting(self, name: str, alerting: bool) -> None:
        self._set(name, "alerting", int(alerting))

    def set_retention(self, name: str, retention: int) -> None:
        self._set(name, "retention", retention)

    def set_trusted(self, name: str, authors: Sequence[str]) -> None:
        self._set(name, "trusted", json.dumps(list(authors)))

    def delete(self, name: str) -> None:
        self._set(name, "name", None)
        self.finish_deletions()

    def finish_deletions(self) -> None:
        """Erase the logs of streams that have lost their names, which a crash can leave behind."""
        for info in self._select("name IS NULL"):
            self.backend.drop_log(info.key)
            if self.tray:
                self.tray.erase(info.key, ALL)
            with self.backend.catalog.writing() as session:
                session.execute("DELETE FROM streams WHERE stream = ?", [info.key])

    def check(self) -> None:
        """Raises ServiceError unless the catalog can be read."""
        self.backend.catalog.row("SELECT 1 FROM streams LIMIT 1", [])

    def log(self, info: StreamInfo) -> Log:
        return Log(self.backend.open_log(info.key), info.key, self.tray)

    def close(self) -> None:
        self.backend.close()

    def _set(self, name: str, column: str, value: object) -> None:
        with self.backend.catalog.writing() as session:
            if not session.execute(f"UPDATE streams SET {column} = ? WHERE name = ?", [value, name]).rowcount:
                raise not_found("stream", name)

    def _check_room(self) -> None:
        with self.backend.catalog.reading() as session:
            if session.execute("SELECT count(*) FROM streams").fetchone()[0] >= MAX_STREAMS:
                raise over_limit(f"the server holds its limit of {MAX_STREAMS:,} streams; delete one first")

    def _select(self, condition: str, *parameters: object) -> list[StreamInfo]:
        with self.backend.catalog.reading() as session:
            listed = "trusted, alerting" if self.backend.catalog.format_in(session) >= 2 else "'[]', 0"
            rows = session.execute(f"SELECT {COLUMNS}, {listed} FROM streams WHERE {condition}", parameters).fetchall()
        return [
            StreamInfo(
                name, language, preset, json.loads(settings), kept, made, key, tuple(json.loads(trusted)), bool(on)
            )
            for name, language, preset, settings, kept, made, key, trusted, on in rows
        ]
