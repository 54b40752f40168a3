"""What the tagger sees of a post. Training and serving both read posts through this.

A unit is a token, or a part of one that the vocabulary lacks: a Han word falls into its characters, and any other
where its case changes or digits meet letters, as in `#NeedRescue` and `3k`. Each unit is a few rows of one table.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from crisiswire_engine.kernel import Bytes, Codes, Hashes, Ints, kernel
from crisiswire_engine.places import name_classes
from crisiswire_engine.reader.rows import (
    FIRST_NUMBER,
    FIRST_WORD,
    LONGEST_NUMBER,
    UNKNOWN_SYMBOL,
    UNKNOWN_WORD,
    word_row,
)
from crisiswire_engine.sketches.hashing import ABSENT, code_points, combine, find, hash_codes
from crisiswire_engine.text.characters import DIGIT, HAN, PLANE, sort_table
from crisiswire_engine.text.tokens import APOSTROPHE, COMMA, FULL_STOP, MENTION, PUNCTUATION, Tokens

WORD, PREFIX, SUFFIX, SHAPE, PLACE = range(5)
FEATURES = 5

LOWER, TITLE, UPPER, MIXED, INITIAL, INTEGER, GROUPED, DECIMAL, YEAR, SIGN, NAME, HAN_WORD = range(12)
# Where a unit stands: after a space, against the token before, or as the first, a middle or the last part of a token.
SPACED, JOINED, FIRST_PART, MIDDLE_PART, LAST_PART = range(5)
STANCES = 5
SHAPES, PLACE_CLASSES, AFFIXES = 64, 256, 4096
FIRST_SHAPE, FIRST_PLACE, FIRST_AFFIX = 0, SHAPES, SHAPES + PLACE_CLASSES
WORD_ROWS = FIRST_AFFIX + AFFIXES
"""The table goes on from here with the rows of `rows.py`."""
ZERO, ONE, TWO, NINE = map(ord, "0129")


class Units(NamedTuple):
    features: Ints
    """The rows of each unit."""
    starts: Ints
    ends: Ints
    """Positions in the cleaned text of the unit's own post."""
    bounds: Ints
    """Post `i` has units `bounds[i]:bounds[i + 1]`."""


def read_units(tokens: Tokens, vocabulary: Hashes, *, places: bool = True) -> Units:
    """Without `places`, the gazetteer is not asked which tokens are names in it."""
    classes = np.zeros(len(tokens.kinds), np.uint8)
    if places:
        sizes = tokens.spans[:, 1] - tokens.spans[:, 0]
        own = np.zeros(len(classes), np.bool_)
        own[np.arange(sizes.sum()) + np.repeat(tokens.spans[:, 1] - sizes.cumsum(), sizes)] = True
        classes[own] = name_classes(replace(tokens, starts=tokens.starts[own], ends=tokens.ends[own]))
    columns = tokens.hashes, tokens.kinds, tokens.starts, tokens.ends, classes
    text = tokens.codes, code_points(tokens.cleaned), sort_table()
    return Units(
        *_read_units(int(np.diff(tokens.lines).sum()), tokens.lines, tokens.spans, *columns, *text, vocabulary)
    )


@kernel
def _is_digit(code: np.uint32) -> bool:
    return bool(ZERO <= code <= NINE)


@kernel
def _part_end(codes: Codes, cased: Codes, start: int, last: int) -> int:
    for at in range(start + 1, last):
        upper, was_upper = codes[at] != cased[at], codes[at - 1] != cased[at - 1]
        if _is_digit(codes[start]):
            cut = not _is_digit(codes[at]) and codes[at] != COMMA and codes[at] != FULL_STOP
        else:
            opens_word = at + 2 < last and codes[at + 1] == cased[at + 1] and codes[at + 1] > NINE
            hump = upper and (opens_word or not (was_upper or codes[at - 1] == APOSTROPHE))
            cut = hump or _is_digit(codes[at]) or codes[at] == APOSTROPHE
        if cut:
            return at
    return last


@kernel
def _number_shape(codes: Codes, start: int, end: int) -> int:
    for at in range(end - 1, start, -1):
        if not _is_digit(codes[at]):
            return GROUPED if end - at == 4 else DECIMAL
    century = (codes[start] == ONE and codes[start + 1] == NINE) or (codes[start] == TWO and codes[start + 1] == ZERO)
    return YEAR if end - start == 4 and century and not codes[end - 1] == codes[end - 2] == ZERO else INTEGER


@kernel
def _word_shape(codes: Codes, cased: Codes, start: int, end: int) -> int:
    capitals = 0
    for at in range(start, end):
        capitals += codes[at] != cased[at] and codes[at] != APOSTROPHE
    if capitals == end - start:
        return UPPER if capitals > 1 else INITIAL
    return LOWER if not capitals else TITLE if capitals == 1 and codes[start] != cased[start] else MIXED


@kernel
def _affix(codes: Codes, start: int, end: int, side: int) -> int:
    return FIRST_AFFIX + int(np.int64(combine(np.uint64(side), hash_codes(codes, start, end)) % np.uint64(AFFIXES)))


@kernel
def _read_units(
    room: int,
    lines: Ints,
    spans: Ints,
    hashes: Hashes,
    kinds: Bytes,
    firsts: Ints,
    lasts: Ints,
    places: Bytes,
    codes: Codes,
    cased: Codes,
    sorts: Bytes,
    vocabulary: Hashes,
) -> tuple[Ints, Ints, Ints, Ints]:
    count = 0
    features, bounds = np.empty((room, FEATURES), np.int64), np.zeros(len(spans) + 1, np.int64)
    starts, ends = np.empty(room, np.int64), np.empty(room, np.int64)
    for post in range(len(spans)):
        for token in range(spans[post, 0], spans[post, 1]):
            first, last, kind = firsts[token], lasts[token], kinds[token]
            word, start = find(vocabulary, hashes[token]), first
            whole = word != ABSENT or kind >= PUNCTUATION
            while start < last:
                sort = sorts[min(codes[start], np.uint32(PLANE - 1))]
                end = last if whole else start + 1 if sort == HAN else _part_end(codes, cased, start, last)
                if end - start < last - first:
                    word = find(vocabulary, hash_codes(codes, start, end))
                    stance = FIRST_PART if start == first else LAST_PART if end == last else MIDDLE_PART
                else:
                    stance = JOINED if token > spans[post, 0] and lasts[token - 1] == first else SPACED
                row, affix = FIRST_WORD + word, min(end - start, 3)
                if kind == MENTION:
                    row, shape, affix = UNKNOWN_WORD, NAME, 0
                elif kind == PUNCTUATION:
                    row, shape = UNKNOWN_SYMBOL if word == ABSENT else row, SIGN
                elif sort == DIGIT:
                    row, shape = FIRST_NUMBER + min(end - start, LONGEST_NUMBER) - 1, _number_shape(codes, start, end)
                    affix = 1 if end - start == 1 else 0
                else:
                    row = word_row(codes, start, end, vocabulary) if word == ABSENT else row
                    shape, affix = (HAN_WORD, 1) if sort == HAN else (_word_shape(codes, cased, start, end), affix)
                features[count, WORD] = WORD_ROWS + row
                features[count, PREFIX] = _affix(codes, start, start + affix, PREFIX)
                features[count, SUFFIX] = _affix(codes, end - affix, end, SUFFIX)
                features[count, SHAPE] = FIRST_SHAPE + shape * STANCES + stance
                features[count, PLACE] = FIRST_PLACE + places[token]
                starts[count], ends[count] = start - lines[post, 0], end - lines[post, 0]
                count, start = count + 1, end
        bounds[post + 1] = count
    return features[:count], starts[:count], ends[:count], bounds
