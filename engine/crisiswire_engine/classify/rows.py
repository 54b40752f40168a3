"""Which row of the network's table stands for each token. Training and serving both read posts through this."""

import numpy as np

from crisiswire_engine.hashing import ABSENT, find, hash_codes
from crisiswire_engine.kernel import Bytes, Codes, Hashes, Ints, kernel
from crisiswire_engine.text.characters import HAN_BLOCKS
from crisiswire_engine.text.tokens import MENTION, NUMBER, PUNCTUATION, Tokens

MAX_TOKENS = 192
"""The rest of a longer post is not read."""

# A number is known only by its length, which tells a toll from a year or a telephone number.
LONGEST_NUMBER = 9
PADDING, UNKNOWN_WORD, UNKNOWN_SYMBOL, FIRST_NUMBER = range(4)
FIRST_WORD = FIRST_NUMBER + LONGEST_NUMBER

FIRST_HAN = HAN_BLOCKS[0].start
SHORTEST_PREFIX, LONGEST_PREFIX = 4, 9
QUESTION, EXCLAMATION = map(ord, "?!")


def read_rows(tokens: Tokens, vocabulary: Hashes) -> tuple[Ints, Ints]:
    """The rows of all the posts, and bounds such that post `i` has `rows[bounds[i]:bounds[i + 1]]`."""
    return _read_rows(tokens.spans, tokens.hashes, tokens.kinds, tokens.starts, tokens.ends, tokens.codes, vocabulary)


@kernel
def _is_style(code: np.uint32) -> bool:
    """Plain punctuation, like a mention, tells more about the platform and the collector than about the post."""
    return bool(code != QUESTION and code != EXCLAMATION and (code < 0x80 or 0x2010 <= code <= 0x2027))


@kernel
def _word_row(codes: Codes, start: int, end: int, vocabulary: Hashes) -> int:
    """An unknown word is read as its longest known beginning, so that `prayforus` counts as `pray`."""
    shortest = 1 if codes[start] >= FIRST_HAN else SHORTEST_PREFIX
    for length in range(min(end - start - 1, LONGEST_PREFIX), shortest - 1, -1):
        word = find(vocabulary, hash_codes(codes, start, start + length))
        if word != ABSENT:
            return FIRST_WORD + word
    return UNKNOWN_WORD


@kernel
def _read_rows(
    spans: Ints, hashes: Hashes, kinds: Bytes, starts: Ints, ends: Ints, codes: Codes, vocabulary: Hashes
) -> tuple[Ints, Ints]:
    room = count = 0
    for post in range(len(spans)):
        room += min(spans[post, 1] - spans[post, 0], MAX_TOKENS)
    bounds, rows = np.zeros(len(spans) + 1, np.int64), np.empty(room, np.int64)
    for post in range(len(spans)):
        for token in range(spans[post, 0], min(spans[post, 1], spans[post, 0] + MAX_TOKENS)):
            kind, start, end = kinds[token], starts[token], ends[token]
            if kind == MENTION or (kind == PUNCTUATION and _is_style(codes[start])):
                continue
            word = find(vocabulary, hashes[token])
            if kind == NUMBER:
                rows[count] = FIRST_NUMBER + min(end - start, LONGEST_NUMBER) - 1
            elif word != ABSENT:
                rows[count] = FIRST_WORD + word
            else:
                rows[count] = UNKNOWN_SYMBOL if kind == PUNCTUATION else _word_row(codes, start, end, vocabulary)
            count += 1
        bounds[post + 1] = count
    return rows[:count], bounds
