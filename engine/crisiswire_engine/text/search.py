"""Finding words in posts as they were sent, in either language."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from crisiswire_engine.kernel import Bytes, Codes, Ints, Mask, indices, kernel
from crisiswire_engine.text.characters import DIGIT, LATIN, PLANE, fold_codes, fold_table, sort_table

QUERY_TERM = re.compile(r'["“]([^"“”]+)["”]|([^\s"“”]+)')
TELLING_CHARACTERS = 2
LAST_ASCII = 0x7F


def query_terms(words: str) -> list[str]:
    """Words apart from each other, except within quotes."""
    return [term for phrase, word in QUERY_TERM.findall(words) if (term := (phrase or word).strip())]


def may_contain(encoded: bytes, sizes: Ints, terms: Sequence[str]) -> Mask:
    """Rules out, without decoding them, most of the posts that lack a term. They are in UTF-8, and `sizes` in bytes."""
    possible = np.ones(len(sizes), np.bool_)
    for endings in _telling_endings("".join(terms)):
        _require_ending(np.frombuffer(encoded, np.uint8), sizes, endings, possible)
    return possible


@lru_cache(64)
def _telling_endings(wanted: str) -> list[Bytes]:
    """For a few of the characters, the last two bytes of each way to write it. ASCII is too common to tell anything."""
    codes = [code for code in dict.fromkeys(fold_codes(wanted).tolist()) if code > LAST_ASCII][:TELLING_CHARACTERS]
    spellings = ({code, *np.flatnonzero(fold_table() == code).tolist()} for code in codes)
    return [np.array([list(chr(code).encode()[-2:]) for code in some], np.uint8) for some in spellings]


@kernel
def _require_ending(encoded: Bytes, sizes: Ints, endings: Bytes, possible: Mask) -> None:
    end = 0
    for post in range(len(sizes)):
        start, end, found = end, end + sizes[post], np.uint8(0)
        for ending in range(len(endings) if possible[post] and end > start else 0):
            last_but_one, last = endings[ending, 0], endings[ending, 1]
            for at in indices(start, end - 1):
                found |= np.uint8((encoded[at] == last_but_one) & (encoded[at + np.uint64(1)] == last))
        possible[post] = found


def containing_all(joined: str, lengths: Ints, terms: Sequence[str]) -> Mask:
    """Which of the posts, joined with nothing between them, have every term.

    A term in letters or digits matches at the start of a word: `flood` finds `flooding`, and `rain` not `train`.
    """
    codes, found = fold_codes(joined), np.ones(len(lengths), np.bool_)
    for term in terms:
        _require(codes, lengths, fold_codes(term), sort_table(), found)
    return found


@kernel
def _require(codes: Codes, lengths: Ints, term: Codes, sorts: Bytes, found: Mask) -> None:
    first, end = term[0], 0
    starts_word = first < PLANE and DIGIT <= sorts[first] <= LATIN
    for post in range(len(lengths)):
        text, end = codes[end : end + lengths[post]], end + lengths[post]
        if not found[post]:
            continue
        found[post] = False
        for start in range(len(text) - len(term) + 1):
            if text[start] != first:
                continue
            matched = 1
            while matched < len(term) and text[start + matched] == term[matched]:
                matched += 1
            if matched == len(term):
                before = text[start - 1] if start else np.uint32(0)
                if not (starts_word and before < PLANE and sorts[before] == sorts[first]):
                    found[post] = True
                    break
