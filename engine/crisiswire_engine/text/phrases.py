"""Where the words of Han text start.

Segmenting costs more than all the rest of ingest, and in a surge the same hashtags, headlines and sentences go round
inside different posts. So the unit is the phrase, a run of Han characters, and each one's cuts are remembered.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from crisiswire_engine.kernel import Bytes, Codes, Hashes, Ints, Mask, kernel
from crisiswire_engine.sketches.hashing import code_points, hash_codes, home_of
from crisiswire_engine.text.characters import HAN, PLANE, sort_table

REMEMBERED, WAYS = 1 << 18, 4
LONGEST = 64
"""A longer run is taken in parts, so that a phrase's cuts are the bits of one integer."""
PORTION = 2048
"""The characters segmented at a time. Their words then fit in the cache, and later copies in the batch are known."""
NEWLINE = ord("\n")

Segment = Callable[[str], list[str]]


def word_starts(codes: Codes, segment: Segment) -> Mask:
    """The answer does not depend on what is remembered."""
    starts, memory = np.zeros(len(codes) + 1, np.bool_), _memory(segment)
    bounds, keys = _phrases(codes, sort_table())
    read = 0
    while read < len(keys):
        read, unknown, text = _recall(codes, bounds, keys, read, memory, starts)
        if len(unknown):
            words = segment(text.tobytes().decode("utf-32-le"))
            _learn(codes, unknown, code_points("\0".join(words)), memory, starts)
    return starts


@cache
def _memory(segment: Segment) -> Hashes:
    """Rows of (hash ^ cuts, cuts). Threads share it with no lock: a half-written row matches no hash."""
    return np.zeros((REMEMBERED, 2), np.uint64)


@kernel
def _row_of(key: np.uint64, memory: Hashes) -> int:
    """Of the rows that the phrase may have: the one that has it, or else an empty one, or else the first."""
    for way in range(WAYS):
        row = home_of(memory, key) ^ way
        if memory[row, 0] ^ memory[row, 1] == key or memory[row, 1] == 0:
            return row
    return home_of(memory, key)


@kernel
def _phrases(codes: Codes, sorts: Bytes) -> tuple[Ints, Hashes]:
    bounds, keys = np.empty((len(codes), 2), np.int64), np.empty(len(codes), np.uint64)
    count = start = 0
    while start < len(codes):
        end = start
        while end - start < LONGEST and codes[end] < PLANE and sorts[codes[end]] == HAN:
            end += 1
        if end > start:
            bounds[count, 0], bounds[count, 1], keys[count] = start, end, hash_codes(codes, start, end)
            count += 1
        start = max(end, start + 1)
    return bounds[:count], keys[:count]


@kernel
def _recall(
    codes: Codes, bounds: Ints, keys: Hashes, phrase: int, memory: Hashes, starts: Mask
) -> tuple[int, Ints, Codes]:
    """Mark the known phrases from this one on, until there is a portion of others.

    Returns the next phrase to read, the bounds of the others, and their text with one on each line.
    """
    unknown, text = np.empty((PORTION, 2), np.int64), np.empty(PORTION + LONGEST, np.uint32)
    count = written = 0
    while phrase < len(keys) and written < PORTION:
        start, end, row = bounds[phrase, 0], bounds[phrase, 1], _row_of(keys[phrase], memory)
        check, cuts = memory[row, 0], memory[row, 1]
        if check ^ cuts == keys[phrase]:
            for position in range(start, end):
                starts[position] = cuts >> np.uint64(position - start) & np.uint64(1)
        else:
            unknown[count, 0], unknown[count, 1] = start, end
            count += 1
            for position in range(start, end):
                text[written + position - start] = codes[position]
            written += end - start + 1
            text[written - 1] = NEWLINE
        phrase += 1
    return phrase, unknown[:count], text[:written]


@kernel
def _learn(codes: Codes, unknown: Ints, segmented: Codes, memory: Hashes, starts: Mask) -> None:
    """`segmented` is the text that `_recall` gave, with NUL between words."""
    phrase, position, cuts = 0, 0, np.uint64(1)
    for code in segmented:
        start, end = unknown[phrase, 0], unknown[phrase, 1]
        if code == NEWLINE:
            key = hash_codes(codes, start, end)
            row = _row_of(key, memory)
            memory[row, 0], memory[row, 1] = key ^ cuts, cuts
            phrase, position, cuts = phrase + 1, 0, np.uint64(1)
        elif code != 0:
            starts[start + position] = cuts >> np.uint64(position) & np.uint64(1)
            position += 1
        elif start + position < end:
            cuts |= np.uint64(1) << np.uint64(position)
