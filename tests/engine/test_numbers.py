import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crisiswire_engine.lang import LANGUAGES
from crisiswire_engine.lang.en.words import TENS, UNITS
from crisiswire_engine.text.numbers import LARGEST, read_number

ENGLISH, CHINESE = LANGUAGES["en"].words, LANGUAGES["zh"].words
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)


def in_english(number):
    for name, scale in ("million", 10**6), ("thousand", 1000), ("hundred", 100):
        if number >= scale:
            rest = number % scale
            tail = f" {'and ' * (rest < 100)}{in_english(rest)}" if rest else ""
            return f"{in_english(number // scale)} {name}{tail}"
    if number < 20:
        return UNITS.split()[number]
    return TENS.split()[number // 10 - 2] + (f"-{in_english(number % 10)}" if number % 10 else "")


def in_chinese(number):
    for name, scale in ("亿", 10**8), ("万", 10**4), ("千", 1000), ("百", 100), ("十", 10):
        if number >= scale:
            rest = number % scale
            tail = "零" * (rest < scale // 10) + in_chinese(rest) if rest else ""
            return in_chinese(number // scale) + name + tail
    return "零一二三四五六七八九"[number]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,200", 1200),
        ("1,20,000", 120_000),
        ("twenty-seven", 27),
        ("a dozen", 12),
        ("two dozen", 24),
        ("half a million", 500_000),
        ("1.2 million", 1_200_000),
        ("2.5 lakh", 250_000),
        ("40k", 40_000),
        ("fifteen hundred", 1500),
        *[
            (text, None)
            for text in ("7.2", "7.0", "1.200", "3,5", "007", "two three", "5th", "several hundred", "a", "")
        ],
    ],
)
def test_english_numbers(text, value):
    assert read_number(text, ENGLISH) == value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("四十六", 46),
        ("十二", 12),
        ("两", 2),
        ("1.2万", 12_000),
        ("3万5", 35_000),
        ("1万2千", 12_000),
        ("两百五", 250),
        ("一百零五", 105),
        ("10余万", 100_000),
        *[(text, None) for text in ("三四", "几十", "数百", "十几", "二三十", "万万")],
    ],
)
def test_chinese_numbers(text, value):
    assert read_number(text, CHINESE) == value


@seeded
@given(st.integers(1, LARGEST - 1) | st.integers(1, 20_000))
def test_every_way_of_writing_a_number_reads_back(number):
    assert read_number(in_english(number), ENGLISH) == number
    assert read_number(in_chinese(number), CHINESE) == number
    assert read_number(f"{number:,}", ENGLISH) == read_number(str(number), CHINESE) == number


@seeded
@given(st.lists(st.sampled_from([*"0139,. -十百万亿两零k٣²", "half", "dozen", "million", "twenty", "9" * 70])))
def test_any_text_gives_a_bounded_whole_number_or_none(pieces):
    for vocabulary in ENGLISH, CHINESE:
        value = read_number("".join(pieces), vocabulary)
        assert value is None or (type(value) is int and 0 <= value <= LARGEST)
