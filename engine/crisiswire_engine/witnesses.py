"""Which of many posts are evidence for one."""

from collections.abc import Sequence

import numpy as np

from crisiswire_engine.claims import SAME_FACT_OVERLAP
from crisiswire_engine.kernel import Hashes, Ints, indices, kernel
from crisiswire_engine.sources import Source

SLOTS = 4096


class Witnesses:
    """A quick count of shared terms rules out most posts, so that few claims need comparing."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        terms = [source.terms for source in sources]
        self._terms = np.concatenate([*terms, np.empty(0, np.uint64)])
        self._bounds = np.cumsum([0, *map(len, terms)])

    def of(self, source: Source) -> list[int]:
        """The positions of the posts whose claims support this one's."""
        shared = _shared(self._terms, self._bounds, source.terms)
        near = np.flatnonzero(shared >= SAME_FACT_OVERLAP * len(source.claim.words)).tolist()
        return [near[at] for at in source.claim.supporters(self._sources[position].claim for position in near)]


@kernel
def _shared(terms: Hashes, bounds: Ints, wanted: Hashes) -> Ints:
    """Never too low. It is too high where a post repeats a term, or two terms share a slot."""
    counts, is_wanted = np.zeros(len(bounds) - 1, np.int64), np.zeros(SLOTS, np.uint8)
    for term in wanted:
        is_wanted[term % np.uint64(SLOTS)] = 1
    for post in range(len(counts)):
        for at in indices(bounds[post], bounds[post + 1]):
            counts[post] += is_wanted[terms[at] % np.uint64(SLOTS)]
    return counts
