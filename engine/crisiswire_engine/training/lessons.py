"""What the network is asked to imitate: labels, a teacher's answers, and estimates where there is neither."""

import math
from dataclasses import dataclass

import numpy as np

from crisiswire_engine.kernel import Floats, Ints
from crisiswire_engine.labels import Category
from crisiswire_engine.reader import Classifier
from crisiswire_engine.reader.weights import SITUATIONAL, URGENCY
from crisiswire_engine.training.corpus import Corpus
from crisiswire_engine.training.examples import blend, probabilities
from crisiswire_engine.training.settings import Settings
from crisiswire_engine.training.urgency import estimate_urgency
from crisiswire_engine.training.voting import vote

LABEL_SHARE = 0.4
"""Of a target, where the teacher has an answer too."""
MIXED_SHARE = 0.08
CRITICAL_SHARE = 0.005
RATED_SHARE, MOST_REPEATS = 0.05, 4
CLEAR = 0.75
CONCRETE = [Category.AFFECTED_PEOPLE, Category.INFRASTRUCTURE, Category.CAUTION_AND_ADVICE]
"""A mere mention of the event beside a prayer is still a prayer."""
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
    targets[:, URGENCY] = blend(targets[:, URGENCY], estimate_urgency(texts, targets), 1.0)
    lessons = Lessons(texts, targets)
    lengths = np.diff(corpus.tokens.spans[entries])[:, 0]
    if not settings.extras:
        return lessons
    by_people = np.array([example.scored for example in corpus.examples])[corpus.parents[entries]]
    lessons = _with_mixed_posts(lessons, lengths, settings.seed)
    lessons = _with_repeats(lessons, np.flatnonzero(labels[:, URGENCY] == 1), CRITICAL_SHARE)
    return _with_repeats(lessons, np.flatnonzero(by_people & ~np.isnan(labels[:, URGENCY])), RATED_SHARE, MOST_REPEATS)


def _with_repeats(lessons: Lessons, scarce: Ints, share: float, most: float = math.inf) -> Lessons:
    """Calls for rescue, and people's ratings of urgency, can be too few for the network to notice."""
    repeated = np.tile(scarce, int(min(share * len(lessons.texts) / max(len(scarce), 1), most)))
    texts = [lessons.texts[lesson] for lesson in repeated]
    return Lessons(lessons.texts + texts, np.vstack([lessons.targets, lessons.targets[repeated]]))


def _with_mixed_posts(lessons: Lessons, lengths: Ints, seed: int) -> Lessons:
    """Join facts to sentiments, with the fact's labels, since many posts mix them with no full stop between."""
    situational = lessons.targets[:, SITUATIONAL]
    facts = np.flatnonzero((situational > CLEAR) & (lessons.targets[:, CONCRETE].sum(axis=1) > CLEAR))
    sympathy = lessons.targets[:, Category.SYMPATHY] > 0.5
    sentiments = np.flatnonzero((situational < 1 - CLEAR) & sympathy & (lengths <= LONGEST_SENTIMENT))
    if not len(facts) or not len(sentiments):
        return lessons
    random, count = np.random.default_rng(seed), int(MIXED_SHARE * len(facts))
    pairs = np.stack([random.choice(facts, count), random.choice(sentiments, count)], axis=1)
    mixed = [" ".join(lessons.texts[part] for part in pair) for pair in random.permuted(pairs, axis=1)]
    return Lessons(lessons.texts + mixed, np.vstack([lessons.targets, lessons.targets[pairs[:, 0]]]))
