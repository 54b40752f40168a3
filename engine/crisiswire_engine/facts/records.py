"""What is kept of a post's statements: numbers and positions, never its words."""

from collections.abc import Iterable
from typing import Protocol

from msgspec import Struct

from crisiswire_engine.labels import Standing

HOUR = 3_600_000_000
DAY = 24 * HOUR

type Where = tuple[int, ...]
"""A place's lineage in the gazetteer, from its country down; one negative hash for a name that is not there; or ()."""

type Stretch = tuple[int, int]
"""Where some words start and end in a post's cleaned text."""

NOWHERE = (0, 0)
MOST_FACTS = 32
"""Of one kind in one post, which bounds the work that a post can cause."""


class Record(Struct, array_like=True):
    pass


class Fact(Struct, frozen=True, array_like=True, gc=False):
    seq: int
    wording: int
    """The post's fingerprint."""
    time: int
    """When it holds: when the post was written, or when it arrived if that was earlier."""
    author: int
    voice: int
    """The author whom the post passes on, or else its own."""
    kind: int
    """A `Tag`, where the tracker has several kinds."""
    value: int
    words: Stretch
    place: Where = ()
    place_words: Stretch = NOWHERE
    standing: Standing = Standing.REPORTED
    source_words: Stretch = NOWHERE
    """Whom it is attributed to."""
    traits: int = 0
    """The tracker's own flags."""
    subject: tuple[int, ...] = ()
    """Hashes by which the tracker tells what it is about."""
    trusted: bool = False
    verified: bool = False

    @property
    def vouched(self) -> bool:
        return self.trusted or self.verified


class Tracker(Protocol):
    """Keeps a bounded number of one kind of fact about one event. To forget, the ledger fills a new one."""

    def add(self, fact: Fact) -> None: ...

    def facts(self) -> list[Fact]:
        """What another event's tracker should be given when this event turns out to be part of it."""


def vouched(facts: Iterable[Fact]) -> bool:
    return any(fact.vouched for fact in facts)


def inside(place: Where, other: Where) -> bool:
    """A place is inside itself."""
    return bool(other) and other[-1] in place
