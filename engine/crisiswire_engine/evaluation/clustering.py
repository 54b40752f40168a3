"""How DCBRTS's clusters stand: the compactness of its Figure 3, and the joins and merges of its Table 15."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from crisiswire_engine.dcbrts.birch import VACANT
from crisiswire_engine.dcbrts.pipeline import DcbrtsPipeline
from crisiswire_engine.dcbrts.views import DIMENSIONS, SEMANTIC, TERMS, views_of
from crisiswire_engine.evaluation.feed import Feed
from crisiswire_engine.kernel import Floats, Ints
from crisiswire_engine.lang import ENGLISH
from crisiswire_engine.settings import Settings
from crisiswire_engine.sketches.terms import TermCounts
from crisiswire_engine.text.tokens import NUMBER, tokenize


@dataclass(frozen=True)
class ClusterReport:
    event: str
    clusters: int
    kept_posts: int
    joins: int
    merges: int
    syntactic_compactness: float
    """The sum of the cosine distances from a cluster's kept posts to its centre, as a mean over the clusters."""
    semantic_compactness: float


def report_clusters(feed: Feed, settings: Settings, breakpoints: Sequence[int]) -> Iterator[ClusterReport]:
    """The kept posts' TF-IDF is taken as it is at the breakpoint, not as it was when each arrived."""
    for count, state in zip(breakpoints, feed.play(settings, breakpoints), strict=True):
        lane = state.lanes.by_language.get(ENGLISH.code)
        if not lane or not isinstance(pipeline := lane.pipeline, DcbrtsPipeline):
            raise ValueError(f"{feed.name_at(count)} has no English posts, and only those are clustered")
        clusters, counts = pipeline.clusters, TermCounts()
        counts.restore(pipeline.state())
        slots, members = np.nonzero(clusters.seqs != VACANT)
        tokens = tokenize([feed.posts[seq].text for seq in clusters.seqs[slots, members].tolist()], ENGLISH)
        semantic = feed.models.tools(settings.dcbrts).encoder.embed(tokens)
        views, _ = views_of(tokens, counts.idf(tokens.hashes) * (tokens.kinds <= NUMBER), semantic)
        joins, merges = clusters.tally.tolist()
        sizes = len(np.unique(slots)), len(slots)
        yield ClusterReport(feed.name_at(count), *sizes, joins, merges, *compactness(views, slots, clusters.sums))


def compactness(views: Floats, slots: Ints, sums: Floats) -> tuple[float, float]:
    """In the syntactic view and the semantic one. Post `i` is in the cluster whose centre is `sums[:, slots[i]]`."""
    syntactic, semantic = (
        side / np.maximum(np.linalg.norm(side, axis=0), 1e-9) for side in (sums[:DIMENSIONS], sums[DIMENSIONS:])
    )
    by_terms = syntactic[views[:, :TERMS].astype(np.int64), slots[:, None]] * views[:, TERMS:SEMANTIC]
    by_meaning = semantic[:, slots].T * views[:, SEMANTIC:]
    clusters = max(len(np.unique(slots)), 1)
    return float(len(slots) - by_terms.sum()) / clusters, float(len(slots) - by_meaning.sum()) / clusters
