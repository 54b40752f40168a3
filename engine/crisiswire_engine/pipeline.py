"""The seam between a stream and the method that clusters, scores and words the posts of one of its languages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from crisiswire_engine.kernel import Floats, Ints
from crisiswire_engine.posts import Batch, Doc
from crisiswire_engine.sketches.terms import TermCounts
from crisiswire_engine.state import Stateful


@dataclass(frozen=True)
class Budget:
    """Zero means no limit of that kind; at least one is set."""

    items: int = 0
    words: int = 0


@dataclass(frozen=True)
class Line:
    text: str
    source: Doc
    edited: bool
    """Whether words were dropped, added or moved. Removing links and the like is no edit."""
    topic_id: str = ""
    topic_words: tuple[str, ...] = ()
    borrowed: tuple[Doc, ...] = ()
    """Other posts that gave words to `text`."""
    unwieldy: bool = False
    """It could not be shortened safely, and so counts for less."""


@dataclass(frozen=True)
class Ranking:
    """What a method makes of some posts. Each array has a value for each."""

    scores: Floats
    """By the paper's equation."""
    topics: Ints
    write: Callable[[int, Doc, float], Line | None]
    """Words a post, given its position, the part of it to tell and the words left. None if it cannot stand alone."""
    topic: Callable[[int], tuple[str, tuple[str, ...]]]
    """The id and the words of a post's topic."""
    counts: TermCounts
    turns: Sequence[int] | None = None
    """The published order. Where there is one, the report does not choose."""
    leads: Sequence[tuple[float, Ints]] = ()
    """Each subject's share of the stream, largest first, with the posts that are typical of it, best first."""
    lines_per_topic: int = 0
    longest: int = 280
    """How many of a post's first characters a line is likely to show."""


class Pipeline(Stateful, Protocol):
    """The same posts in the same order leave the same state, however they are batched and whatever is asked."""

    @property
    def published(self) -> bool:
        """Whether it ranks as its paper or a baseline does, and so only the posts that it kept."""

    def update(self, batch: Batch) -> None: ...

    def evict(self, batch: Batch) -> None:
        """Forget posts that were deleted."""

    def kept(self) -> list[int]:
        """The sequence numbers of the posts that it holds for summaries: a bounded number."""

    def shortlist(self) -> list[int]:
        """Those of them that the next summary reads."""

    def rank(self, docs: Sequence[Doc]) -> Ranking:
        """`docs` may have posts that were not kept."""
