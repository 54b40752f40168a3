"""People's verdicts on claims, and which posts they hold for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from crisiswire_engine.claims import Claim
from crisiswire_engine.labels import Verdict
from crisiswire_engine.posts import Doc


@dataclass(frozen=True)
class Mark:
    id: int
    verdict: Verdict
    claim: Claim
    made: int = 0
    """In microseconds since 1970."""


class Marks:
    def __init__(self, marks: Sequence[Mark] = ()) -> None:
        """`marks` are in the order in which they were made."""
        self._by_terms = {frozenset(mark.claim.terms()): mark for mark in marks}
        self.version = hash(tuple(mark.id for mark in marks))
        """The same for the same marks, in every process."""

    def __len__(self) -> int:
        return len(self._by_terms)

    def __iter__(self) -> Iterator[Mark]:
        return iter(self._by_terms.values())

    def may_reach(self, terms: bytes) -> bool:
        """A quick test on `Doc.terms`, as bytes, that is true of every post that has a mark."""
        return bool(self._by_terms) and frozenset(np.frombuffer(terms, np.uint64).tolist()) in self._by_terms

    def find(self, doc: Doc) -> Mark | None:
        """The latest mark on this post's claim."""
        return self._by_terms.get(frozenset(doc.terms.tolist())) if self._by_terms else None

    def verdict(self, doc: Doc) -> Verdict:
        mark = self.find(doc)
        return mark.verdict if mark else Verdict.UNMARKED
