"""Checks on requests that need no stream to be opened."""

from collections.abc import Sequence

from google.protobuf.duration_pb2 import Duration

from crisiswire.limits import MAX_AUTHOR_BYTES, MAX_NAME_CHARACTERS, MAX_TRUSTED_AUTHORS
from crisiswire.v1.post_pb2 import Language
from crisiswire_server.clock import SECOND
from crisiswire_server.errors import invalid, over_limit

LONGEST_RETENTION_SECONDS = 100 * 366 * 86_400


def check_name(name: str) -> None:
    if not name:
        raise invalid("the stream's name is empty")
    if len(name) > MAX_NAME_CHARACTERS:
        raise over_limit(f"the stream's name has {len(name):,} characters; the limit is {MAX_NAME_CHARACTERS}")
    if not name.isprintable() or name != name.strip():
        raise invalid(f"the stream's name {name!r} must be printable, with no space at either end")


def check_language(language: int) -> None:
    if language not in Language.DESCRIPTOR.values_by_number:
        raise invalid(f"there is no language {language}")


def check_count(field: str, value: int, most: int) -> None:
    if value < 0:
        raise invalid(f"{field} is {value}; it cannot be negative")
    if value > most:
        raise over_limit(f"{field} is {value:,}; the limit is {most:,}")


def retention_of(duration: Duration) -> int:
    if (duration.seconds or duration.nanos) and not 1 <= duration.seconds <= LONGEST_RETENTION_SECONDS:
        raise invalid("retention must be from one second to 100 years, or unset to keep posts for ever")
    return duration.seconds * SECOND


def authors_of(trusted: Sequence[str]) -> tuple[str, ...]:
    check_count("the number of trusted authors", len(trusted), MAX_TRUSTED_AUTHORS)
    if not all(0 < len(author.encode()) <= MAX_AUTHOR_BYTES for author in trusted):
        raise invalid(f"a trusted author's name must have from 1 to {MAX_AUTHOR_BYTES} bytes")
    return tuple(sorted(set(trusted)))
