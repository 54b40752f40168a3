"""What reading a file gives."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from msgspec import Struct

Progress = Callable[[int, int | None], object]
"""Called with the bytes read so far and the file's size, which a pipe does not have."""


class FileError(ValueError):
    """The file as a whole cannot be read. The message names the cause and the option that settles it."""


class Row(Struct, frozen=True, gc=False):
    """A record, under trimmed lower-case column names. A table's values are strings; JSON's keep their types."""

    line: int
    fields: Mapping[str, Any]


class FilePost(Struct, frozen=True, gc=False):
    """A post. `id` and `author` are empty where the file has none, and `time` always has a zone."""

    line: int
    id: str
    text: str
    time: datetime | None
    author: str
    fields: Mapping[str, Any]


class BadRow(Struct, frozen=True):
    """A record that may have been a post, but cannot be read."""

    line: int
    reason: str


class SkippedRow(Struct, frozen=True):
    """A record that is no post, such as a like or a stream's error message."""

    line: int
    reason: str


Record = Row | BadRow | SkippedRow


def quoted(value: object) -> str:
    """A value from a file, short and free of control characters, so that a message can show it on a terminal."""
    text = str(value)
    return repr(text if len(text) <= 40 else text[:40] + "...")
