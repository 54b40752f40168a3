"""One language of a stream: its pipeline, and the count of who said what."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from crisiswire_engine.pipeline import Budget, Candidate, Line, Pipeline
from crisiswire_engine.sketches.repeats import Repeats
from crisiswire_engine.sources import Archive, Source
from crisiswire_engine.state import State, Stateful, gather, scatter
from crisiswire_engine.witnesses import Witnesses

MOST_WORDINGS = 50

Screen = Callable[[list[Source]], list[Source]]


@dataclass(frozen=True)
class Item:
    """A line with its evidence."""

    line: Line
    sources: tuple[Source, ...]
    """The line's own post first, then one post for each other wording of it."""
    posts: int
    authors: int


class Lane:
    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        self.repeats = Repeats()
        self.posts = 0

    def candidates(self, archive: Archive, fit_to_show: Screen) -> list[Candidate]:
        sources = fit_to_show(archive.sources(self.pipeline.kept()))
        counts = self.repeats.each([source.post.fingerprint for source in sources])
        return list(map(Candidate, sources, *counts, strict=False))

    def summarize(self, candidates: Sequence[Candidate], budget: Budget) -> list[Item]:
        witnesses = Witnesses([each.source for each in candidates])
        return [
            self._with_evidence(line, [candidates[at] for at in witnesses.of(line.source)])
            for line in self.pipeline.summarize(candidates, budget)
        ]

    def state(self) -> State:
        return gather(self._parts()) | {"posts": np.array(self.posts)}

    def restore(self, state: State) -> None:
        scatter(self._parts(), state)
        self.posts = int(state["posts"])

    def _parts(self) -> dict[str, Stateful]:
        return {"pipeline": self.pipeline, "repeats": self.repeats}

    def _with_evidence(self, line: Line, agreeing: list[Candidate]) -> Item:
        agreeing = sorted(agreeing, key=lambda each: -each.posts)
        wordings: dict[int, Source] = {}
        for source in (line.source, *line.borrowed, *(each.source for each in agreeing[:MOST_WORDINGS])):
            wordings.setdefault(source.post.fingerprint, source)
        authors = [source.post.author_key for source in wordings.values()]
        return Item(line, tuple(wordings.values()), *self.repeats.together(list(wordings), authors))
