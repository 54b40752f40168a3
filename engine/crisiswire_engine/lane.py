"""The languages of a stream: each has its pipeline, and the count of who said what."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from crisiswire_engine.archive import Archive
from crisiswire_engine.claims import supports
from crisiswire_engine.dcbrts.pipeline import DcbrtsPipeline
from crisiswire_engine.lang import CHINESE, ENGLISH
from crisiswire_engine.models import Models
from crisiswire_engine.pipeline import Budget, Candidate, Line, Pipeline
from crisiswire_engine.posts import Batch, Doc, Posts
from crisiswire_engine.selection import count_words
from crisiswire_engine.settings import Settings
from crisiswire_engine.sketches.repeats import Repeats
from crisiswire_engine.state import State, Stateful, gather, scatter
from crisiswire_engine.tasa.pipeline import TasaPipeline

MOST_WORDINGS = 50

Screen = Callable[[list[Doc]], list[Doc]]


@dataclass(frozen=True)
class Item:
    """A line with its evidence."""

    line: Line
    sources: tuple[Doc, ...]
    """The line's own post first, then one post for each other wording of it."""
    posts: int
    authors: int


class Lane:
    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        self.repeats = Repeats()
        self.posts = 0

    def candidates(self, archive: Archive, fit_to_show: Screen) -> list[Candidate]:
        sources = fit_to_show(archive.docs(self.pipeline.kept()))
        counts = self.repeats.each([source.post.fingerprint for source in sources])
        return list(map(Candidate, sources, *counts, strict=False))

    def summarize(self, candidates: Sequence[Candidate], budget: Budget) -> list[Item]:
        return [
            self._with_evidence(line, [each for each in candidates if supports(each.source, line.source)])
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
        wordings: dict[int, Doc] = {}
        for source in (line.source, *line.borrowed, *(each.source for each in agreeing[:MOST_WORDINGS])):
            wordings.setdefault(source.post.fingerprint, source)
        authors = [source.post.author_key for source in wordings.values()]
        return Item(line, tuple(wordings.values()), *self.repeats.together(list(wordings), authors))


class Lanes:
    def __init__(self, settings: Settings, models: Models) -> None:
        tools = models.tools(settings.dcbrts)
        self._new_pipeline: dict[str, Callable[[], Pipeline]] = {
            ENGLISH.code: lambda: DcbrtsPipeline(settings.dcbrts, tools),
            CHINESE.code: lambda: TasaPipeline(settings.tasa),
        }
        self.by_language: dict[str, Lane] = {}

    def add(self, posts: Posts) -> list[Batch]:
        batches = []
        for part, (lane, batch) in zip(posts.reading.parts, self._batches(posts), strict=True):
            named = batch.authors * posts.named[part.posts]
            batch.copies[:] = lane.repeats.update(batch.tokens.fingerprints, named, batch.seqs)
            lane.posts += len(batch)
            lane.pipeline.update(batch)
            batches.append(batch)
        return batches

    def forget(self, posts: Posts) -> set[int]:
        """Returns the fingerprints of those that a pipeline was holding."""
        lost: set[int] = set()
        for lane, batch in self._batches(posts):
            lost.update(batch.tokens.fingerprints[np.isin(batch.seqs, lane.pipeline.kept())].tolist())
            lane.posts -= len(batch)
            lane.pipeline.evict(replace(batch, copies=lane.repeats.discount(batch.tokens.fingerprints)))
        return lost

    def reinstate(self, posts: Posts, lost: set[int]) -> None:
        """Offer the pipelines copies of the wordings that they lost, so that what others also said keeps its line."""
        for lane, batch in self._batches(posts):
            wanted = np.isin(batch.tokens.fingerprints, np.array(list(lost), np.uint64))
            if len(heirs := np.flatnonzero(wanted & ~np.isin(batch.seqs, lane.pipeline.kept()))):
                lane.pipeline.update(batch.take(heirs))

    def summarize(self, archive: Archive, fit_to_show: Screen, budget: Budget) -> list[Item]:
        """Two languages share the budget by their share of posts, with at least one item each."""
        lanes = [lane for _, lane in sorted(self.by_language.items(), key=lambda each: (-each[1].posts, each[0]))]
        offers = [(lane, found) for lane in lanes if (found := lane.candidates(archive, fit_to_show))]
        if len(offers) < 2 or budget.items == 1:
            return offers[0][0].summarize(offers[0][1], budget) if offers else []
        (major, many), (minor, few) = offers
        share = minor.posts / max(major.posts + minor.posts, 1)
        portion = Budget(*(limit and max(round(limit * share), 1) for limit in (budget.items, budget.words)))
        reserved = minor.summarize(few, portion) or minor.summarize(few, Budget(1, budget.words))
        first = major.summarize(many, left) if (left := _less(budget, reserved)) else []
        if not first and (first := major.summarize(many, budget)):
            reserved = []
        second = minor.summarize(few, left) if (left := _less(budget, first)) else []
        return first + (second or reserved)

    def state(self) -> State:
        return gather(self.by_language)

    def restore(self, state: State) -> None:
        scatter({code: self._lane(code) for code in self._new_pipeline if f"{code}.posts" in state}, state)

    def _lane(self, code: str) -> Lane:
        if code not in self.by_language:
            self.by_language[code] = Lane(self._new_pipeline[code]())
        return self.by_language[code]

    def _batches(self, posts: Posts) -> Iterator[tuple[Lane, Batch]]:
        for part in posts.reading.parts:
            rows = part.posts
            columns = posts.seqs[rows], posts.times[rows], posts.authors[rows], np.zeros(len(rows), np.int64)
            batch = Batch(part.language, part.tokens, posts.reading.labels.take(rows), *columns)
            yield self._lane(part.language.code), batch


def _less(budget: Budget, items: list[Item]) -> Budget | None:
    """What is left of the budget after these items, unless they use it up."""
    left_items = budget.items - len(items)
    left_words = budget.words - sum(count_words(item.line.text) for item in items)
    if (budget.items and left_items <= 0) or (budget.words and left_words <= 0):
        return None
    return Budget(budget.items and left_items, budget.words and left_words)
