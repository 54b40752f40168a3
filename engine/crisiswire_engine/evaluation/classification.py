"""A classifier against people's labels, event by event."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from itertools import batched
from statistics import fmean

import numpy as np

from crisiswire_engine.evaluation.feed import BATCH
from crisiswire_engine.kernel import Floats
from crisiswire_engine.labels import SITUATIONAL_THRESHOLD, Category, Labels
from crisiswire_engine.lang import Language
from crisiswire_engine.models import Models
from crisiswire_engine.reader.weights import SITUATIONAL
from crisiswire_engine.reading import read
from crisiswire_engine.training.examples import Example, targets_of
from crisiswire_engine.training.report import categories_of, score


@dataclass(frozen=True)
class LabelScores:
    """None where the labels are missing, or all alike."""

    event: str
    posts: int
    situational_accuracy: float | None
    situational_f1: float | None
    majority_accuracy: float | None
    """Of giving every post the commoner label."""
    category_accuracy: float | None
    category_macro_f1: float | None
    urgency_auc: float | None


def score_events(examples: Iterable[Example], language: Language | None, models: Models) -> list[LabelScores]:
    """The labels are those that a server gives, so a post that it cannot read is not situational."""
    events = defaultdict(list)
    for example in examples:
        if example.scored:
            events[example.event].append(example)
    scores = []
    for event, posts in events.items():
        batches = batched((post.text for post in posts), BATCH, strict=False)
        columns = zip(*(astuple(read(texts, language, models).labels) for texts in batches), strict=True)
        scores.append(score_labels(event, targets_of(posts), Labels(*map(np.concatenate, columns))))
    return scores


def score_labels(event: str, targets: Floats, given: Labels) -> LabelScores:
    """Accuracy, macro-F1 and AUC are those of a training report."""
    from sklearn.metrics import f1_score

    situational, categories = targets[:, SITUATIONAL], categories_of(targets)
    commoner = np.count_nonzero(situational == 1) >= np.count_nonzero(situational == 0)
    majority = Labels(np.full(len(targets), commoner, np.float32), given.category, given.urgency)
    shared = score(targets, given, majority, np.ones(len(targets), np.bool_))
    f1 = category_accuracy = None
    if shared.accuracy is not None:
        known = ~np.isnan(situational)
        f1 = float(f1_score(situational[known] == 1, given.situational[known] >= SITUATIONAL_THRESHOLD))
    if shared.category_f1 is not None:
        known = ~np.isin(categories, (Category.UNSPECIFIED, Category.UNRELATED))
        category_accuracy = float(np.mean(categories[known] == given.category[known]))
    return LabelScores(
        event,
        len(targets),
        shared.accuracy,
        f1,
        shared.baseline_accuracy,
        category_accuracy,
        shared.category_f1,
        shared.urgency_auc,
    )


def mean_of(events: Sequence[LabelScores]) -> LabelScores:
    """Each event counts once, whatever its size."""
    columns = zip(*(astuple(event)[2:] for event in events), strict=True)
    known = [[figure for figure in column if figure is not None] for column in columns]
    return LabelScores("mean", sum(event.posts for event in events), *(fmean(each) if each else None for each in known))
