"""The topics of a stream at one moment, and a shortlist of the posts that could speak for each."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from crisiswire_engine.kernel import Floats, Ints
from crisiswire_engine.tasa.sample import LIKENESS, SEQ, Sample
from crisiswire_engine.tasa.topics import Topics

SHORTLIST = 400
LATEST = 60
RECENT_ROWS = 400


class Listed(NamedTuple):
    topic: int
    score: float


@dataclass(frozen=True)
class Survey:
    posts: Floats
    prominence: Floats
    events: Ints
    words: list[dict[int, float]]
    ids: Ints
    listed: dict[int, Listed]
    """By sequence number."""

    @classmethod
    def of(cls, sample: Sample, topics: Topics, ids: Ints, scores: Floats) -> "Survey":
        rows = shortlist(sample, topics, scores)
        entries = map(Listed, topics.of_row[rows].tolist(), scores[rows].tolist())
        listed = dict(zip(sample.fact(SEQ)[rows].tolist(), entries, strict=True))
        return cls(topics.posts, topics.prominence, topics.events, topics.words, ids, listed)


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
