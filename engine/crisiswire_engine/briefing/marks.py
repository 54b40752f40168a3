"""People's verdicts on claims, and which posts they hold for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from crisiswire_engine.briefing.call_cues import Call
from crisiswire_engine.briefing.calls import KINDS
from crisiswire_engine.briefing.particulars import place_span
from crisiswire_engine.briefing.reposts import Gist, Originals, gist_of, quotation
from crisiswire_engine.briefing.vocabularies import VOCABULARIES, word_hashes
from crisiswire_engine.claims import Claim
from crisiswire_engine.labels import Verdict
from crisiswire_engine.memo import per_source
from crisiswire_engine.sources import Source
from crisiswire_engine.text.tokens import tokenize


@dataclass(frozen=True)
class Mark:
    id: int
    verdict: Verdict
    claim: Claim


class Marks:
    """Keep an instance for as long as the marks stay the same: it remembers its answers."""

    def __init__(self, marks: Sequence[Mark]) -> None:
        """`marks` are in the order in which they were made."""
        self._marks = [(mark, Gist.of(mark.claim, cut_off=mark.claim.cut_off)) for mark in marks]
        self._originals = Originals()
        for _, gist in self._marks:
            self._originals.add(gist)
        self._remembered = per_source(self._find)

    def __len__(self) -> int:
        return len(self._marks)

    def find(self, source: Source) -> Mark | None:
        """The latest mark on this post's claim. A denial of a marked claim is another claim."""
        return self._remembered(source) if self._marks else None

    def verdict(self, source: Source) -> Verdict:
        mark = self.find(source)
        return mark.verdict if mark else Verdict.UNMARKED

    def _find(self, source: Source) -> Mark | None:
        for index in reversed(self._originals.repeated_by(gist_of(source))):
            mark, marked = self._marks[index]
            # Whatever else a post says, it still spreads a false claim. But what it adds is not verified or resolved.
            if not _disagree(marked, source) and (mark.verdict == Verdict.FALSE or not _adds_news(marked, source)):
                return mark
        return None


@cache
def _denials() -> frozenset[int]:
    return word_hashes(lambda vocabulary: vocabulary.calls[Call.DENIAL])


@cache
def _needs() -> frozenset[int]:
    return word_hashes(lambda vocabulary: " ".join(vocabulary.calls[cue] for cue in (*KINDS, Call.PERIL)))


@cache
def _renewals() -> frozenset[int]:
    return word_hashes(lambda vocabulary: vocabulary.calls[Call.AGAIN])


def _disagree(marked: Gist, source: Source) -> bool:
    """One of the two denies what the other says."""
    if not source.cut_off and (marked.words - source.claim.words) & _denials():
        return True
    if source.claim.order == marked.claim.order:
        return False
    if not (denials := list(VOCABULARIES[source.language.code].denial.finditer(source.folded))):
        return False
    tokens, said = tokenize([source.post.text], source.language), set(marked.claim.wording())
    spots = ((tokens.starts < found.end()) & (tokens.ends > found.start()) for found in denials)
    return any(not said.issuperset(tokens.hashes[spot].tolist()) for spot in spots)


def _adds_news(marked: Gist, source: Source) -> bool:
    """It adds a number, a need or a place, or says that the need is there again."""
    later = gist_of(source)
    if not _renewals().isdisjoint(set(source.claim.wording()).difference(marked.claim.wording())):
        return True
    quoted = quotation(marked, later) if marked.stump else None
    added = set(later.terms[: quoted.start] if quoted else later.terms) - marked.claim.words - marked.claim.numbers
    if not added:
        return False
    place = place_span(source)
    in_place = source.terms[(source.bounds[:, 0] >= place.start) & (source.bounds[:, 1] <= place.stop)]
    return not added.isdisjoint(source.claim.numbers | _needs() | set(in_place.tolist()))
