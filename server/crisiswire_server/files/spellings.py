"""The ways of writing a time, each read as far as the text itself goes."""

import re
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from functools import partial
from typing import NamedTuple

from .chinese_times import in_western_notation
from .options import DateOrder

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
# A leap year, so that it has every day, and one that no post is from.
_NO_YEAR = 1904

# Abbreviations that mean one thing. CST, IST, BST and PST each name several zones.
_ZONE_HOURS = {"Z": 0, "UTC": 0, "UT": 0, "GMT": 0, "EST": -5, "EDT": -4, "MDT": -6, "PDT": -7, "CET": 1, "CEST": 2}
_ZONE_HOURS |= {"HKT": 8, "SGT": 8, "PHT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13}

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-])(\d\d?)(?::?(\d\d))?", re.IGNORECASE)
_ZONE_AT_END = re.compile(r"(?<=[\dm)]) ?((?:UTC|GMT)? ?[+-]\d\d?(?::?\d\d)?|(?![AP]M)[A-Z]{1,4})(?: \([^()]+\))?$")
_NUMERIC_DATE = re.compile(r"(\d{1,4}) ?[-/.] ?(\d\d?) ?[-/.] ?(\d{4}|\d\d?)(?![\d:])\.?")
_YEARLESS_DATE = re.compile(r"(\d\d?)月(\d\d?)[日号]?|(\d\d)-(\d\d)(?= |$)")
_MONTH_NAME = re.compile("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_TWITTER_TIME = re.compile(r"\w{3} (\w{3} \d\d \d\d:\d\d:\d\d [+-]\d{4} \d{4})")
_CLOCK = re.compile(r"(?:at )?(\d\d?)(?:[:.](\d\d?)(?:[:.](\d\d?)(?:[.,](\d+))?)?|(?= ?[ap]))(?: ?([ap])\.?m\.?)?")

_AGO = re.compile(r"(?:about )?(\d{1,4}|an?|半) ?([a-z]+|秒钟?|分钟?|个?小时|天|周|个?星期)(?: ago|[以之]?前)?")
_SECONDS_IN = {
    unit: seconds
    for units, seconds in [
        ("s sec secs second seconds 秒 秒钟", 1),
        ("m min mins minute minutes 分 分钟", 60),
        ("h hr hrs hour hours 小时 个小时", 3600),
        ("d day days 天", 86400),
        ("w week weeks 周 星期 个星期", 604800),
    ]
    for unit in units.split()
}
_DAYS_BACK = {"today": 0, "今天": 0, "今日": 0, "yesterday": 1, "昨天": 1, "昨日": 1, "前天": 2}


class NumericDate(NamedTuple):
    """A date such as 01/02/2024, under each order in which it is a date at all."""

    readings: dict[DateOrder, datetime]


class DaysBack(NamedTuple):
    days: int
    clock: time


class Yearless(NamedTuple):
    moment: datetime


Spelling = datetime | NumericDate | DaysBack | Yearless | timedelta
"""A timedelta is how long ago."""


def parse_zone(name: str) -> tzinfo | None:
    """An offset or an unambiguous abbreviation. GMT+8 is east of Greenwich, as people mean it and POSIX does not."""
    if offset := _OFFSET.fullmatch(name):
        distance = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-distance if offset[1] == "-" else distance)
    hours = _ZONE_HOURS.get(name.upper())
    return None if hours is None else timezone(timedelta(hours=hours))


def parse_time(text: str) -> tuple[Spelling, str]:
    """What the text says, and the zone that it names if any. Raises ValueError or OverflowError if it is no time."""
    if len(text) > 80:
        raise ValueError(text)
    if twitter := _TWITTER_TIME.fullmatch(text):
        return datetime.strptime(twitter[1], "%b %d %H:%M:%S %z %Y"), ""
    if not text.isascii():
        text = in_western_notation(text)
    text = " ".join(text.split())
    if _NUMBER.fullmatch(text):
        return _from_number(text.replace(",", ".")), ""
    zone = ""
    if (named := _ZONE_AT_END.search(text.replace("M ", "m "))) and ":" in text[: named.start()]:
        text, zone = text[: named.start()], named[1].strip()
    return _from_words(text), zone


def _from_number(digits: str) -> datetime:
    """The ranges cannot be confused: each covers the years from about 1990 to 2100 and no others."""
    if len(digits) in (8, 12, 14) and digits.isdigit() and digits[:2] in ("19", "20"):
        return datetime.fromisoformat(f"{digits[:8]}T{digits[8:] or '00'}")
    number = float(digits)
    if 32_874 <= number < 73_051:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 10**3, 10**6, 10**9):
        if 631_152_000 <= number / per_second < 4_102_444_800:
            return _EPOCH + timedelta(seconds=number / per_second)
    raise ValueError(digits)


def _from_words(text: str) -> Spelling:
    lowered = text.lower()
    if date := _NUMERIC_DATE.match(lowered):
        return _from_numeric_date(date[1], date[2], date[3], _clock(lowered[date.end() :]))
    if date := _YEARLESS_DATE.match(lowered):
        month, day = map(int, filter(None, date.groups()))
        return Yearless(datetime(_NO_YEAR, month, day) + _clock(lowered[date.end() :]))
    if lowered in ("now", "just now", "刚刚", "刚才"):
        return timedelta()
    if (ago := _AGO.fullmatch(lowered)) and ago[2] in _SECONDS_IN:
        count = 0.5 if ago[1] == "半" else int(ago[1]) if ago[1].isdigit() else 1
        return timedelta(seconds=count * _SECONDS_IN[ago[2]])
    for word, days in _DAYS_BACK.items():
        if lowered.startswith(word):
            carried, clock = divmod(_clock(lowered[len(word) :]), timedelta(days=1))
            return DaysBack(days - carried, (datetime.min + clock).time())
    return _from_month_name(text)


def _clock(text: str) -> timedelta:
    if not (text := text.strip(" ,t_-")):
        return timedelta()
    if not (clock := _CLOCK.fullmatch(text)):
        raise ValueError(text)
    hour, minute, second = int(clock[1]), int(clock[2] or 0), int(clock[3] or 0)
    if clock[5] and hour <= 12:
        hour = hour % 12 + (12 if clock[5] == "p" else 0)
    if hour > 24 or minute > 59 or second > 60:
        raise ValueError(text)
    return timedelta(0, hour * 3600 + minute * 60 + second + float(f"0.{clock[4] or 0}"))


def _from_numeric_date(first: str, second: str, third: str, clock: timedelta) -> datetime | NumericDate:
    if len(first) == 4:
        return datetime(int(first), int(second), int(third)) + clock
    orders: dict[DateOrder, tuple[str, str, str]] = {
        "day": (third, second, first),
        "month": (third, first, second),
        "year": (first, second, third),
    }
    readings = {}
    for order, (year, month, day) in orders.items():
        if len(year) in (2, 4) and len(day) <= 2:
            try:
                readings[order] = datetime(int(year.rjust(3, "0").rjust(4, "2")), int(month), int(day)) + clock
            except ValueError:
                continue
    if not readings:
        raise ValueError(first)
    return NumericDate(readings)


def _from_month_name(text: str) -> datetime | Yearless:
    from dateutil import parser

    # The parser takes whatever is missing from its default, so the month must be named and the day is checked.
    if not _MONTH_NAME.search(text):
        raise ValueError(text)
    # Twitter's web pages put a dot between the time and the date.
    text = re.sub(r"(?:UTC|GMT)(?=[+-])|·", "", text)
    parse = partial(parser.parse, text, dayfirst=text[:1].isdigit() and not text[:4].isdigit(), tzinfos=_known_zone)
    moment = parse(default=datetime(_NO_YEAR, 1, 1))
    if moment.day == 1 and parse(default=datetime(_NO_YEAR, 1, 2)).day != 1:
        raise ValueError(text)
    return Yearless(moment) if moment.year == _NO_YEAR else moment


def _known_zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name and not (zone := parse_zone(name)):
        raise UnknownZone(name)
    return zone if name else None


class UnknownZone(Exception):
    """A time names a zone in its middle, by an abbreviation that has several meanings."""
