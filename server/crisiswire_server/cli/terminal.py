"""Writing to a terminal, where a post must never move the cursor or reverse the text around it."""

import json
import re
import sys
import threading
from contextlib import suppress
from datetime import UTC
from typing import Any

import click
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp
from tqdm import tqdm

from crisiswire.arguments import enum_names

# Controls, marks of direction, line separators, and the surrogates that stand for bad bytes in a file's name.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

# The default lock is shared between processes, and starts one more to look after it.
tqdm.set_lock(threading.RLock())


def plain(text: str) -> str:
    """The text as one harmless line."""
    return _UNSAFE.sub(" ", text)


def show(*lines: str) -> None:
    click.echo("\n".join(map(plain, lines)))


def show_json(value: Message | dict[str, Any]) -> None:
    if isinstance(value, Message):
        value = MessageToDict(value, always_print_fields_with_no_presence=True)
    click.echo(_UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False)))


def note(line: str) -> None:
    """A line on standard error, above any progress bar."""
    tqdm.write(plain(line), sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def local_time(stamp: Timestamp) -> str:
    time = stamp.ToDatetime(UTC)
    with suppress(OverflowError, ValueError):  # The first and last days of the calendar stay in UTC.
        time = time.astimezone()
    return f"{time:%Y-%m-%d %H:%M %Z}"


def label(enum: Any, value: int) -> str:
    """CATEGORY_AFFECTED_PEOPLE is "affected people". Unset values, and those of a newer server, have no label."""
    return next((name.replace("_", " ") for name, known in enum_names(enum).items() if known == value), "")


def joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def confirm_erasing(what: str) -> None:
    if not sys.stdin.isatty():
        raise ValueError(f"this would erase {what} for good; give --yes to do so")
    click.confirm(plain(f"Erase {what} for good?"), abort=True, err=True)
