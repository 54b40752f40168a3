"""A file's times as moments. What the file leaves open is asked for, never guessed."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Any, get_args

from .options import DateOrder, ReadOptions
from .records import quoted
from .spellings import DaysBack, NumericDate, Spelling, UnknownZone, Yearless, parse_time, parse_zone

_PLACEHOLDERS = frozenset(
    {"", "-", "--", "0", "n/a", "#n/a", "na", "nan", "nat", "null", "none", "unknown", "无", "未知"}
    | {"0000-00-00 00:00:00", "0001-01-01t00:00:00z"}
)
_DAY_IN_DIGITS = re.compile(r"\s*+\d\d?(?: ?[-/.] ?\d{1,4}){2}")
_FIRST_YEAR, _LAST_YEAR = 1970, 2099


class BadTime(ValueError):
    """The value is no time."""


class OpenTime(BadTime):
    """The value is a time, but an option has to say which."""


class Times:
    def __init__(self, options: ReadOptions, all_times: Callable[[], Iterable[Any]]) -> None:
        self._options = options
        self._all_times: Callable[[], Iterable[Any]] | None = all_times
        self._orders: set[DateOrder] = {options.date_order} if options.date_order else set(get_args(DateOrder))

    def read(self, value: Any, implied_zone: tzinfo | None) -> datetime | None:
        try:
            moment = datetime.fromisoformat(value)
        except TypeError, ValueError:
            pass
        else:
            # A Unix time can pass for a compact ISO date, but not for one with a zone or hyphens.
            if _FIRST_YEAR <= moment.year <= _LAST_YEAR:
                if moment.tzinfo:
                    return moment
                if value[4] == "-":
                    return _in_zone(moment, self._zone(value, implied_zone))
        text = str(value).strip()
        if value is None or text.lower() in _PLACEHOLDERS:
            return None
        try:
            moment = self._read_spelled(text, implied_zone)
        except BadTime:
            raise
        except ValueError, OverflowError:
            raise BadTime(f"cannot read the time {quoted(text)} (--time-column names another column)") from None
        if not _FIRST_YEAR <= moment.year <= _LAST_YEAR:
            raise BadTime(f"the time {quoted(text)} is not between {_FIRST_YEAR} and {_LAST_YEAR}")
        return moment

    def _read_spelled(self, text: str, implied_zone: tzinfo | None) -> datetime:
        try:
            spelling, zone_name = parse_time(text)
        except UnknownZone as error:
            zone_name = str(error)
            spelling, _ = parse_time(text.replace(zone_name, " "))
        if isinstance(spelling, NumericDate):
            spelling = self._in_file_order(spelling, text)
        if isinstance(spelling, datetime) and spelling.tzinfo:
            return spelling
        zone = parse_zone(zone_name) if zone_name else None
        if not isinstance(spelling, datetime):
            return self._count_back(spelling, text, zone or implied_zone)
        if zone_name and not zone and not (self._options.timezone or implied_zone):
            raise OpenTime(f"the zone of {quoted(text)} could be several; name it with --timezone")
        return _in_zone(spelling, zone or self._zone(text, implied_zone))

    def _zone(self, text: str, implied_zone: tzinfo | None) -> tzinfo:
        if zone := implied_zone or self._options.timezone:
            return zone
        raise OpenTime(
            f"the time {quoted(text)} has no time zone; name it with --timezone (such as UTC, Asia/Shanghai or local)"
        )

    def _in_file_order(self, spelled: NumericDate, text: str) -> datetime:
        """A file keeps to one order, so a date such as 31/01/2024 anywhere in it settles all the others."""
        if len(self._orders) > 1:
            if self._all_times:
                values, self._all_times = self._all_times(), None
                self._orders = _orders_that_fit(values)
            self._orders = self._orders & _plausible_orders(spelled) or self._orders
        if not self._orders:
            raise OpenTime("some dates have the day first and some the month; give --day-first or --month-first")
        moments = {moment for order, moment in spelled.readings.items() if order in self._orders}
        if len(moments) == 1:
            return moments.pop()
        if not moments:
            raise BadTime(f"the date {quoted(text)} does not have the {' or '.join(sorted(self._orders))} first")
        flags = " or ".join(f"--{order}-first" for order in spelled.readings if order in self._orders)
        raise OpenTime(f"the date {quoted(text)} can be read in several ways; give {flags}")

    def _count_back(self, spelling: Spelling, text: str, implied_zone: tzinfo | None) -> datetime:
        now = self._options.relative_to
        if now is None:
            raise OpenTime(f"the time {quoted(text)} depends on when it was collected; give that with --relative-to")
        if not now.tzinfo:
            now = _in_zone(now, self._options.timezone or self._zone(text, implied_zone))
        if isinstance(spelling, timedelta):
            return now.astimezone(UTC) - spelling
        zone = self._zone(text, implied_zone)
        now = now.astimezone(zone)
        if isinstance(spelling, DaysBack):
            return datetime.combine(now.date() - timedelta(days=spelling.days), spelling.clock, zone)
        assert isinstance(spelling, Yearless)
        day = spelling.moment
        year = now.year - ((day.month, day.day) > (now.month, now.day))
        return day.replace(year=year, tzinfo=day.tzinfo or zone)


def _orders_that_fit(values: Iterable[Any]) -> set[DateOrder]:
    dates = []
    for day in {match[0] for value in values if (match := _DAY_IN_DIGITS.match(str(value)))}:
        with suppress(ValueError):
            if isinstance(spelling := parse_time(day)[0], NumericDate):
                dates.append(spelling)
    orders = set(get_args(DateOrder)).intersection(*map(_plausible_orders, dates))
    # 14/03/24 and 15/03/24 are two days of one year, and not the same day of two years.
    return {order for order in orders if len({day.readings[order].year for day in dates}) == 1} or orders


def _plausible_orders(spelled: NumericDate) -> set[DateOrder]:
    """Posts are not from the future, so a number that would be a year to come is the day."""
    this_year = date.today().year
    return {order for order, moment in spelled.readings.items() if moment.year <= this_year} or set(spelled.readings)


def _in_zone(moment: datetime, zone: tzinfo) -> datetime:
    # Several times as fast as `replace`.
    return datetime.combine(moment, moment.time(), zone)
