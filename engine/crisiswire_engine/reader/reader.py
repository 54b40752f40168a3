"""Reads posts closely: what each does, what it is worth, and its counts, places, addresses and facilities."""

from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit, softmax

from crisiswire_engine.kernel import Floats, Ints, Mask
from crisiswire_engine.labels import COUNTS, FACILITIES, Flag, Labels, Span, Standing, Study, Tag
from crisiswire_engine.lang import Language
from crisiswire_engine.reader.outputs import COLUMNS, FLAGS, KINDS_OF_CALL, WORTHS
from crisiswire_engine.reader.product import dense
from crisiswire_engine.reader.tagger import TaggerWeights, gate_peaks, tag
from crisiswire_engine.reader.units import Units, read_units
from crisiswire_engine.reader.weights import SHIPPED, digest, save_arrays
from crisiswire_engine.sketches.hashing import index_table
from crisiswire_engine.text.tokens import Tokens

LIKELY = 0.5
URGENT = 0.75
"""The classifier's urgency from which a post is notable whatever the gate says."""
ADDRESS_GAP = 3
"""Parts of an address with at most this many characters between them are one address."""

_TAGS, _STANDINGS = {column: tag for tag, column in COLUMNS.items()}, tuple(Standing)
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
        return (self.gate(tokens) > 0) | (labels.urgency >= URGENT)

    def gate(self, tokens: Tokens) -> Floats:
        """It sees only which words a post has, at a small part of the cost of a study."""
        units = read_units(tokens, self._vocabulary, places=False)
        peaks = gate_peaks(units.features, units.bounds, self.weights.gate_table).astype(np.float32)
        return dense(np.maximum(dense(peaks, self.weights.gate_hidden), 0), self.weights.gate_output)[:, 0]

    def study(self, tokens: Tokens) -> list[Study]:
        if not len(tokens):
            return []
        units = read_units(tokens, self._vocabulary)
        peaks, found, scores = tag(units.features, units.bounds, self.weights)
        logits = dense(np.maximum(dense(peaks, self.weights.post_hidden), 0), self.weights.post_output)
        logits[units.bounds[1:] == units.bounds[:-1]] = np.where(np.arange(logits.shape[1]) == WORTHS.start, 99, -99)
        chances, worths = expit(logits[:, :FLAGS]), softmax(logits[:, WORTHS], axis=1)
        columns = _flag_bits(chances), worths[:, 1] + 2 * worths[:, 2], chances[:, 0]
        rows = zip(*(column.tolist() for column in columns), _spans(units, found, scores), strict=True)
        return [Study(_flags(bits), worth, call, tuple(spans)) for bits, worth, call, spans in rows]


def _flag_bits(chances: Floats) -> Ints:
    """A call has at least its likeliest kind, and no other post has any."""
    raised = chances >= LIKELY
    raised[np.arange(len(raised)), _KINDS[chances[:, _KINDS].argmax(axis=1)]] = True
    raised[:, _KINDS] &= raised[:, :1]
    bits: Ints = raised @ _BITS
    return bits


def _spans(units: Units, found: Ints, scores: Floats) -> list[list[Span]]:
    spans: list[list[Span]] = [[] for _ in units.bounds[1:]]
    found[:, 1], found[:, 2] = units.starts[found[:, 1]], units.ends[found[:, 2]]
    for (post, start, end, column, standing, subset, up), score in zip(found.tolist(), scores.tolist(), strict=True):
        kind, earlier = _TAGS[column], spans[post]
        if kind in COUNTS:
            earlier.append(Span(kind, start, end, score, _STANDINGS[standing], bool(subset)))
        elif kind is Tag.ADDRESS and earlier and earlier[-1].tag is kind and start - earlier[-1].end <= ADDRESS_GAP:
            earlier[-1] = Span(kind, earlier[-1].start, end, max(score, earlier[-1].score))
        else:
            earlier.append(Span(kind, start, end, score, up=bool(up) and kind in FACILITIES))
    for each in spans:
        if len(each) > 1:
            each.sort(key=lambda span: (span.start, -span.end))
    return spans
