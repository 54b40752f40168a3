"""Reads posts closely: what each does, what it is worth, and its counts, places, addresses and facilities."""

from functools import cache
from pathlib import Path

import numpy as np

from crisiswire_engine.kernel import Floats, Ints, Mask
from crisiswire_engine.labels import URGENT, Flag, Labels, Study
from crisiswire_engine.lang import Language
from crisiswire_engine.reader.outputs import FLAGS, KINDS_OF_CALL, WORTHS
from crisiswire_engine.reader.product import two_layers
from crisiswire_engine.reader.spans import spans_of
from crisiswire_engine.reader.tagger import TaggerWeights, gate_peaks, tag
from crisiswire_engine.reader.units import read_units
from crisiswire_engine.reader.weights import SHIPPED, digest, save_arrays
from crisiswire_engine.sketches.hashing import index_table
from crisiswire_engine.text.tokens import Tokens

LIKELY, SUREST = 0.5, 100
GATE_MARGIN = 1.0
"""In logits. The gate is set on the events that it learnt from, and is less sure of new ones."""

_BITS = 1 << np.arange(FLAGS)
_KINDS = np.flatnonzero(_BITS & KINDS_OF_CALL)
_flags = cache(Flag)


class Reader:
    """No result depends on the other posts of a batch."""

    def __init__(self, language: Language, weights: TaggerWeights) -> None:
        self.language, self.weights = language, weights
        self.name = f"{language.code}-reader-{digest(weights)}"
        self._vocabulary = index_table(weights.words)

    @staticmethod
    @cache
    def shipped(language: Language) -> Reader:
        with np.load(SHIPPED / f"{language.code}-reader.npz") as stored:
            return Reader(language, TaggerWeights(**stored))

    def save(self, path: Path) -> None:
        save_arrays(path, self.weights._asdict())

    def notable(self, tokens: Tokens, labels: Labels) -> Mask:
        """The posts that may hold a count, a call, an outcome, a facility's state, a denial or a helpline."""
        return (self.gate(tokens) > -GATE_MARGIN) | (labels.urgency >= URGENT)

    def gate(self, tokens: Tokens) -> Floats:
        """It sees only which words a post has, at a small part of the cost of a study."""
        units = read_units(tokens, self._vocabulary, places=False)
        peaks = gate_peaks(units.features, units.bounds, self.weights.gate_table)
        return two_layers(peaks, self.weights.gate_hidden, self.weights.gate_output)[: len(tokens), 0]

    def study(self, tokens: Tokens) -> list[Study]:
        if not len(tokens):
            return []
        units = read_units(tokens, self._vocabulary)
        sizes = np.diff(units.bounds)
        peaks, found, scores = tag(units.features, units.bounds, int(sizes.max()), self.weights)
        logits = two_layers(peaks, self.weights.post_hidden, self.weights.post_output)[: len(tokens)]
        odds = np.exp(logits.clip(-SUREST, SUREST).astype(np.float64)) * (sizes > 0)[:, None]
        chances, (noise, minor, major) = odds[:, :FLAGS] / (1 + odds[:, :FLAGS]), odds[:, WORTHS].T
        worths = (minor + 2 * major) / np.where(sizes > 0, noise + minor + major, 1)
        columns = *_flag_bits(chances), worths, chances[:, 0]
        rows = zip(*(column.tolist() for column in columns), spans_of(tokens, units, found, scores), strict=True)
        return [
            Study(_flags(bits), worth, call, tuple(spans), _flags(kinds)) for bits, kinds, worth, call, spans in rows
        ]


def _flag_bits(chances: Floats) -> tuple[Ints, Ints]:
    """A call has at least its likeliest kind, and no other post has any."""
    raised = chances >= LIKELY
    raised[np.arange(len(raised)), _KINDS[chances[:, _KINDS].argmax(axis=1)]] = True
    kinds = raised[:, _KINDS] @ _BITS[_KINDS]
    raised[:, _KINDS] &= raised[:, :1]
    return raised @ _BITS, kinds
