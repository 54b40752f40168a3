"""Answers about a post that last as long as the archive keeps it, and no longer."""

from collections.abc import Callable
from functools import wraps
from weakref import WeakKeyDictionary

from crisiswire_engine.sources import Source


def per_source[Answer](work_out: Callable[[Source], Answer]) -> Callable[[Source], Answer]:
    answers: WeakKeyDictionary[Source, Answer] = WeakKeyDictionary()

    @wraps(work_out)
    def remembered(source: Source) -> Answer:
        try:
            return answers[source]
        except KeyError:
            answer = answers[source] = work_out(source)
            return answer

    return remembered
