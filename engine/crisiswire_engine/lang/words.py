"""The small closed word lists by which rules normalize what the reader finds."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property


@dataclass(frozen=True, eq=False)
class Words:
    numerals: Mapping[str, int | Fraction]
    scales: Mapping[str, int]
    number_fillers: frozenset[str]
    short_scales: bool
    """Whether a last digit takes the next scale down, as in 一万二."""
    qualifiers: Mapping[str, str]
    """For each qualifier, in English, a pattern for folded text in which the number has become NUL."""
    hazards: Mapping[str, str]
    """For each hazard, in English, a pattern for folded text."""
    storm: re.Pattern[str]
    """Finds a storm's name in cleaned text, as its last group."""
    more_people: re.Pattern[str]
    """Matches what stands between two counts of people who are to be added up, in folded text."""
    year: re.Pattern[str]
    """Finds, in folded text, a year in which something is said to have happened."""
    hashtag: re.Pattern[str]
    next_story: re.Pattern[str]
    """Finds where an item of a digest starts."""
    quoted_author: re.Pattern[str]
    """Finds, in a post as it was sent, the name of the author whom it passes on."""
    aside: re.Pattern[str]
    """Finds, in folded text, what people add to a post that they pass on, without changing its claim."""
    plea: re.Pattern[str]
    """Finds, in folded text, a word by which a remark asks for something, or says that nothing has changed."""

    @cached_property
    def hazard(self) -> re.Pattern[str]:
        return re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in self.hazards.items()))
