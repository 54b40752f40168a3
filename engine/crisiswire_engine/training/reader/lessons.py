"""Marked posts as the arrays that a network learns from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from crisiswire_engine.kernel import Floats, Hashes, Ints
from crisiswire_engine.lang import Language
from crisiswire_engine.reader.outputs import COLUMNS, FIRST_STANDING, LAYER_STARTS, LAYERS, SUBSET, UNIT_OUTPUTS, UP
from crisiswire_engine.reader.rows import FIRST_WORD, UNKNOWN_WORD
from crisiswire_engine.reader.units import FIRST_PLACE, PLACE, WORD, WORD_ROWS, read_units
from crisiswire_engine.text.tokens import tokenize
from crisiswire_engine.training.reader.marked import Marked
from crisiswire_engine.training.reader.network import Batch

MAX_UNITS = 320
FORGOTTEN_WORDS, FORGOTTEN_PLACES = 0.04, 0.15
_LAYER_OF = {tag: layer for layer, tags in enumerate(LAYERS) for tag in tags}


class Lesson(NamedTuple):
    features: Ints
    units: Floats
    answers: Floats
    words: list[str]


def lessons_of(posts: Sequence[Marked], language: Language, vocabulary: Hashes) -> list[Lesson]:
    """The posts are already cleaned."""
    units, lessons = read_units(tokenize([post.text for post in posts], language), vocabulary), []
    for post, first, last in zip(posts, units.bounds.tolist(), units.bounds[1:].tolist(), strict=False):
        if first < last:
            kept = slice(first, min(last, first + MAX_UNITS))
            starts, ends = units.starts[kept], units.ends[kept]
            words = [post.text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
            lessons.append(Lesson(units.features[kept], _targets(post, starts, ends), post.answers, words))
    return lessons


def _targets(post: Marked, starts: Ints, ends: Ints) -> Floats:
    targets = np.zeros((len(starts), UNIT_OUTPUTS), np.float32)
    targets[:, LAYER_STARTS[:-1]] = post.trust
    for span in sorted(post.spans, key=lambda span: span.end - span.start):
        layer = _LAYER_OF[span.tag]
        inside = targets[ends.searchsorted(span.start, "right") : starts.searchsorted(span.end)]
        inside[:, LAYER_STARTS[layer] : LAYER_STARTS[layer + 1]] = 0
        inside[:, COLUMNS[span.tag]], inside[:1, LAYER_STARTS[layer + 1] - 1] = post.trust[layer], 1
        if layer == len(LAYERS) - 1:
            inside[:, FIRST_STANDING:] = 0
            inside[:, FIRST_STANDING + span.standing - 1], inside[:, SUBSET], inside[:, UP] = 1, span.subset, span.up
    return targets


def groups(lessons: Sequence[Lesson], units: int, random: np.random.Generator) -> list[list[int]]:
    """Every position once, in shuffled groups of similar length that each hold about this many units."""
    lengths = np.array([len(lesson.features) for lesson in lessons])
    order = np.argsort(lengths * random.uniform(0.85, 1.15, len(lengths)))
    cuts = np.flatnonzero(np.diff(lengths[order].cumsum() // units)) + 1
    parts = np.split(order, cuts)
    return [parts[index].tolist() for index in random.permutation(len(parts))]


def batch_of(lessons: Sequence[Lesson], noise: np.random.Generator | None = None) -> Batch:
    """With noise, some words and places are unknown, as more will be in a new event."""
    lengths = np.array([len(lesson.features) for lesson in lessons])
    present = np.arange(lengths.max()) < lengths[:, None]
    features, units = (np.concatenate([lesson[column] for lesson in lessons]) for column in range(2))
    if noise:
        known = features[:, WORD] >= WORD_ROWS + FIRST_WORD
        features[known & (noise.random(len(known)) < FORGOTTEN_WORDS), WORD] = WORD_ROWS + UNKNOWN_WORD
        features[np.repeat(noise.random(len(lessons)) < FORGOTTEN_PLACES, lengths), PLACE] = FIRST_PLACE
    padded = [np.zeros((*present.shape, column.shape[1]), column.dtype) for column in (features, units)]
    padded[0][present], padded[1][present] = features, units
    arrays = padded[0], present, padded[1], np.array([lesson.answers for lesson in lessons])
    return Batch._make([*map(torch.from_numpy, arrays), [lesson.words for lesson in lessons]])
