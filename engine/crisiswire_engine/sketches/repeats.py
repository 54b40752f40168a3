"""How often each wording was posted, and by how many people, in a fixed amount of memory."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from crisiswire_engine.kernel import Bytes, Hashes, Ints, kernel
from crisiswire_engine.state import ArrayState

SLOTS = 8192
WAYS = 8
AUTHOR_BITS = 256
LEASE = 16_384
"""Each doubling of a wording's count keeps it for this many more posts."""

Counts = NDArray[np.int32]


@kernel
def _first_way(fingerprint: np.uint64) -> int:
    return int(np.int64(fingerprint % np.uint64(SLOTS // WAYS))) * WAYS


@kernel
def _slots_of(keys: Hashes, fingerprints: Hashes) -> Ints:
    slots = np.full(len(fingerprints), -1)
    for post in range(len(fingerprints)):
        first = _first_way(fingerprints[post])
        for slot in range(first, first + WAYS):
            if keys[slot] == fingerprints[post]:
                slots[post] = slot
    return slots


@kernel
def _count(
    keys: Hashes, counts: Counts, leases: Ints, sketches: Bytes, fingerprints: Hashes, authors: Hashes, seqs: Ints
) -> Ints:
    copies = np.zeros(len(fingerprints), np.int64)
    for post in range(len(fingerprints)):
        slot = first = _first_way(fingerprints[post])
        for way in range(first, first + WAYS):
            if keys[way] == fingerprints[post]:
                slot = way
                break
            if leases[way] < leases[slot]:
                slot = way
        if keys[slot] != fingerprints[post]:
            keys[slot], counts[slot] = fingerprints[post], 0
            for byte in range(AUTHOR_BITS // 8):
                sketches[slot, byte] = 0
        copies[post] = counts[slot]
        counts[slot] += 1
        leases[slot] = seqs[post] + 1 + int(LEASE * np.log2(counts[slot]))
        if authors[post]:
            bit = int(np.int64(authors[post] % np.uint64(AUTHOR_BITS)))
            sketches[slot, bit // 8] |= 1 << bit % 8
    return copies


class Repeats(ArrayState):
    """A set-associative table. A wording that it has forgotten counts as posted once."""

    ARRAYS = ("keys", "counts", "leases", "sketches")

    def __init__(self) -> None:
        self.keys = np.zeros(SLOTS, np.uint64)
        self.counts = np.zeros(SLOTS, np.int32)
        self.leases = np.zeros(SLOTS, np.int64)
        self.sketches = np.zeros((SLOTS, AUTHOR_BITS // 8), np.uint8)

    def update(self, fingerprints: Hashes, authors: Hashes, seqs: Ints) -> Ints:
        """Count the posts, and return how many copies came before each. An author of 0 is none."""
        return _count(self.keys, self.counts, self.leases, self.sketches, fingerprints, authors, seqs)

    def discount(self, fingerprints: Hashes) -> Ints:
        """Uncount the posts, and return how many copies are left of each."""
        slots, left = _slots_of(self.keys, fingerprints), np.zeros(len(fingerprints), np.int64)
        for post in np.flatnonzero(slots >= 0):
            left[post] = self.counts[slots[post]] = max(int(self.counts[slots[post]]) - 1, 0)
        return left

    def authors(self, fingerprints: Sequence[int]) -> Ints:
        """Roughly how many posted each wording: at least 1."""
        authors: Ints = np.maximum(np.bitwise_count(self._look_up(fingerprints)[1]).sum(axis=1, dtype=np.int64), 1)
        return authors

    def together(self, fingerprints: Sequence[int], first_authors: Sequence[int]) -> tuple[int, int]:
        """The number of posts with any of these wordings, and of their authors, by linear counting."""
        posts, sketches = self._look_up(fingerprints)
        total = int(posts.sum())
        if total == len(fingerprints):
            return total, len(set(first_authors))
        unset = AUTHOR_BITS - int(np.bitwise_count(np.bitwise_or.reduce(sketches)).sum())
        estimate = round(AUTHOR_BITS * math.log(AUTHOR_BITS / max(unset, 1)))
        return total, min(max(estimate, len(set(first_authors))), total)

    def _look_up(self, fingerprints: Sequence[int]) -> tuple[Ints, Bytes]:
        slots = _slots_of(self.keys, np.array(fingerprints, np.uint64))
        known = slots >= 0
        return np.maximum(self.counts[slots] * known, 1).astype(np.int64), self.sketches[slots] * known[:, None]
