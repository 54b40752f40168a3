"""Whether two posts state the same thing."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from crisiswire_engine.lang import Language
from crisiswire_engine.text.tokens import NUMBER, STOP_WORD, WORD, Tokens

SAME_FACT_OVERLAP = 0.7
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
