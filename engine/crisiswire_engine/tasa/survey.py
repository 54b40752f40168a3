"""The topics of a stream at one moment, and a shortlist of the posts that could speak for each."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from crisiswire_engine.kernel import Floats, Hashes, Ints
from crisiswire_engine.tasa.events import Events
from crisiswire_engine.tasa.graph import WordGraph
from crisiswire_engine.tasa.sample import LIKENESS, SEQ, WORDS, Sample, slots_of
from crisiswire_engine.tasa.topics import Topics

SHORTLIST = 400
LATEST = 60
RECENT_ROWS = 400
FEWEST_CENTRAL_WORDS = 4


class Listed(NamedTuple):
    topic: int
    score: float
    key_score: float
    """By Eq. 3.3."""
    central: bool
    """Whether it has the commonest word of its topic's posts, and says something besides."""


@dataclass(frozen=True)
class Survey:
    posts: Floats
    prominence: Floats
    events: Events
    words: list[dict[int, float]]
    ids: Ints
    listed: dict[int, Listed]
    """By sequence number."""

    @classmethod
    def of(
        cls,
        sample: Sample,
        graph: WordGraph,
        topics: Topics,
        ids: Ints,
        scores: Floats,
        key_scores: Callable[[Ints], Floats],
    ) -> Survey:
        rows = shortlist(sample, topics, scores)
        of_row = topics.of_row[rows]
        profiles = np.pad(topics.profiles, ((0, 0), (0, 1)))
        central = (graph.nodes[rows] == profiles.argmax(axis=1)[of_row, None]).any(axis=1)
        central &= sample.fact(WORDS)[rows] >= FEWEST_CENTRAL_WORDS
        entries = map(
            Listed, of_row.tolist(), scores[rows].tolist(), key_scores(rows).tolist(), central.tolist(), strict=False
        )
        listed = dict(zip(sample.fact(SEQ)[rows].tolist(), entries, strict=True))
        return cls(topics.posts, topics.prominence, topics.events, topics.words, ids, listed)

    def place(self, terms: Hashes) -> Listed:
        """A post that is not on the shortlist goes with the topic whose words it has."""
        votes = Counter(self._topic_of[slot] for slot in slots_of(terms).tolist() if slot in self._topic_of)
        return self._middling._replace(topic=max(votes, key=votes.__getitem__, default=len(self.words) - 1))

    @cached_property
    def _topic_of(self) -> dict[int, int]:
        return {slot: topic for topic, words in enumerate(self.words) for slot in words}

    @cached_property
    def _middling(self) -> Listed:
        _, score, key_score, _ = np.median(list(self.listed.values()) or [Listed(0, 0, 0, False)], axis=0)
        return Listed(0, score, key_score, central=False)


def shortlist(sample: Sample, topics: Topics, scores: Floats) -> Ints:
    """The best rows of each topic, in proportion to the square root of its size, and the best of the latest rows.

    Of near-copies only the best and the newest are taken: the newest may be the one that corrects the rest.
    """
    if sample.size <= SHORTLIST:
        return np.arange(sample.size)
    ranked, likeness = np.argsort(-scores, kind="stable"), sample.fact(LIKENESS)
    distinct = np.zeros(sample.size, np.bool_)
    distinct[ranked[np.unique(likeness[ranked], return_index=True)[1]]] = True
    distinct[sample.size - 1 - np.unique(likeness[::-1], return_index=True)[1]] = True
    ranked = ranked[distinct[ranked]]
    rows = ranked[np.argsort(topics.of_row[ranked].astype(np.int16), kind="stable")]
    of_row = topics.of_row[rows]
    turns = (np.arange(len(rows)) - np.searchsorted(of_row, of_row)) / np.sqrt(topics.posts[of_row])
    best = rows[np.argsort(turns, kind="stable")[:SHORTLIST]]
    return np.union1d(best, ranked[ranked >= sample.size - RECENT_ROWS][:LATEST])
