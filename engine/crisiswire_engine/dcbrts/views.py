"""The two views of a post: syntactic (TF-IDF) and semantic (a sentence vector)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crisiswire_engine.kernel import Floats, Hashes, Ints, kernel
from crisiswire_engine.text.tokens import Tokens

DIMENSIONS = 2048
"""Words are hashed into this many dimensions, so that a centre's size is fixed."""
TERMS = 24
SEMANTIC = 2 * TERMS


class Points(NamedTuple):
    """Posts on their way into the clusters."""

    views: Floats
    """For each post: TERMS dimensions, their TERMS weights (a unit vector), then the semantic vector."""
    tfidf: Floats
    priorities: Floats
    seqs: Ints
    fingerprints: Hashes

    @classmethod
    def empty(cls, semantic_width: int) -> Points:
        views = np.zeros((0, SEMANTIC + semantic_width), np.float32)
        return cls(views, views[:, 0], views[:, 0], np.zeros(0, np.int64), np.zeros(0, np.uint64))

    def take(self, rows: slice | NDArray[np.bool_]) -> Points:
        return Points._make(column[rows] for column in self)

    def join(self, later: Points) -> Points:
        return Points._make(np.concatenate([self[column], later[column]]) for column in range(len(self)))


@kernel
def _views(hashes: Hashes, idf: Floats, spans: Ints, semantic: Floats) -> tuple[Floats, Floats]:
    views = np.zeros((len(spans), SEMANTIC + semantic.shape[1]), np.float32)
    tfidf = np.zeros(len(spans), np.float32)
    for post in range(len(spans)):
        used = 0
        for token in range(spans[post, 0], spans[post, 1]):
            if idf[token] == 0:
                continue
            tfidf[post] += idf[token]
            dimension, term = np.float32(hashes[token] % np.uint64(DIMENSIONS)), 0
            while term < used and views[post, term] != dimension:
                term += 1
            if term < TERMS:
                views[post, term] = dimension
                views[post, TERMS + term] += idf[token]
                used = max(used, term + 1)
        square = 0.0
        for term in range(used):
            square += views[post, TERMS + term] ** 2
        for term in range(used):
            views[post, TERMS + term] /= np.sqrt(square)
        for axis in range(semantic.shape[1]):
            views[post, SEMANTIC + axis] = semantic[post, axis]
    return views, tfidf


def views_of(tokens: Tokens, idf: Floats, semantic: Floats) -> tuple[Floats, Floats]:
    """Each post's packed views, and the sum of its words' TF-IDF. `idf` has a value for each token."""
    return _views(tokens.hashes, idf, tokens.spans, semantic)


def distances(views: Floats) -> NDArray[np.float64]:
    """Eq. 3 between every two posts: the mean of the cosine distances in the two views."""
    syntactic = np.zeros((len(views), DIMENSIONS), np.float32)
    np.add.at(syntactic, (np.arange(len(views))[:, None], views[:, :TERMS].astype(np.int64)), views[:, TERMS:SEMANTIC])
    both = np.hstack([syntactic[:, syntactic.any(axis=0)], views[:, SEMANTIC:]])
    # Rounding hides the last bits, in which builds of BLAS differ.
    between = np.maximum(1 - (both @ both.T).astype(np.float64) / 2, 0).round(4)
    np.fill_diagonal(between, 0)
    return np.asarray(between)
