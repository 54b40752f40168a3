"""The small closed word lists by which rules normalize what the reader finds."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property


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
    several: re.Pattern[str]
    """Finds, in folded text, that several accidents are spoken of together."""
    lifted: re.Pattern[str]
    """Finds, in folded text, that an order or a warning is over or was never given."""
    ordered: re.Pattern[str]
    """Finds, in folded text, that people have been ordered out."""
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
    def scale(self) -> re.Pattern[str]:
        """Matches a multiplier that follows a number."""
        return re.compile(rf"(?:[ \-余多]?(?:{'|'.join(self.scales)})(?![a-z']))+")

    def hazards_in(self, folded: str) -> tuple[str, ...]:
        found = self._any_hazard.findall(folded)
        return tuple(dict.fromkeys(map(self._hazard_of, found))) if found else ()

    @cached_property
    def _any_hazard(self) -> re.Pattern[str]:
        """With no groups, and every choice starting with a plain character, the search skips most of a text."""
        return re.compile("|".join(self.hazards.values()))

    @cached_property
    def _hazard_of(self) -> Callable[[str], str]:
        return cache(lambda word: next(name for name, each in self.hazards.items() if re.fullmatch(each, word)))
