"""What a collector remembers, in SQLite: each source's position, and which posts it sent. It keeps no text."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout
from xxhash import xxh3_64_hexdigest

from .source import Item, Position

_KEPT_SECONDS = 90 * 86_400
_CHECKED_SECONDS = 14 * 86_400
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS positions (source TEXT PRIMARY KEY, position TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS posts (
    id TEXT PRIMARY KEY, key TEXT, digest TEXT, author TEXT, source TEXT, handle TEXT, state INTEGER,
    sent REAL, checked REAL
);
CREATE INDEX IF NOT EXISTS by_key ON posts (key);
CREATE INDEX IF NOT EXISTS by_age ON posts (sent);
CREATE INDEX IF NOT EXISTS by_author ON posts (author);
CREATE INDEX IF NOT EXISTS by_state ON posts (state, source, sent);
"""


class _State(IntEnum):
    SENDING = 0
    SENT = 1
    TO_ERASE = 2
    ERASED = 3


class _Sent(NamedTuple):
    id: str
    digest: str
    source: str
    state: _State


class Ledger:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._db = database

    def position(self, source: str) -> Position:
        row = self._db.execute("SELECT position FROM positions WHERE source = ?", (_hashed(source),)).fetchone()
        return json.loads(row[0]) if row else {}

    def unsent(self, source: str, items: Iterable[Item]) -> list[Item]:
        """Those still to be sent. They are noted first, so that a kill cannot hide a post from its deletion."""
        with self._db:
            return list({item.id: item for item in items if self._note(_hashed(source), item)}.values())

    def _note(self, source: str, item: Item) -> bool:
        """Gives an edit its own id and time. Returns whether the item has to be sent."""
        query = "SELECT id, digest, source, state FROM posts WHERE key = ? ORDER BY rowid DESC"
        known = list(map(_Sent._make, self._db.execute(query, (item.key,))))
        if any(each.state >= _State.TO_ERASE for each in known):
            return False
        # An entry that goes back to an earlier text is news. Another source's copy of an earlier text is not.
        current = [each for each in known if each.source == source][:1] or known
        same = next((each for each in current if each.digest == item.digest), None)
        item.id = same.id if same else f"{item.key}#{len(known)}-{item.digest}" if known else item.key
        if item.id != item.key:
            item.time = item.edited
        if not same:
            row = (item.id, item.key, item.digest, item.author, source, item.handle, _State.SENDING, time.time())
            self._db.execute("INSERT OR REPLACE INTO posts VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0)", row)
        return not same or same.state == _State.SENDING

    def acknowledged(self, source: str, items: Iterable[Item], position: Position) -> None:
        with self._db:
            rows = ((_State.SENT, item.id, _State.SENDING) for item in items)
            self._db.executemany("UPDATE posts SET state = ? WHERE id = ? AND state = ?", rows)
            self._db.execute("INSERT OR REPLACE INTO positions VALUES (?, ?)", (_hashed(source), json.dumps(position)))

    def has_sent(self) -> bool:
        return bool(self._db.execute("SELECT 1 FROM posts WHERE state = ?", (_State.SENT,)).fetchone())

    def clear(self) -> None:
        self._db.executescript("BEGIN; DELETE FROM positions; DELETE FROM posts; COMMIT")

    def deleted(self, keys: Iterable[str], authors: Iterable[str]) -> None:
        with self._db:
            for column, values in (("key", keys), ("author", authors)):
                rows = ((_State.TO_ERASE, value, _State.ERASED) for value in values)
                self._db.executemany(f"UPDATE posts SET state = ? WHERE {column} = ? AND +state != ?", rows)

    def to_erase(self) -> list[tuple[str, str]]:
        """Keys and ids."""
        return self._db.execute("SELECT key, id FROM posts WHERE state = ?", (_State.TO_ERASE,)).fetchall()

    def erased(self, keys: Iterable[str]) -> None:
        with self._db:
            rows = ((_State.ERASED, key) for key in keys)
            self._db.executemany("UPDATE posts SET state = ?, author = '' WHERE key = ?", rows)

    def to_check(self, source: str, most: int) -> dict[str, str]:
        """Keys by handle. Young posts are deleted most, so they come round most often."""
        query = """SELECT handle, key FROM posts WHERE state IN (0, 1) AND source = :source AND sent > :now - :span
            ORDER BY (:now - max(checked, sent)) / (abs(:now - sent) + 60) DESC LIMIT :most"""
        values = {"source": _hashed(source), "now": time.time(), "span": _CHECKED_SECONDS, "most": most}
        return dict(self._db.execute(query, values).fetchall())

    def checked(self, keys: Iterable[str]) -> None:
        with self._db:
            self._db.executemany("UPDATE posts SET checked = ? WHERE key = ?", ((time.time(), key) for key in keys))

    def forget_old(self) -> None:
        with self._db:
            limit = time.time() - _KEPT_SECONDS
            self._db.execute("DELETE FROM posts WHERE sent < ? AND state != ?", (limit, _State.TO_ERASE))


@contextmanager
def open_ledger(folder: Path, stream: str) -> Iterator[Ledger]:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / f"{''.join(filter(str.isalnum, stream))[:40]}-{_hashed(stream)}.sqlite"
    try:
        with FileLock(path.with_suffix(".lock"), timeout=0), closing(sqlite3.connect(path)) as database:
            database.executescript(_SCHEMA)
            yield Ledger(database)
    except Timeout:
        raise ValueError(
            f"another collector for {stream!r} uses {folder}; stop it, or give another --state-dir"
        ) from None
    except sqlite3.Error as error:
        raise ValueError(f"{path}: {error}") from None


def _hashed(name: str) -> str:
    """A feed's address may hold a key."""
    return xxh3_64_hexdigest(name.encode(errors="replace"))
