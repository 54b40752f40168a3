"""What the network is asked to imitate: labels, a teacher's answers, and estimates where there is neither."""

from dataclasses import dataclass

import numpy as np

from crisiswire_engine.classify import Classifier
from crisiswire_engine.classify.weights import SITUATIONAL, URGENCY
from crisiswire_engine.kernel import Floats, Ints
from crisiswire_engine.labels import Category
from crisiswire_engine.training.corpus import Corpus
from crisiswire_engine.training.examples import blend, probabilities
from crisiswire_engine.training.settings import Settings
from crisiswire_engine.training.urgency import estimate_urgency
from crisiswire_engine.training.voting import vote

LABEL_SHARE = 0.4
"""Of a target, where the teacher has an answer too."""
MIXED_SHARE = 0.3
CRITICAL_SHARE = 0.005
CLEAR = 0.75
LONGEST_SENTIMENT = 24


@dataclass(frozen=True)
class Lessons:
    texts: list[str]
    targets: Floats


def prepare_lessons(corpus: Corpus, entries: Ints, answers: Floats, settings: Settings) -> Lessons:
    """`answers` has the teacher's for every entry of the corpus, or NaN."""
    entries, labels = vote(corpus, entries) if settings.vote else (entries, corpus.targets(entries))
    targets = blend(labels, answers[entries], LABEL_SHARE)
    known = ~np.isnan(targets).all(axis=1)
    entries, labels, targets = entries[known], labels[known], targets[known]
    if not any(example.category and example.scored for example in corpus.examples):
        shipped = probabilities(Classifier.shipped(corpus.language).logits(corpus.tokens.take(entries)))
        shipped[:, [SITUATIONAL, URGENCY]] = np.nan
        targets = blend(np.where(np.isnan(shipped), targets, labels), shipped, 1.0)
    texts = [corpus.texts[entry] for entry in entries]
    estimated = blend(estimate_urgency(texts, targets), targets[:, URGENCY], 0.5)
    targets[:, URGENCY] = np.where(np.isnan(labels[:, URGENCY]), estimated, targets[:, URGENCY])
    lessons = Lessons(texts, targets)
    lengths = np.diff(corpus.tokens.spans[entries])[:, 0]
    if not settings.extras:
        return lessons
    return _with_repeats(_with_mixed_posts(lessons, lengths, settings.seed), np.flatnonzero(labels[:, URGENCY] == 1))


def _with_repeats(lessons: Lessons, critical: Ints) -> Lessons:
    """Calls for rescue can be one post in a thousand, too few for the network to notice."""
    repeated = np.tile(critical, int(CRITICAL_SHARE * len(lessons.texts) / max(len(critical), 1)))
    texts = [lessons.texts[lesson] for lesson in repeated]
    return Lessons(lessons.texts + texts, np.vstack([lessons.targets, lessons.targets[repeated]]))


def _with_mixed_posts(lessons: Lessons, lengths: Ints, seed: int) -> Lessons:
    """Join facts to sentiments, with the fact's labels, since many posts mix them with no full stop between."""
    situational = lessons.targets[:, SITUATIONAL]
    facts = np.flatnonzero(situational > CLEAR)
    sympathy = lessons.targets[:, Category.SYMPATHY] > 0.5
    sentiments = np.flatnonzero((situational < 1 - CLEAR) & sympathy & (lengths <= LONGEST_SENTIMENT))
    if not len(facts) or not len(sentiments):
        return lessons
    random, count = np.random.default_rng(seed), int(MIXED_SHARE * len(facts))
    pairs = np.stack([random.choice(facts, count), random.choice(sentiments, count)], axis=1)
    mixed = [" ".join(lessons.texts[part] for part in pair) for pair in random.permuted(pairs, axis=1)]
    return Lessons(lessons.texts + mixed, np.vstack([lessons.targets, lessons.targets[pairs[:, 0]]]))
