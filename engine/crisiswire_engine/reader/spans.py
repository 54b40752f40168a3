"""Turns what the tagger found into spans, and mends those that stop short."""

import re

from crisiswire_engine.kernel import Floats, Ints
from crisiswire_engine.labels import COUNTS, FACILITIES, Span, Standing, Tag
from crisiswire_engine.reader.outputs import COLUMNS
from crisiswire_engine.reader.units import Units
from crisiswire_engine.text.tokens import Tokens

_TAGS, _STANDINGS = {column: tag for tag, column in COLUMNS.items()}, tuple(Standing)
_NUMBERS = COUNTS | {Tag.PEOPLE}
# The tagger reads these in several units, and a part of one would be another number.
_NUMBER_IN_PARTS = re.compile(
    r"\d[\d,.]*[余多]?[百千万亿萬億]+|[一二两兩三四五六七八九十几幾数百千万亿萬億][零一二两兩三四五六七八九十几幾百千万亿萬億]*"
    r"|(?i:\b(?:twen|thir|for|fif|six|seven|eigh|nine)ty[- ](?:one|two|three|four|five|six|seven|eight|nine)\b)"
)
LONGEST_NUMBER, LONGEST_FELLOW = 12, 30
_FELLOW = re.compile(r" [a-z]+ ([A-Z][a-z]{3,}) (?:and|&) $")
"""A name that is paired with a place's is one too."""
SURE_PLACE = 0.6
_WITHIN_AN_ADDRESS = re.compile(r"(?:['’]s)?[^\w.。!！?？#:：;；【】]{0,3}")
_ADDRESS_CORE = re.compile(r"(?:\W|(?:at|in|on|the) |在)*+(\w.*?[\w)）])(?:[^\w)）]| (?:the|and|with|in|at)\b|[的有])*")
"""An address without the punctuation and small words at its edges."""
ADDRESS_GAP = 3
"""Parts of an address with at most this many characters between them are one address."""


def spans_of(tokens: Tokens, units: Units, found: Ints, scores: Floats) -> list[list[Span]]:
    spans: list[list[Span]] = [[] for _ in range(len(tokens))]
    found[:, 1], found[:, 2] = units.starts[found[:, 1]], units.ends[found[:, 2]]
    for (post, start, end, column, standing, subset, up), score in zip(found.tolist(), scores.tolist(), strict=True):
        tag, earlier = _TAGS[column], spans[post]
        if tag is Tag.PLACE and score < SURE_PLACE:
            continue
        alone = tag is Tag.PLACE and not (earlier and start - earlier[-1].end <= len(" and "))
        if alone and (fellow := _FELLOW.search(tokens.cleaned_text(post), max(start - LONGEST_FELLOW, 0), start)):
            earlier.append(Span(tag, *fellow.span(1), score))
        if tag in _NUMBERS:
            start, end = _whole_number(tokens.cleaned_text(post), start, end)
            if not (earlier and earlier[-1].tag in _NUMBERS and earlier[-1].end > start):
                manner = (_STANDINGS[standing], bool(subset)) if tag in COUNTS else (Standing.REPORTED, False)
                earlier.append(Span(tag, start, end, score, *manner))
        elif tag is Tag.ADDRESS:
            start, end = _whole_address(tokens.cleaned_text(post), start, end, earlier)
            if earlier and earlier[-1].tag is tag and start - earlier[-1].end <= ADDRESS_GAP:
                first = earlier.pop()
                start, score = min(start, first.start), max(score, first.score)
            if core := _ADDRESS_CORE.fullmatch(tokens.cleaned_text(post), start, end):
                earlier.append(Span(tag, *core.span(1), score))
        else:
            earlier.append(Span(tag, start, end, score, Standing.REPORTED, False, bool(up) and tag in FACILITIES))
    for each in spans:
        if len(each) > 1:
            each.sort(key=lambda span: (span.start, -span.end))
    return spans


def _whole_number(text: str, start: int, end: int) -> tuple[int, int]:
    for number in _NUMBER_IN_PARTS.finditer(text, max(start - LONGEST_NUMBER, 0), end + LONGEST_NUMBER):
        if number.start() < end and start < number.end():
            start, end = min(start, number.start()), max(end, number.end())
    return start, end


def _whole_address(text: str, start: int, end: int, earlier: list[Span]) -> tuple[int, int]:
    """It takes in the names of places that it cuts or that stand right beside it."""
    places = [span for span in earlier if span.tag is Tag.PLACE]
    for place in places:
        if place.end > end and (place.start < end or _WITHIN_AN_ADDRESS.fullmatch(text, end, place.start)):
            end = place.end
    for place in reversed(places):
        if place.start < start and (place.end > start or _WITHIN_AN_ADDRESS.fullmatch(text, place.end, start)):
            start = place.start
    return start, end
