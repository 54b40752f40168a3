"""Where Han text can be parted before it is segmented, with hardly any change to its words.

jieba takes the likeliest path through its dictionary, so what lies beyond a point that no word spans cannot matter.
It then guesses at new words among the characters left single, and a common word beside the point mostly stops that too.
"""

import numpy as np

from crisiswire_engine.hashing import code_points, combine
from crisiswire_engine.kernel import Bytes, Codes, Ints, kernel

PAIRS = 1 << 21
"""Each has two bits, so that the table stays in the processor's cache."""
INSIDE_A_WORD, COMMON_WORD = 1, 2
COMMON_COUNT = 100
NEWLINE, SPACE, ZERO = map(ord, "\n 0")


def pair_table(dictionary: str) -> Bytes:
    """What the dictionary has of each pair of characters, by its hash. Its lines are `word count tag`."""
    return _note_pairs(code_points(dictionary))


@kernel
def _place_of_pair(codes: Codes, at: int) -> tuple[int, int]:
    """Its byte in the table, and its first bit there."""
    pair = int(np.int64(combine(np.uint64(codes[at]), np.uint64(codes[at + 1])) % np.uint64(PAIRS)))
    return pair >> 2, 2 * (pair & 3)


@kernel
def _note_pairs(dictionary: Codes) -> Bytes:
    pairs = np.zeros(PAIRS // 4, np.uint8)
    start = field = length = count = 0
    for at in range(len(dictionary)):
        if dictionary[at] == NEWLINE:
            for inside in range(start, start + length - 1):
                byte, bit = _place_of_pair(dictionary, inside)
                pairs[byte] |= INSIDE_A_WORD + COMMON_WORD * (length == 2 and count >= COMMON_COUNT) << bit
            start, field, length, count = at + 1, 0, 0, 0
        elif dictionary[at] == SPACE:
            field += 1
        elif field == 0:
            length += 1
        elif field == 1:
            count = 10 * count + int(np.int64(dictionary[at])) - ZERO
    return pairs


@kernel
def part_at_seams(codes: Codes, phrases: Ints, pairs: Bytes) -> Ints:
    """The bounds of the phrases' pieces. A piece, taken as a phrase, has no seam."""
    room = count = 0
    for phrase in range(len(phrases)):
        room += phrases[phrase, 1] - phrases[phrase, 0]
    pieces, known = np.empty((room, 2), np.int64), np.zeros(len(codes) + 1, np.uint8)
    for phrase in range(len(phrases)):
        for at in range(phrases[phrase, 0], phrases[phrase, 1] - 1):
            byte, bit = _place_of_pair(codes, at)
            known[at + 1] = pairs[byte] >> bit & 3
    for phrase in range(len(phrases)):
        start, end = phrases[phrase, 0], phrases[phrase, 1]
        for at in range(start + 1, end + 1):
            seam = (at == end) | ((known[at] == 0) & ((known[at - 1] | known[at + 1]) >= COMMON_WORD))
            pieces[count, 0], pieces[count, 1] = start, at
            count, start = count + seam, at if seam else start
    return pieces[:count]
