"""Finds the claims that posts deny."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from crisiswire_engine.claims import LEAST_DENIED_SHARE, is_denied_by, says_untrue
from crisiswire_engine.facts.groups import outweighs
from crisiswire_engine.facts.records import Fact
from crisiswire_engine.posts import Doc
from crisiswire_engine.report.evidence import Evidence

COMMON_SHARE, COMMON_POSTS = 0.08, 12
"""A word in more posts than both is the event's, and ties no claim to a denial."""
LEAST_WORTH = 1.0
"""Of a denial whose claim nobody posted here."""


class Dispute(NamedTuple):
    claims: list[Doc]
    """The earliest first."""
    denials: list[Fact]
    settled: bool
    """Whether the denial is believed. One account cannot strike out what several report."""


def disputes(groups: list[list[Fact]], docs: Sequence[Doc], evidence: Evidence) -> Iterator[Dispute]:
    """`docs` are the posts among which to look, in the order of the stream."""
    told: set[int] = set()
    for denials in groups:
        denial = evidence.archive.doc(denials[0].seq)
        shared = [doc.term_set & denial.claim.words for doc in docs]
        uses, most = Counter(chain.from_iterable(shared)), max(COMMON_SHARE * len(docs), COMMON_POSTS)
        common = {word for word, posts in uses.items() if posts > most}
        least = max(2, LEAST_DENIED_SHARE * len(denial.claim.words - common))
        near = (doc for doc, words in zip(docs, shared, strict=True) if len(words - common) >= least)
        claims = [doc for doc in near if is_denied_by(doc, denial, common)]
        if claims[0].post.seq not in told if claims else says_untrue(denial) and denial.study.worth >= LEAST_WORTH:
            told.update(doc.post.seq for doc in claims)
            yield Dispute(claims, denials, outweighs(denials, list(map(evidence.report_of, claims))))
