"""The flags that say what to ask a server for."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from datetime import UTC, datetime, timedelta
from functools import wraps
from typing import Any

import click

from crisiswire import Filter
from crisiswire.arguments import enum_names
from crisiswire.limits import MAX_ITEMS, MAX_NEEDS, MAX_WORDS
from crisiswire.v1.post_pb2 import Category
from crisiswire_server.cli.client_options import Command, with_flags

LARGEST_ID = 2**63 - 1

_DURATION = re.compile(r"([1-9]\d{0,6})([smhdw])")
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def choice_of(enum: Any) -> click.Choice[str]:
    return click.Choice([name.replace("_", "-") for name in enum_names(enum)])


def duration(text: str) -> timedelta:
    if not (found := _DURATION.fullmatch(text)):
        raise ValueError(f"{text!r} is not a length of time such as 90m, 12h or 30d")
    return timedelta(**{_UNITS[found[2]]: int(found[1])})


def moment(text: str) -> datetime:
    try:
        if _DURATION.fullmatch(text):
            return datetime.now(UTC) - duration(text)
        return datetime.fromisoformat(text).astimezone(UTC)
    except ValueError, OverflowError:
        raise ValueError(f"{text!r} is not a time such as 2024-03-14T18:00+08:00, or an age such as 2h") from None


def _since(text: str) -> int | datetime:
    return min(int(text), LARGEST_ID) if text.isdecimal() else moment(text)


def _area(text: str) -> tuple[float, ...]:
    with suppress(ValueError):
        if len(degrees := tuple(map(float, text.split(",")))) == 4:
            return degrees
    raise ValueError(f"{text!r} is not SOUTH,WEST,NORTH,EAST in degrees, such as 29.4,101.9,30.1,102.5")


def _settings(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if bad := [pair for pair in pairs if "=" not in pair]:
        raise click.BadParameter(f"{bad[0]!r} is not NAME=VALUE, such as dcbrts.clusters=60")
    return dict(pair.split("=", 1) for pair in pairs)


def gathered(name: str, make: Callable[..., Any], keys: list[str], *flags: Any) -> Callable[[Command], Command]:
    """Flags that reach a command as the one argument `name`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathering(**options: Any) -> None:
            given = {key: value for key in keys if (value := options.pop(key, None))}
            command(**options, **{name: make(**given)})

        return with_flags(gathering, *flags)

    return decorate


format_option = click.option(
    "--format", "style", type=click.Choice(["text", "json"]), default="text", help="json gives an object a line."
)
language_option = click.option(
    "--language",
    type=click.Choice(["en", "zh"]),
    help="The stream's language. By default each post goes by its script.",
)
preset_option = click.option("--preset", default="default", metavar="NAME", help="default, or paper.")
settings_option = click.option(
    "--set", "settings", multiple=True, metavar="NAME=VALUE", callback=_settings, help="A change to the preset."
)
since_option = click.option(
    "--since",
    type=_since,
    default="0",
    metavar="CURSOR|TIME",
    help="Only what is new since the summary that ended with this cursor, or since a time or an age.",
)
event_option = click.option("--event", default="", metavar="ID", help="Only this event.")


def report_language_option(flag: str) -> Callable[[Command], Command]:
    return click.option(
        flag, "written_in", type=click.Choice(["en", "zh"]), default="en", help="The language of headings and openings."
    )


limit_options = gathered(
    "limits",
    dict,
    ["max_items", "max_words", "max_needs"],
    click.option("--max-items", type=click.IntRange(1, MAX_ITEMS), help="Lines in the summary. [default: 20]"),
    click.option("--max-words", type=click.IntRange(1, MAX_WORDS), help="Words in those lines."),
    click.option("--max-needs", type=click.IntRange(1, MAX_NEEDS), help="Calls for help. [default: 20]"),
)
filter_options = gathered(
    "chosen",
    Filter,
    [field.name for field in fields(Filter)],
    click.option(
        "--from", "start_time", type=moment, metavar="TIME", help="Posts from this ISO 8601 time on, or an age: 2h."
    ),
    click.option("--until", "end_time", type=moment, metavar="TIME", help="Posts before this time."),
    click.option(
        "--category",
        "categories",
        type=choice_of(Category),
        multiple=True,
        help="Posts of this category. May be repeated.",
    ),
    click.option("--place", help="Posts that name this place, or a place inside it."),
    click.option("--area", type=_area, metavar="S,W,N,E", help="Posts from, or about a place in, this rectangle."),
    click.option("--words", help="Posts that have all of these words. Quotes make a phrase."),
    click.option("--author", help="Posts by this author."),
)
