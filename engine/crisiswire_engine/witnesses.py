"""Which of many posts are evidence for one."""

from collections.abc import Sequence

import numpy as np

from crisiswire_engine.claims import SAME_FACT_OVERLAP
from crisiswire_engine.posts import Doc
from crisiswire_engine.selection import weight_sums

SLOTS = 4096


class Witnesses:
    """A quick count of shared terms rules out most posts, so that few claims need comparing.

    The count is never too low. It is too high where a post repeats a term, or two terms share a slot.
    """

    def __init__(self, sources: Sequence[Doc]) -> None:
        self._sources = sources
        terms = [source.terms for source in sources]
        self._slots = (np.concatenate([*terms, np.empty(0, np.uint64)]) % SLOTS).astype(np.uint32)
        self._bounds = np.cumsum([0, *map(len, terms)])

    def of(self, source: Doc) -> list[int]:
        """The positions of the posts whose claims support this one's."""
        wanted = np.zeros(SLOTS, np.float32)
        wanted[source.terms % SLOTS] = 1
        shared = weight_sums(wanted, self._slots, self._bounds)
        near = np.flatnonzero(shared >= SAME_FACT_OVERLAP * len(source.claim.words)).tolist()
        return [near[at] for at in source.claim.supporters(self._sources[position].claim for position in near)]
