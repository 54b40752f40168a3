"""How well times and places are found, against annotated examples."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from crisiswire_engine.labels import Study, Tag
from crisiswire_engine.lang import CHINESE
from crisiswire_engine.reader import Reader
from crisiswire_engine.tasa.times import find_times
from crisiswire_engine.text.characters import fold
from crisiswire_engine.text.tokens import tokenize

Span = tuple[int, int]


class Example(NamedTuple):
    text: str
    times: Sequence[str]
    places: Sequence[str]


class Scores(NamedTuple):
    precision: float
    recall: float
    f1: float


def score_extraction(examples: Iterable[tuple[str, Sequence[str], Sequence[str]]]) -> dict[str, Scores]:
    """Micro-averaged scores over (text, times, places), under "times, exact", "times, overlap" and so for places.

    Annotations are strings, not positions, so each counts once in its text and stands for all its occurrences.
    """
    folded = [Example(fold(text), [*map(fold, times)], [*map(fold, places)]) for text, times, places in examples]
    tokens = tokenize([example.text for example in folded], CHINESE)
    studies = Reader.shipped(CHINESE).study(tokens) if folded else []
    found = {
        "times": [(example.text, find_times(example.text), example.times) for example in folded],
        "places": [(tokens.folded_text(at), _places(studies[at]), each.places) for at, each in enumerate(folded)],
    }
    return {
        f"{kind}, {name}": _score(texts, agree)
        for kind, texts in found.items()
        for name, agree in (("exact", tuple.__eq__), ("overlap", _overlap))
    }


def _places(study: Study) -> list[Span]:
    """Names that touch are one, as people annotate them."""
    spans: list[Span] = []
    for span in study.spans:
        if span.tag == Tag.PLACE:
            spans.append((spans.pop()[0] if spans and spans[-1][1] == span.start else span.start, span.end))
    return spans


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _score(texts: list[tuple[str, list[Span], Sequence[str]]], agree: Callable[[Span, Span], bool]) -> Scores:
    right: list[bool] = []
    recalled: list[bool] = []
    for text, spans, annotations in texts:
        pairs = [
            (text[span[0] : span[1]], annotation)
            for span in spans
            for annotation in annotations
            if any(
                text.startswith(annotation, start) and agree(span, (start, start + len(annotation)))
                for start in range(max(span[0] - len(annotation), 0), span[1])
            )
        ]
        right += [any(name == pair[0] for pair in pairs) for name in {text[start:end] for start, end in spans}]
        recalled += [any(name == pair[1] for pair in pairs) for name in set(annotations)]
    precision, recall = (sum(marks) / max(len(marks), 1) for marks in (right, recalled))
    return Scores(precision, recall, 2 * precision * recall / (precision + recall) if precision else 0.0)
