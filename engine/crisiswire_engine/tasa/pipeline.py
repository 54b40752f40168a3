"""TASA over a stream."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from crisiswire_engine.kernel import Floats, Mask
from crisiswire_engine.pipeline import Ranking
from crisiswire_engine.posts import Batch, Doc
from crisiswire_engine.sketches.terms import HALF_LIFE, TermCounts, is_notable_copy
from crisiswire_engine.state import State, Stateful, gather, scatter
from crisiswire_engine.tasa.graph import WordGraph, build_graph
from crisiswire_engine.tasa.lines import LineWriter
from crisiswire_engine.tasa.sample import CAPACITY, SEQ, SURVIVORS, WEIGHT, Sample
from crisiswire_engine.tasa.scoring import score_rows, score_sample
from crisiswire_engine.tasa.settings import DEFAULT, TasaSettings
from crisiswire_engine.tasa.survey import Survey, shortlist
from crisiswire_engine.tasa.topics import TopicNames, Topics, find_topics

CHECKPOINTS = (8, 32, 128, 512, SURVIVORS, CAPACITY)
"""Sizes of the sample."""
FADING = 0.5 ** ((CAPACITY - SURVIVORS) / HALF_LIFE)
LEAST_WEIGHT = 0.05


class TasaPipeline:
    """Posts gather in a sample. At checkpoints, which fall at fixed counts of posts, the topics are found and named,
    and a full sample is thinned. A summary finds the topics afresh and changes nothing."""

    def __init__(self, settings: TasaSettings = DEFAULT) -> None:
        self._settings = settings
        self._counts, self._sample, self._names = TermCounts(), Sample(), TopicNames()
        self._parts: dict[str, Stateful] = {"counts": self._counts, "sample": self._sample, "names": self._names}
        self._survey: Survey | None = None

    @property
    def published(self) -> bool:
        return self._settings.key_sentence != "coverage"

    def update(self, batch: Batch) -> None:
        posts = np.flatnonzero(self._counted(batch))
        while len(posts):
            self._survey = None
            checkpoint = next(size for size in CHECKPOINTS if size > self._sample.size)
            room = checkpoint - self._sample.size
            part, posts = posts[:room], posts[room:]
            self._counts.add(batch.tokens, part)
            self._sample.add(batch, part)
            if self._sample.size == checkpoint:
                self._checkpoint()

    def evict(self, batch: Batch) -> None:
        self._survey = None
        self._counts.discount(batch.tokens, self._counted(batch))
        self._sample.retain(~np.isin(self._sample.fact(SEQ), batch.seqs))

    def kept(self) -> list[int]:
        return list(self._surveyed().listed) if self._sample.size else []

    shortlist = kept

    def rank(self, docs: Sequence[Doc]) -> Ranking:
        return LineWriter(docs, self._surveyed(), self._counts, self._settings).ranking()

    def state(self) -> State:
        return gather(self._parts)

    def restore(self, state: State) -> None:
        self._survey = None
        scatter(self._parts, state)

    def _counted(self, batch: Batch) -> Mask:
        return is_notable_copy(batch.copies) if self._settings.damp_copies else np.ones(len(batch), np.bool_)

    def _find_topics(self) -> tuple[WordGraph, Topics]:
        graph = build_graph(self._sample, self._settings)
        return graph, find_topics(self._sample, graph, self._settings)

    def _scores(self, graph: WordGraph, topics: Topics) -> Floats:
        return score_sample(self._sample, graph, topics, self._counts, self._settings)

    def _surveyed(self) -> Survey:
        if self._survey is None:
            graph, topics = self._find_topics()
            ids, scores = self._names.ids(graph, topics), self._scores(graph, topics)
            key_scores = partial(score_rows, self._sample, topics, self._counts, self._settings)
            self._survey = Survey.of(self._sample, graph, topics, ids, scores, key_scores)
        return self._survey

    def _checkpoint(self) -> None:
        sample = self._sample
        graph, topics = self._find_topics()
        self._names.remember(graph, topics)
        if sample.size == CAPACITY:
            spared = shortlist(sample, topics, self._scores(graph, topics))
            sample.thin(topics.posts[topics.of_row] ** -0.5, spared, seed=int(sample.fact(SEQ)[-1]))
            weights = sample.measure(WEIGHT)
            weights[:] = np.maximum(weights * FADING, LEAST_WEIGHT)
