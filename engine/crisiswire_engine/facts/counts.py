"""Turns the counts that the reader found into facts."""

import re
from collections.abc import Iterator
from functools import cache

from crisiswire_engine.facts.records import DAY, MOST_FACTS, Fact, Stretch, inside
from crisiswire_engine.facts.scene import Scene
from crisiswire_engine.labels import COUNTS, Flag, Span, Standing, Tag
from crisiswire_engine.lang.words import Words
from crisiswire_engine.posts import Doc
from crisiswire_engine.text.numbers import read_number

SURE = 0.8
YEAR, RECENT, YEAR_REACH = 1461 * DAY // 4, 60 * DAY, 90
ENDINGS = {Flag.NONE_TRAPPED: Tag.TRAPPED, Flag.NONE_MISSING: Tag.MISSING, Flag.NONE_EVACUATED: Tag.EVACUATED}
ANY_ENDING = Flag.NONE_TRAPPED | Flag.NONE_MISSING | Flag.NONE_EVACUATED
NOTHING_AFTER = re.compile(r"[\W_]*(?:t|c|全文)?[\W_]*")
RANGE, FROM = re.compile(r" ?(?:[-–~至到]|to) ?"), re.compile(r"(?:from |[从由])$")

# The traits of a count.
SUBSET = 1
"""It counts only some of the people: a subgroup, an increase, or one building."""
BREAKDOWN = 2
"""Its post gives a larger count of the kind."""
INNER = 4
"""That larger count is of another place, or this one is of a side incident or of a place within another."""
NARROW = 8
"""Its place is not the event's principal one."""
CORRECTION = 16
UNSURE = 32
"""The reader may have misread it."""
CROWDED = 64
"""Its event has so many posts that a real total would soon be repeated."""
PARTIAL = BREAKDOWN | INNER | NARROW


def extract_counts(scene: Scene) -> Iterator[Fact]:
    """A value of 0 says that nobody is left of that kind. `subject` has the post's death toll, if it gives one."""
    doc, flags = scene.doc, scene.doc.study.flags
    if Flag.CALL in flags:
        return
    spans = [_whole(doc, span) for span in doc.study.spans if span.tag in COUNTS][:MOST_FACTS]
    found = [(span, value) for at, span in enumerate(spans) if (value := _value(doc, span, spans[at - 1 : at]))]
    places = {span: scene.place_of((span.start, span.end)) for span, _ in found}
    dead = [value for span, value in found if span.tag == Tag.DEAD and span.standing <= Standing.FEARED]
    toll = (max(dead),) if dead else ()
    for span, value in found:
        traits, place = SUBSET * span.subset | CORRECTION * (Flag.CORRECTION in flags), places[span]
        traits |= INNER * bool(place and place.nested)
        if larger := [places[other] for other, more in found if more > value and _outweighs(other, span)]:
            elsewhere = place and not any(each and inside(each.where, place.where) for each in larger)
            traits |= BREAKDOWN | INNER * bool(elsewhere)
        standing = (
            Standing.PAST if _of_an_earlier_year(scene, span, found) or _of_several(scene, span) else span.standing
        )
        traits |= UNSURE * (span.score < SURE)
        yield scene.fact(span.tag, value, (span.start, span.end), place, standing=standing, traits=traits, subject=toll)
    if flags & ANY_ENDING:
        whole = 0, len(doc.cleaned)
        for flag, kind in ENDINGS.items():
            if flag in flags and all(span.tag != kind or span.standing > Standing.FEARED for span, _ in found):
                yield scene.fact(kind, 0, whole, scene.mentions[0] if scene.mentions else None)


def qualifier(doc: Doc, words: Stretch) -> str:
    start, end = words
    if any(span.start == start and _under_orders(doc, span) for span in doc.study.spans):
        return "up to"
    around = f"{doc.folded[max(start - 20, 0) : start]}\0{doc.folded[end : end + 10]}"
    if doc.folded[end - 1] in "+余多" or doc.folded[start:end].endswith(("余万", "多万")):
        around = around.replace("\0", "\0" + ("+" if doc.folded[end - 1] == "+" else "余"))
    return next((name for name, pattern in _qualifiers(doc.language.words) if pattern.search(around)), "")


@cache
def _qualifiers(words: Words) -> list[tuple[str, re.Pattern[str]]]:
    return [(name, re.compile(pattern)) for name, pattern in words.qualifiers.items()]


def _whole(doc: Doc, span: Span) -> Span:
    """With any multiplier that the reader left out. People who are ordered out count as evacuated."""
    if scale := doc.language.words.scale.match(doc.folded, span.end):
        span = span._replace(end=scale.end())
    return span._replace(standing=Standing.REPORTED) if _under_orders(doc, span) else span


def _under_orders(doc: Doc, span: Span) -> bool:
    planned = span.tag == Tag.EVACUATED and span.standing == Standing.FORECAST
    return planned and bool(doc.language.words.ordered.search(doc.folded, max(span.start - 60, 0), span.end + 60))


def _of_several(scene: Scene, span: Span) -> bool:
    start = max(scene.sentence((span.start, span.end))[0], span.start - YEAR_REACH // 3)
    return bool(scene.doc.language.words.several.search(scene.doc.folded, start, span.start))


def _of_an_earlier_year(scene: Scene, span: Span, counts: list[tuple[Span, int]]) -> bool:
    """The reader cannot know when a post was written. A year holds for the counts that follow it closely."""
    doc = scene.doc
    if not doc.post.has_own_time:
        return False
    start, end = scene.sentence((span.start, span.end))
    years = [
        found
        for found in doc.language.words.year.finditer(doc.folded, max(min(start, span.start - YEAR_REACH), 0), end)
        if all(found.start() != other.start for other, _ in counts)
    ]
    before = [found for found in years if found.start() < span.start]
    after = [found for found in years if not any(span.start < other.start < found.start() for other, _ in counts)]
    named = before[-1] if before else after[0] if after and after[0].start() - span.end < YEAR_REACH / 3 else None
    return named is not None and int(named[0]) < 1970 + (scene.time - RECENT) // YEAR


def _outweighs(other: Span, span: Span) -> bool:
    return other.tag == span.tag and other.standing <= Standing.REPORTED and not other.subset


def _value(doc: Doc, span: Span, before: list[Span]) -> int | None:
    """None for a vague number, the upper end of a range, and a number that may have lost its last digits."""
    if NOTHING_AFTER.fullmatch(doc.folded, span.end) and doc.cut_off:
        return None
    for other in before:
        if RANGE.fullmatch(doc.folded, other.end, span.start) and not FROM.search(
            doc.folded, max(other.start - 5, 0), other.start
        ):
            return None
    return read_number(doc.folded[span.start : span.end], doc.language.words)
