"""Phase 1: the first clusters, from the first posts."""

import numpy as np
from numpy.typing import NDArray

from crisiswire_engine.dcbrts.evolution import choose_posts
from crisiswire_engine.dcbrts.settings import DcbrtsSettings
from crisiswire_engine.dcbrts.views import SEMANTIC, Points, distances
from crisiswire_engine.kernel import Ints

UNPLACED = -1
SAME_MEANING = 0.9
"""The evolution can choose two wordings of one post, which as centres would split a topic in two."""


def seed_clusters(points: Points, settings: DcbrtsSettings) -> Ints:
    """A cluster for each post, below `settings.clusters`, or UNPLACED to leave the post to m-BIRCH."""
    between = distances(points.views)
    if settings.seeding == "moo":
        centres = choose_posts(points.tfidf.astype(np.float64), between, settings.clusters)
        meanings = points.views[centres, SEMANTIC:]
        centres = centres[~np.tril(meanings @ meanings.T > SAME_MEANING, -1).any(axis=1)]
        return np.asarray(between[:, centres].argmin(axis=1))
    dense = _dbscan(between, settings.clusters)
    if settings.seeding == "dbscan":
        return dense
    from sklearn.cluster import AgglomerativeClustering

    # The paper takes the number of clusters from DBSCAN.
    clustering = AgglomerativeClustering(max(int(dense.max()) + 1, 2), metric="precomputed", linkage="average")
    return np.asarray(clustering.fit_predict(between), np.int64)


def _dbscan(between: NDArray[np.float64], most: int) -> Ints:
    from sklearn.cluster import DBSCAN

    labels = DBSCAN(eps=0.2, min_samples=5, metric="precomputed").fit_predict(between)
    return np.where(labels < most, labels, UNPLACED)
