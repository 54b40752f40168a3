"""Choosing lines: what a candidate adds to a summary, and whether there is room for it."""

import math
import re
from collections.abc import Sequence

import numpy as np

from crisiswire_engine.kernel import Codes, Floats, Ints, indices, kernel
from crisiswire_engine.pipeline import Budget, Line

HAN_CHARACTER = re.compile("[\u3400-\u9fff\uf900-\ufaff]")
CHINESE_PUNCTUATION = re.compile("[\u3000-\u303f\uff00-\uffef“”]")
SHORTEST_LINE = 4


def count_words(text: str) -> int:
    """Two Chinese characters count as a word."""
    rest, characters = HAN_CHARACTER.subn(" ", text)
    if characters:
        rest = CHINESE_PUNCTUATION.sub(" ", rest)
    return len(rest.split()) + math.ceil(characters / 2)


class Draft:
    """The lines chosen so far. It turns away one that does not fit or that repeats another."""

    def __init__(self, budget: Budget, *, allow_repeats: bool = False) -> None:
        self.lines: list[Line] = []
        self.words_left = budget.words or math.inf
        self._most_items = budget.items or math.inf
        self._allow_repeats = allow_repeats

    @property
    def full(self) -> bool:
        return len(self.lines) >= self._most_items or self.words_left < (SHORTEST_LINE if self.lines else 1)

    def offer(self, line: Line) -> bool:
        words = count_words(line.text)
        if self.full or not 0 < words <= self.words_left:
            return False
        if not self._allow_repeats and any(line.source.claim.overlaps(other.source.claim) for other in self.lines):
            return False
        self.lines.append(line)
        self.words_left -= words
        return True


class Cover:
    """Greedy weighted coverage: a feature is worth less each time that a chosen candidate has it."""

    def __init__(self, features: Sequence[Ints], weights: Floats, decay: float) -> None:
        """`features` index `weights`."""
        self._features = features
        self._flat = np.concatenate([*features, np.empty(0, np.int64)]).astype(np.uint32)
        self._bounds = np.cumsum([0, *map(len, features)])
        self._weights = weights.astype(np.float32)
        self._decay = decay

    def gains(self) -> Floats:
        return weight_sums(self._weights, self._flat, self._bounds)

    def take(self, candidate: int) -> None:
        self._weights[self._features[candidate]] *= self._decay


@kernel
def weight_sums(weights: Floats, features: Codes, bounds: Ints) -> Floats:
    """For each run of `features` between two bounds, the sum of their weights."""
    sums = np.empty(len(bounds) - 1, np.float32)
    for owner in range(len(sums)):
        total = 0.0
        for at in indices(bounds[owner], bounds[owner + 1]):
            total += weights[features[at]]
        sums[owner] = total
    return sums
