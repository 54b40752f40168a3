"""Every phone number here is fictional."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crisiswire_engine.text.phones import find_phones, find_short_codes

SEEDED = settings(derandomize=True, max_examples=300, deadline=None)
FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")


def found(text, eager=False):
    return [text[start:end] for start, end, _ in find_phones(text, eager=eager)]


@pytest.mark.parametrize(
    "phone",
    """5550104477|555-010-4477|555.010.4477|(555) 010-4477|+1 (555) 010-4477|+44 20 7946 0958|01 99 00 12 34|555-0104
    |555 0104|555.0101|91 23 01 01|040-23450001|13800000001|138 0000 0001|138，0013，0101|138/0013/0101|66880101
    |+86 138 0000 0001|(+86)13800000001|１３８０００００００１|（0371）66000001|0371—66000001|0371 6600 0001
    |1-800-555-0101
    |一三八零零一三零一零一|٠١٠٠٥٥٥٠١٠١|138OO130101|98470 10101|0917 555 0101|+49 30 1234 0101
    |0086 13800130101|6688 0101
    |713 555 0101|+977-1-5550101|138_0013_0101|138 - 0013 - 0101|0371/66000001|400-555-0101
    |366/5550101|349.5550101""".replace("\n    ", "").split("|"),
)
@pytest.mark.parametrize("eager", [False, True])
def test_a_number_is_found_whole_whatever_stands_around_it(phone, eager):
    for post in (
        "{}",
        "Call {} now",
        "电话{}人员被困",
        "{}万先生",
        "Tel:{}.",
        "({}, Ana)",
        "楼顶{}人在等",
        "Ana {} please",
    ):
        assert found(post.format(phone), eager) == [phone], post


@st.composite
def spellings(draw):
    last = f"01{draw(st.integers(1, 99)):02}"
    code, *groups = draw(
        st.sampled_from(
            [("+86 ", "138", "0013"), ("+1 ", "713", "555"), ("", "020", "7946"), ("", "555"), ("", "6688")]
        )
    )
    gap = draw(st.sampled_from(["", " ", "-", ".", "–", " - ", "\xa0", "\u3000", "·", "－"]))
    phone = draw(st.sampled_from(["", code])) + gap.join([*groups, last])
    return phone.translate(FULL_WIDTH) if draw(st.booleans()) else phone


@SEEDED
@given(
    spellings(),
    st.sampled_from(["", "call ", "电话", "Ana: ", "三楼", "TX 77002, ", "7/24 21:30 "]),
    st.sampled_from(["", " now", "王先生", "。", " 5 people", " 12人被困", " 22:12", ", 3 kids"]),
    st.booleans(),
)
def test_any_spelling_is_found_and_nothing_beside_it(phone, before, after, eager):
    assert found(before + phone + after, eager) == [phone]


counts = st.builds(lambda number, zeros: number * 10**zeros, st.integers(1, 999), st.integers(2, 6))
units = st.sampled_from([" affected", " people", " homes", "人", "余人", "元", "户"])
written_counts = st.one_of(counts.map(str), counts.map("{:,}".format), counts.map(lambda n: f"{n:,}".replace(",", " ")))
ranges = st.builds(
    lambda low, more, dash: f"{low}{dash}{low + more}",
    st.integers(100, 9000),
    st.integers(1, 900),
    st.sampled_from("-–~"),
)
dates = st.builds(
    format,
    st.datetimes().map(lambda moment: moment.replace(year=2000 + moment.year % 10 * 4)),
    st.sampled_from(
        ["%Y-%m-%d", "%Y-%m-%d %H:%M:%S", "%d.%m.%Y", "%m/%d/%Y %H:%M", "%Y%m%d", "%Y.%m.%d", "%H:%M-%H:%M"]
    ),
)
postcodes = st.from_regex(r"TX [1-9][0-9]{4}(-[0-9]{4})?( [1-9] people)?|Kochi [1-9][0-9]{2} ?[0-9]{3}", fullmatch=True)
points = st.builds("{:.4f}, {:.5f}".format, st.floats(-90, 90), st.floats(-180, 180))


@SEEDED
@given(st.one_of(st.tuples(written_counts | ranges, units).map("".join), dates, postcodes, points), st.booleans())
def test_counts_ranges_dates_postcodes_and_points_stay(figure, eager):
    assert found(f"Update: {figure}.", eager) == []


@pytest.mark.parametrize(
    "text",
    [
        "转移1601234人，损失12345678元",
        "1234567 affected, calls for 1200000 meals",
        "from 2029-2031, 1000-2000 in the camp",
        "$15000001 in damage",
        "tolls so far: 7 9 11 15 16, then 20 24 31 40",
        "https://example.org/status/1234567890123",
        "call 911",
        "at -0.2500, -0.00000",
        "-33.8688,-70.66930 and (-8.40951, -115.18892)",
        "Apt 1204 77002",
        "RT @ana31678380: safe",
        "一二三，加油",
    ],
)
def test_other_numbers_stay(text):
    assert found(text) == []


@pytest.mark.parametrize("gap", [" ", "/", "，", "、", "-", "\n", ""])
def test_numbers_in_a_row_are_told_apart(gap):
    assert found(f"13800000001{gap}13900000002{gap}13700000003") == ["13800000001", "13900000002", "13700000003"]


@pytest.mark.parametrize("phone", ["13800130101", "138-0013-0101", "0371-66000001", "7135550101", "+44 20 7946 0958"])
@pytest.mark.parametrize("after", ["5人被困", "12 people", "3楼"])
def test_a_number_ends_where_it_should_when_digits_follow(phone, after):
    assert found(phone + after) == [phone]


def test_lists_that_lost_their_line_breaks_are_told_apart():
    mobiles = [f"1380013010{last}" for last in range(6)]
    assert found("".join(mobiles)) == mobiles
    assert found(f"1、王{mobiles[0]}12、李{mobiles[1]}") == mobiles[:2]
    assert found("call 555-0101/555-0102, 055500103-055500104") == ["555-0101", "555-0102", "055500103", "055500104"]


def test_only_a_call_takes_a_doubtful_number():
    assert (found("5550101人被困", eager=True), found("5550101人被困")) == (["5550101"], [])


def test_a_number_in_a_chat_link_is_found():
    assert found("https://wa.me/17135550101") == ["17135550101"]


def test_short_codes_need_a_word_about_dialling():
    codes = find_short_codes("Helpline 1077, or call 713-555-0101. 112 dead. Calls for 150 people. 请拨打119")
    assert [code.digits for code in codes] == ["1077", "119"]


@SEEDED
@given(st.text("0123456789 -.,()+/:o人０一\n", max_size=60), st.booleans())
def test_spans_are_in_order_and_never_overlap(text, eager):
    edges = [edge for start, end, _ in find_phones(text, eager=eager) for edge in (start, end)]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(text) for edge in edges)
