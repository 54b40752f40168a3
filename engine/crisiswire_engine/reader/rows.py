"""Which row of the network's table stands for each token. Training and serving both read posts through this."""

from typing import NamedTuple

import numpy as np

from crisiswire_engine.kernel import Bytes, Codes, Hashes, Ints, Mask, kernel
from crisiswire_engine.sketches.hashing import ABSENT, find, hash_codes
from crisiswire_engine.text.characters import HAN_BLOCKS
from crisiswire_engine.text.tokens import FULL_STOP, MENTION, NUMBER, PUNCTUATION, Tokens

WINDOW = 192
"""The most rows that the classifier pools at once."""

# A number is known only by its length, which tells a toll from a year or a telephone number.
LONGEST_NUMBER = 9
PADDING, UNKNOWN_WORD, UNKNOWN_SYMBOL, FIRST_NUMBER = range(4)
FIRST_WORD = FIRST_NUMBER + LONGEST_NUMBER

FIRST_HAN = HAN_BLOCKS[0].start
SHORTEST_PREFIX, LONGEST_PREFIX = 4, 9
QUESTION, EXCLAMATION, HAN_STOP = map(ord, "?!。")


class Rows(NamedTuple):
    rows: Ints
    bounds: Ints
    """Post `i` has `rows[bounds[i]:bounds[i + 1]]`."""
    stops: Mask
    """For each row and one past the last, whether a sentence ends just before it."""


def read_rows(tokens: Tokens, vocabulary: Hashes) -> Rows:
    columns = tokens.hashes, tokens.kinds, tokens.starts, tokens.ends
    return Rows(*_read_rows(int(np.diff(tokens.spans).sum()), tokens.spans, *columns, tokens.codes, vocabulary))


@kernel
def _ends_sentence(code: np.uint32) -> bool:
    return bool((code == FULL_STOP) | (code == HAN_STOP) | (code == QUESTION) | (code == EXCLAMATION))


@kernel
def _is_style(code: np.uint32) -> bool:
    """Plain punctuation, like a mention, tells more about the platform and the collector than about the post."""
    return bool(code != QUESTION and code != EXCLAMATION and (code < 0x80 or 0x2010 <= code <= 0x2027))


@kernel
def word_row(codes: Codes, start: int, end: int, vocabulary: Hashes) -> int:
    """An unknown word is read as its longest known beginning, so that `prayforus` counts as `pray`."""
    shortest = 1 if codes[start] >= FIRST_HAN else SHORTEST_PREFIX
    for length in range(min(end - start - 1, LONGEST_PREFIX), shortest - 1, -1):
        word = find(vocabulary, hash_codes(codes, start, start + length))
        if word != ABSENT:
            return FIRST_WORD + word
    return UNKNOWN_WORD


@kernel
def _read_rows(
    room: int, spans: Ints, hashes: Hashes, kinds: Bytes, starts: Ints, ends: Ints, codes: Codes, vocabulary: Hashes
) -> tuple[Ints, Ints, Mask]:
    count = 0
    bounds, rows = np.zeros(len(spans) + 1, np.int64), np.empty(room, np.int64)
    stops = np.zeros(room + 1, np.bool_)
    for post in range(len(spans)):
        for token in range(spans[post, 0], spans[post, 1]):
            kind, start, end = kinds[token], starts[token], ends[token]
            if kind == MENTION or (kind == PUNCTUATION and _is_style(codes[start])):
                stops[count] |= _ends_sentence(codes[start])
                continue
            word = find(vocabulary, hashes[token])
            if kind == NUMBER:
                rows[count] = FIRST_NUMBER + min(end - start, LONGEST_NUMBER) - 1
            elif word != ABSENT:
                rows[count] = FIRST_WORD + word
            else:
                rows[count] = UNKNOWN_SYMBOL if kind == PUNCTUATION else word_row(codes, start, end, vocabulary)
            count += 1
            stops[count] = _ends_sentence(codes[start])
        bounds[post + 1] = count
    return rows[:count], bounds, stops[: count + 1]
