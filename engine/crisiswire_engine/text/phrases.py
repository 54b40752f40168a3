"""Where the words of Han text start.

Segmenting costs more than all the rest of ingest, and in a surge the same hashtags, headlines and sentences go round
inside different posts. So the cuts of each phrase, a run of Han characters, are remembered. A new phrase is parted at
its seams into pieces of a word or two, which are remembered as well, and most of which are not new.
"""

from collections.abc import Callable

import numpy as np

from crisiswire_engine.hashing import code_points, hash_codes, home_of
from crisiswire_engine.kernel import Bytes, Codes, Hashes, Ints, Mask, indices, kernel
from crisiswire_engine.prefetch import prefetch_row
from crisiswire_engine.text.characters import HAN, PLANE, sort_table
from crisiswire_engine.text.seams import pair_table, part_at_seams

REMEMBERED, WAYS = 1 << 18, 4
LONGEST = 64
"""A longer run is taken in parts, so that a phrase's cuts are the bits of one integer."""
PORTION = 1024
"""The pieces looked up at a time. Their words then fit in the cache, and later copies in the batch are known."""
NEWLINE = ord("\n")


class Phrases:
    def __init__(self, segment: Callable[[str], list[str]], dictionary: str) -> None:
        """`segment` cuts text into words that, joined, give the text again."""
        self._segment, self._pairs = segment, pair_table(dictionary)
        self._memory = np.zeros((REMEMBERED, 2), np.uint64)
        """Rows of (hash ^ cuts, cuts). Threads share it with no lock: a half-written row matches no hash."""

    def word_starts(self, codes: Codes) -> Mask:
        """The answer does not depend on what is remembered."""
        starts, memory = np.zeros(len(codes) + 1, np.bool_), self._memory
        if len(phrases := _recall(codes, _phrases(codes, sort_table()), memory, starts)):
            pieces = part_at_seams(codes, phrases, self._pairs)
            for first in range(0, len(pieces), PORTION):
                if len(new := _recall(codes, pieces[first : first + PORTION], memory, starts)):
                    words = self._segment(_lines(codes, new).tobytes().decode("utf-32-le"))
                    _mark(new, code_points("\0".join(words)), starts)
                    _remember(codes, new, memory, starts)
            _remember(codes, phrases, memory, starts)
        return starts


@kernel
def _phrases(codes: Codes, sorts: Bytes) -> Ints:
    bounds = np.empty((len(codes), 2), np.int64)
    count = start = 0
    while start < len(codes):
        end = start
        while end - start < LONGEST and codes[end] < PLANE and sorts[codes[end]] == HAN:
            end += 1
        if end > start:
            bounds[count, 0], bounds[count, 1] = start, end
            count += 1
        start = max(end, start + 1)
    return bounds[:count]


@kernel
def _keys(codes: Codes, bounds: Ints, memory: Hashes) -> Hashes:
    keys = np.empty(len(bounds), np.uint64)
    for phrase in range(len(bounds)):
        keys[phrase] = hash_codes(codes, bounds[phrase, 0], bounds[phrase, 1])
        prefetch_row(memory, home_of(memory, keys[phrase]))
    return keys


@kernel
def _row_of(key: np.uint64, memory: Hashes) -> int:
    """Of the rows that the phrase may have: the one that has it, or else an empty one, or else the first."""
    for way in range(WAYS):
        row = home_of(memory, key) ^ way
        if memory[row, 0] ^ memory[row, 1] == key or memory[row, 1] == 0:
            return row
    return home_of(memory, key)


@kernel
def _recall(codes: Codes, bounds: Ints, memory: Hashes, starts: Mask) -> Ints:
    """Mark the words of the known phrases, and return the bounds of the others."""
    keys, unknown, count = _keys(codes, bounds, memory), np.empty((len(bounds), 2), np.int64), 0
    for phrase in range(len(keys)):
        start, end, row = bounds[phrase, 0], bounds[phrase, 1], _row_of(keys[phrase], memory)
        check, cuts = memory[row, 0], memory[row, 1]
        if check ^ cuts == keys[phrase]:
            for position in indices(start, end):
                starts[position], cuts = cuts & np.uint64(1), cuts >> np.uint64(1)
        else:
            unknown[count, 0], unknown[count, 1] = start, end
            count += 1
    return unknown[:count]


@kernel
def _remember(codes: Codes, bounds: Ints, memory: Hashes, starts: Mask) -> None:
    for phrase, key in enumerate(_keys(codes, bounds, memory)):
        cuts, row = np.uint64(0), _row_of(key, memory)
        for position in range(bounds[phrase, 0], bounds[phrase, 1]):
            cuts |= np.uint64(starts[position]) << np.uint64(position - bounds[phrase, 0])
        memory[row, 0], memory[row, 1] = key ^ cuts, cuts


@kernel
def _lines(codes: Codes, bounds: Ints) -> Codes:
    text, written = np.empty(len(bounds) * (LONGEST + 1), np.uint32), 0
    for phrase in range(len(bounds)):
        for position in range(bounds[phrase, 0], bounds[phrase, 1]):
            text[written] = codes[position]
            written += 1
        text[written] = NEWLINE
        written += 1
    return text[:written]


@kernel
def _mark(bounds: Ints, segmented: Codes, starts: Mask) -> None:
    """`segmented` is the text that `_lines` gave, with NUL between words."""
    phrase, position, begins = 0, 0, True
    for code in segmented:
        if code == NEWLINE:
            phrase, position = phrase + 1, 0
        elif code != 0:
            starts[bounds[phrase, 0] + position] = begins
            position += 1
        begins = code <= NEWLINE
