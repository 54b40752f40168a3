"""What each candidate is worth as a line before any is chosen. The factors multiply."""

from collections import defaultdict
from collections.abc import Sequence, Set

import numpy as np

from crisiswire_engine.facts.records import HOUR
from crisiswire_engine.facts.scene import moment
from crisiswire_engine.kernel import Floats, Ints, Mask
from crisiswire_engine.labels import SITUATIONAL_THRESHOLD, Category, Flag
from crisiswire_engine.posts import Doc
from crisiswire_engine.text.tokens import NUMBER, WORD

LEAST_WORTH = 0.35
MOST_AUTHORS = 16
LATEST = 2.0
"""How much more the latest candidate is worth than the earliest."""
AGEING, HALF_DAY = 0.4, 12 * HOUR
"""Worth falls by this power of a post's age in half days, and three times as fast for a forecast or a warning."""
FAVOURED, DOUBTFUL = 3.0, 0.1
CUT_OFF = 0.6
HEADLINE_MARK, BULLETIN = "【", 1.5
"""News desks on Weibo put a headline in these brackets."""
SOCIAL_SHARE = 0.15


def is_disaster(docs: Sequence[Doc]) -> bool:
    """Otherwise the stream is about a social event, of which the reader's sense of worth knows nothing."""
    telling = sum(doc.post.situational >= SITUATIONAL_THRESHOLD or doc.study.worth >= 1.5 for doc in docs)
    return telling >= SOCIAL_SHARE * len(docs)


def form(docs: Sequence[Doc], scores: Floats, authors: Ints) -> Floats:
    """By the paper's score, by how many posted it, and by whether it is a whole bulletin."""
    whole = np.where([doc.cut_off for doc in docs], CUT_OFF, 1)
    whole *= np.where([HEADLINE_MARK in doc.cleaned[:40] for doc in docs], BULLETIN, 1)
    return np.asarray(whole * ((0.1 + scores / scores.max(initial=1e-9)) * np.minimum(authors, MOST_AUTHORS)) ** 0.25)


def substance(docs: Sequence[Doc]) -> Floats:
    """By the reader and the classifier. Damage is what a report most often lacks, and calls have their own list."""
    rows = [(doc.study.worth, doc.post.situational, doc.post.category, Flag.CALL in doc.study.flags) for doc in docs]
    worth, situational, category, call = np.array(rows).T
    damage = np.where(category == Category.INFRASTRUCTURE, FAVOURED, 1)
    return np.asarray((worth * (situational + 0.1)) ** 2 * damage * (1 - call))


def currency(docs: Sequence[Doc], headlines: Set[int]) -> Floats:
    """How likely each is still to hold."""
    times, category = np.array([(moment(doc.post), doc.post.category) for doc in docs]).T
    order = times.argsort(kind="stable")
    passing = (category == Category.CAUTION_AND_ADVICE) | [Flag.FORECAST in doc.study.flags for doc in docs]
    ageing = AGEING * np.where(passing, 3, 1)
    fresh = LATEST ** (order.argsort() / len(docs)) * (1 + (times.max() - times) / HALF_DAY) ** -ageing
    leading = [doc.post.seq in headlines for doc in docs]
    return np.asarray(fresh * np.where(leading, FAVOURED, np.where(_measured_again(docs, order), DOUBTFUL, 1)))


def _measured_again(docs: Sequence[Doc], order: Ints) -> Mask:
    """Which give a quantity, such as acres or homes, for which the two latest posts have other numbers."""
    latest, found = defaultdict[int, list[int]](list), np.zeros(len(docs), np.bool_)
    for index in order[::-1].tolist():
        for number, unit in docs[index].once(_quantities):
            if (numbers := latest[unit]) and number not in numbers:
                found[index] = True
            if len(numbers) < 2:
                numbers.append(number)
    return found


def numbers(doc: Doc) -> set[int]:
    span = doc.tokens.span(doc.index)
    return set(doc.tokens.hashes[span][doc.tokens.kinds[span] == NUMBER].tolist())


def _quantities(doc: Doc) -> list[tuple[int, int]]:
    if NUMBER not in (kinds := doc.tokens.kinds[doc.tokens.span(doc.index)].tolist()):
        return []
    kinds, terms = [kind for kind in kinds if kind <= NUMBER], doc.terms.tolist()
    return [(terms[at], terms[at + 1]) for at in range(len(kinds) - 1) if kinds[at : at + 2] == [NUMBER, WORD]]
