"""Which posts hold any of some names."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crisiswire_engine.kernel import Bytes, Codes, Hashes, Ints, indices, kernel
from crisiswire_engine.places.keys import BREAK, FIRST_HAN, JOINER, LAST_CODE, START, extend

HINT_BITS = 20
SHIFT = np.uint64(64 - HINT_BITS)
NAME, BEGINNING = 1, 2
SHORTEST_START = 4
"""A name of this many letters is found at the start of a longer word too, as in #TexasStrong."""


class Wanted(NamedTuple):
    keys: Hashes
    """Sorted."""
    hints: Bytes
    """By a key's top bits, whether it may be a wanted name, or any name or its first words."""

    @classmethod
    def of(cls, keys: Hashes, beginnings: Hashes) -> Wanted:
        hints = np.zeros(1 << HINT_BITS, np.uint8)
        hints[beginnings >> SHIFT] = BEGINNING
        hints[keys >> SHIFT] |= NAME
        return cls(np.unique(keys), hints)


@kernel
def holding(codes: Codes, lines: Ints, letters: NDArray[np.uint16], keys: Hashes, hints: Bytes, held: Ints) -> None:
    """Gives each line, which ends in a newline, one more than the position of the longest name that it holds."""
    for line in range(len(lines)):
        before, end, longest = BREAK, lines[line, 1], 0
        for start in indices(lines[line, 0], end):
            letter = int(letters[min(codes[start], LAST_CODE)])
            starts_word, before = letter > BREAK and (before <= BREAK or max(before, letter) >= FIRST_HAN), letter
            if not starts_word:
                continue
            key, length = START, 0
            for after in indices(int(start) + 1, end + 1):
                following = int(letters[min(codes[after], LAST_CODE)])
                if letter != JOINER:
                    key, length = extend(key, letter), length + 1
                    hint, word_ends = hints[key >> SHIFT], following <= BREAK or max(letter, following) >= FIRST_HAN
                    if hint & NAME and length > longest and (word_ends or length >= SHORTEST_START):
                        low, high = 0, len(keys) - 1
                        while low < high:
                            middle = (low + high) // 2
                            low, high = (middle + 1, high) if keys[middle] < key else (low, middle)
                        if keys[low] == key:
                            held[line], longest = low + 1, length
                    if word_ends and not hint & BEGINNING:
                        break
                if (letter := following) == BREAK:
                    break
