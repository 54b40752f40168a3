"""Posts to learn from, and their labels as targets for the network's outputs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crisiswire_engine.kernel import Floats
from crisiswire_engine.labels import Category
from crisiswire_engine.reader.weights import CATEGORIES, OUTPUTS, SITUATIONAL, URGENCY


@dataclass(frozen=True)
class Example:
    """Any label may be missing. A post with none is still of use to a teacher."""

    text: str
    event: str
    situational: bool | None = None
    category: Category | None = None
    urgency: float | None = None
    scored: bool = True
    """False for labels that are good enough to learn from, but not to measure or calibrate against."""
    id: str = ""
    time: str = ""
    """As the file gives it."""


def targets_of(examples: Sequence[Example]) -> Floats:
    """A row of probabilities for each example, with NaN where it has no label."""
    targets = np.full((len(examples), OUTPUTS), np.nan, np.float32)
    for row, example in zip(targets, examples, strict=True):
        if example.situational is not None:
            row[SITUATIONAL] = example.situational
        if example.category:
            row[CATEGORIES] = 0
            row[example.category] = 1
        if example.urgency is not None:
            row[URGENCY] = example.urgency
    return targets


def probabilities(logits: Floats) -> Floats:
    from scipy.special import expit, softmax

    result: Floats = expit(logits)
    result[:, CATEGORIES] = softmax(logits[:, CATEGORIES], axis=1)
    return result


def blend(first: Floats, second: Floats, share_of_first: float) -> Floats:
    """A weighted mean where both are known, and otherwise whichever is."""
    mean = share_of_first * first + (1 - share_of_first) * second
    return np.where(np.isnan(first), second, np.where(np.isnan(second), first, mean)).astype(np.float32)
