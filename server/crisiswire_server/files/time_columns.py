"""Which column says when a post was written."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any, NamedTuple

from .names import (
    BEIJING,
    is_of_another_moment,
    is_of_something_else,
    is_weibo_search,
    plain,
    sounds_like_number,
    sounds_like_time,
    zone_in_name,
)
from .records import FileError, quoted
from .sample import Sample
from .spellings import NumericDate, Spelling, UnknownZone, parse_time, parse_zone

_CLOCK = re.compile(
    r"\s*(?:[上下中]午|凌晨|晚上)? ?\d\d?[:：]\d\d(?:[:：][\d.]+)? ?(?:[AaPp]\.?[Mm]\.?)?(?: ?[A-Z+-][\w:+-]*)?\s*"
)
_UNIX_TIME = re.compile(r"[12]\d{9}(?:\d{3}|\.\d+)?")
_NUMBER = re.compile(r"[\d.,]+")
# A day without its time, read in the wrong zone, can be this far from the moment.
_SAME_DAY = timedelta(hours=38)


class TimeColumns(NamedTuple):
    time: tuple[str, ...] = ()
    date: str | None = None
    """The column with the day, where `time` holds the time of day."""
    zone: tzinfo | None = None
    """The time zone that the layout or the column's name implies."""
    witness: str | None = None
    """The service's own time, where `time` is whatever the author's program said."""
    unused: tuple[str, ...] = ()


class _Times(NamedTuple):
    """A column that holds times."""

    name: str
    readings: list[list[datetime]]
    """For each record, the moments that it may mean. Those with no zone are put in UTC."""
    has_zone: bool
    only_days: bool


def choose_time(sample: Sample, named: tuple[str, ...], is_stated: bool) -> TimeColumns:
    """The best name counts, unless another column gives the same times more exactly."""
    found = {name: times for name in sample.names if (times := _times_in(sample, name, name in named))}
    usable = [found[name] for name in named if name in found]
    usable += [times for name, times in found.items() if name not in named and not is_of_another_moment(name)]
    time, date = named[:1], None
    if not is_stated and usable:
        if usable[0].name not in named:
            _check_agreement(usable)
        exact = (times for times in usable if times.has_zone and not times.only_days and _agree(times, usable[0]))
        with_clock = (times for times in usable if not times.only_days and _agree(times, usable[0]))
        best = next(exact, None) or next(with_clock, usable[0])
        time = (best.name,)
        if best.only_days and (clock := next((name for name in sample.names if _holds_clocks(sample, name)), None)):
            time, date = (clock,), best.name
    elif time and _holds_clocks(sample, time[0]):
        date = next((times.name for times in usable if times.only_days), None)
    elif not is_stated and not time:
        # Its values will be reported, since the time of the run would be a wrong one.
        time = tuple(name for name in sample.names if _holds_clocks(sample, name))[:1]
    witness = next((name for name in found if plain(name).endswith("indexedat")), None)
    if witness and not time and not is_stated:
        time, witness = (witness,), None
    zone = BEIJING if is_weibo_search(sample.names) else zone_in_name("".join(time)) or zone_in_name(date or "")
    witness = None if is_stated else witness
    unused = (
        name for name in found if name not in (*time, date, witness) and not (time and is_of_something_else(name))
    )
    return TimeColumns(time, date, zone, witness, tuple(unused))


def spelled_time(value: Any) -> tuple[Spelling, str] | None:
    """What a value says and the zone that it names, if it is a time."""
    text = str(value).strip()
    try:
        return (datetime.fromisoformat(text), "") if text[4:5] == "-" and "T" in text else parse_time(text)
    except UnknownZone as error:
        return spelled_time(text.replace(str(error), " "))
    except ValueError, OverflowError:
        return None


def _times_in(sample: Sample, name: str, is_named: bool) -> _Times | None:
    may_be_times = is_named or sounds_like_time(name)
    column = sample.column(name)
    first = sample.values(name)[:5]
    if not (may_be_times or any(map(_looks_like_date, first)) or _look_like_unix_times(name, first)):
        return None
    spelled = [None if value is None else spelled_time(value) for value in column]
    times = [each for each in spelled if each]
    if not times or (not is_named and 2 * len(times) < len(sample.values(name))):
        return None
    zone = zone_in_name(name)
    readings = [_readings(each[0], parse_zone(each[1]) or zone) if each else [] for each in spelled]
    has_zone = all(
        isinstance(time, datetime | NumericDate) and (zone or parse_zone(stated) or getattr(time, "tzinfo", None))
        for time, stated in times
    )
    moments = [moment for each in readings for moment in each]
    only_days = bool(moments) and not any(moment.hour or moment.minute or moment.second for moment in moments)
    return _Times(name, readings, has_zone, only_days)


def _looks_like_date(value: Any) -> bool:
    """Whatever its column is called. A number may be anything, and "3-4" is a range."""
    if not isinstance(value, str) or not 8 <= len(value) <= 60 or _NUMBER.fullmatch(value):
        return False
    spelled = spelled_time(value)
    return spelled is not None and (isinstance(spelled[0], datetime | NumericDate) or value.endswith("ago"))


def _look_like_unix_times(name: str, values: list[Any]) -> bool:
    """Under a name that says nothing, it takes several moments in the past that lie close together."""
    if len(values) < 2 or sounds_like_number(name) or not all(_UNIX_TIME.fullmatch(str(value)) for value in values):
        return False
    seconds = [int(str(value)[:10]) for value in values]
    return max(seconds) < datetime.now(UTC).timestamp() + 86_400 and max(seconds) - min(seconds) < 90 * 86_400


def _readings(spelling: Spelling, zone: tzinfo | None) -> list[datetime]:
    moments = spelling.readings.values() if isinstance(spelling, NumericDate) else [spelling]
    return [each.replace(tzinfo=each.tzinfo or zone or UTC) for each in moments if isinstance(each, datetime)]


def _agree(one: _Times, other: _Times) -> bool:
    pairs = ((these, those) for these, those in zip(one.readings, other.readings, strict=True) if these and those)
    return all(any(abs(this - that) <= _SAME_DAY for this in these for that in those) for these, those in pairs)


def _check_agreement(columns: list[_Times]) -> None:
    if others := [times.name for times in columns if not _agree(times, columns[0])]:
        names = ", ".join(map(quoted, [columns[0].name, *others]))
        raise FileError(f"has several columns of times ({names}); name the posts' own with --time-column")


def _holds_clocks(sample: Sample, name: str) -> bool:
    values = sample.values(name)
    is_clock = sounds_like_time(name) or plain(name) in ("hour", "clock", "hora", "heure", "uhrzeit", "zeit")
    return (
        is_clock
        and not is_of_another_moment(name)
        and 2 * sum(bool(_CLOCK.fullmatch(str(v))) for v in values) > len(values)
    )
