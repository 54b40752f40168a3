"""Picks out the sentences that may state a figure."""

from typing import NamedTuple

import numpy as np

from crisiswire_engine.briefing.cues import Plain, Scan, bits
from crisiswire_engine.briefing.toll_cues import COUNTS, DENIED, KINDS, OFFICIAL, REVISED, Toll
from crisiswire_engine.kernel import Bytes, Codes, Hashes, Ints, kernel
from crisiswire_engine.text.tokens import Tokens

LONGEST_SENTENCE = 160
"""In cues. A longer run with no full stop is read in pieces."""
NEAR = 9
LINK_GAP = 3
"""The spaces that cleaning leaves of a link between two words."""

_STATES, _COUNTS, _NUMBERS = bits(*KINDS), bits(*COUNTS), bits(Plain.DIGITS, Toll.NUMERAL)
_ENDS, _DENIAL = bits(Plain.STOP, Toll.QUESTION), bits(Toll.DENIAL)
_APPEAL, _REVISED, _OFFICIAL, _DIGITS = map(bits, (Toll.APPEAL, Toll.REVISED, Toll.OFFICIAL, Plain.DIGITS))
_WORD, _DIGIT_CUE, _COMMA = map(int, (Plain.WORD, Plain.DIGITS, Plain.COMMA))


class Sentences(NamedTuple):
    """The cues of some sentences, with a zero before and after each, at which every run of cues stops."""

    bounds: Ints
    cues: Bytes
    starts: Ints
    ends: Ints
    """For each cue: where it lies in `codes`."""
    hashes: Hashes
    codes: Codes

    @classmethod
    def of(cls, scan: Scan, found: Ints, tokens: Tokens) -> Sentences:
        """`found` has rows of `find_sentences`."""
        return cls(*_gather(found, scan.cues, scan.rows, tokens.hashes), tokens.codes)


@kernel
def break_at_links(posts: Ints, cues: Bytes, rows: Ints) -> None:
    """The word after "kills 21 <link>" does not say what was killed, so it is read as the end of the clause."""
    for post in range(len(posts)):
        for row in range(posts[post, 1] + 1, posts[post, 2]):
            if cues[row - 1] == _DIGIT_CUE and cues[row] == _WORD and rows[row, 0] - rows[row - 1, 1] >= LINK_GAP:
                cues[row] = _COMMA


@kernel
def find_sentences(posts: Ints, cues: Bytes, rows: Ints) -> Ints:
    """The sentences with a number near a casualty word: post, rows, text, the tone that the rest of the post lends
    them, and whether the post is a call for help.

    A denial that has no number of its own is about the sentence before it, or else the one after.
    """
    found = np.empty((len(cues) // 2 + 1, 7), np.int64)
    count = 0
    for index in range(len(posts)):
        first, last = posts[index, 1], posts[index, 2]
        present, everywhere, elsewhere, post_begin = 0, 0, 0, count
        follows_figure, follows_denial, close, state, number = False, False, False, -NEAR, -NEAR
        for row in range(first, last):
            bit = 1 << int(cues[row])
            present |= bit
            if bit & _STATES:
                state, close = row + 2 * NEAR * (bit & _COUNTS != 0), close or row - number < NEAR
            elif bit & _NUMBERS:
                number, close = row, close or row - state < NEAR
            if not (present & _ENDS or row + 1 == last or row + 1 - first == LONGEST_SENTENCE):
                continue
            if close:
                found[count, 0], found[count, 1], found[count, 2] = posts[index, 0], first, row + 1
                found[count, 3], found[count, 4], found[count, 5] = (
                    rows[first, 0],
                    rows[row, 1],
                    follows_denial * DENIED,
                )
                count += 1
                follows_figure, follows_denial = True, False
            elif present & ~_ENDS:
                denies = present & _DENIAL != 0 and not present & _DIGITS
                if follows_figure and denies:
                    found[count - 1, 5] = DENIED
                follows_figure, follows_denial = False, denies and not follows_figure
                elsewhere |= present
            everywhere |= present
            first, present, close, state, number = row + 1, 0, False, -NEAR, -NEAR
        for sentence in range(post_begin, count):
            if elsewhere & _REVISED:
                found[sentence, 5] |= REVISED | OFFICIAL * (elsewhere & _OFFICIAL != 0)
            found[sentence, 6] = everywhere & _APPEAL
    return found[:count]


@kernel
def _gather(found: Ints, cues: Bytes, rows: Ints, hashes: Hashes) -> tuple[Ints, Bytes, Ints, Ints, Hashes]:
    bounds, size = np.empty((len(found), 2), np.int64), 1
    for sentence in range(len(found)):
        bounds[sentence, 0], bounds[sentence, 1] = size, size + found[sentence, 2] - found[sentence, 1]
        size = bounds[sentence, 1] + 1
    gathered, words = np.zeros(size, np.uint8), np.zeros(size, np.uint64)
    starts, ends = np.zeros(size, np.int64), np.zeros(size, np.int64)
    for sentence in range(len(found)):
        for at in range(bounds[sentence, 0], bounds[sentence, 1]):
            row = found[sentence, 1] + at - bounds[sentence, 0]
            gathered[at], starts[at], ends[at], words[at] = cues[row], rows[row, 0], rows[row, 1], hashes[rows[row, 2]]
    return bounds, gathered, starts, ends, words
