"""DCBRTS's convolutional classifier (its section III-C), run a post at a time.

The paper gives no shape for its network, so this one is ours: filters of widths 1 to 3 over a table of words, pooled
by maximum and by mean, then one hidden layer. It reads a static table in place of the Universal Sentence Encoder,
which is hundreds of times too slow for ingest.
"""

import math
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from crisiswire_engine.kernel import Bytes, Floats, Hashes, Ints, Mask, kernel
from crisiswire_engine.labels import SITUATIONAL_THRESHOLD, Category, Labels
from crisiswire_engine.lang import Language
from crisiswire_engine.reader.rows import PADDING, WINDOW, read_rows
from crisiswire_engine.reader.weights import (
    MEANING_SIZE,
    OUTPUTS,
    SHIPPED,
    SITUATIONAL,
    URGENCY,
    WIDTHS,
    Steps,
    Weights,
)
from crisiswire_engine.sketches.hashing import ABSENT, find, index_table
from crisiswire_engine.text.tokens import Tokens

SYMPATHY, UNRELATED = Category.SYMPATHY.value, Category.UNRELATED.value
CERTAINLY_NOT = -30.0
CLEAR_FACT = math.log(0.6 / 0.4)
"""The logit from which one sentence makes its post situational."""
LONGEST_REREAD = 48
"""In tokens. Among the many sentences of a longer post, one would too often pass by chance."""
ZERO = np.float32(0)
LARGEST_RESPONSE = np.iinfo(np.int16).max // len(WIDTHS)

Responses = NDArray[np.int16]


class Classifier:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.language = weights.language
        self.name = f"{weights.language.code}-{weights.digest()}"
        self._vocabulary = index_table(weights.words)
        self._responses, self._step = _response_table(weights)

    @classmethod
    def from_file(cls, path: str | Path) -> Classifier:
        return cls(Weights.from_file(Path(path)))

    @staticmethod
    @cache
    def shipped(language: Language) -> Classifier:
        return Classifier.from_file(SHIPPED / f"{language.code}.npz")

    def logits(self, tokens: Tokens) -> Floats:
        w = self.weights
        layers = w.hidden, w.hidden_bias, w.output, w.output_bias
        return _forward(*read_rows(tokens, self._vocabulary), self._responses, self._step, *layers)

    def classify(self, tokens: Tokens) -> Labels:
        return Labels(*_decide(self.logits(tokens)))

    def embed(self, tokens: Tokens) -> Floats:
        """A unit vector for each post, or zeros if none of its words is known."""
        return _embed(tokens.spans, tokens.hashes, self._vocabulary, self.weights.meanings, self.weights.meaning_scales)


def _response_table(weights: Weights) -> tuple[Responses, np.float32]:
    """A convolution over a fixed table is a sum of look-ups in the table's product with the filters.

    Entry `[row, back]` is what the row adds to each filter from `back` tokens earlier. The entries are whole multiples
    of the step that is returned too, because reading 16-bit integers takes a third of the time that floats do.
    """
    size, filters = len(weights.filter_bias), len(weights.filter_bias) // len(WIDTHS)
    products = (weights.embeddings * weights.embedding_scales[:, None]) @ weights.taps
    products[:, :size] += weights.filter_bias
    step = np.float32(max(products.max(), -products.min(), 1e-6) / LARGEST_RESPONSE)
    products /= step
    table = np.zeros((len(products), len(WIDTHS), size), np.int16)
    for back, taps in enumerate(np.split(np.rint(products, out=products), [size, 2 * size - filters], axis=1)):
        table[:, back, back * filters :] = taps
    return table, step


@kernel
def _pool(rows: Ints, first: int, last: int, responses: Responses, peaks: Responses, sums: NDArray[np.int32]) -> None:
    """Each filter's greatest response to the post, and the sum of its responses."""
    for unit in range(len(peaks)):
        peaks[unit] = sums[unit] = 0
    previous = earlier = np.uint64(PADDING)
    for at in range(first, last):
        row = np.uint64(rows[at])
        for unit in range(len(peaks)):
            window = np.int16(responses[row, 0, unit] + responses[previous, 1, unit] + responses[earlier, 2, unit])
            response = max(window, np.int16(0))
            peaks[unit] = max(peaks[unit], response)
            sums[unit] += response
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
    stops: Mask,
    responses: Responses,
    step: np.float32,
    hidden: Floats,
    hidden_bias: Floats,
    output: Floats,
    output_bias: Floats,
) -> Floats:
    """A prayer can drown a short toll. So, as in DCBRTS's section III-B, a post that reads as sympathy is read again
    a sentence at a time, and takes the labels of its best sentence if that is clearly situational. A long post is
    read a window at a time in the same way."""
    size = responses.shape[2]
    peaks, sums = np.empty(size, np.int16), np.empty(size, np.int32)
    features, units = np.empty(2 * size, np.float32), np.empty(len(hidden), np.float32)
    logits, latest = np.full((len(bounds) - 1, OUTPUTS), CERTAINLY_NOT, np.float32), np.empty(OUTPUTS, np.float32)

    def score(first: int, last: int, post: int, least: float) -> None:
        _pool(rows, first, last, responses, peaks, sums)
        share = step / np.float32(last - first)
        for unit in range(size):
            features[unit] = np.float32(peaks[unit]) * step
        for unit in range(size):
            features[size + unit] = np.float32(sums[unit]) * share
        _dense(features, hidden, hidden_bias, ZERO, units)
        _dense(units, output, output_bias, np.float32(CERTAINLY_NOT), latest)
        if latest[SITUATIONAL] >= least:
            for column in range(OUTPUTS):
                logits[post, column] = latest[column]

    for post in range(len(logits)):
        first, last = bounds[post], bounds[post + 1]
        if first < last:
            score(first, min(last, first + WINDOW), post, CERTAINLY_NOT)
        for end in range(last, first + WINDOW, -WINDOW):
            urgency = logits[post, URGENCY]
            score(end - WINDOW, end, post, max(CLEAR_FACT, logits[post, SITUATIONAL]))
            logits[post, URGENCY] = max(urgency, latest[URGENCY])
        sympathy = logits[post, SITUATIONAL] < 0 and logits[post, SYMPATHY] > logits[post, UNRELATED]
        if not sympathy or last - first > LONGEST_REREAD:
            continue
        for end in range(first + 1, last + 1):
            if end == last or stops[end]:
                if 1 < end - first < last - bounds[post]:
                    score(first, end, post, max(CLEAR_FACT, logits[post, SITUATIONAL]))
                first = end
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
        for token in range(spans[post, 0], spans[post, 1]):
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
