"""Every post here is fictional."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crisiswire_engine.lang import CHINESE, ENGLISH
from crisiswire_engine.reader import Classifier, factual_part
from crisiswire_engine.reader.fragments import sentences

FACT = "40 people have died in the earthquake."
CHINESE_FACT = "地震已造成15人遇难，40人受伤。"


def trimmed(text, language=ENGLISH):
    return factual_part(text, Classifier.shipped(language))


def test_sentiment_goes_and_the_fact_stays():
    assert trimmed(f"{FACT} May God have mercy on their souls.") == FACT
    assert trimmed(f"Praying for everyone! {FACT} Stay strong.") == FACT
    assert trimmed(f"{CHINESE_FACT}愿大家平安，加油！", CHINESE) == CHINESE_FACT


@pytest.mark.parametrize(
    "rest",
    [
        "Thank God this is not true.",
        "Thankfully that was fake, bless you all.",
        "Sorry everyone, I was wrong.",
        "God, is this real?",
        "Prayers and love, call 555-0100.",
        "Pray and write to help@example.org.",
        "Praying for them all, a year ago today.",
        "Just kidding.",
        "Pray for the missing.",
        "Or so they think.",
        "That was in Peru.",
        "Praying for Peru.",
        "Thank God everyone is safe.",
        "I hope.",
        '"We are so sad. Pray for us all. God bless," the mayor wrote.',
        "(So sad. Pray for them. God bless.)",
    ],
)
def test_what_bears_on_the_fact_stays(rest):
    assert trimmed(f"{FACT} {rest}") == f"{FACT} {rest}"


@pytest.mark.parametrize(
    "rest", ["幸好是谣言，愿平安！", "这是真的吗？", "愿平安，电话13800000000。", "这是去年的事，愿平安。"]
)
def test_what_bears_on_a_chinese_fact_stays(rest):
    assert trimmed(CHINESE_FACT + rest, CHINESE) == CHINESE_FACT + rest


def test_a_post_with_no_fact_is_left_whole():
    assert trimmed("So sad. Praying for everyone.") == "So sad. Praying for everyone."
    assert trimmed("") == ""


@pytest.mark.parametrize(
    ("language", "pieces"),
    [
        (ENGLISH, ["A 6 . 8 quake hit.", " Stay safe"]),
        (ENGLISH, ["It's bad.", " He wrote 'Go. Now. Please' twice.", " They're gone"]),
        (ENGLISH, ["Shut (all day. Maybe [more. Or less] too) now!", " Go"]),
        (ENGLISH, ["An open “quotation. Never closed. So never cut"]),
        (CHINESE, ["【快讯！桥断了】他说：“快走。别回头。”", "大家撤了。"]),
    ],
)
def test_no_cut_falls_in_a_number_a_bracket_or_a_quotation(language, pieces):
    assert sentences("".join(pieces), language) == pieces


PARTS = [FACT, "God bless you all.", "So sad!", "Not true.", "Really?", "(", ")", '"', "Ring 555 0100.", "6.", "8"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=8).map(" ".join))
def test_trimming_loses_no_figure_denial_or_question(text):
    result = trimmed(text)
    assert "".join(sentences(text, ENGLISH)) == text
    assert re.findall(r"\d+|Not|\?", result) == re.findall(r"\d+|Not|\?", text)
    assert result.count("(") - result.count(")") == text.count("(") - text.count(")")


@pytest.mark.parametrize("unit", ["(", "a. ", "!", "1. ", "'"])
def test_a_long_repetitive_post_is_left_whole(unit):
    text = (unit * (32_000 // len(unit))).strip()
    assert trimmed(text) == text


@pytest.mark.parametrize("language", [ENGLISH, CHINESE])
def test_a_long_run_of_stops_is_read_once(language):
    """Trying again from each of them would take hours, which the suite's time limit catches."""
    assert len(language.sentence_end.findall("!?" * 2_000_000 + "x")) == (language is CHINESE)
