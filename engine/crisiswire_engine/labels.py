"""What the reader and people say about posts."""

from dataclasses import dataclass
from enum import IntEnum, IntFlag, auto
from typing import NamedTuple

from crisiswire_engine.kernel import Bytes, Floats, Ints

SITUATIONAL_THRESHOLD, CHATTER, URGENT = 0.5, 0.1, 0.75
DOUBTFUL, SURE_CALL = 0.15, 0.9


class Category(IntEnum):
    """The values are stored, and are those of the API."""

    UNSPECIFIED = 0
    AFFECTED_PEOPLE = 1
    INFRASTRUCTURE = 2
    CAUTION_AND_ADVICE = 3
    AID = 4
    SYMPATHY = 5
    OTHER_INFORMATION = 6
    UNRELATED = 7


class Verdict(IntEnum):
    """A person's mark on a claim. The values are stored, and are those of the API."""

    UNMARKED = 0
    VERIFIED = 1
    FALSE = 2
    RESOLVED = 3


@dataclass(frozen=True)
class Labels:
    """The classifier's answer for each post of a batch."""

    situational: Floats
    """The probability that the post tells something about the situation."""
    category: Bytes
    urgency: Floats
    """From 0 to 1: how much the post calls for action now."""

    def take(self, posts: Ints) -> Labels:
        return Labels(self.situational[posts], self.category[posts], self.urgency[posts])


class Flag(IntFlag):
    """What a post does."""

    CALL = auto()
    """It asks for help. The next seven are the kinds of help."""
    RESCUE = auto()
    MEDICINE = auto()
    BLOOD = auto()
    WATER = auto()
    SHELTER = auto()
    MISSING_PERSON = auto()
    GOODS = auto()
    OFFER = auto()
    HELPLINE = auto()
    OUTCOME = auto()
    """Particular people are now rescued, found or safe."""
    DENIAL = auto()
    FORECAST = auto()
    NEED = auto()
    """It says what an area needs in general."""
    CORRECTION = auto()
    """It revises a count downward."""
    NONE_TRAPPED = auto()
    NONE_MISSING = auto()
    NONE_EVACUATED = auto()


STATING = ~(Flag.OFFER | Flag.FORECAST | Flag.NEED)
"""A post with none of these flags, and no count or facility, has no facts."""


class Tag(IntEnum):
    """What a span of a post is. The values of the counts are the API's kinds of figure."""

    DEAD = 1
    INJURED = 2
    MISSING = 3
    TRAPPED = 4
    EVACUATED = 5

    ROAD = 11
    BRIDGE = 12
    AIRPORT = 13
    RAIL = 14
    POWER = 15
    WATER = 16
    PHONES = 17
    HOSPITAL = 18
    SCHOOL = 19
    SHELTER = 20
    ORDER = 21

    PLACE = 31
    ADDRESS = 32
    PEOPLE = 33
    VULNERABLE = 34
    SOURCE = 35


COUNTS = frozenset(tag for tag in Tag if tag <= Tag.EVACUATED)
FACILITIES = frozenset(tag for tag in Tag if Tag.ROAD <= tag <= Tag.ORDER)


class Standing(IntEnum):
    """How a post puts a count. The values are those of the API."""

    CONFIRMED = 1
    REPORTED = 2
    FEARED = 3
    FORECAST = 4
    PAST = 5
    DENIED = 6


class Span(NamedTuple):
    tag: Tag
    start: int
    end: int
    """Positions in the post's cleaned text."""
    score: float = 1
    standing: Standing = Standing.REPORTED
    """Of a count."""
    subset: bool = False
    """A count of only some of the people: a subgroup, an increase, or one building."""
    up: bool = False
    """A facility is open or working, or an order is in force."""


class Study(NamedTuple):
    """What a close reading of one post found."""

    flags: Flag
    worth: float
    """From 0, noise, to 2, it belongs in a situation report."""
    call: float
    """The probability of a call for help."""
    spans: tuple[Span, ...]
    """In the order of the text. Places may lie inside an address."""
    kinds: Flag = Flag.RESCUE
    """The help that it asks for, if it is a call."""

    def seconded(self, situational: float, urgency: float) -> Study:
        """Where the reader is in two minds about a call, the classifier, which learnt from other labels, decides."""
        if not DOUBTFUL <= self.call < SURE_CALL:
            return self
        if Flag.CALL in self.flags:
            return self._replace(flags=self.flags & ~(Flag.CALL | self.kinds)) if situational < CHATTER else self
        if urgency >= URGENT and not self.flags & (Flag.OUTCOME | Flag.OFFER | Flag.DENIAL):
            return self._replace(flags=self.flags & ~Flag.HELPLINE | Flag.CALL | self.kinds)
        return self
