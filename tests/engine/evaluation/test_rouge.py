"""ROUGE on cases worked out by hand, and against plain definitions. All posts are fictional."""

from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crisiswire_engine.evaluation.rouge import MEASURES, Passage, one_against_the_others, rouge

QUICK = settings(derandomize=True, max_examples=60, deadline=None, database=None)
WORDS = st.lists(st.sampled_from("abcd水火"), min_size=1, max_size=9)


def score(summary, *references):
    return rouge(Passage(summary.split("\n")), [Passage(reference.split("\n")) for reference in references])


def test_english_by_hand():
    scores = score("the gunman killed police", "police killed the gunman today")
    assert scores["ROUGE-1"] == pytest.approx((4 / 4, 4 / 5, 8 / 9))
    assert scores["ROUGE-2"] == pytest.approx((1 / 3, 1 / 4, 2 / 7))
    assert scores["ROUGE-L"] == pytest.approx((2 / 4, 2 / 5, 4 / 9))
    # One skip pair (the gunman) and four words, of 6 + 4 offered and 10 + 5 wanted.
    assert scores["ROUGE-SU4"] == pytest.approx((5 / 10, 5 / 15, 10 / 25))


def test_chinese_by_hand():
    # 东 村 12 人 受 伤, against 12 人 在 东 村 被 困.
    scores = score("东村12人受伤。", "12人在东村被困！")
    assert scores["ROUGE-1"] == pytest.approx((4 / 6, 4 / 7, 8 / 13))
    assert scores["ROUGE-2"] == pytest.approx((2 / 5, 2 / 6, 4 / 11))
    assert scores["ROUGE-L"] == pytest.approx((2 / 6, 2 / 7, 4 / 13))
    # Two skip pairs and four words, of 15 + 6 and 20 + 7.
    assert scores["ROUGE-SU4"] == pytest.approx((6 / 21, 6 / 27, 12 / 48))


def test_rouge_l_unites_the_matches_of_each_line():
    assert score("a b f g h\na c h i e", "a b c d e")["ROUGE-L"] == pytest.approx((4 / 10, 4 / 5, 8 / 15))
    assert score("c d\na b", "a b\nc d")["ROUGE-L"].f == 1


def test_a_word_is_matched_no_more_often_than_either_side_has_it():
    for measure in "ROUGE-1", "ROUGE-L":
        assert score("flood", "flood\nflood\nflood")[measure] == pytest.approx((1, 1 / 3, 1 / 2))
        assert score("flood\nflood\nflood", "flood")[measure] == pytest.approx((1 / 3, 1, 1 / 2))


@pytest.mark.parametrize(
    ("summary", "reference"),
    [
        ("RT @desk: #Bridges FLOODED &amp; closed https://example.org/1", "bridge flooding, closed"),
        ("東村１２人受傷", "东村 12 人受伤"),
        ("#东村#道路http://example.org/a中断", "东村道路中断"),
    ],
)
def test_markup_case_stems_and_script_make_no_difference(summary, reference):
    assert {each.f for each in score(summary, reference).values()} == {1}


def test_no_words_score_nothing():
    assert {*score("", "a b").values(), *score("a b", "!").values(), *score("", "").values()} == {(0, 0, 0)}


def test_several_references_are_averaged_and_nobody_is_scored_against_themselves():
    assert score("a b", "a b", "c d")["ROUGE-2"].f == 0.5
    people = [Passage(["a b"]), Passage(["a b"]), Passage(["c d"])]
    assert one_against_the_others(people)["ROUGE-2"].f == pytest.approx(1 / 3)


@QUICK
@given(WORDS, WORDS)
def test_agrees_with_the_definitions(ours, theirs):
    def units(words, size, span):
        picks = combinations(range(len(words)), size)
        return Counter(tuple(words[i] for i in pick) for pick in picks if pick[-1] - pick[0] <= span)

    def f(one, other):
        return 2 * (one & other).total() / max(one.total() + other.total(), 1)

    longest = max((size for size in range(1, 10) if units(ours, size, 9) & units(theirs, size, 9)), default=0)
    expected = (
        f(units(ours, 1, 0), units(theirs, 1, 0)),
        f(units(ours, 2, 1), units(theirs, 2, 1)),
        2 * longest / (len(ours) + len(theirs)),
        f(units(ours, 2, 5) + units(ours, 1, 0), units(theirs, 2, 5) + units(theirs, 1, 0)),
    )
    scores = score(" ".join(ours), " ".join(theirs))
    assert [scores[measure].f for measure in MEASURES] == pytest.approx(expected)
