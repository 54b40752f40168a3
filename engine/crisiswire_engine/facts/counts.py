"""Turns the counts that the reader found into facts."""

import re
from collections.abc import Iterator
from enum import IntFlag, auto
from functools import cache

from crisiswire_engine.facts.records import Fact, Stretch
from crisiswire_engine.facts.scene import Scene
from crisiswire_engine.labels import COUNTS, Flag, Span, Standing, Tag
from crisiswire_engine.lang.words import Words
from crisiswire_engine.posts import Doc
from crisiswire_engine.text.numbers import read_number

ENDINGS = {Flag.NONE_TRAPPED: Tag.TRAPPED, Flag.NONE_MISSING: Tag.MISSING, Flag.NONE_EVACUATED: Tag.EVACUATED}
ANY_ENDING = Flag.NONE_TRAPPED | Flag.NONE_MISSING | Flag.NONE_EVACUATED
NOTHING_AFTER = re.compile(r"[\W_]*(?:t|c|全文)?[\W_]*")
RANGE, FROM = re.compile(r" ?(?:[-–~至到]|to) ?"), re.compile(r"(?:from |[从由])$")


class Trait(IntFlag):
    SUBSET = auto()
    """It counts only some of the people: a subgroup, an increase, or one building."""
    BREAKDOWN = auto()
    """Its post gives a larger count of the kind, or its hazard is not the event's."""
    CORRECTION = auto()
    NARROW = auto()
    """Its place is not the event's principal one."""


def extract_counts(scene: Scene) -> Iterator[Fact]:
    """A value of 0 says that nobody is left of that kind. The people of a call are not a figure."""
    doc, flags = scene.doc, scene.doc.study.flags
    if Flag.CALL in flags:
        return
    found = [(span, value) for span in doc.study.spans if span.tag in COUNTS and (value := _value(doc, span))]
    for span, value in found:
        traits = Trait.SUBSET * span.subset | Trait.CORRECTION * (Flag.CORRECTION in flags)
        if any(_outweighs(other, span) and larger > value for other, larger in found):
            traits |= Trait.BREAKDOWN
        words = span.start, span.end
        yield scene.fact(span.tag, value, words, scene.place_of(words), standing=span.standing, traits=int(traits))
    if flags & ANY_ENDING:
        whole = 0, len(doc.cleaned)
        for flag, kind in ENDINGS.items():
            if flag in flags and all(span.tag != kind or span.standing > Standing.FEARED for span, _ in found):
                yield scene.fact(kind, 0, whole, scene.mentions[0] if scene.mentions else None)


def qualifier(doc: Doc, words: Stretch) -> str:
    start, end = words
    around = f"{doc.folded[max(start - 20, 0) : start]}\0{doc.folded[end : end + 10]}"
    if doc.folded[end - 1] in "+余多" or doc.folded[start:end].endswith(("余万", "多万")):
        around = around.replace("\0", "\0" + ("+" if doc.folded[end - 1] == "+" else "余"))
    return next((name for name, pattern in _qualifiers(doc.language.words) if pattern.search(around)), "")


@cache
def _qualifiers(words: Words) -> list[tuple[str, re.Pattern[str]]]:
    return [(name, re.compile(pattern)) for name, pattern in words.qualifiers.items()]


def _outweighs(other: Span, span: Span) -> bool:
    return other.tag == span.tag and other.standing <= Standing.REPORTED and not other.subset


def _value(doc: Doc, span: Span) -> int | None:
    """None for a vague number, the upper end of a range, and a number that may have lost its last digits."""
    if NOTHING_AFTER.fullmatch(doc.folded, span.end) and doc.cut_off:
        return None
    for other in doc.spans(span.tag):
        if RANGE.fullmatch(doc.folded, other.end, span.start) and not FROM.search(doc.folded, 0, other.start):
            return None
    return read_number(doc.folded[span.start : span.end], doc.language.words)
