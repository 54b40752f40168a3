"""Spellings of times. All posts are fictional."""

import json
from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crisiswire_server.files import BadRow, FileError, FilePost

BEIJING = timezone(timedelta(hours=8))
MOMENT = datetime(2024, 3, 5, 14, 30, tzinfo=BEIJING)


@pytest.fixture(scope="session")
def times(read):
    def times(*values, **options):
        content = "".join(json.dumps({"text": "Road shut", "time": value}) + "\n" for value in values)
        return [
            result.time if isinstance(result, FilePost) else result for result in read(content, "a.jsonl", **options)
        ]

    return times


@pytest.mark.parametrize(
    "value",
    [
        "2024-03-05T06:30:00Z",
        "2024-03-05 14:30:00+0800",
        "2024-03-05 06:30:00 UTC",
        "2024/3/5 14:30 GMT+8",
        "2024-03-05 01:30 EST",
        "Tue Mar 05 06:30:00 +0000 2024",
        "Tue Mar 05 01:30:00 EST 2024",
        "Tue, 05 Mar 2024 06:30:00 GMT",
        "Tue Mar 05 2024 14:30:00 GMT+0800 (China Standard Time)",
        "Mar 5, 2024 · 6:30 AM UTC",
        "北京时间2024年3月5日14时30分",
        1709620200,
        "1709620200000",
        1709620200000000,
        1709620200.0,
    ],
)
def test_a_time_with_its_zone(times, value):
    assert times(value) == times(value, timezone=ZoneInfo("America/Lima")) == [MOMENT]


@pytest.mark.parametrize(
    "value",
    [
        "2024-03-05 14:30",
        " 2024/3/5 14:30:00 ",
        "2024.03.05 2:30 PM",
        "2024-03-05 14:30 CST",
        "Tue Mar 05 14:30:00 CST 2024",
        "5 March 2024 14:30",
        "05-Mar-24 14:30",
        "March 5th, 2024 at 2:30pm",
        "20240305143000",
        202403051430,
        45356.604166667,
        "45356,604166667",
        "2024年3月5日 14:30",
        "2024年03月05日14时30分00秒",
        "2024年3月5号 星期二 下午2点半",
        "2024/3/5 下午 02:30:00",
        "２０２４年３月５日　１４：３０",
        "二〇二四年三月五日十四時三十分",
    ],
)
def test_a_time_without_a_zone_needs_the_option(times, value):
    assert times(value, timezone=BEIJING) == [MOMENT]
    with pytest.raises(FileError, match=r"line 1: .*--timezone"):
        times(value)


@pytest.mark.parametrize(
    ("clock", "hours"),
    [("凌晨12点", 0), ("中午12点", 12), ("中午1点", 13), ("晚上12点", 24), ("12:00 AM", 0), ("12 pm", 12)],
)
def test_noon_and_midnight(times, clock, hours):
    assert times(f"2024-3-5 {clock}", timezone=UTC) == [datetime(2024, 3, 5, tzinfo=UTC) + timedelta(hours=hours)]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("刚刚", MOMENT),
        ("5分钟前", MOMENT - timedelta(minutes=5)),
        ("半小时前", MOMENT - timedelta(minutes=30)),
        ("an hour ago", MOMENT - timedelta(hours=1)),
        ("2d", MOMENT - timedelta(days=2)),
        ("今天 08:05", MOMENT.replace(hour=8, minute=5)),
        ("Yesterday at 2:30 PM", MOMENT - timedelta(days=1)),
        ("03月04日 14:30", MOMENT - timedelta(days=1)),
        ("12月31日 14:30", MOMENT.replace(year=2023, month=12, day=31)),
        ("Mar 1 14:30", MOMENT.replace(day=1)),
    ],
)
def test_a_relative_time_needs_the_option(times, value, expected):
    assert times(value, timezone=BEIJING, relative_to=MOMENT.astimezone(UTC)) == [expected]
    with pytest.raises(FileError, match="--relative-to"):
        times(value, timezone=BEIJING)


@pytest.mark.parametrize(
    ("values", "first"),
    [
        (["01/02/2024", "13/02/2024"], (2024, 2, 1)),
        (["01/02/2024 0:00", "2/13/2024 9:00"], (2024, 1, 2)),
        (["03.03.2024"], (2024, 3, 3)),
        (["14/03/24", "15/03/24"], (2024, 3, 14)),
        (["22-09-05", "22-09-06"], (2022, 9, 5)),
        (["3/4/24", "3/14/24"], (2024, 3, 4)),
    ],
)
def test_any_date_of_the_file_settles_the_order(times, values, first):
    assert times(*values, timezone=UTC)[0] == datetime(*first, tzinfo=UTC)


@pytest.mark.parametrize("values", [["01/02/2024", "03/04/2024"], ["13/02/2024", "01/02/2024", "02/13/2024"]])
def test_an_open_order_needs_the_option(times, values):
    with pytest.raises(FileError, match="--day-first or --month-first"):
        times(*values, timezone=UTC)


def test_a_date_against_the_stated_order_is_a_bad_row(times):
    first, second = times("01/02/2024", "13/02/2024", timezone=UTC, date_order="month")
    assert first == datetime(2024, 1, 2, tzinfo=UTC)
    assert "month first" in second.reason


@pytest.mark.parametrize(
    "value",
    ["soon", "14:30", "March 2024", "2024-02-30", "1.71E+12", 7, True, "9999-01-01T00:00Z", "9" * 5000, "2024-03-05"],
)
def test_a_later_time_that_cannot_be_read_is_one_bad_row(times, value):
    first, bad, last = times(1709620200, value, 1709620200)
    assert (first, type(bad), bad.line, last) == (MOMENT, BadRow, 2, MOMENT)


def test_a_missing_time_is_none(times):
    assert times(None, "", "N/A", "NaT") == [None] * 4


@pytest.mark.parametrize(
    "content",
    [
        "text,Time (UTC)\na,2024-03-05 06:30\n",
        "text,created_at_utc\na,2024-03-05 06:30\n",
        "内容,时间（北京时间）\na,2024-03-05 14:30\n",
        "text,date,time (UTC)\na,2024-03-05,6:30\n",
    ],
)
def test_the_header_may_name_the_zone_or_split_the_time(read, content):
    assert [post.time for post in read(content)] == [MOMENT]


FORMATS = [
    ("%Y/%m/%d %H:%M:%S", None),
    ("%Y年%m月%d日%H时%M分%S秒", None),
    ("%d.%m.%Y %H:%M:%S", "day"),
    ("%m/%d/%y %I:%M:%S %p", "month"),
    ("%y-%m-%d %H:%M:%S", "year"),
    ("%a, %d %b %Y %H:%M:%S %z", None),
    ("%B %d, %Y %I:%M:%S %p", None),
    ("%Y%m%d%H%M%S", None),
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.integers(10**9, 4 * 10**9), st.sampled_from(FORMATS), st.integers(-47, 56))
def test_a_time_is_read_back_as_it_was_written(times, seconds, spelling, quarters):
    zone = timezone(timedelta(minutes=15 * quarters))
    moment = datetime.fromtimestamp(seconds, zone)
    written = [moment.strftime(spelling[0]), seconds, str(seconds * 1000)]
    assert times(*written, timezone=zone, date_order=spelling[1]) == [moment] * 3


PIECES = "2024 03 5 31 99 0 : - / . + 年 月 日 点 下午 十 前 今天 Mar pm UTC CST ago h T ² ٣ ( ) 1e9 inf".split()


@settings(derandomize=True, deadline=None, max_examples=600)
@given(st.lists(st.sampled_from([*PIECES, " ", "2024-03-05 ", "10:30"]), max_size=8).map("".join))
def test_any_text_is_a_time_or_a_bad_row(times, value):
    [result] = times(value, timezone=UTC, date_order="day", relative_to=MOMENT)
    assert result is None or isinstance(result, BadRow) or 1969 <= result.astimezone(UTC).year <= 2100
