"""Phase 2: m-BIRCH over the two views, a post at a time."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crisiswire_engine.dcbrts.settings import DcbrtsSettings
from crisiswire_engine.dcbrts.views import DIMENSIONS, SEMANTIC, TERMS, Points
from crisiswire_engine.kernel import Floats, Hashes, Ints, indices, kernel

Reals = NDArray[np.float64]

VACANT = -1
SIZE_FLOOR = 1.2
"""Eq. 2 is undefined for one post and zero for identical ones, which would then absorb nothing."""
CROWDING_WEIGHT = 0.5
"""In choosing two clusters to merge, the weight of how full they are, against 1 for their distance."""
MEMORY = 1024
"""A cluster's sums are halved at this many posts, so its centre follows the event and keeps its precision."""


class Clusters(NamedTuple):
    """One slot more than the limit, for the cluster that a post founds just before two are merged."""

    sums: Floats
    """L of Eq. 2 for each slot, in columns: the syntactic dimensions, then the semantic ones."""
    gram: Reals
    """The dot product of every two slots' L, in each view. A post changes it by products already computed."""
    squares: Reals
    """s of Eq. 2, in each view."""
    sizes: Reals
    """M of Eq. 2. Zero where the slot is free."""
    ids: Ints
    seqs: Ints
    fingerprints: Hashes
    priorities: Floats
    views: Floats
    """The kept posts' views, with no columns unless retention is by distance from the centre."""
    tally: Ints
    """Posts that joined a cluster, and merges, as in Table 15."""

    @classmethod
    def empty(cls, settings: DcbrtsSettings, semantic_width: int) -> Clusters:
        slots = settings.clusters + 1
        members = slots, settings.cluster_posts
        return cls(
            np.zeros((DIMENSIONS + semantic_width, slots), np.float32),
            np.zeros((2, slots, slots)),
            np.zeros((2, slots)),
            np.zeros(slots),
            np.zeros(slots, np.int64),
            np.full(members, VACANT),
            np.zeros(members, np.uint64),
            np.zeros(members, np.float32),
            np.zeros((*members, SEMANTIC + semantic_width if settings.retention == "central" else 0), np.float32),
            np.zeros(2, np.int64),
        )

    def absorb(self, points: Points, settings: DcbrtsSettings, placed: Ints | None = None) -> None:
        """`placed` gives a slot for each post, or a negative number to choose one."""
        placed = np.full(len(points.seqs), -1) if placed is None else placed
        linkage = settings.cluster_size == "average-linkage"
        columns = points.views, points.priorities, points.seqs, points.fingerprints
        _absorb(self, *columns, placed, float(settings.bound), linkage)


@kernel
def cosine_distance(dot: float, square: float, other_square: float) -> float:
    return 1 - dot / math.sqrt(max(square * other_square, 1e-12))


@kernel
def birch_size(posts: float, squares: float, sum_square: float) -> float:
    """Eq. 2: the root mean square distance between two of a cluster's posts."""
    if posts <= 1:
        return 0.0
    return math.sqrt(max(2 * squares / (posts - 1) - 2 * sum_square / (posts * (posts - 1)), 0.0))


@kernel
def linkage_size(gram: Reals, sizes: Reals, slot: int) -> float:
    """Eq. 7: the mean distance from a centre to all centres. It is not the textbook's average linkage."""
    total, used = 0.0, 0
    for other in range(len(sizes)):
        if sizes[other] > 0:
            total += cosine_distance(gram[slot, other], gram[slot, slot], gram[other, other])
            used += 1
    return total / used


@kernel
def _dots(sums: Floats, view: Floats, first: int, last: int, dots: Floats) -> None:
    for slot in range(first, last):
        dots[0, slot] = dots[1, slot] = 0
    for column in range(TERMS, len(view)):
        weight = view[column]
        if weight != 0:
            row, side = _row(view, column), int(column >= SEMANTIC)
            for slot in indices(first, last):
                dots[side, slot] += weight * sums[row, slot]


@kernel
def _row(view: Floats, column: int) -> int:
    return int(view[column - TERMS]) if column < SEMANTIC else DIMENSIONS + column - SEMANTIC


@kernel
def _distance(gram: Reals, dots: Floats, slot: int, side: int) -> float:
    return cosine_distance(np.float64(dots[side, slot]), 1.0, gram[side, slot, slot])


@kernel
def _mean_distance(gram: Reals, dots: Floats, slot: int) -> float:
    """Eq. 3."""
    total = 0.0
    for side in range(2):
        total += _distance(gram, dots, slot, side)
    return total / 2


@kernel
def _choose_slot(gram: Reals, squares: Reals, sizes: Reals, dots: Floats, bound: float, linkage: bool) -> int:
    """The nearest cluster by Eq. 3 if the post is within its bound in both views, or else a free slot."""
    nearest, least, free = -1, np.inf, 0
    for slot in range(len(sizes)):
        if sizes[slot] == 0:
            free = slot
            continue
        distance = _mean_distance(gram, dots, slot)
        if distance < least:
            nearest, least = slot, distance
    if nearest < 0:
        return free
    for side in range(2):
        if linkage:
            size = linkage_size(gram[side], sizes, nearest)
        else:
            size = max(birch_size(sizes[nearest], squares[side, nearest], gram[side, nearest, nearest]), SIZE_FLOOR)
        if _distance(gram, dots, nearest, side) > size * bound:
            return free
    return nearest


@kernel
def _add(sums: Floats, gram: Reals, squares: Reals, sizes: Reals, slot: int, view: Floats, dots: Floats) -> None:
    for column in range(TERMS, len(view)):
        side, square = int(column >= SEMANTIC), view[column] * view[column]
        sums[_row(view, column), slot] += view[column]
        squares[side, slot] += square
        gram[side, slot, slot] += square
    for side in range(2):
        for other in range(len(sizes)):
            gram[side, slot, other] += dots[side, other]
            gram[side, other, slot] += dots[side, other]
    sizes[slot] += 1


@kernel
def _move_sums(clusters: Clusters, source: int, target: int, kept: float, moved: float) -> None:
    """Add a share of one slot's sums to another's, and keep a share."""
    sums, gram = clusters.sums, clusters.gram
    for row in range(len(sums)):
        sums[row, target] += np.float32(moved) * sums[row, source]
        sums[row, source] *= np.float32(kept)
    for side in range(2):
        for other in range(len(clusters.sizes)):
            gram[side, target, other] += moved * gram[side, source, other]
            gram[side, source, other] *= kept
        for other in range(len(clusters.sizes)):
            gram[side, other, target] += moved * gram[side, other, source]
            gram[side, other, source] *= kept
        clusters.squares[side, target] += moved * clusters.squares[side, source]
        clusters.squares[side, source] *= kept
    clusters.sizes[target] += moved * clusters.sizes[source]
    clusters.sizes[source] *= kept


@kernel
def _centrality(sums: Floats, gram: Reals, slot: int, view: Floats, dots: Floats) -> float:
    _dots(sums, view, slot, slot + 1, dots)
    return -_mean_distance(gram, dots, slot)


@kernel
def _keep(
    clusters: Clusters, slot: int, view: Floats, priority: float, seq: int, fingerprint: np.uint64, dots: Floats
) -> None:
    """Keep the post in the cluster, once for each wording, in place of the member that matters least."""
    seqs, priorities, views = clusters.seqs[slot], clusters.priorities[slot], clusters.views[slot]
    if views.shape[1]:
        priority = _centrality(clusters.sums, clusters.gram, slot, view, dots)
        for member in range(len(seqs)):
            priorities[member] = _centrality(clusters.sums, clusters.gram, slot, views[member], dots)
    weakest = 0
    for member in range(len(seqs)):
        if seqs[member] == VACANT:
            priorities[member] = -np.inf
        elif clusters.fingerprints[slot, member] == fingerprint:
            priorities[member] = max(float(priorities[member]), priority)
            return
        if priorities[member] < priorities[weakest]:
            weakest = member
    if priority >= priorities[weakest]:
        seqs[weakest], priorities[weakest], clusters.fingerprints[slot, weakest] = seq, priority, fingerprint
        for column in range(views.shape[1]):
            views[weakest, column] = view[column]


@kernel
def closest_pair(gram: Reals, sizes: Reals, cluster_posts: int) -> tuple[int, int]:
    """The two clusters that are nearest and hold the fewest posts, the larger first."""
    scale, crowding = np.empty((2, len(sizes))), np.empty(len(sizes))
    for slot in range(len(sizes)):
        crowding[slot] = CROWDING_WEIGHT * min(sizes[slot] / cluster_posts, 1.0) / 2
        for side in range(2):
            scale[side, slot] = 1 / np.sqrt(max(gram[side, slot, slot], 1e-12))
    larger, smaller, least = 0, 1, np.inf
    for one in range(len(sizes)):
        for other in range(one):
            cost = crowding[one] + crowding[other]
            for side in range(2):
                cost -= gram[side, one, other] * scale[side, one] * scale[side, other] / 2
            if cost < least:
                larger, smaller, least = one, other, cost
    if sizes[larger] < sizes[smaller]:
        return smaller, larger
    return larger, smaller


@kernel
def _merge(clusters: Clusters, dots: Floats) -> None:
    target, source = closest_pair(clusters.gram, clusters.sizes, clusters.seqs.shape[1])
    _move_sums(clusters, source, target, 0.0, 1.0)
    for member in range(clusters.seqs.shape[1]):
        seq = clusters.seqs[source, member]
        if seq != VACANT:
            view, priority = clusters.views[source, member], clusters.priorities[source, member]
            _keep(clusters, target, view, priority, seq, clusters.fingerprints[source, member], dots)
            clusters.seqs[source, member] = VACANT
    clusters.tally[1] += 1


@kernel
def _is_full(sizes: Reals) -> bool:
    """A loop, since a kernel that calls one of numpy's reductions makes every start import scipy.linalg."""
    vacant = 0
    for size in sizes:
        vacant += size == 0
    return vacant == 0


@kernel
def _absorb(
    clusters: Clusters,
    views: Floats,
    priorities: Floats,
    seqs: Ints,
    fingerprints: Hashes,
    placed: Ints,
    bound: float,
    linkage: bool,
) -> None:
    sums, gram, squares, sizes = clusters.sums, clusters.gram, clusters.squares, clusters.sizes
    dots = np.zeros((2, len(sizes)), np.float32)
    for post in range(len(seqs)):
        _dots(sums, views[post], np.int64(0), len(sizes), dots)  # type: ignore[arg-type]
        slot = placed[post] if placed[post] >= 0 else _choose_slot(gram, squares, sizes, dots, bound, linkage)
        founds = sizes[slot] == 0
        if founds:
            clusters.ids[slot] = seqs[post]
        clusters.tally[0] += not founds
        _add(sums, gram, squares, sizes, slot, views[post], dots)
        _keep(clusters, slot, views[post], priorities[post], seqs[post], fingerprints[post], dots)
        if sizes[slot] >= MEMORY:
            _move_sums(clusters, slot, slot, 0.5, 0.0)
        if founds and _is_full(sizes):
            _merge(clusters, dots)
