"""The tagger's arithmetic: residual blocks of dilated convolutions, each told what the one before found anywhere in
the post. `training/reader/network.py` is the same network in PyTorch."""

import math
from typing import NamedTuple

import numpy as np

from crisiswire_engine.kernel import Floats, Hashes, Ints, kernel
from crisiswire_engine.reader.outputs import FIRST_STANDING, LAYER_STARTS, SUBSET, UP
from crisiswire_engine.reader.product import (
    LARGEST,
    ROWS,
    SUM_UNIT,
    VALUE_BITS,
    Sums,
    Values,
    add_product,
    apply_layer,
    as_value,
    whole_tiles,
)
from crisiswire_engine.reader.units import FEATURES, WORD, WORD_ROWS
from crisiswire_engine.reader.weights import Steps

WIDTH, GATE_WIDTH = 64, 32
DILATIONS = (1, 2, 4, 1)
MARGIN = max(DILATIONS)
GATE_SHIFT = 4
"""A step of the gate's table is this many places above the last of a value."""
EDGE = (0.45, 0.35, 0.4)
"""For each layer, the probability from which a unit is part of a span."""
CLEARLY_NONE = 4.0
"""A lead of no span over every tag, in logits, that spares working out the probabilities."""


class TaggerWeights(NamedTuple):
    """The layers are `packed`."""

    words: Hashes
    table: Steps
    scales: Floats
    taps: Values
    """For each block, the weights on the unit before, the unit itself and the unit after."""
    contexts: Values
    mixes: Values
    unit_output: Values
    post_hidden: Values
    post_output: Values
    gate_table: Steps
    gate_hidden: Values
    gate_output: Values


@kernel
def gate_peaks(features: Ints, bounds: Ints, table: Steps) -> Values:
    peaks = np.zeros((whole_tiles(len(bounds) - 1), GATE_WIDTH), np.int16)
    for post in range(len(bounds) - 1):
        for unit in range(bounds[post], bounds[post + 1]):
            row = np.uint64(features[unit, WORD] - WORD_ROWS)
            for axis in range(table.shape[1]):
                peaks[post, axis] = max(peaks[post, axis], np.int16(table[row, axis] << GATE_SHIFT))
    return peaks


@kernel
def tag(features: Ints, bounds: Ints, longest: int, weights: TaggerWeights) -> tuple[Values, Ints, Floats]:
    """Each post's greatest activations, and its spans with their probabilities.

    A span is its post, first and last unit, tag's column, standing's offset, and whether it is a subset and is up.
    """
    posts, room = len(bounds) - 1, whole_tiles(longest)
    states, active = np.zeros((room + 2 * MARGIN, WIDTH), np.int16), np.empty((room, WIDTH), np.int16)
    sums, peaks = np.empty((room, WIDTH), np.int32), np.zeros((whole_tiles(posts), len(DILATIONS), WIDTH), np.int16)
    summary, context = np.zeros((ROWS, WIDTH), np.int16), np.empty((ROWS, WIDTH), np.int32)
    found, scores, count = np.empty((len(features) * 3, 7), np.int64), np.empty(len(features) * 3, np.float32), 0
    for post in range(posts):
        first, size = bounds[post], bounds[post + 1] - bounds[post]
        rows, before = whole_tiles(size), count
        own, used = states[MARGIN : rows + 2 * MARGIN], sums[:rows]
        _embed(features[first : first + size], weights.table, weights.scales, own)
        summary[0] = 0
        for block, dilation in enumerate(DILATIONS):
            apply_layer(summary, weights.contexts[block], context)
            used[:] = 0
            for tap in range(3):
                add_product(states[MARGIN + (tap - 1) * dilation :], weights.taps[block, tap], used)
            _rectify(used[:size], context[0], active, summary[0])
            add_product(active, weights.mixes[block], used)
            _add(used[:size].reshape(-1), own.reshape(-1))
            for axis in range(WIDTH):
                peaks[post, block, axis] = summary[0, axis]
        apply_layer(own, weights.unit_output, used)
        for layer in range(len(EDGE)):
            count += _decode(used[:size], layer, found[count:], scores[count:])
        for span in range(before, count):
            found[span, 0], found[span, 1], found[span, 2] = post, found[span, 1] + first, found[span, 2] + first
    return peaks.reshape(len(peaks), -1), found[:count], scores[:count]


@kernel
def _embed(features: Ints, table: Steps, scales: Floats, states: Values) -> None:
    states[len(features) :] = 0
    for unit in range(len(features)):
        for feature in range(FEATURES):
            row = np.uint64(features[unit, feature])
            scale, kept = scales[row] * np.float32(1 << VALUE_BITS), np.int16(feature > 0)
            for axis in range(table.shape[1]):
                states[unit, axis] = kept * states[unit, axis] + np.int32(scale * np.float32(table[row, axis]))


@kernel
def _rectify(sums: Sums, context: Sums, active: Values, peaks: Values) -> None:
    """It leaves the sums at zero."""
    peaks[:] = 0
    for unit in range(len(sums)):
        for axis in range(len(peaks)):
            value = max(as_value(sums[unit, axis] + context[axis]), np.int16(0))
            active[unit, axis], peaks[axis], sums[unit, axis] = value, max(peaks[axis], value), 0


@kernel
def _add(sums: Sums, states: Values) -> None:
    for at in range(len(sums)):
        states[at] = min(max(np.int32(states[at] + as_value(sums[at])), -LARGEST), LARGEST)  # type: ignore[assignment]


@kernel
def _best(logits: Sums, unit: int, first: int, last: int) -> int:
    best = first
    for column in range(first + 1, last):
        best = column if logits[unit, column] > logits[unit, best] else best
    return best


@kernel
def _decode(logits: Sums, layer: int, found: Ints, scores: Floats) -> int:
    """A span goes on until a unit begins another or has another tag. Its first unit says how it is put."""
    none, begins, count = LAYER_STARTS[layer], LAYER_STARTS[layer + 1] - 1, 0
    for unit in range(len(logits)):
        best = _best(logits, unit, none + 1, begins)
        if (logits[unit, none] - logits[unit, best]) * SUM_UNIT > CLEARLY_NONE:
            continue
        total = 0.0
        for column in range(none, begins):
            total += math.exp((logits[unit, column] - logits[unit, best]) * SUM_UNIT)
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
