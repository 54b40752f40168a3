"""Times and places. Every text is fictional."""

import pytest

from crisiswire_engine.tasa.extraction_scores import score_extraction
from crisiswire_engine.tasa.times import find_times
from crisiswire_engine.text.characters import fold


def found(find, text):
    return [text[start:end] for start, end in find(fold(text))]


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("08月08日21时19分发生地震", ["08月08日21时19分"]),
        ("截至５日２０时３０分，转移300人", ["截至５日２０时３０分"]),
        ("昨天下午1点多起火，今晚扑灭", ["昨天下午1点多", "今晚"]),
        ("发布于2030-07-24 18:50", ["2030-07-24 18:50"]),
        ("當地時間三月五日凌晨兩點", ["當地時間三月五日凌晨兩點"]),
        ("6月下旬以来连续降雨", ["6月下旬"]),
        ("水深一点，3号楼等了5小时，6.8级，第3日", []),
    ],
)
def test_times(text, times):
    assert found(find_times, text) == times


def test_scores_worked_out_by_hand():
    scores = score_extraction(
        [
            ("昨天下午，成都市区外的公路上起火，持续3小时", ["昨天下午", "3小时"], ["公路上"]),
            ("今晚雅安有雨，乐山北面也有", ["今晚"], ["雅安", "乐山北面"]),
        ]
    )
    assert scores["times, exact"] == pytest.approx((1, 2 / 3, 0.8))
    scores = score_extraction([("四川省成都市发生火灾，现场浓烟滚滚", [], ["成都市", "现场"])])
    assert scores["places, overlap"] == pytest.approx((1, 1 / 2, 2 / 3))


def test_no_examples_score_zero():
    assert set(score_extraction([]).values()) == {(0, 0, 0)}
