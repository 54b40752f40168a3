"""Posts as the engine sees them: a batch on the way in, one at a time on the way out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from crisiswire_engine.claims import Claim, claim_of
from crisiswire_engine.kernel import Hashes, Ints, Mask
from crisiswire_engine.labels import Category, Labels, Span, Study, Tag
from crisiswire_engine.lang import Language
from crisiswire_engine.sketches.terms import features_of
from crisiswire_engine.text.tokens import NUMBER, Tokens

if TYPE_CHECKING:
    from crisiswire_engine.reading import Reading

NO_TIME = -(2**63)

type Fetch = Callable[[Sequence[int]], list[StoredPost]]
"""Gives the posts with these rising sequence numbers, less those that were deleted."""


@dataclass(frozen=True)
class Posts:
    """Stored posts in columns, in the order of the stream."""

    reading: Reading
    seqs: Ints
    """Positions in the stream, from 0."""
    times: Ints
    """Each post's own time in microseconds since 1970, or NO_TIME."""
    authors: Hashes
    """A post with no author counts as its own author."""
    named: Mask
    """Which posts have an author."""
    whole: Fetch


@dataclass(frozen=True)
class Batch:
    """Those of some `Posts` that are in one language."""

    language: Language
    tokens: Tokens
    labels: Labels
    seqs: Ints
    times: Ints
    authors: Hashes
    copies: Ints
    """How many earlier posts had the same fingerprint, as far as the stream remembers."""

    def __len__(self) -> int:
        return len(self.seqs)

    def take(self, posts: Ints) -> Batch:
        columns = self.seqs[posts], self.times[posts], self.authors[posts], self.copies[posts]
        return Batch(self.language, self.tokens.take(posts), self.labels.take(posts), *columns)


@dataclass(frozen=True, slots=True)
class StoredPost:
    seq: int
    id: str
    text: str
    author: str
    author_key: int
    time: int
    """Microseconds since 1970, for showing: the time of arrival unless `has_own_time`."""
    has_own_time: bool
    language: str
    """Empty where no pipeline can read the post."""
    fingerprint: int
    situational: float
    category: Category
    urgency: float
    model: str
    arrival: int = 0
    link: str = ""
    point: tuple[float, float] | None = None
    """Latitude and longitude."""


class Doc:
    """One post, closely read. Positions are in `cleaned`, and are the same in `folded`."""

    def __init__(self, post: StoredPost, language: Language, tokens: Tokens, index: int, study: Study) -> None:
        """The post is number `index` of `tokens`."""
        self.post, self.language, self.tokens, self.index = post, language, tokens, index
        self.study = study.seconded(post.situational, post.urgency)
        start, end = tokens.lines[index].tolist()
        self.cleaned, self.folded = tokens.cleaned[start:end], tokens.folded[start:end]
        self._answers: dict[object, Any] = {}

    @cached_property
    def terms(self) -> Hashes:
        """Its content words in order, repeats included."""
        span = self.tokens.span(self.index)
        return self.tokens.hashes[span][self.tokens.kinds[span] <= NUMBER]

    @cached_property
    def term_set(self) -> frozenset[int]:
        return frozenset(self.terms.tolist())

    @cached_property
    def bounds(self) -> Ints:
        """Where each of `terms` starts and ends."""
        tokens, span = self.tokens, self.tokens.span(self.index)
        bounds: Ints = np.stack([tokens.starts[span], tokens.ends[span]], axis=1)[tokens.kinds[span] <= NUMBER]
        return bounds - int(tokens.lines[self.index, 0])

    @cached_property
    def features(self) -> Ints:
        return features_of(self.tokens, self.index)

    @cached_property
    def claim(self) -> Claim:
        return claim_of(self.tokens, self.index, self.language)

    @cached_property
    def tidied(self) -> str:
        return self.language.tidy(self.cleaned)

    @cached_property
    def cut_off(self) -> bool:
        text = self.post.text
        return self.language.cut_off.search(text, max(len(text) - 120, 0)) is not None

    def once[Answer](self, work_out: Callable[[Doc], Answer]) -> Answer:
        """Remembers what a function makes of the post, for as long as the archive keeps it."""
        if work_out not in self._answers:
            self._answers[work_out] = work_out(self)
        answer: Answer = self._answers[work_out]
        return answer

    def words(self) -> list[str]:
        return [self.folded[start:end] for start, end in self.bounds.tolist()]

    def spans(self, tag: Tag) -> list[Span]:
        return [span for span in self.study.spans if span.tag == tag]
