"""Which row of the network's table stands for each token. Training and serving both read posts through this."""

import numpy as np

from crisiswire_engine.hashing import ABSENT, find, hash_codes
from crisiswire_engine.kernel import Bytes, Codes, Hashes, Ints, kernel
from crisiswire_engine.text.characters import HAN_BLOCKS
from crisiswire_engine.text.tokens import MENTION, NUMBER, PUNCTUATION, Tokens

MAX_TOKENS = 192
"""The rest of a longer post is not read."""

# A number is known only by its length, which tells a toll from a year or a telephone number.
LONGEST_NUMBER = 8
PADDING, UNKNOWN_WORD, UNKNOWN_SYMBOL, ANY_MENTION, FIRST_NUMBER = range(5)
FIRST_WORD = FIRST_NUMBER + LONGEST_NUMBER

FIRST_HAN = HAN_BLOCKS[0].start
SHORTEST_PREFIX, LONGEST_PREFIX = 4, 9


def read_rows(tokens: Tokens, vocabulary: Hashes) -> tuple[Ints, Ints]:
    """The rows of all the posts, and bounds such that post `i` has `rows[bounds[i]:bounds[i + 1]]`."""
    return _read_rows(tokens.spans, tokens.hashes, tokens.kinds, tokens.starts, tokens.ends, tokens.codes, vocabulary)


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
    bounds = np.zeros(len(spans) + 1, np.int64)
    for post in range(len(spans)):
        bounds[post + 1] = bounds[post] + min(spans[post, 1] - spans[post, 0], MAX_TOKENS)
    rows = np.empty(bounds[-1], np.int64)
    for post in range(len(spans)):
        for position in range(bounds[post], bounds[post + 1]):
            token = spans[post, 0] + position - bounds[post]
            word = find(vocabulary, hashes[token])
            if kinds[token] == NUMBER:
                rows[position] = FIRST_NUMBER + min(ends[token] - starts[token], LONGEST_NUMBER) - 1
            elif kinds[token] == MENTION:
                rows[position] = ANY_MENTION
            elif word != ABSENT:
                rows[position] = FIRST_WORD + word
            elif kinds[token] == PUNCTUATION:
                rows[position] = UNKNOWN_SYMBOL
            else:
                rows[position] = _word_row(codes, starts[token], ends[token], vocabulary)
    return rows, bounds
