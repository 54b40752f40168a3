"""The seam between a stream and the method that summarizes one of its languages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from crisiswire_engine.posts import Batch, Doc
from crisiswire_engine.state import Stateful


@dataclass(frozen=True)
class Budget:
    """Zero means no limit of that kind; at least one is set."""

    items: int = 0
    words: int = 0


class Candidate(NamedTuple):
    source: Doc
    posts: int
    """How many posts had the same words."""
    authors: int


@dataclass(frozen=True)
class Line:
    text: str
    source: Doc
    edited: bool
    """Whether words were dropped, added or moved. Removing links and the like is no edit."""
    topic_id: str
    topic_words: tuple[str, ...]
    borrowed: tuple[Doc, ...] = ()
    """Other posts that gave words to `text`."""


class Pipeline(Stateful, Protocol):
    """The same posts in the same order leave the same state, however they are batched and whatever is asked."""

    def update(self, batch: Batch) -> None: ...

    def evict(self, batch: Batch) -> None:
        """Forget posts that were deleted."""

    def kept(self) -> list[int]:
        """The sequence numbers of the posts that a summary may draw on: a bounded number."""

    def summarize(self, candidates: Sequence[Candidate], budget: Budget) -> list[Line]:
        """`candidates` are those of `kept()` that are fit to show: not marked false, and with no stale toll."""
