"""What every live source gives."""

from collections.abc import AsyncGenerator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import Any, Protocol

from xxhash import xxh3_64_hexdigest

from crisiswire_server.files.options import ReadOptions
from crisiswire_server.files.texts import clean_text
from crisiswire_server.files.times import BadTime, Times
from crisiswire_server.files.whereabouts import link_from, point_at, point_in

type Position = dict[str, Any]


class SourceError(Exception):
    """The source cannot be read now. The message names no address, which may hold a secret."""


@dataclass(slots=True)
class Item:
    """A post as the SDK takes one. An edit has the same `key`, and an `id` of its own."""

    key: str
    id: str
    text: str
    time: datetime | None
    edited: datetime | None
    author: str
    link: str
    point: tuple[float, float] | None
    handle: str = ""
    """What the source calls it, for asking whether it is still there."""

    @property
    def digest(self) -> str:
        return xxh3_64_hexdigest(self.text.encode())


@dataclass
class Batch:
    """Once all of this is dealt with, the source can be read again from `position`."""

    position: Position
    items: list[Item] = field(default_factory=list)
    deleted_keys: list[str] = field(default_factory=list)
    deleted_authors: list[str] = field(default_factory=list)
    skipped: int = 0
    notes: list[str] = field(default_factory=list)


class Source(Protocol):
    key: str
    """Under this its position is saved."""
    name: str
    """For the log."""
    needs_keywords: bool

    def read(self, position: Position) -> AsyncGenerator[Batch]:
        """What is new, until there is nothing more for now. Gives at least one batch, or raises SourceError."""


class Items:
    """Makes items of the records that the file readers' layouts give."""

    def __init__(self, zone: tzinfo | None) -> None:
        self._times = Times(ReadOptions(timezone=zone), tuple)
        self._has_complained = False

    def item(self, fields: Mapping[str, Any], batch: Batch, handle: str = "") -> Item:
        key = clean_text(fields.get("id"))
        time, edited = (self._time(fields.get(name), batch) for name in ("time", "updated"))
        point = point_at(fields.get("latitude"), fields.get("longitude")) or point_in(
            "geometry", fields.get("geometry")
        )
        text, author = clean_text(fields["text"]), clean_text(fields.get("author"))
        return Item(key, key, text, time, edited, author, link_from(fields.get("link")), point, handle)

    def _time(self, value: Any, batch: Batch) -> datetime | None:
        """A live post is about as old as its arrival, so a faulty time is no reason to lose it."""
        try:
            return self._times.read(value, None)
        except BadTime as error:
            if not self._has_complained:
                batch.notes.append(f"such posts get the time of their arrival: {str(error).partition(' (--')[0]}")
            self._has_complained = True
            return None
