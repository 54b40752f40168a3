"""Whether one post repeats another: whole, cut short, or with a remark added."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from crisiswire_engine.briefing.vocabularies import word_hashes
from crisiswire_engine.claims import Claim
from crisiswire_engine.memo import per_source
from crisiswire_engine.sources import Source

QUOTABLE_TERMS = 3
"""A claim with fewer is too slight to be recognised inside a longer post."""
CUT_OFF_TERMS = 5
EXCERPT_SHARE = 0.7


class Gist(NamedTuple):
    terms: tuple[int, ...]
    """Content words and numbers in order, less chatter and `stump`."""
    words: frozenset[int]
    stump: int
    """The last word of a post that was cut short, or 0."""
    claim: Claim

    @classmethod
    def of(cls, claim: Claim, *, cut_off: bool) -> Gist:
        chatter, terms = _chatter(), claim.terms()
        stump = terms.pop() if cut_off and len(terms) > CUT_OFF_TERMS else 0
        kept = tuple([term for term in terms if term not in chatter] or terms)
        return cls(kept, frozenset(kept), stump, claim)


@cache
def _chatter() -> frozenset[int]:
    return word_hashes(lambda vocabulary: vocabulary.chatter)


@per_source
def gist_of(source: Source) -> Gist:
    return Gist.of(source.claim, cut_off=source.cut_off)


class Originals:
    """Finds which of many posts a later one repeats, without comparing it with each."""

    def __init__(self, compared: int = 0) -> None:
        """With `compared`, only so many of the latest posts that share a phrase are tried."""
        self._compared = compared
        self._gists: list[Gist] = []
        self._by_part: defaultdict[object, list[int]] = defaultdict(list)

    def add(self, gist: Gist) -> None:
        middle = max((len(gist.terms) - QUOTABLE_TERMS) // 2, 0)
        for part in {gist.words, gist.terms[middle : middle + QUOTABLE_TERMS], gist.terms[:CUT_OFF_TERMS]}:
            self._by_part[part].append(len(self._gists))
        self._gists.append(gist)

    def repeated_by(self, later: Gist) -> list[int]:
        """In the order in which they were added."""
        terms = later.terms
        parts: list[object] = [later.words, *zip(terms, terms[1:], terms[2:], strict=False)]
        if later.stump:
            parts += [terms[start : start + CUT_OFF_TERMS] for start in range(len(terms) - CUT_OFF_TERMS + 1)]
        near = {index for part in self._by_part.keys() & parts for index in self._by_part[part][-self._compared :]}
        return sorted(index for index in near if _repeats(self._gists[index], later))


def _repeats(original: Gist, later: Gist) -> bool:
    """Words may be added around the original or dropped from it, but none replaced or negated: one changed word or
    number is all that tells two calls from the same street apart."""
    if not _same_words(original, later):
        return False
    turned = original.claim.negated_terms ^ later.claim.negated_terms
    return turned.isdisjoint(original.words & later.words if later.stump else original.words)


def _same_words(original: Gist, later: Gist) -> bool:
    if original.words == later.words:
        return bool(original.words) and (original.stump == later.stump or not original.stump or not later.stump)
    if original.words < later.words:
        return len(original.words) >= QUOTABLE_TERMS and quotation(original, later) is not None
    if later.stump:
        starts = (start for start, term in enumerate(later.terms[: 1 - CUT_OFF_TERMS]) if term in original.terms[:1])
        if any(later.terms[start:] == original.terms[: len(later.terms) - start] for start in starts):
            return True
    return (
        later.words < original.words
        and len(later.words) >= max(EXCERPT_SHARE * len(original.words), QUOTABLE_TERMS + 1)
        and later.claim.numbers >= original.claim.numbers
    )


def quotation(original: Gist, later: Gist) -> range | None:
    """Where in `later.terms` the original stands, unbroken."""
    size = len(original.terms)
    starts = (start for start, term in enumerate(later.terms) if term == original.terms[0])
    return next((range(s, s + size) for s in starts if later.terms[s : s + size] == original.terms), None)
