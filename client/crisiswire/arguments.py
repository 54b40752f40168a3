"""What callers pass to a client."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol

from google.protobuf.timestamp_pb2 import Timestamp

from crisiswire.v1 import post_pb2

_LANGUAGE_CODES = {"en": "english", "zh": "chinese"}


@dataclass(slots=True)
class Post:
    """A post with no id gets one from its text, author and time. One with no time gets the time of its arrival."""

    text: str
    id: str = ""
    time: datetime | None = None
    author: str = ""
    link: str = ""
    point: tuple[float, float] | None = None
    """Latitude and longitude."""

    def __post_init__(self) -> None:
        if self.time is not None:
            _check_zone(self.time)


class PostLike(Protocol):
    """Any object with the attributes of a Post. `link` and `point` may be absent."""

    @property
    def text(self) -> str: ...
    @property
    def id(self) -> str: ...
    @property
    def time(self) -> datetime | None: ...
    @property
    def author(self) -> str: ...


AnyPost = PostLike | post_pb2.Post | str


@dataclass(frozen=True, kw_only=True)
class Filter:
    """Narrows a call to the posts that meet every condition that is set. `end_time` itself is left out."""

    start_time: datetime | None = None
    end_time: datetime | None = None
    categories: Sequence[str | int] = ()
    place: str = ""
    words: str = ""
    author: str = ""
    area: tuple[float, float, float, float] | None = None
    """South, west, north and east, in degrees."""

    def message(self) -> post_pb2.PostFilter:
        return post_pb2.PostFilter(
            start_time=None if self.start_time is None else timestamp(self.start_time),
            end_time=None if self.end_time is None else timestamp(self.end_time),
            categories=[enum_value(post_pb2.Category, each) for each in several(self.categories)],
            place=self.place,
            words=self.words,
            author=self.author,
            area=None if self.area is None else _area(*self.area),
        )


NO_FILTER = Filter()


def timestamp(time: datetime) -> Timestamp:
    _check_zone(time)
    stamp = Timestamp()
    stamp.FromDatetime(time)
    return stamp


def _area(south: float, west: float, north: float, east: float) -> post_pb2.Area:
    return post_pb2.Area(south=south, west=west, north=north, east=east)


def several(values: Sequence[Any]) -> list[Any]:
    """A lone string is one value, not its characters."""
    return [values] if isinstance(values, str) else list(values)


def enum_names(enum: Any) -> dict[str, int]:
    """The values of a protobuf enum by their short names: CATEGORY_AID is "aid"."""
    prefix = enum.Name(0).removesuffix("UNSPECIFIED")
    return {name.removeprefix(prefix).lower(): value for name, value in enum.items() if value}


def enum_value(enum: Any, choice: str | int | None) -> Any:
    if not choice or isinstance(choice, int):
        return choice or 0
    names, name = enum_names(enum), choice.lower().replace("-", "_")
    if (value := names.get(_LANGUAGE_CODES.get(name, name))) is None:
        raise ValueError(f"{choice!r} is not one of {', '.join(names)}")
    return value


def _check_zone(time: datetime) -> None:
    if not isinstance(time, datetime) or time.tzinfo is None:
        raise ValueError(f"{time!r} is not a datetime with a zone, such as datetime.now(UTC)")
