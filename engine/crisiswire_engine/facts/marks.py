"""People's verdicts on claims, and which posts they hold for."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from crisiswire_engine.facts.reposts import ENOUGH, Wording, is_repost, runs, wording_of
from crisiswire_engine.labels import Verdict
from crisiswire_engine.posts import Doc


@dataclass(frozen=True)
class Mark:
    id: int
    verdict: Verdict
    wordings: tuple[Wording, ...]
    made: int = 0
    """In microseconds since 1970."""

    def holds_for(self, marked: Wording, doc: Doc) -> bool:
        """Whatever else a quotation says, it spreads a false claim. But what it adds is not verified or resolved."""
        return is_repost(doc.once(wording_of), marked, freely=self.verdict == Verdict.FALSE)


class Marks:
    def __init__(self, marks: Iterable[Mark] = ()) -> None:
        self._marks: dict[int, Mark] = {}
        self._by_anchor: dict[int, list[tuple[int, int]]] = {}
        self.version = 0
        """The same for the same marks, in every process."""
        for mark in marks:
            self.add(mark)

    def __len__(self) -> int:
        return len(self._marks)

    def __iter__(self) -> Iterator[Mark]:
        return iter(self._marks.values())

    def add(self, mark: Mark) -> None:
        self._marks[mark.id] = mark
        self.version ^= hash((mark.id, int(mark.verdict)))
        for anchor, entry in _entries(mark):
            self._by_anchor.setdefault(anchor, []).append(entry)

    def remove(self, mark_id: int) -> None:
        mark = self._marks.pop(mark_id)
        self.version ^= hash((mark.id, int(mark.verdict)))
        for anchor, entry in _entries(mark):
            self._by_anchor[anchor].remove(entry)
            if not self._by_anchor[anchor]:
                del self._by_anchor[anchor]

    def may_reach(self, terms: bytes) -> bool:
        """A quick test on `Doc.terms`, as bytes, that is true of every post that has a mark."""
        if not self._marks:
            return False
        hashes = np.frombuffer(terms, np.uint64)
        if not (near := self._near(runs(hashes).tolist())):
            return False
        held = frozenset(hashes.tolist())
        return any(self._marks[mark_id].wordings[at].is_near(held) for mark_id, at in near)

    def reachable(self, terms: Sequence[bytes]) -> list[int]:
        """The positions for which `may_reach` is true, found far sooner."""
        joined, anchors = np.frombuffer(b"".join(terms), np.uint64), np.array(list(self._by_anchor), np.uint64)
        ends = np.cumsum([len(each) // joined.itemsize for each in terms])
        wholes = np.diff(np.append(np.uint64(0), joined.cumsum())[ends], prepend=np.uint64(0))
        near = ends.searchsorted(np.flatnonzero(np.isin(runs(joined)[1:], anchors)), "right")
        likely = np.union1d(near, np.flatnonzero(np.isin(wholes, anchors))).tolist()
        return [at for at in likely if self.may_reach(terms[at])]

    def find(self, doc: Doc) -> Mark | None:
        """The latest mark on this post's claim."""
        if not self._marks:
            return None
        tried = doc.once(_Tried)
        if tried.marks != (self, self.version):
            near = ((self._marks[mark_id], at) for mark_id, at in sorted(self._near(tried.runs), reverse=True))
            tried.found = next((mark for mark, at in near if mark.holds_for(mark.wordings[at], doc)), None)
            tried.marks = self, self.version
        return tried.found

    def verdict(self, doc: Doc) -> Verdict:
        mark = self.find(doc)
        return mark.verdict if mark else Verdict.UNMARKED

    def _near(self, keys: Sequence[int]) -> list[tuple[int, int]]:
        hits = Counter(chain.from_iterable(map(self._by_anchor.__getitem__, self._by_anchor.keys() & keys)))
        return [entry for entry, count in hits.items() if count >= ENOUGH]


class _Tried:
    """A summary asks about one post several times."""

    def __init__(self, doc: Doc) -> None:
        self.runs: list[int] = runs(doc.terms).tolist()
        self.marks: tuple[Marks, int] | None = None
        self.found: Mark | None = None


def _entries(mark: Mark) -> Iterator[tuple[int, tuple[int, int]]]:
    return ((anchor, (mark.id, at)) for at, wording in enumerate(mark.wordings) for anchor in wording.anchors)
