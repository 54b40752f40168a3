"""The part of the engine's state that is too large for memory. Like the snapshot, it is a cache of ids and numbers."""

from collections.abc import Iterator, MutableMapping

from crisiswire_server.errors import fenced
from crisiswire_server.storage.backend import Database, Session

CHANGE_BYTES = 150
"""What a change costs in memory besides its content."""


class Shelf(MutableMapping[str, bytes]):
    """Changes gather in memory until the log saves a snapshot. For the log's owner, one thread at a time."""

    def __init__(self, database: Database, stream: str, epoch: int) -> None:
        self._database, self._stream, self._epoch = database, stream, epoch
        self._changes: dict[str, bytes | None] = {}
        self._cleared = False
        self.unsaved_bytes = 0

    def __getitem__(self, key: str) -> bytes:
        content = self._changes[key] if key in self._changes else self._saved(key)
        if content is None:
            raise KeyError(key)
        return content

    def __setitem__(self, key: str, content: bytes) -> None:
        self._change(key, content)

    def __delitem__(self, key: str) -> None:
        if key not in self:
            raise KeyError(key)
        self._change(key, None)

    def __iter__(self) -> Iterator[str]:
        """In order. It reads every key, so it is slow."""
        saved = []
        if not self._cleared:
            with self._database.reading() as session:
                saved = session.execute("SELECT key FROM shelf WHERE stream = ?", [self._stream]).fetchall()
        keys = {key.decode(): b"" for (key,) in saved} | self._changes
        return iter(sorted(key for key, content in keys.items() if content is not None))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def clear(self) -> None:
        self._changes, self._cleared, self.unsaved_bytes = {}, True, 0

    def write(self, session: Session) -> None:
        if self._cleared:
            session.execute("DELETE FROM shelf WHERE stream = ?", [self._stream])
        rows = [(self._stream, key.encode(), self._changes[key]) for key in sorted(self._changes)]
        sql = "INSERT INTO shelf VALUES (?, ?, ?) ON CONFLICT (stream, key) DO UPDATE SET content = excluded.content"
        session.executemany(
            "DELETE FROM shelf WHERE stream = ? AND key = ?", [row[:2] for row in rows if row[2] is None]
        )
        session.executemany(sql, [row for row in rows if row[2] is not None])

    def committed(self) -> None:
        self._changes, self._cleared, self.unsaved_bytes = {}, False, 0

    def _change(self, key: str, content: bytes | None) -> None:
        replaced = len(self._changes[key] or b"") if key in self._changes else -CHANGE_BYTES
        self.unsaved_bytes += len(content or b"") - replaced
        self._changes[key] = content

    def _saved(self, key: str) -> bytes | None:
        """Fenced, since a newer owner's shelf does not match this owner's state."""
        if self._cleared:
            return None
        sql = """SELECT (SELECT content FROM shelf WHERE stream = logs.stream AND key = ?) FROM logs
            WHERE stream = ? AND epoch = ?"""
        if (row := self._database.row(sql, [key.encode(), self._stream, self._epoch])) is None:
            raise fenced()
        content: bytes | None = row[0]
        return content
