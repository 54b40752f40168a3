"""The tagger's arithmetic: residual blocks of dilated convolutions, each told what the one before found anywhere in
the post. `training/reader/network.py` is the same network in PyTorch."""

import math
from typing import NamedTuple

import numpy as np

from crisiswire_engine.kernel import Floats, Hashes, Ints, kernel
from crisiswire_engine.reader.outputs import FIRST_STANDING, LAYER_STARTS, SUBSET, UP
from crisiswire_engine.reader.product import ROWS, add_product, whole_tiles
from crisiswire_engine.reader.units import FEATURES, WORD, WORD_ROWS
from crisiswire_engine.reader.weights import Steps

WIDTH, GATE_WIDTH = 64, 32
DILATIONS = (1, 2, 4, 1)
MARGIN = max(DILATIONS)
ZERO = np.float32(0)
EDGE = (0.45, 0.35, 0.4)
"""For each layer, the probability from which a unit is part of a span."""
CLEARLY_NONE = 4.0
"""A lead of no span over every tag, in logits, that spares working out the probabilities."""


class TaggerWeights(NamedTuple):
    """Each matrix that gives a layer's sums has the bias as its last row."""

    words: Hashes
    table: Steps
    scales: Floats
    taps: Floats
    """For each block, the weights on the unit before, the unit itself and the unit after."""
    contexts: Floats
    mixes: Floats
    unit_output: Floats
    post_hidden: Floats
    post_output: Floats
    gate_table: Steps
    gate_hidden: Floats
    gate_output: Floats


@kernel
def gate_peaks(features: Ints, bounds: Ints, table: Steps) -> Steps:
    peaks = np.zeros((len(bounds) - 1, GATE_WIDTH), np.int8)
    for post in range(len(peaks)):
        for unit in range(bounds[post], bounds[post + 1]):
            row = features[unit, WORD] - WORD_ROWS
            for axis in range(GATE_WIDTH):
                peaks[post, axis] = max(peaks[post, axis], table[row, axis])
    return peaks


@kernel
def tag(features: Ints, bounds: Ints, weights: TaggerWeights) -> tuple[Floats, Ints, Floats]:
    """Each post's greatest activations, and its spans with their probabilities.

    A span is its post, first and last unit, tag's column, standing's offset, and whether it is a subset and is up.
    """
    posts, room = len(bounds) - 1, whole_tiles(np.diff(bounds).max())
    states, active = np.zeros((room + 2 * MARGIN, WIDTH), np.float32), np.empty((room, WIDTH), np.float32)
    logits, peaks = np.empty((room, WIDTH), np.float32), np.zeros((posts, len(DILATIONS), WIDTH), np.float32)
    summary, context = np.zeros((ROWS, WIDTH), np.float32), np.empty((ROWS, WIDTH), np.float32)
    found, scores, count = np.empty((len(features) * 3, 7), np.int64), np.empty(len(features) * 3, np.float32), 0
    for post in range(posts):
        first, size = bounds[post], bounds[post + 1] - bounds[post]
        rows = whole_tiles(size)
        _embed(features[first : first + size], weights.table, weights.scales, states[MARGIN : rows + 2 * MARGIN])
        summary[0] = 0
        for block, dilation in enumerate(DILATIONS):
            _fill(context, weights.contexts[block, WIDTH])
            add_product(summary, weights.contexts[block, :WIDTH], context)
            _fill(active[:rows], context[0])
            for tap in range(3):
                add_product(states[MARGIN + (tap - 1) * dilation :], weights.taps[block, tap], active[:rows])
            _rectify(active[:rows], size, peaks[post, block])
            add_product(active, weights.mixes[block], states[MARGIN : MARGIN + rows])
            _fill(summary[:1], peaks[post, block])
        _fill(logits[:rows], weights.unit_output[WIDTH])
        add_product(states[MARGIN:], weights.unit_output[:WIDTH], logits[:rows])
        before = count
        for layer in range(len(EDGE)):
            count += _decode(logits[:size], layer, found[count:], scores[count:])
        for span in range(before, count):
            found[span, 0], found[span, 1], found[span, 2] = post, found[span, 1] + first, found[span, 2] + first
    return peaks.reshape(posts, -1), found[:count], scores[:count]


@kernel
def _fill(rows: Floats, values: Floats) -> None:
    for row in range(len(rows)):
        for axis in range(WIDTH):
            rows[row, axis] = values[axis]


@kernel
def _embed(features: Ints, table: Steps, scales: Floats, states: Floats) -> None:
    states[:] = 0
    for unit in range(len(features)):
        for feature in range(FEATURES):
            row = features[unit, feature]
            scale = scales[row]
            for axis in range(WIDTH):
                states[unit, axis] += scale * np.float32(table[row, axis])


@kernel
def _rectify(active: Floats, size: int, peaks: Floats) -> None:
    """The rows past the post's end become zeros, so that its states stay zeros there."""
    for unit in range(size):
        for axis in range(WIDTH):
            value = active[unit, axis]
            active[unit, axis] = value if value > ZERO else ZERO
            peaks[axis] = value if value > peaks[axis] else peaks[axis]
    active[size:] = 0


@kernel
def _best(logits: Floats, unit: int, first: int, last: int) -> int:
    best = first
    for column in range(first + 1, last):
        best = column if logits[unit, column] > logits[unit, best] else best
    return best


@kernel
def _decode(logits: Floats, layer: int, found: Ints, scores: Floats) -> int:
    """A span goes on until a unit begins another or has another tag. Its first unit says how it is put."""
    none, begins, count = LAYER_STARTS[layer], LAYER_STARTS[layer + 1] - 1, 0
    for unit in range(len(logits)):
        best = _best(logits, unit, none + 1, begins)
        if logits[unit, none] - logits[unit, best] > CLEARLY_NONE:
            continue
        total = 0.0
        for column in range(none, begins):
            total += math.exp(logits[unit, column] - logits[unit, best])
        if 1 / total < EDGE[layer]:
            continue
        if count and found[count - 1, 2] == unit - 1 and found[count - 1, 3] == best and logits[unit, begins] < 0:
            found[count - 1, 2], scores[count - 1] = unit, max(scores[count - 1], 1 / total)
            continue
        found[count, 1], found[count, 2], found[count, 3], scores[count] = unit, unit, best, 1 / total
        found[count, 4] = _best(logits, unit, FIRST_STANDING, SUBSET) - FIRST_STANDING
        found[count, 5], found[count, 6] = logits[unit, SUBSET] > 0, logits[unit, UP] > 0
        count += 1
    return count
