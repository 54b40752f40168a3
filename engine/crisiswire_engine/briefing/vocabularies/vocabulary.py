"""What the briefing needs to know of a language. Lists are written as `cues.phrases` reads them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True, eq=False)
class Vocabulary:
    numerals: Mapping[str, int | Fraction]
    scales: Mapping[str, int]
    """Words that multiply what stands before them."""
    number_fillers: str
    """Words inside a number that add nothing to it."""
    short_scales: bool
    """Whether a last digit is of the next lower scale, as 两百五 is 250."""
    tolls: Mapping[int, str]
    hazards: tuple[str, ...]
    """Lists of words for hazards that come together."""
    place_endings: tuple[str, ...]
    """Single characters."""
    calls: Mapping[int, str]
    denial: re.Pattern[str]
    """Finds, in folded text, a word that calls a report untrue."""
    chatter: str
    """Single words that people add to a post or drop from it without changing what it says."""
    places: Callable[[str, str], list[tuple[int, int]]]
    """Given a post cleaned and folded, finds its places. The first is the likeliest to be where help is needed."""


def any_of(listed: str, *, whole_words: bool) -> re.Pattern[str]:
    choices = "|".join(re.escape(phrase.replace("_", " ")) for phrase in listed.split())
    return re.compile(rf"\b(?:{choices})\b" if whole_words else choices)
