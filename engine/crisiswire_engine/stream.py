"""The live state of one stream: bounded, and the same for the same posts in the same order."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from crisiswire_engine.briefing import FigureTracker, NeedTracker
from crisiswire_engine.dcbrts.pipeline import DcbrtsPipeline
from crisiswire_engine.kernel import Hashes, Ints
from crisiswire_engine.lane import Item, Lane, Screen
from crisiswire_engine.lang import CHINESE, ENGLISH
from crisiswire_engine.models import Models
from crisiswire_engine.pipeline import Budget, Pipeline
from crisiswire_engine.posts import Batch
from crisiswire_engine.reading import Reading
from crisiswire_engine.selection import count_words
from crisiswire_engine.settings import Settings
from crisiswire_engine.sources import Archive
from crisiswire_engine.state import State, Stateful, gather, scatter
from crisiswire_engine.tasa.pipeline import TasaPipeline


class StreamState:
    def __init__(self, settings: Settings, models: Models) -> None:
        tools = models.tools(settings.dcbrts)
        self._new_pipeline: dict[str, Callable[[], Pipeline]] = {
            ENGLISH.code: lambda: DcbrtsPipeline(settings.dcbrts, tools),
            CHINESE.code: lambda: TasaPipeline(settings.tasa),
        }
        self.lanes: dict[str, Lane] = {}
        self.figures, self.needs = FigureTracker(), NeedTracker()

    def update(self, reading: Reading, seqs: Ints, times: Ints, authors: Hashes) -> None:
        for lane, batch in self._batches(reading, seqs, times, authors):
            batch.copies[:] = lane.repeats.update(batch.tokens.fingerprints, batch.authors, batch.seqs)
            lane.posts += len(batch)
            for part in lane.pipeline, self.figures, self.needs:
                part.update(batch)

    def evict(self, reading: Reading, seqs: Ints, times: Ints, authors: Hashes) -> set[int]:
        """Forget deleted posts. Returns the fingerprints of those that a pipeline was holding."""
        lost: set[int] = set()
        for lane, batch in self._batches(reading, seqs, times, authors):
            lost.update(batch.tokens.fingerprints[np.isin(batch.seqs, lane.pipeline.kept())].tolist())
            batch = replace(batch, copies=lane.repeats.discount(batch.tokens.fingerprints))
            lane.posts -= len(batch)
            for part in lane.pipeline, self.figures, self.needs:
                part.evict(batch)
        return lost

    def reinstate(self, reading: Reading, seqs: Ints, times: Ints, authors: Hashes) -> None:
        """Offer the pipelines stored copies of deleted posts, so that what others also said keeps its line."""
        for lane, batch in self._batches(reading, seqs, times, authors):
            lane.pipeline.update(batch.take(np.flatnonzero(~np.isin(batch.seqs, lane.pipeline.kept()))))

    def kept(self) -> list[int]:
        return [seq for lane in self.lanes.values() for seq in lane.pipeline.kept()]

    def summarize(self, archive: Archive, fit_to_show: Screen, budget: Budget) -> list[Item]:
        """Two languages share the budget by their share of posts, with at least one item each."""
        lanes = [lane for _, lane in sorted(self.lanes.items(), key=lambda each: (-each[1].posts, each[0]))]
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
        return gather(self._parts())

    def restore(self, state: State) -> None:
        for code in self._new_pipeline:
            if f"{code}.posts" in state:
                self._lane(code)
        scatter(self._parts(), state)

    def _parts(self) -> dict[str, Stateful]:
        return {"figures": self.figures, "needs": self.needs, **self.lanes}

    def _lane(self, code: str) -> Lane:
        if code not in self.lanes:
            self.lanes[code] = Lane(self._new_pipeline[code]())
        return self.lanes[code]

    def _batches(self, reading: Reading, seqs: Ints, times: Ints, authors: Hashes) -> Iterator[tuple[Lane, Batch]]:
        for part in reading.parts:
            columns = seqs[part.posts], times[part.posts], authors[part.posts], np.zeros(len(part.posts), np.int64)
            batch = Batch(part.language, part.tokens, reading.labels.take(part.posts), *columns)
            yield self._lane(part.language.code), batch


def _less(budget: Budget, items: list[Item]) -> Budget | None:
    """What is left of the budget after these items, unless they use it up."""
    left_items = budget.items - len(items)
    left_words = budget.words - sum(count_words(item.line.text) for item in items)
    if (budget.items and left_items <= 0) or (budget.words and left_words <= 0):
        return None
    return Budget(budget.items and left_items, budget.words and left_words)
