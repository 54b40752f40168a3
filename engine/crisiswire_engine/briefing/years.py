"""The years that a sentence names, which can put its figures in the past."""

import numpy as np

from crisiswire_engine.briefing.cues import Plain, bits, cues_between, is_in
from crisiswire_engine.briefing.toll_cues import Toll
from crisiswire_engine.briefing.toll_sentences import Sentences
from crisiswire_engine.kernel import Ints, kernel
from crisiswire_engine.posts import NO_TIME

FIRST_YEAR, LAST_YEAR = 1900, 2099
MICROSECONDS_A_YEAR = 31_556_952 * 10**6
ZERO = ord("0")

_COUNTED = bits(Toll.PEOPLE, Toll.OR_MORE, Toll.UNIT)


@kernel
def year_at(sentences: Sentences, at: int) -> int:
    """0 unless the cue could be a year."""
    if sentences.cues[at] != Plain.DIGITS or sentences.ends[at] - sentences.starts[at] != 4:
        return 0
    year = 0
    for position in range(sentences.starts[at], sentences.ends[at]):
        digit = np.int64(sentences.codes[position]) - ZERO
        if not 0 <= digit <= 9:
            return 0
        year = 10 * year + int(digit)
    return year if FIRST_YEAR <= year <= LAST_YEAR else 0


@kernel
def earliest_years(sentences: Sentences, figures: Ints) -> Ints:
    """For each sentence, the earliest year that it names or 0, and whether that is part of a full date, as in a report
    of the day. `figures` are the cues that count casualties."""
    cues, bounds = sentences.cues, sentences.bounds
    found, is_figure = np.zeros((len(bounds), 2), np.int64), np.zeros(len(cues), np.bool_)
    for at in figures:
        is_figure[at] = True
    for sentence in range(len(bounds)):
        first, last = bounds[sentence, 0], bounds[sentence, 1]
        for at in range(first, last):
            year = year_at(sentences, at)
            if year and not is_figure[at] and not is_in(cues[at + 1], _COUNTED):
                around = cues_between(cues, max(at - 2, first), at) | cues_between(cues, at + 1, min(at + 3, last))
                dated, earliest = is_in(Plain.DIGITS, around), found[sentence, 0]
                if not earliest or year < earliest or (year == earliest and not dated):
                    found[sentence, 0], found[sentence, 1] = year, dated
    return found


def is_history(year: int, dated: int, time: int) -> bool:
    """A month of grace lets an event run over the new year."""
    if time == NO_TIME:
        return not dated
    return year < int(1970 + time / MICROSECONDS_A_YEAR - 1 / 12)
