"""The languages of a stream: each has its pipeline, and the count of who said what."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from crisiswire_engine.dcbrts.pipeline import DcbrtsPipeline
from crisiswire_engine.lang import CHINESE, ENGLISH
from crisiswire_engine.models import Models
from crisiswire_engine.pipeline import Pipeline
from crisiswire_engine.posts import Batch, Posts
from crisiswire_engine.settings import Settings
from crisiswire_engine.sketches.repeats import Repeats
from crisiswire_engine.state import State, Stateful, gather, scatter
from crisiswire_engine.tasa.pipeline import TasaPipeline


class Lane:
    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        self.repeats = Repeats()
        self.posts = 0

    def state(self) -> State:
        return gather(self._parts()) | {"posts": np.array(self.posts)}

    def restore(self, state: State) -> None:
        scatter(self._parts(), state)
        self.posts = int(state["posts"])

    def _parts(self) -> dict[str, Stateful]:
        return {"pipeline": self.pipeline, "repeats": self.repeats}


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
