"""Whether two posts state the same thing."""

from dataclasses import dataclass

from crisiswire_engine.languages import Language
from crisiswire_engine.text.tokens import NUMBER, WORD, Tokens

SAME_FACT_OVERLAP = 0.7


@dataclass(frozen=True, slots=True)
class Claim:
    words: frozenset[int]
    numbers: frozenset[int]
    negated: bool

    @classmethod
    def of(cls, tokens: Tokens, post: int, language: Language) -> "Claim":
        span = tokens.span(post)
        hashes, kinds = tokens.hashes[span], tokens.kinds[span]
        words, numbers = (frozenset(hashes[kinds == kind].tolist()) for kind in (WORD, NUMBER))
        return cls(words, numbers, bool(language.negation.search(tokens.folded_text(post))))

    def overlaps(self, other: "Claim") -> bool:
        """One of the two says little that the other does not, so a summary needs only one."""
        shared = len(self.words & other.words) + len(self.numbers & other.numbers)
        smaller = min(len(claim.words) + len(claim.numbers) for claim in (self, other))
        return shared >= SAME_FACT_OVERLAP * smaller and self.negated == other.negated

    def supports(self, other: "Claim") -> bool:
        """This post states most of `other`, with the same numbers, and so is evidence for it."""
        return (
            len(self.words & other.words) >= max(SAME_FACT_OVERLAP * len(other.words), 1)
            and self.numbers >= other.numbers
            and self.negated == other.negated
        )
