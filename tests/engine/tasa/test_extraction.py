"""Times and places. Every text is fictional."""

import pytest

from crisiswire_engine.tasa.extraction_scores import score_extraction
from crisiswire_engine.tasa.places import find_places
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


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("9月5日四川雅安发生地震", ["四川雅安"]),
        ("映秀镇通信中断，震源深度10千米", ["映秀镇"]),
        ("地址：长沙市青石镇柳树村3组，有老人被困", ["长沙市青石镇柳树村3组"]),
        ("胜利路与云溪大道交叉口积水", ["胜利路", "云溪大道交叉口"]),
        ("桂花小区5号楼2单元停电", ["桂花小区5号楼2单元"]),
        ("臺灣花蓮縣發生地震", ["臺灣花蓮縣"]),
        ("成都市有雨，多个沿海城市停课", ["成都市"]),
        ("广西南宁有雨", ["广西南宁"]),
        ("灾区道路中断，低洼地区的小区和学校停电", []),
    ],
)
def test_places(text, places):
    assert found(find_places, text) == places


def test_scores_worked_out_by_hand():
    scores = score_extraction(
        [
            ("昨天下午，成都市区外的公路上起火，持续3小时", ["昨天下午", "3小时"], ["公路上"]),
            ("今晚雅安有雨，乐山北面也有", ["今晚"], ["雅安", "乐山北面"]),
        ]
    )
    assert scores["times, exact"] == pytest.approx((1, 2 / 3, 0.8))
    assert scores["places, exact"] == pytest.approx((1 / 3, 1 / 3, 1 / 3))
    assert scores["places, overlap"] == pytest.approx((2 / 3, 2 / 3, 2 / 3))


def test_no_examples_score_zero():
    assert set(score_extraction([]).values()) == {(0, 0, 0)}
