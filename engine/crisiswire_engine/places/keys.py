"""A name's key is a hash of its letters alone, so `Puerto Rico` has that of `#puertorico`, and 瀘定 that of 泸定."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crisiswire_engine.kernel import Bytes, Codes, Hashes, Ints, kernel

JOINER, BREAK = 0, 1
"""In the table of letters: a character that may lie inside a name, and one that ends it."""
FIRST_HAN, NEWLINE, LAST_CODE = 0x3400, ord("\n"), 0xFFFF
START, ABSENT = np.uint64(0xCBF29CE484222325), -1
BUCKET_BITS = 18
SHIFT = np.uint64(64 - BUCKET_BITS)

WHOLE, FIRST, LATER, PARTLY = range(4)
"""A token is a name, begins one, continues one, or goes on after one."""


class Keys(NamedTuple):
    letters: NDArray[np.uint16]
    """Each character in lower case, simplified and without its accent."""
    keys: Hashes
    """Sorted. The first words of a name have a key too, so that a scan knows when to read on."""
    buckets: NDArray[np.int32]
    """Where the keys with each value of the top bits start."""
    classes: Bytes
    """The kind of place that each key names, or 0 for a name's first words."""


@kernel
def _letter(codes: Codes, position: int, letters: NDArray[np.uint16]) -> int:
    return int(letters[min(codes[position], LAST_CODE)])


@kernel
def extend(key: np.uint64, letter: int) -> np.uint64:
    return (key ^ np.uint64(letter) ^ (key >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)


@kernel
def _ends_word(codes: Codes, position: int, letters: NDArray[np.uint16]) -> bool:
    letter, following = _letter(codes, position, letters), _letter(codes, position + 1, letters)
    return letter > BREAK and (following <= BREAK or max(letter, following) >= FIRST_HAN)


@kernel
def hash_lines(codes: Codes, letters: NDArray[np.uint16]) -> tuple[Hashes, Hashes]:
    """The key of each line, and the keys of the lines' first words."""
    whole, begun = np.empty(len(codes), np.uint64), np.empty(len(codes), np.uint64)
    key, lines, beginnings, pending = START, 0, 0, False
    for position in range(len(codes)):
        if codes[position] == NEWLINE:
            whole[lines] = key
            key, lines, pending = START, lines + 1, False
        elif _letter(codes, position, letters) > BREAK:
            if pending:
                begun[beginnings] = key
                beginnings += 1
            key, pending = extend(key, _letter(codes, position, letters)), _ends_word(codes, position, letters)
    return whole[:lines].copy(), begun[:beginnings].copy()


@kernel
def _find(known: Keys, key: np.uint64) -> int:
    bucket = np.int64(key >> SHIFT)
    for entry in range(known.buckets[bucket], known.buckets[bucket + 1]):
        if known.keys[entry] == key:
            return entry
    return ABSENT


@kernel
def _longest(codes: Codes, start: int, known: Keys) -> tuple[int, int]:
    """The end and class of the longest name that starts here."""
    key, end, found = START, start, 0
    for position in range(start, len(codes)):
        letter = _letter(codes, position, known.letters)
        if letter == BREAK:
            break
        if letter != JOINER:
            key = extend(key, letter)
            if _ends_word(codes, position, known.letters):
                entry = _find(known, key)
                if entry == ABSENT:
                    break
                if known.classes[entry]:
                    end, found = position + 1, int(known.classes[entry])
    return end, found


@kernel
def classify(codes: Codes, starts: Ints, ends: Ints, known: Keys) -> Bytes:
    classes = np.zeros(len(starts), np.uint8)
    end = found = 0
    for token in range(len(starts)):
        if starts[token] < end:
            classes[token] = 4 * found + LATER
        elif _letter(codes, starts[token], known.letters) > BREAK:
            end, found = _longest(codes, starts[token], known)
            if found:
                classes[token] = 4 * found + (WHOLE if end == ends[token] else FIRST if end > ends[token] else PARTLY)
    return classes
