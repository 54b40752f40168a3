"""Choosing lines: what a candidate adds to a summary, and whether there is room for it."""

import math
import re
from collections.abc import Sequence

import numpy as np

from crisiswire_engine.kernel import Codes, Floats, Hashes, Ints, indices, kernel
from crisiswire_engine.pipeline import Budget, Line
from crisiswire_engine.posts import Doc
from crisiswire_engine.sketches.terms import TermCounts

HAN_CHARACTER = re.compile("[\u3400-\u9fff\uf900-\ufaff]")
CHINESE_PUNCTUATION = re.compile("[\u3000-\u303f\uff00-\uffef“”]")
SHORTEST_LINE, MOST_MISFITS = 4, 20
MOST_TERMS = 48


def count_words(text: str) -> int:
    """Two Chinese characters count as a word."""
    rest, characters = HAN_CHARACTER.subn(" ", text)
    if characters:
        rest = CHINESE_PUNCTUATION.sub(" ", rest)
    return len(rest.split()) + math.ceil(characters / 2)


def _words_in(doc: Doc) -> int:
    return count_words(doc.cleaned)


class Draft:
    """The lines chosen so far. It turns away one that does not fit."""

    def __init__(self, budget: Budget) -> None:
        self.lines: list[Line] = []
        self.words_left = budget.words or math.inf
        self._most_items = budget.items or math.inf
        self._misfits = 0

    @property
    def full(self) -> bool:
        return len(self.lines) >= self._most_items or self.words_left < (SHORTEST_LINE if self.lines else 1)

    def could_take(self, doc: Doc) -> bool:
        """Once many lines were too long for the words left, only posts that fit as they are get edited."""
        return self._misfits < MOST_MISFITS or doc.once(_words_in) <= self.words_left

    def offer(self, line: Line) -> bool:
        words = count_words(line.text)
        if self.full or not 0 < words <= self.words_left:
            self._misfits += 1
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


class Overlaps:
    """How alike some posts are: the share of the shorter one's first words, the rare counting more, that both have."""

    def __init__(self, docs: Sequence[Doc], counts: TermCounts) -> None:
        terms = [doc.once(_first_terms) for doc in docs]
        words, columns = np.unique(np.concatenate(terms), return_inverse=True)
        self._columns, self._bounds = columns.astype(np.uint32), np.cumsum([0, *map(len, terms)])
        self._weights = (0.1 + counts.idf(words)).astype(np.float32)
        self._sizes = np.maximum(weight_sums(self._weights, self._columns, self._bounds), 1e-6)

    def of(self, index: int) -> Floats:
        shares: Floats = np.minimum(self._shared(index) / np.minimum(self._sizes, self._sizes[index]), 1)
        return shares

    def cosines(self, index: int) -> Floats:
        cosines: Floats = np.minimum(self._shared(index) / np.sqrt(self._sizes * self._sizes[index]), 1)
        return cosines

    def _shared(self, index: int) -> Floats:
        own, weights = self._columns[self._bounds[index] : self._bounds[index + 1]], np.zeros_like(self._weights)
        weights[own] = self._weights[own]
        return weight_sums(weights, self._columns, self._bounds)


def _first_terms(doc: Doc) -> Hashes:
    return np.array(list(dict.fromkeys(doc.terms.tolist()))[:MOST_TERMS], np.uint64)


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
