"""What each candidate is worth as a line before any is chosen. The factors multiply."""

from collections import defaultdict
from collections.abc import Sequence, Set

import numpy as np

from crisiswire_engine.facts.records import HOUR
from crisiswire_engine.facts.scene import moment
from crisiswire_engine.kernel import Floats, Ints, Mask
from crisiswire_engine.labels import SITUATIONAL_THRESHOLD, FACILITIES, Category, Flag
from crisiswire_engine.posts import Doc
from crisiswire_engine.text.tokens import NUMBER, WORD

LEAST_WORTH = 0.5
WORTH_POWER = 2
SCORE_POWER = 0.3
"""Of the paper's own score."""
LATEST = 2.7
"""How much more the latest candidate is worth than the earliest."""
HEADLINE = 2.0
DOUBTFUL = 0.3
"""For a post that is probably out of date, or says again what is known."""
CUT_OFF = 0.6
CALL = 0.0
SOCIAL_SHARE = 0.15
AGE, PASSING_AGE, AID_AGE = 0.4, 1.0, 0.0
SIT=1


def is_disaster(docs: Sequence[Doc]) -> bool:
    """Otherwise the stream is about a social event, of which the reader's sense of worth knows nothing."""
    telling = sum(doc.post.situational >= SITUATIONAL_THRESHOLD or doc.study.worth >= 1.5 for doc in docs)
    return telling >= SOCIAL_SHARE * len(docs)


def form(docs: Sequence[Doc], scores: Floats) -> Floats:
    """By the paper's score, and by whether the post is whole."""
    whole = np.where([doc.cut_off for doc in docs], CUT_OFF, 1)
    return np.asarray(whole * (0.1 + scores / max(scores.max(), 1e-9)) ** SCORE_POWER)


def substance(docs: Sequence[Doc], headlines: Set[int]) -> Floats:
    """By the reader's worth, and by how likely the post is still to hold. Calls for help have their own list."""
    rows = [(doc.study.worth, doc.post.situational, doc.study.flags, doc.post.category) for doc in docs]
    worth, situational, flags, category = np.array(rows).T
    calls, forecasts = (flags.astype(np.int64) & flag > 0 for flag in (Flag.CALL, Flag.FORECAST))
    times = np.array([moment(doc.post) for doc in docs])
    order = times.argsort(kind="stable")
    merit = (worth + 0.05) ** WORTH_POWER * (situational + 0.1) ** SIT * np.where(calls, CALL, 1)
    merit *= LATEST ** (order.argsort() / len(docs))
    passing = forecasts | (category == Category.CAUTION_AND_ADVICE) | [_has_state(doc) for doc in docs]
    ageing = np.where(passing, PASSING_AGE, np.where(category == Category.AID, AID_AGE, AGE))
    merit *= (1 + (times.max() - times) / (12 * HOUR)) ** -ageing
    leading = [doc.post.seq in headlines for doc in docs]
    return np.asarray(merit * np.where(leading, HEADLINE, np.where(_measured_again(docs, order), DOUBTFUL, 1)))


def _has_state(doc: Doc) -> bool:
    return any(span.tag in FACILITIES for span in doc.study.spans)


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
