"""Turns a batch of posts into hashed tokens, once, for every later step to share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crisiswire_engine.kernel import Bytes, Codes, Hashes, Ints, Mask, kernel
from crisiswire_engine.lang.language import Language
from crisiswire_engine.sketches.hashing import ABSENT, SEED, combine, find, hash_codes, hash_words, index_table
from crisiswire_engine.text.characters import (
    DIGIT,
    HAN,
    LATIN,
    OTHER_LETTER,
    PLANE,
    SPACE,
    SYMBOL,
    fold_codes,
    sort_table,
)
from crisiswire_engine.text.phrases import word_starts

# Kinds of token. Those up to NUMBER carry content, and those up to STOP_WORD are words.
WORD, NUMBER, STOP_WORD, PUNCTUATION, MENTION = range(5)

NEWLINE, AT, APOSTROPHE, COMMA, FULL_STOP, UNDERSCORE = map(ord, "\n@',._")


@dataclass(frozen=True)
class Tokens:
    """The tokens of a batch. Post `i` has tokens `spans[i, 0]:spans[i, 1]`, and its text lies at `lines[i]`."""

    cleaned: str
    """The posts without their noise, each ending in a newline and holding no other."""
    codes: Codes
    """The same text, folded, as code points. `lines`, `starts` and `ends` are positions in both."""
    lines: Ints
    spans: Ints
    starts: Ints
    ends: Ints
    hashes: Hashes
    kinds: Bytes
    fingerprints: Hashes
    """For each post, a hash of its words in order, which its retweets and copies share."""
    letters: Ints
    """For each post, how many characters of each sort its words have."""

    def __len__(self) -> int:
        return len(self.fingerprints)

    def take(self, posts: Ints) -> Tokens:
        """Some of the posts. The text and the token arrays are shared, so they still hold the others."""
        return replace(
            self,
            lines=self.lines[posts],
            spans=self.spans[posts],
            fingerprints=self.fingerprints[posts],
            letters=self.letters[posts],
        )

    @cached_property
    def folded(self) -> str:
        return self.codes.tobytes().decode("utf-32-le")

    def cleaned_text(self, post: int) -> str:
        return self.cleaned[self.lines[post, 0] : self.lines[post, 1]]

    def folded_text(self, post: int) -> str:
        return self.folded[self.lines[post, 0] : self.lines[post, 1]]

    def span(self, post: int) -> slice:
        return slice(self.spans[post, 0], self.spans[post, 1])

    def by_post(self, column: NDArray[Any], wanted: Mask) -> list[NDArray[Any]]:
        """Each post's part of a column that has an entry for every token. The parts are views of one array."""
        kept = np.flatnonzero(wanted)
        values = column[kept]
        return [values[first:last] for first, last in kept.searchsorted(self.spans).tolist()]

    def positions(self) -> Ints:
        return np.stack([self.starts, self.ends], axis=1)

    def words(self, post: int, up_to: int = NUMBER) -> list[str]:
        """The post's folded tokens whose kind is at most `up_to`."""
        span = self.span(post)
        kept = self.kinds[span] <= up_to
        bounds = zip(self.starts[span][kept].tolist(), self.ends[span][kept].tolist(), strict=True)
        return [self.folded[start:end] for start, end in bounds]


def tokenize(texts: Sequence[str], language: Language) -> Tokens:
    cleaned = language.clean_lines(texts)
    codes = fold_codes(cleaned)
    starts = word_starts(codes, language.segment) if language.segment else np.zeros(len(codes) + 1, np.bool_)
    return Tokens(cleaned, codes, *_scan(codes, starts, len(texts), sort_table(), _stop_table(language)))


@cache
def _stop_table(language: Language) -> Hashes:
    return index_table(hash_words(language.stop_words))


@kernel
def _sort(code: np.uint32, sorts: Bytes) -> int:
    return int(sorts[code]) if code < PLANE else SYMBOL


@kernel
def _word_end(codes: Codes, start: int, cuts: Mask, sorts: Bytes) -> int:
    """Words hold apostrophes, and numbers their separators. Only Han text is cut where the segmenter says."""
    end, last = start + 1, _sort(codes[start], sorts)
    while True:
        code, sort = codes[end], _sort(codes[end], sorts)
        if sort >= DIGIT:
            if (sort == HAN) != (last == HAN) or (sort == HAN and cuts[end]):
                return end
            last = sort
        elif code == APOSTROPHE:
            if last != LATIN or _sort(codes[end + 1], sorts) != LATIN:
                return end
        elif code == COMMA or code == FULL_STOP:  # noqa: SIM109 (numba compares tuples slowly)
            if last != DIGIT or _sort(codes[end + 1], sorts) != DIGIT:
                return end
        elif code != UNDERSCORE or codes[start] != AT:
            return end
        end += 1


@kernel
def _scan(
    codes: Codes, cuts: Mask, posts: int, sorts: Bytes, stop_words: Hashes
) -> tuple[Ints, Ints, Ints, Ints, Hashes, Bytes, Hashes, Ints]:
    lines, spans = np.zeros((posts + 1, 2), np.int64), np.zeros((posts + 1, 2), np.int64)
    starts, ends = np.empty(len(codes), np.int64), np.empty(len(codes), np.int64)
    hashes, kinds = np.empty(len(codes), np.uint64), np.empty(len(codes), np.uint8)
    fingerprints, letters = np.full(posts, SEED), np.zeros((posts, OTHER_LETTER + 1), np.int64)
    post = count = start = 0
    while post < posts:
        sort = _sort(codes[start], sorts)
        if sort == SPACE:
            if codes[start] == NEWLINE:
                lines[post, 1], spans[post, 1] = start, count
                post += 1
                lines[post, 0], spans[post, 0] = start + 1, count
            start += 1
            continue
        mention = codes[start] == AT and DIGIT <= _sort(codes[start + 1], sorts) <= LATIN
        end = _word_end(codes, start, cuts, sorts) if mention or sort != SYMBOL else start + 1
        hashed = hash_codes(codes, start, end)
        if sort == SYMBOL:
            kinds[count] = MENTION if mention else PUNCTUATION
        else:
            stop = end - start == 1 or find(stop_words, hashed) != ABSENT
            kinds[count] = NUMBER if sort == DIGIT else STOP_WORD if stop else WORD
            fingerprints[post] = combine(fingerprints[post], hashed)
            letters[post, sort] += end - start
        starts[count], ends[count], hashes[count] = start, end, hashed
        count += 1
        start = end
    lines, spans = lines[:posts], spans[:posts]
    return lines, spans, starts[:count], ends[:count], hashes[:count], kinds[:count], fingerprints, letters
