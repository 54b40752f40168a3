"""Batches of similar length, so that little work goes into padding."""

import numpy as np

from crisiswire_engine.kernel import Ints

BATCHES_SORTED_TOGETHER = 40


def batches_by_length(lengths: Ints, size: int, random: np.random.Generator) -> list[Ints]:
    """Every position once, in shuffled batches. Their number depends only on how many positions there are."""
    order, batches = random.permutation(len(lengths)), []
    for start in range(0, len(order), size * BATCHES_SORTED_TOGETHER):
        group = order[start : start + size * BATCHES_SORTED_TOGETHER]
        batches += np.split(group[np.argsort(lengths[group], kind="stable")], range(size, len(group), size))
    return [batches[index] for index in random.permutation(len(batches))]
