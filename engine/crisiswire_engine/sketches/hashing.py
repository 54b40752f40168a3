"""64-bit hashes of words, and an open-addressing table over them."""

from collections.abc import Iterable

import numpy as np

from crisiswire_engine.kernel import Codes, Hashes, Ints, indices, kernel

SEED = np.uint64(0xCBF29CE484222325)
ABSENT = -1


@kernel
def combine(left: np.uint64, right: np.uint64) -> np.uint64:
    """Hash an ordered pair. Never zero, which marks an empty slot."""
    mixed = (left * np.uint64(0x9E3779B97F4A7C15) + right) * np.uint64(0xBF58476D1CE4E5B9)
    return max(mixed ^ (mixed >> np.uint64(31)), np.uint64(1))


@kernel
def hash_codes(codes: Codes, start: int, end: int) -> np.uint64:
    value = SEED
    for position in indices(start, end):
        value = (value ^ np.uint64(codes[position])) * np.uint64(0x100000001B3)
    return combine(SEED, value)


def code_points(text: str) -> Codes:
    """Read-only."""
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


def hash_words(words: Iterable[str]) -> Hashes:
    """The hashes that the tokenizer gives these words, which must already be folded."""
    return np.array([hash_codes(code_points(word), 0, len(word)) for word in words], np.uint64)


@kernel
def home_of(table: Hashes, key: np.uint64) -> int:
    """The row where a search for `key` starts."""
    return int(np.int64(key >> np.uint64(16))) & (len(table) - 1)


@kernel
def slot_of(table: Hashes, key: np.uint64) -> int:
    """The row that holds `key`, or else the empty row where it belongs."""
    mask, slot = len(table) - 1, home_of(table, key)
    while table[slot, 0] != 0 and table[slot, 0] != key:
        slot = (slot + 1) & mask
    return slot


@kernel
def find(table: Hashes, key: np.uint64) -> int:
    slot = slot_of(table, key)
    return int(np.int64(table[slot, 1])) if table[slot, 0] != 0 else ABSENT


@kernel
def find_all(table: Hashes, keys: Hashes) -> Ints:
    values = np.empty(len(keys), np.int64)
    for index in range(len(keys)):
        values[index] = find(table, keys[index])
    return values


@kernel
def put_all(table: Hashes, keys: Hashes, values: Ints) -> None:
    """The table, of (key, value) rows, has a power of two of them and must keep one empty."""
    for index in range(len(keys)):
        slot = slot_of(table, keys[index])
        table[slot, 0] = keys[index]
        table[slot, 1] = values[index]


def table_rows(entries: int) -> int:
    return 1 << (2 * entries).bit_length()


def index_table(keys: Hashes, values: Ints | None = None) -> Hashes:
    """A table in which `find` gives each key's value, which by default is its position in `keys`.

    A small one is left mostly empty, as a second probe is a branch that the processor mispredicts.
    """
    table = np.zeros((table_rows(max(len(keys), 2048)), 2), np.uint64)
    put_all(table, keys, np.arange(len(keys)) if values is None else values)
    return table
