"""How many posts use each word and each pair of adjacent words, in a fixed amount of memory."""

import numpy as np
from numpy.typing import NDArray

from crisiswire_engine.kernel import Bytes, Floats, Hashes, Ints, Mask, kernel
from crisiswire_engine.sketches.hashing import combine
from crisiswire_engine.state import ArrayState
from crisiswire_engine.text.tokens import NUMBER, STOP_WORD, Tokens

SLOTS = 1 << 18
HALF_LIFE = 16_384
"""Counts are halved after this many counted posts, which keeps collisions rare and follows the event as it moves."""
MOST_TOKENS = 256
"""Only a post's first tokens are counted, which bounds the work and the weight of a very long one."""

SEEN = 1024
"""The size of the table that keeps a post from counting a feature twice."""

Counts = NDArray[np.uint16]


@kernel
def term_slot(term: np.uint64) -> int:
    return int(np.int64(term & np.uint64(SLOTS - 1)))


@kernel
def _write_features(hashes: Hashes, kinds: Bytes, first: int, last: int, seen: Ints, features: Ints) -> int:
    count, previous = 0, -1
    for token in range(first, min(last, first + MOST_TOKENS)):
        if kinds[token] > STOP_WORD:
            continue
        for is_pair in range(2):
            if not is_pair and kinds[token] <= NUMBER:
                slot = term_slot(hashes[token])
            elif is_pair and previous >= 0:
                slot = term_slot(combine(hashes[previous], hashes[token]))
            else:
                continue
            stamp = first * SLOTS + slot + 1
            if seen[slot & (SEEN - 1)] != stamp:
                seen[slot & (SEEN - 1)] = stamp
                features[count] = slot
                count += 1
        previous = token
    return count


def features_of(tokens: Tokens, post: int) -> Ints:
    """The slots of the post's content words and of all its word pairs."""
    first, last = tokens.spans[post].tolist()
    features = np.empty(2 * min(last - first, MOST_TOKENS), np.int64)
    return features[: _write_features(tokens.hashes, tokens.kinds, first, last, np.zeros(SEEN, np.int64), features)]


@kernel
def _tally(counts: Counts, totals: Ints, features: Ints, step: int) -> None:
    """Count one post in or out."""
    for slot in features:
        counts[slot] = max(int(np.int64(counts[slot])) + step, 0)
    totals[0] = max(totals[0] + step, 0)
    totals[1] += 1
    if totals[1] == HALF_LIFE:
        totals[0], totals[1] = totals[0] // 2, 0
        for slot in range(SLOTS):
            counts[slot] >>= 1


@kernel
def _count(counts: Counts, totals: Ints, hashes: Hashes, kinds: Bytes, spans: Ints, step: int) -> None:
    seen, features = np.zeros(SEEN, np.int64), np.empty(2 * MOST_TOKENS, np.int64)
    for post in range(len(spans)):
        written = _write_features(hashes, kinds, spans[post, 0], spans[post, 1], seen, features)
        _tally(counts, totals, features[:written], step)


@kernel
def _count_and_measure(
    counts: Counts, totals: Ints, hashes: Hashes, kinds: Bytes, spans: Ints
) -> tuple[Floats, Floats]:
    idf, echo = np.zeros(len(hashes), np.float32), np.zeros(len(spans), np.float32)
    seen, features = np.zeros(SEEN, np.int64), np.empty(2 * MOST_TOKENS, np.int64)
    for post in range(len(spans)):
        first, last = spans[post, 0], spans[post, 1]
        written = _write_features(hashes, kinds, first, last, seen, features)
        for index in range(written):
            echo[post] += np.sqrt(np.float32(counts[features[index]]))
        _tally(counts, totals, features[:written], 1)
        for token in range(first, min(last, first + MOST_TOKENS)):
            if kinds[token] <= NUMBER:
                users = max(np.float32(counts[term_slot(hashes[token])]), np.float32(1))
                idf[token] = np.log(max(np.float32(totals[0] + 1) / users, np.float32(1)))
    return idf, echo


class TermCounts(ArrayState):
    ARRAYS = ("counts", "totals")

    def __init__(self) -> None:
        self.counts = np.zeros(SLOTS, np.uint16)
        self.totals = np.zeros(2, np.int64)

    @property
    def posts(self) -> int:
        return int(self.totals[0])

    def add(self, tokens: Tokens, posts: Ints | Mask) -> None:
        _count(self.counts, self.totals, tokens.hashes, tokens.kinds, tokens.spans[posts], 1)

    def add_and_measure(self, tokens: Tokens) -> tuple[Floats, Floats]:
        """Count the posts, and return two measures taken just as each went by.

        The first is each token's IDF, zero where it carries no content. The second is each post's echo: the sum,
        over its features, of the square root of their counts.
        """
        return _count_and_measure(self.counts, self.totals, tokens.hashes, tokens.kinds, tokens.spans)

    def discount(self, tokens: Tokens, posts: Ints | Mask) -> None:
        _count(self.counts, self.totals, tokens.hashes, tokens.kinds, tokens.spans[posts], -1)

    def frequency(self, terms: Hashes) -> Floats:
        return np.asarray(self.counts[terms & np.uint64(SLOTS - 1)], np.float32)

    def idf(self, terms: Hashes) -> Floats:
        idf: Floats = np.log(np.maximum((self.posts + 1) / np.maximum(self.frequency(terms), 1), 1))
        return idf


def is_notable_copy(copies: Ints) -> Mask:
    """True for the 1st, 2nd, 4th, 8th... appearance of a text, so that retweets count by their logarithm."""
    notable: Mask = (copies & (copies + 1)) == 0
    return notable
