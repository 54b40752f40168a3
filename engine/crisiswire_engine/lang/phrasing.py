"""What a report needs of a language: templates for its own sentences, and words by which to compare posts."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Phrasing:
    hazards: Mapping[str, str]
    """Each hazard's name. That of "" is for an event whose posts name none."""
    storm: str
    name: str
    within: str
    began: str
    began_nowhere: str
    tolls: str
    no_tolls: str
    counts: Mapping[str, str]
    """By the name of the kind."""
    qualifiers: Mapping[str, str]
    feared: str
    alone: str
    disputed: str
    disrupted: str
    facilities: Mapping[str, str]
    time: str
    comma: str
    conjunction: str
    space: str

    common_nouns: re.Pattern[str]
    """Finds, in the folded name of a facility, what does not tell it from others of its kind."""
    orders: Mapping[str, str]
    """For each kind of order, a pattern for its folded name."""
    denial: re.Pattern[str]
    """Finds, in folded text, a word that calls something untrue."""
    partly: re.Pattern[str]
    """Finds, in folded text, that something is so only in part."""
    casualties: Mapping[str, str]
    """For some kinds of count, a pattern for folded text that speaks of them."""
    opposites: Sequence[tuple[str, str]]
    """Patterns for folded text. Where both match at one position, the first holds."""

    def listed(self, parts: Sequence[str]) -> str:
        return self.conjunction.join(filter(None, [self.comma.join(parts[:-1]), *parts[-1:]]))
