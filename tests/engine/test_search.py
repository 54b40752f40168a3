import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crisiswire_engine.text.characters import fold
from crisiswire_engine.text.search import containing_all, query_terms

PIECES = st.lists(st.sampled_from([*"aAbiİ１1Ｂｂé É，#\n🌊", "災區", "灾", "abab"]), max_size=8).map("".join)


def found_in(texts, terms, **options):
    sizes = np.array([len(text.encode()) for text in texts], np.int64)
    mask = containing_all("".join(texts).encode(), sizes, terms, np.ones(len(texts), np.bool_), **options)
    return np.flatnonzero(mask).tolist()


@settings(derandomize=True, deadline=None)
@given(st.lists(PIECES, max_size=6), PIECES.filter(str.strip), st.data())
def test_the_quick_look_at_bytes_loses_no_match(texts, term, data):
    texts = [*texts, data.draw(PIECES) + " " + term, term]
    first = fold(term)[0]
    pattern = {True: "(?<![abié])", False: "(?<!1)" * (first == "1")}[first in "abié"] + re.escape(fold(term))
    assert found_in(texts, [fold(term)]) == [at for at, text in enumerate(texts) if re.search(pattern, fold(text))]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        *[("FLOOD", [0, 1]), ("rain", [1]), ('"train stopped"', [0]), ("flood école", [1]), ("地震", [2])],
        *[("ped雨", []), ("flood, rain.", [1]), ("flood,rain", [1]), ("灾区，地震", [2]), ("1,200", [0]), (",", [0])],
    ],
)
def test_search(query, found):
    texts = ["Flooding: 1,200 on a train stopped", "雨 Rain and #flood at École 1 200", "災區發生地震了"]
    assert found_in(texts, query_terms(query)) == found


def test_a_whole_word_is_not_the_start_of_another():
    assert found_in(["Indiana floods", "in India.", "india"], ["India"], whole=True) == [1, 2]
