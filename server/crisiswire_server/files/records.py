"""What reading a file gives."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from msgspec import Struct

Progress = Callable[[int, int | None], object]
"""Called with the bytes read so far and the file's size, which a pipe does not have."""
Note = Callable[[str], object]
"""Called with a line that says how the file is read."""


class FileError(ValueError):
    """The file as a whole cannot be read. The message names the cause and the option that settles it."""


class Row(Struct, frozen=True, gc=False):
    """A record, under trimmed lower-case column names. A table's values are strings; JSON's keep their types."""

    line: int
    fields: Mapping[str, Any]
    may_be_escaped: bool = False
    """Whether its format has no agreed way to write a line break, so that writers spell one out."""


class FilePost(Struct, frozen=True, gc=False):
    """A post. `id`, `author` and `link` are empty where the file has none, and `time` always has a zone."""

    line: int
    id: str
    text: str
    time: datetime | None
    author: str
    fields: Mapping[str, Any]
    link: str = ""
    point: tuple[float, float] | None = None
    """Latitude and longitude."""


class BadRow(Struct, frozen=True):
    """A record that may have been a post, but cannot be read."""

    line: int
    reason: str


class SkippedRow(Struct, frozen=True):
    """A record that is no post, such as a like or a stream's error message. It may say what was deleted."""

    line: int
    reason: str
    deleted_id: str = ""
    deleted_author: str = ""


class NoPost(Struct, frozen=True):
    """What a layout says of a record that is to be skipped."""

    reason: str
    deleted_id: str = ""
    deleted_author: str = ""

    def at(self, line: int) -> SkippedRow:
        return SkippedRow(line, self.reason, self.deleted_id, self.deleted_author)


Record = Row | BadRow | SkippedRow


def quoted(value: object) -> str:
    """A value from a file, short and free of control characters, so that a message can show it on a terminal."""
    text = str(value)
    return repr(text if len(text) <= 40 else text[:40] + "...")
