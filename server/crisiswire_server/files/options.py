"""What a user can say about a file."""

from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Literal

DateOrder = Literal["day", "month", "year"]
FileType = Literal["csv", "tsv", "excel", "json", "jsonl", "text", "whatsapp", "feed"]


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left as None is worked out from the file.

    A column is named by its header, or by a dotted path in JSON. An empty name leaves the column unread.
    """

    text_column: str | None = None
    id_column: str | None = None
    time_column: str | None = None
    author_column: str | None = None
    timezone: tzinfo | None = None
    """The zone of times that do not state one."""
    date_order: DateOrder | None = None
    """Which part comes first in a date such as 01/02/03."""
    relative_to: datetime | None = None
    """The moment that "5 minutes ago" and dates without a year count from."""
    encoding: str | None = None
    file_type: FileType | None = None
    sheet: str | None = None


DEFAULT_OPTIONS = ReadOptions()
