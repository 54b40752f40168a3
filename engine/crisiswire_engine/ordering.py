"""Stable sorting that is quick on every processor, and gives the same order on each."""

import numpy as np

from crisiswire_engine.kernel import Floats, Ints


def grouped(hashes: Ints) -> Ints:
    """Positions, with those of equal hashes together and in order.

    numpy sorts plain integers much faster than it sorts stably, so the low bits give way to the position.
    """
    mask = (1 << len(hashes).bit_length()) - 1
    order: Ints = np.sort(hashes & ~mask | np.arange(len(hashes))) & mask
    return order


def highest_first(scores: Floats) -> Ints:
    """For scores that are not negative, whose bits sort as they do. Ties stay in order."""
    return grouped(-scores.astype(np.float32).view(np.int32).astype(np.int64) << 32)


def firsts(hashes: Ints) -> Ints:
    """The position at which each distinct hash first comes."""
    order = grouped(hashes)
    return order[np.flatnonzero(np.diff(hashes[order], prepend=~hashes[order[:1]]))]
