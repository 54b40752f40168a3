"""A file's times as moments. What the file leaves open is asked for, never guessed."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta, tzinfo
from typing import Any

from .options import DateOrder, ReadOptions
from .records import quoted
from .spellings import DaysBack, NumericDate, Spelling, UnknownZone, Yearless, parse_time, parse_zone

_PLACEHOLDERS = frozenset(
    {"", "-", "--", "0", "n/a", "#n/a", "na", "nan", "nat", "null", "none", "unknown", "无", "未知"}
    | {"0000-00-00 00:00:00", "0001-01-01t00:00:00z"}
)
_FIRST_YEAR, _LAST_YEAR = 1970, 2099


class BadTime(ValueError):
    """The value is no time."""


class OpenTime(BadTime):
    """The value is a time, but an option has to say which."""


class Times:
    def __init__(self, options: ReadOptions, all_times: Callable[[], Iterable[Any]]) -> None:
        self._options = options
        self._all_times: Callable[[], Iterable[Any]] | None = all_times
        self._orders: set[DateOrder] = {options.date_order} if options.date_order else {"day", "month", "year"}

    def read(self, value: Any, implied_zone: tzinfo | None) -> datetime | None:
        try:
            moment = datetime.fromisoformat(value)
        except (TypeError, ValueError):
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
        except (ValueError, OverflowError):
            raise BadTime(f"cannot read the time {quoted(text)}") from None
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
        if zone := self._options.timezone or implied_zone:
            return zone
        raise OpenTime(
            f"the time {quoted(text)} has no time zone; name it with --timezone (such as UTC, Asia/Shanghai or local)"
        )

    def _in_file_order(self, spelled: NumericDate, text: str) -> datetime:
        """A file keeps to one order, so a date such as 31/01/2024 anywhere in it settles all the others."""
        if len(self._orders) > 1:
            if self._all_times and len(set(spelled.readings.values())) > 1:
                self._orders = self._orders_of_whole_file(self._all_times())
                self._all_times = None
            self._orders = self._orders & _plausible_orders(spelled) or self._orders
        moments = {moment for order, moment in spelled.readings.items() if order in self._orders}
        if len(moments) == 1:
            return moments.pop()
        if not moments:
            raise BadTime(f"the date {quoted(text)} does not have the {' or '.join(sorted(self._orders))} first")
        flags = " or ".join(f"--{order}-first" for order in spelled.readings if order in self._orders)
        raise OpenTime(f"the date {quoted(text)} can be read in several ways; give {flags}")

    def _orders_of_whole_file(self, values: Iterable[Any]) -> set[DateOrder]:
        orders = set(self._orders)
        for day in {str(value).strip().partition(" ")[0] for value in values}:
            with suppress(ValueError, OverflowError, UnknownZone):
                if isinstance(spelling := parse_time(day.rstrip(","))[0], NumericDate):
                    orders &= _plausible_orders(spelling)
        if not orders:
            raise OpenTime("some dates have the day first and some the month; give --day-first or --month-first")
        return orders

    def _count_back(self, spelling: Spelling, text: str, implied_zone: tzinfo | None) -> datetime:
        now = self._options.relative_to
        if now is None:
            raise OpenTime(f"the time {quoted(text)} depends on when it was collected; give that with --relative-to")
        zone = self._zone(text, implied_zone or now.tzinfo)
        now = now.astimezone(zone) if now.tzinfo else _in_zone(now, zone)
        if isinstance(spelling, timedelta):
            return datetime.fromtimestamp(now.timestamp() - spelling.total_seconds(), zone)
        if isinstance(spelling, DaysBack):
            return datetime.combine(now.date() - timedelta(days=spelling.days), spelling.clock, zone)
        assert isinstance(spelling, Yearless)
        day = spelling.moment
        year = now.year - ((day.month, day.day) > (now.month, now.day))
        return day.replace(year=year, tzinfo=day.tzinfo or zone)


def _plausible_orders(spelled: NumericDate) -> set[DateOrder]:
    """Posts are not from the future, so a number that would be a year to come is the day."""
    this_year = date.today().year
    return {order for order, moment in spelled.readings.items() if moment.year <= this_year} or set(spelled.readings)


def _in_zone(moment: datetime, zone: tzinfo) -> datetime:
    # Several times as fast as `replace`.
    return datetime.combine(moment, moment.time(), zone)
