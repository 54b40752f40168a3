"""Where many streams' small appends share one commit, when each stream has a file of its own to sync.

A post in the tray is durable, and is the tail of its log. The log's next write files it. The tray has no fence: it
belongs to a data folder, which only one server can use.
"""

from collections import deque
from collections.abc import Sequence

from crisiswire_server.storage.backend import Database
from crisiswire_server.storage.records import Record

DELETE = "DELETE FROM tray WHERE stream = ? AND first_seq < ?"


class Tray:
    """Safe to use from several threads."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self._filed: deque[tuple[str, int]] = deque()

    def put(self, records: Sequence[tuple[str, Record]]) -> None:
        """Each record with the key of its stream."""
        rows = [(key, record.first_seq, *record.stored()) for key, record in records]
        with self.database.writing() as session:
            session.executemany(DELETE, [self._filed.popleft() for _ in range(len(self._filed))])
            session.executemany("INSERT INTO tray VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def tail(self, key: str) -> list[Record]:
        """In order. Some may have been filed already."""
        with self.database.reading() as session:
            rows = session.execute("SELECT * FROM tray WHERE stream = ? ORDER BY first_seq", [key]).fetchall()
        return [Record.from_stored(*row[1:]) for row in rows]

    def note_filed(self, key: str, next_seq: int) -> None:
        """Those posts go with the next commit, which costs no sync of its own."""
        self._filed.append((key, next_seq))

    def erase(self, key: str, before_seq: int) -> None:
        if self.database.row("SELECT 1 FROM tray WHERE stream = ? AND first_seq < ? LIMIT 1", [key, before_seq]):
            with self.database.writing() as session:
                session.execute(DELETE, [key, before_seq])
        self.database.scrub(wait=False)
