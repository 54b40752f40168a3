"""Whether two posts state the same thing, or opposite things."""

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from crisiswire_engine.labels import FACILITIES, Flag
from crisiswire_engine.lang import Language
from crisiswire_engine.text.tokens import NUMBER, STOP_WORD, WORD, Tokens

if TYPE_CHECKING:
    from crisiswire_engine.posts import Doc

SAME_FACT_OVERLAP = 0.7
DENIED_SHARE, LEAST_DENIED_SHARE = 0.4, 0.15
"""Of the shorter and of the longer of a claim and its denial, the share of words that are in both."""
SAME_PHRASE = re.compile(r"(?: ?[\w']){0,12} ?")


@dataclass(frozen=True, slots=True)
class Claim:
    words: frozenset[int]
    numbers: frozenset[int]
    negated: bool
    negated_terms: frozenset[int] = frozenset()
    """The words and numbers that hold a negation or come right after one."""
    order: bytes = b""
    """What `wording` unpacks."""
    cut_off: bool = False

    def wording(self) -> list[int]:
        """Every word in order, stop words included."""
        words: list[int] = np.frombuffer(self.order, "<u8").tolist()
        return words

    def terms(self) -> list[int]:
        return [word for word in self.wording() if word in self.words or word in self.numbers]

    def overlaps(self, other: Claim) -> bool:
        """One of the two says little that the other does not, so a summary needs only one."""
        shared = len(self.words & other.words) + len(self.numbers & other.numbers)
        smaller = min(len(claim.words) + len(claim.numbers) for claim in (self, other))
        return shared >= SAME_FACT_OVERLAP * smaller and self.negated == other.negated

    def supports(self, other: Claim) -> bool:
        """This post states most of `other`, with the same numbers, and so is evidence for it."""
        return bool(other.supporters([self]))

    def supporters(self, claims: Iterable[Claim]) -> list[int]:
        """The positions of the claims that support this one."""
        words, numbers, needed = self.words, self.numbers, max(SAME_FACT_OVERLAP * len(self.words), 1)
        return [
            position
            for position, claim in enumerate(claims)
            if claim.numbers >= numbers and len(claim.words & words) >= needed and claim.negated == self.negated
        ]


def claim_of(tokens: Tokens, post: int, language: Language) -> Claim:
    span, text = tokens.span(post), tokens.folded_text(post)
    hashes, kinds = tokens.hashes[span], tokens.kinds[span]
    negations = [found.span() for found in language.negation.finditer(text)]
    return Claim(
        frozenset(hashes[kinds == WORD].tolist()),
        frozenset(hashes[kinds == NUMBER].tolist()),
        bool(negations),
        _negated_terms(tokens, post, negations) if negations else frozenset(),
        hashes[kinds <= STOP_WORD].astype("<u8", copy=False).tobytes(),
        text.rstrip().endswith(("…", "..")),
    )


def _negated_terms(tokens: Tokens, post: int, negations: list[tuple[int, int]]) -> frozenset[int]:
    span, offset = tokens.span(post), int(tokens.lines[post, 0])
    content = np.flatnonzero(tokens.kinds[span] <= NUMBER) + span.start
    nearest = tokens.ends[content].searchsorted([offset + start for start, _ in negations], "right").tolist()
    terms = set()
    for (_, end), place in zip(negations, nearest, strict=True):
        if place < len(content):
            start = int(tokens.starts[content[place]])
            if start <= offset + end or SAME_PHRASE.fullmatch(tokens.folded, offset + end, start):
                terms.add(int(tokens.hashes[content[place]]))
    return frozenset(terms)


def supports(doc: Doc, other: Doc) -> bool:
    """Whether the post is evidence for the other. Posts that contradict each other never are."""
    return doc.claim.supports(other.claim) and not contradicts(doc, other)


def supporters(doc: Doc, others: Iterable[Doc]) -> list[Doc]:
    """Counting shared terms rules out most, so that few claims need working out."""
    words, numbers, needed = doc.claim.words, doc.claim.numbers, SAME_FACT_OVERLAP * len(doc.claim.words)
    near = (other for other in others if numbers <= other.term_set and len(words & other.term_set) >= needed)
    return [other for other in near if supports(other, doc)]


def is_denial(doc: Doc) -> bool:
    """A denial strikes out other posts, so the reader's word must be borne out by one of the post's own."""
    return Flag.DENIAL in doc.study.flags and (says_untrue(doc) or doc.claim.negated)


def says_untrue(doc: Doc) -> bool:
    return doc.language.phrasing.denial.search(doc.folded) is not None


def contradicts(doc: Doc, other: Doc) -> bool:
    """For posts about one thing: only one is a denial, or they give opposite states."""
    return doc.once(_disowns) != other.once(_disowns) or opposed(doc, other)


def opposed(doc: Doc, other: Doc) -> bool:
    ours, theirs = doc.once(_stances), other.once(_stances)
    return any((what, not side) in theirs - ours for what, side in ours - theirs)


def reverses(doc: Doc, other: Doc) -> bool:
    """Whether the two say opposite things in much the same words."""
    ours, theirs = doc.claim, other.claim
    shared = ours.words & theirs.words
    if len(shared) + 1 < SAME_FACT_OVERLAP * max(len(ours.words), len(theirs.words)) or len(shared) < 2:
        return False
    if ours.negated == theirs.negated:
        return opposed(doc, other)
    return not opposed(doc, other) and bool((ours.negated_terms | theirs.negated_terms) & shared)


def is_denied_by(doc: Doc, denial: Doc, common: Set[int]) -> bool:
    """Whether the post makes the claim that the other denies. The `common` words say nothing of that."""
    ours, theirs = doc.claim.words - common, denial.claim.words - common
    shared, (shorter, longer) = ours & theirs, sorted([len(ours), len(theirs)])
    if len(shared) < max(2 + (shorter > 3), DENIED_SHARE * shorter, LEAST_DENIED_SHARE * longer):
        return False
    return not doc.once(_disowns) and not doc.claim.negated_terms & shared


def _disowns(doc: Doc) -> bool:
    return says_untrue(doc) or is_denial(doc)


def _stances(doc: Doc) -> frozenset[tuple[int, bool]]:
    """The states that the reader found, and the sides that the post's words take of some pairs of opposites."""
    found = [divmod((each.lastindex or 0) - 1, 2) for each in _opposites(doc.language).finditer(doc.folded)]
    states = [(int(span.tag), span.up) for span in doc.study.spans if span.tag in FACILITIES]
    return frozenset([*states, *((-pair, bool(side)) for pair, side in found)])


@cache
def _opposites(language: Language) -> re.Pattern[str]:
    return re.compile("|".join(f"({pattern})" for pair in language.phrasing.opposites for pattern in pair))
