"""Finding words in posts as they were sent, in either language."""

import re
from collections.abc import Sequence

import numpy as np

from crisiswire_engine.kernel import Bytes, Codes, Ints, Mask, kernel
from crisiswire_engine.text.characters import DIGIT, LATIN, PLANE, fold_codes, sort_table

QUERY_TERM = re.compile(r'["“]([^"“”]+)["”]|([^\s"“”]+)')


def query_terms(words: str) -> list[str]:
    """Words apart from each other, except within quotes."""
    return [term for phrase, word in QUERY_TERM.findall(words) if (term := (phrase or word).strip())]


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
