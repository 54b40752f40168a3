"""Which language a post is in: by its script, and within a script by the words that give a language away."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from crisiswire_engine.kernel import Bytes, Codes, Hashes, Ints, Mask, kernel
from crisiswire_engine.lang import CHINESE, ENGLISH, Language, foreign
from crisiswire_engine.sketches.hashing import code_points, find, hash_words, index_table
from crisiswire_engine.text.characters import HAN, KANA, LATIN, OTHER_LETTER, PLANE, fold, sort_table
from crisiswire_engine.text.tokens import Tokens, tokenize

LETTERS_A_CHARACTER = 3
"""A Han character says about as much as this many letters."""
A_SENTENCE = 36
HAN_A_JAPANESE_SIGN = 16
ENGLISH_WORD, PLEA, IN_NAMES, FIRST_FOREIGN = range(4)
FOREIGN_WORDS, PLEA_WEIGHT = 2, 4


def written_in(tokens: Tokens, language: Language, *, mainly: bool) -> Mask:
    """Which posts the language can read: with `mainly`, those that are mostly in it or have a sentence of it."""
    amounts = _amounts(tokens)
    rivals = np.maximum(amounts[:, KANA], amounts[:, OTHER_LETTER])
    if mainly:
        rivals = np.maximum(rivals, np.minimum(amounts.max(axis=1), A_SENTENCE))
    elif language is ENGLISH:
        # The handles and stray words of a Chinese post are no English.
        rivals = np.maximum(rivals, np.minimum(amounts[:, HAN], A_SENTENCE))
    lookalike = _japanese(tokens) if language is CHINESE else _other_latin(tokens) >= 0
    readable: Mask = (amounts[:, language.script] >= np.maximum(rivals, 1)) & ~lookalike
    return readable


def apparent_languages(texts: Sequence[str]) -> list[str]:
    """The English name of the language that each post seems to be in, or nothing where there is no telling."""
    tokens, latin = tokenize(texts, ENGLISH), [*foreign.LATIN_SCRIPT, "English"]
    signs = _amounts(tokens).argmax(axis=1).tolist(), _other_latin(tokens).tolist(), _japanese(tokens).tolist()
    return [
        {LATIN: latin[other], KANA: "Japanese", HAN: "Japanese" if japanese else "Chinese"}.get(script, "")
        for script, other, japanese in zip(*signs, strict=True)
    ]


def _amounts(tokens: Tokens) -> Ints:
    weights = np.zeros(tokens.letters.shape[1], np.int64)
    weights[[LATIN, HAN, KANA, OTHER_LETTER]] = 1, LETTERS_A_CHARACTER, LETTERS_A_CHARACTER, 1
    return tokens.letters * weights


def _other_latin(tokens: Tokens) -> Ints:
    """Each post's place among the foreign languages, or -1. Doubt goes to English, which terse calls are."""
    counts = _count_words(tokens.spans, tokens.hashes, _telling_words(), FIRST_FOREIGN + len(foreign.LATIN_SCRIPT))
    best, english = counts[:, FIRST_FOREIGN:].max(axis=1), counts[:, ENGLISH_WORD] + PLEA_WEIGHT * counts[:, PLEA]
    evidence = best + np.minimum(counts[:, IN_NAMES] / 2, best + 1)
    is_foreign = (best > 0) & (evidence >= FOREIGN_WORDS) & (evidence > 2 * english)
    return np.where(is_foreign, counts[:, FIRST_FOREIGN:].argmax(axis=1), -1)


def _japanese(tokens: Tokens) -> Mask:
    """A headline may have one kana in ten characters. Chinese borrows a few, which are no sign."""
    signs = _count_signs(tokens.lines, code_points(tokens.cleaned), _japanese_signs())
    japanese: Mask = signs * HAN_A_JAPANESE_SIGN > tokens.letters[:, HAN]
    return japanese


@cache
def _telling_words() -> Hashes:
    """Each word has a bit for every list that it is in."""
    english = " ".join(sorted(ENGLISH.stop_words - {"me", "no", "do", "so", "as", "via", "rt", "per", "he", "has"}))
    lists = [english + foreign.PLAIN_ENGLISH, foreign.PLEAS, foreign.IN_NAMES, *foreign.LATIN_SCRIPT.values()]
    bits: dict[str, int] = {}
    for bit, words in enumerate(lists):
        for word in fold(words).split():
            bits[word] = bits.get(word, 0) | 1 << bit
    return index_table(hash_words(bits), np.array(list(bits.values())))


@cache
def _japanese_signs() -> Bytes:
    signs: Bytes = (sort_table() == KANA).astype(np.uint8)
    signs[code_points(foreign.ONLY_JAPANESE)] = 1
    signs[code_points(foreign.PARTICLES)] = 3
    signs[code_points(foreign.BORROWED_KANA)] = 0
    return signs


@kernel
def _count_words(spans: Ints, hashes: Hashes, table: Hashes, lists: int) -> Ints:
    counts = np.zeros((len(spans), lists), np.int64)
    for post in range(len(spans)):
        for token in range(spans[post, 0], spans[post, 1]):
            bits = max(find(table, hashes[token]), 0)
            for bit in range(lists if bits else 0):
                counts[post, bit] += bits >> bit & 1
    return counts


@kernel
def _count_signs(lines: Ints, codes: Codes, signs: Bytes) -> Ints:
    counts = np.zeros(len(lines), np.int64)
    for post in range(len(lines)):
        for code in codes[lines[post, 0] : lines[post, 1]]:
            counts[post] += signs[min(code, np.uint32(PLANE - 1))]
    return counts
