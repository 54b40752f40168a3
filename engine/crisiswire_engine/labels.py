"""What the classifier and people say about posts."""

from dataclasses import dataclass
from enum import IntEnum

from crisiswire_engine.kernel import Bytes, Floats, Ints

SITUATIONAL_THRESHOLD = 0.5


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

    def take(self, posts: Ints) -> "Labels":
        return Labels(self.situational[posts], self.category[posts], self.urgency[posts])
