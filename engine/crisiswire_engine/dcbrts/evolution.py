"""MOOTweetSumm: choosing posts by multi-objective binary differential evolution.

The paper names the objectives (Eq. 1) and leaves out the rest. The operators and parameters here are ours:
DE/rand/1 through a sigmoid, binomial crossover, and NSGA-II's survival.
"""

import numpy as np
from numpy.typing import NDArray

from crisiswire_engine.kernel import Ints, Mask

Reals = NDArray[np.float64]

POPULATION = 20
GENERATIONS = 25
SCALE = 0.8
CROSSOVER = 0.8
BANDWIDTH = 6


def objectives(solutions: Mask, tfidf: Reals, between: Reals) -> Reals:
    """Eq. 1 for each solution: the mean TF-IDF of its posts, and their mean distance (anti-redundancy)."""
    scores = np.zeros((len(solutions), 2))
    for index, solution in enumerate(solutions):
        chosen = np.flatnonzero(solution)
        pairs = max(len(chosen) * (len(chosen) - 1), 1)
        scores[index] = tfidf[chosen].mean(), between[chosen[:, None], chosen].sum() / pairs
    return scores


def pareto_ranks(scores: Reals) -> Ints:
    """0 for solutions that none dominates, 1 for those that only they dominate, and so on."""
    dominates = np.asarray((scores[:, None] >= scores).all(axis=2) & (scores[:, None] > scores).any(axis=2))
    ranks, left = np.zeros(len(scores), np.int64), np.ones(len(scores), np.bool_)
    while left.any():
        left &= dominates[left].any(axis=0)
        ranks += left
    return ranks


def crowding(scores: Reals, ranks: Ints) -> Reals:
    """The room around each solution within its front, which is infinite at the front's ends."""
    room = np.zeros(len(scores))
    for values in scores.T:
        order = np.lexsort((values, ranks))
        gaps = np.full(len(scores), np.inf)
        inner = ranks[order][2:] == ranks[order][:-2]
        gaps[1:-1][inner] = (values[order][2:] - values[order][:-2])[inner] / (np.ptp(values) or 1)
        room[order] += gaps
    return room


def choose_posts(tfidf: Reals, between: Reals, count: int) -> Ints:
    """Up to `count` posts, rich in words and far apart.

    With no reference summary to judge the Pareto front by, this takes its best sum of the two scaled objectives.
    """
    random = np.random.default_rng(0)
    population = _largest(random.random((POPULATION, len(tfidf))), count)
    scores = objectives(population, tfidf, between)
    for _ in range(GENERATIONS):
        trials = _trials(population, count, random)
        population = np.vstack([population, trials])
        scores = np.vstack([scores, objectives(trials, tfidf, between)])
        ranks = pareto_ranks(scores)
        survivors = np.lexsort((-crowding(scores, ranks), ranks))[:POPULATION]
        population, scores = population[survivors], scores[survivors]
    scaled = (scores - scores.min(axis=0)) / np.maximum(np.ptp(scores, axis=0), 1e-12)
    return np.flatnonzero(population[scaled.sum(axis=1).argmax()])


def _trials(population: Mask, count: int, random: np.random.Generator) -> Mask:
    base, plus, minus = (population[random.permutation(POPULATION)].astype(np.float32) for _ in range(3))
    chance = 1 / (1 + np.exp(-2 * BANDWIDTH * (base + SCALE * (plus - minus) - 0.5) / (1 + 2 * SCALE)))
    chance = np.where(random.random(population.shape) < CROSSOVER, chance, population)
    # A bit is set where this is positive. The firmest are kept, since a solution holds only `count` posts.
    return _largest(chance - random.random(population.shape), count)


def _largest(values: Reals, count: int) -> Mask:
    cut = np.sort(values, axis=1)[:, -min(count, values.shape[1])]
    return np.asarray(values >= cut[:, None])
