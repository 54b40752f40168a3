"""The flags that say how to read a file, for every command that takes one."""

import functools
from collections.abc import Callable
from dataclasses import fields
from datetime import UTC, datetime, tzinfo
from typing import Any, get_args

import click

from crisiswire_server.files.options import FileType, ReadOptions
from crisiswire_server.files.spellings import parse_zone


def timezone_named(name: str) -> tzinfo:
    from dateutil import tz

    zone = tz.tzlocal() if name.lower() == "local" else parse_zone(name) or ("/" in name and tz.gettz(name))
    if not zone:
        raise ValueError(f"{name!r} is not a time zone such as UTC, Asia/Shanghai, +08:00 or local")
    return zone


def _moment(text: str) -> datetime:
    try:
        return datetime.now(UTC) if text.lower() == "now" else datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(f"{text!r} is not a time such as 2024-03-01T18:00+08:00, or now") from None


def encoding_name(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise ValueError(f"{name!r} is not an encoding such as utf-8, gb18030, big5 or cp1252") from None
    return name


_FLAGS = [
    *(
        click.option(f"--{role}-column", metavar="NAME", help=f"The column, or dotted JSON path, with the {role}.")
        for role in ("text", "id", "time", "author")
    ),
    click.option(
        "--timezone",
        type=timezone_named,
        metavar="ZONE",
        help="The zone of times that state none: UTC, Asia/Shanghai, +08:00 or local.",
    ),
    click.option("--day-first", "date_order", flag_value="day", help="01/02/2024 is 1 February."),
    click.option("--month-first", "date_order", flag_value="month", help="01/02/2024 is 2 January."),
    click.option("--year-first", "date_order", flag_value="year", help="24/01/02 is 2 January 2024."),
    click.option(
        "--relative-to",
        type=_moment,
        metavar="TIME",
        help="When the file was collected, for times such as '5 minutes ago': an ISO 8601 time, or now.",
    ),
    click.option("--encoding", type=encoding_name, metavar="NAME", help="The file's encoding. Detected by default."),
    click.option("--file-type", type=click.Choice(get_args(FileType)), help="The file's type. Detected by default."),
    click.option("--sheet", metavar="NAME", help="The sheet to read, if several hold posts."),
]


def file_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the flags to a command, which gets them as one argument, `read_options`."""

    @functools.wraps(command)
    def with_read_options(*args: Any, **kwargs: Any) -> Any:
        options = ReadOptions(**{field.name: kwargs.pop(field.name) for field in fields(ReadOptions)})
        return command(*args, read_options=options, **kwargs)

    for flag in reversed(_FLAGS):
        with_read_options = flag(with_read_options)
    return with_read_options
