"""How a classifier does on events that it has not seen, beside TF-IDF with logistic regression."""

import re
from dataclasses import dataclass, fields
from statistics import mean

import numpy as np

from crisiswire_engine.kernel import Floats, Ints, Mask
from crisiswire_engine.labels import SITUATIONAL_THRESHOLD, Category, Labels
from crisiswire_engine.reader.weights import CATEGORIES, SITUATIONAL, URGENCY
from crisiswire_engine.text.tokens import PUNCTUATION, Tokens

URGENT = 0.5


@dataclass(frozen=True)
class Scores:
    """None where the labels are missing, or all alike."""

    accuracy: float | None
    baseline_accuracy: float | None
    category_f1: float | None
    baseline_category_f1: float | None
    urgency_auc: float | None


@dataclass(frozen=True)
class EventReport:
    event: str
    fold: int
    posts: int
    scores: Scores


@dataclass(frozen=True)
class Report:
    events: list[EventReport]
    tests: list[EventReport]
    calibration_error: float | None

    def mean(self) -> Scores:
        """Each event counts once, whatever its size."""
        columns = [[getattr(event.scores, field.name) for event in self.events] for field in fields(Scores)]
        known = [[value for value in column if value is not None] for column in columns]
        return Scores(*(mean(values) if values else None for values in known))


def varied(labels: Floats) -> bool:
    return len(np.unique(labels[~np.isnan(labels)])) > 1


def categories_of(targets: Floats) -> Ints:
    """Zero, which is `Category.UNSPECIFIED`, where there is no label."""
    categories: Ints = np.where(np.isnan(targets[:, CATEGORIES.start]), 0, targets[:, CATEGORIES].argmax(axis=1) + 1)
    return categories


def score(targets: Floats, ours: Labels, baseline: Labels, posts: Mask) -> Scores:
    """Macro-F1 is over the categories that people gave these posts, other than `unrelated`."""
    from sklearn.metrics import f1_score, roc_auc_score

    situational, categories, urgency = targets[:, SITUATIONAL], categories_of(targets), targets[:, URGENCY]

    def accuracy(given: Labels) -> float | None:
        known = posts & ~np.isnan(situational)
        right = (given.situational[known] >= SITUATIONAL_THRESHOLD) == situational[known]
        return float(right.mean()) if varied(situational[known]) else None

    def f1(given: Labels) -> float | None:
        known = posts & (categories != Category.UNSPECIFIED) & (categories != Category.UNRELATED)
        present = np.unique(categories[known])
        if len(present) < 2:
            return None
        return float(f1_score(categories[known], given.category[known], labels=present, average="macro"))

    rated = posts & ~np.isnan(urgency)
    urgent = urgency[rated] >= URGENT
    auc = float(roc_auc_score(urgent, ours.urgency[rated])) if urgent.any() and not urgent.all() else None
    return Scores(accuracy(ours), accuracy(baseline), f1(ours), f1(baseline), auc)


def baseline_labels(taught: Tokens, targets: Floats, asked: Tokens) -> Labels:
    """Logistic regression with balanced classes, on the TF-IDF of single words. It gives no urgency."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression

    def words(tokens: Tokens) -> list[list[str]]:
        posts = (tokens.words(post, PUNCTUATION) for post in range(len(tokens)))
        return [[re.sub(r"\d+", "0", word) for word in post] for post in posts]

    tfidf = TfidfVectorizer(analyzer=list, min_df=3 if len(taught) > 1000 else 1, sublinear_tf=True)
    known, unknown = tfidf.fit_transform(words(taught)), tfidf.transform(words(asked))

    def predict(labels: Floats) -> Floats:
        given = ~np.isnan(labels)
        if not varied(labels):
            return np.full(len(asked), labels[given].max(initial=0))
        model = LogisticRegression(C=5, class_weight="balanced", max_iter=1000).fit(known[given], labels[given])
        predicted: Floats = model.predict(unknown)
        return predicted

    categories = categories_of(targets)
    category = predict(np.where(categories, categories, np.nan).astype(np.float32)).astype(np.uint8)
    return Labels(predict(targets[:, SITUATIONAL]), category, np.zeros(len(asked), np.float32))
