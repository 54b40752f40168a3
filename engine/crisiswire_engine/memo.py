"""Answers about a post that last as long as the archive keeps it, and no longer."""

from collections.abc import Callable
from functools import wraps
from weakref import WeakKeyDictionary

from crisiswire_engine.posts import Doc


def per_source[Answer](work_out: Callable[[Doc], Answer]) -> Callable[[Doc], Answer]:
    answers: WeakKeyDictionary[Doc, Answer] = WeakKeyDictionary()

    @wraps(work_out)
    def remembered(source: Doc) -> Answer:
        try:
            return answers[source]
        except KeyError:
            answer = answers[source] = work_out(source)
            return answer

    return remembered
