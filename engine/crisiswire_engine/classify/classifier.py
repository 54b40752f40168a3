"""DCBRTS's convolutional classifier (its section III-C), run a post at a time.

The paper gives no shape for its network, so this one is ours: filters of widths 1 to 3 over a table of words, pooled
by maximum and by mean, then one hidden layer. It reads a static table in place of the Universal Sentence Encoder,
which is hundreds of times too slow for ingest.
"""

import math
from functools import cache
from pathlib import Path

import numpy as np

from crisiswire_engine.classify.rows import MAX_TOKENS, PADDING, read_rows
from crisiswire_engine.classify.weights import MEANING_SIZE, OUTPUTS, SITUATIONAL, URGENCY, Steps, Weights
from crisiswire_engine.hashing import ABSENT, find, index_table
from crisiswire_engine.kernel import Bytes, Floats, Hashes, Ints, kernel
from crisiswire_engine.labels import SITUATIONAL_THRESHOLD, Category, Labels
from crisiswire_engine.languages import Language
from crisiswire_engine.text.tokens import Tokens

SHIPPED = Path(__file__).parent / "models"
SYMPATHY, UNRELATED = Category.SYMPATHY.value, Category.UNRELATED.value
CERTAINLY_NOT = -30.0
ZERO = np.float32(0)


class Classifier:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.language = weights.language
        self.name = f"{weights.language.code}-{weights.digest()}"
        self._vocabulary = index_table(weights.words)
        # A convolution over a fixed table is a sum of look-ups in the table's product with the filters.
        self._responses = (weights.embeddings * weights.embedding_scales[:, None]) @ weights.taps
        self._responses[:, : len(weights.filter_bias)] += weights.filter_bias

    @classmethod
    def from_file(cls, path: str | Path) -> "Classifier":
        return cls(Weights.from_file(Path(path)))

    @staticmethod
    @cache
    def shipped(language: Language) -> "Classifier":
        return Classifier.from_file(SHIPPED / f"{language.code}.npz")

    def logits(self, tokens: Tokens) -> Floats:
        rows, bounds = read_rows(tokens, self._vocabulary)
        w = self.weights
        return _forward(rows, bounds, self._responses, w.hidden, w.hidden_bias, w.output, w.output_bias)

    def classify(self, tokens: Tokens) -> Labels:
        return Labels(*_decide(self.logits(tokens)))

    def embed(self, tokens: Tokens) -> Floats:
        """A unit vector for each post, or zeros if none of its words is known."""
        return _embed(tokens.spans, tokens.hashes, self._vocabulary, self.weights.meanings, self.weights.meaning_scales)


@kernel
def _pool(rows: Ints, responses: Floats, features: Floats) -> None:
    """Each filter's greatest response to the post, then each filter's mean response."""
    size = len(features) // 2
    filters = size // 3
    peaks, means, window = features[:size], features[size:], np.empty(size, np.float32)
    wide, widest = window[filters:], window[2 * filters :]
    for feature in range(len(features)):
        features[feature] = 0
    share = np.float32(1 / len(rows))
    previous = earlier = PADDING
    for row in rows:
        own, second, third = responses[row], responses[previous, size:], responses[earlier, size + len(wide) :]
        for unit in range(size):
            window[unit] = own[unit]
        for unit in range(len(wide)):
            wide[unit] += second[unit]
        for unit in range(len(widest)):
            widest[unit] += third[unit]
        for unit in range(size):
            response = max(window[unit], ZERO)
            peaks[unit] = max(peaks[unit], response)
            means[unit] += response * share
        previous, earlier = row, previous


@kernel
def _dense(inputs: Floats, weights: Floats, bias: Floats, floor: np.float32, outputs: Floats) -> None:
    for unit in range(len(outputs)):
        total = bias[unit]
        for source in range(len(inputs)):
            total += weights[unit, source] * inputs[source]
        outputs[unit] = max(total, floor)


@kernel
def _forward(
    rows: Ints,
    bounds: Ints,
    responses: Floats,
    hidden: Floats,
    hidden_bias: Floats,
    output: Floats,
    output_bias: Floats,
) -> Floats:
    logits = np.full((len(bounds) - 1, OUTPUTS), CERTAINLY_NOT, np.float32)
    features, units = np.empty(hidden.shape[1], np.float32), np.empty(len(hidden), np.float32)
    for post in range(len(logits)):
        if bounds[post] < bounds[post + 1]:
            _pool(rows[bounds[post] : bounds[post + 1]], responses, features)
            _dense(features, hidden, hidden_bias, ZERO, units)
            _dense(units, output, output_bias, np.float32(CERTAINLY_NOT), logits[post])
    return logits


@kernel
def _decide(logits: Floats) -> tuple[Floats, Bytes, Floats]:
    """A situational post is never filed under sympathy or as unrelated."""
    posts = len(logits)
    situational, category, urgency = np.empty(posts, np.float32), np.empty(posts, np.uint8), np.empty(posts, np.float32)
    for post in range(posts):
        situational[post] = 1 / (1 + math.exp(-logits[post, SITUATIONAL]))
        urgency[post] = 1 / (1 + math.exp(-logits[post, URGENCY]))
        informs, best = situational[post] >= SITUATIONAL_THRESHOLD, UNRELATED
        for rival in range(1, UNRELATED):
            if informs and rival == SYMPATHY:
                continue
            if logits[post, rival] > logits[post, best] or (informs and best == UNRELATED):
                best = rival
        category[post] = best
    return situational, category, urgency


@kernel
def _embed(spans: Ints, hashes: Hashes, vocabulary: Hashes, meanings: Steps, scales: Floats) -> Floats:
    vectors = np.zeros((len(spans), MEANING_SIZE), np.float32)
    for post in range(len(spans)):
        for token in range(spans[post, 0], min(spans[post, 1], spans[post, 0] + MAX_TOKENS)):
            word = find(vocabulary, hashes[token])
            scale = ZERO if word == ABSENT else scales[word]
            if scale > 0:
                for axis in range(MEANING_SIZE):
                    vectors[post, axis] += scale * np.float32(meanings[word, axis])
        squares = ZERO
        for axis in range(MEANING_SIZE):
            squares += vectors[post, axis] * vectors[post, axis]
        if squares > 0:
            shrink = np.float32(1 / math.sqrt(squares))
            for axis in range(MEANING_SIZE):
                vectors[post, axis] *= shrink
    return vectors
