"""The tables, as the steps from each format to the next. A new database takes them all."""

from collections.abc import Sequence

FORMAT_VERSION = 2

type Steps = Sequence[Sequence[str]]

CATALOG_STEPS: Steps = (
    (
        # A stream with no name is being erased.
        """CREATE TABLE streams (
            stream TEXT PRIMARY KEY, name TEXT UNIQUE, language INTEGER NOT NULL, preset TEXT NOT NULL,
            settings TEXT NOT NULL, retention BIGINT NOT NULL, created BIGINT NOT NULL)""",
    ),
    (
        "ALTER TABLE streams ADD trusted TEXT NOT NULL DEFAULT '[]'",
        "ALTER TABLE streams ADD alerting INTEGER NOT NULL DEFAULT 0",
    ),
)
LOG_STEPS: Steps = (
    (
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
    ),
    (
        "ALTER TABLE records ADD origins BYTEA",
        # Keys are UTF-8 bytes, which every database sorts alike and which may hold any character.
        """CREATE TABLE entries (
            stream TEXT NOT NULL, kind TEXT NOT NULL, key BYTEA NOT NULL, content BYTEA NOT NULL,
            PRIMARY KEY (stream, kind, key))""",
        """CREATE TABLE shelf (
            stream TEXT NOT NULL, key BYTEA NOT NULL, content BYTEA NOT NULL, PRIMARY KEY (stream, key))""",
        "DELETE FROM snapshots",
    ),
)
TRAY_STEPS: Steps = (
    (),
    (
        """CREATE TABLE tray (
            stream TEXT NOT NULL, first_seq BIGINT NOT NULL, models TEXT NOT NULL, labels BYTEA NOT NULL,
            names BYTEA NOT NULL, texts BYTEA NOT NULL, origins BYTEA NOT NULL,
            PRIMARY KEY (stream, first_seq)) WITHOUT ROWID""",
    ),
)
LOG_TABLES = "logs", "records", "marks", "snapshots", "entries", "shelf"
