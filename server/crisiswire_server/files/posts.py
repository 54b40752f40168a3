"""Records as posts."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any
from unicodedata import normalize

from .columns import Columns, find_columns, first_value
from .ids import Ids
from .options import DEFAULT_OPTIONS, ReadOptions
from .records import BadRow, FileError, FilePost, Progress, Row, SkippedRow, quoted
from .rows import naming_file, read_records
from .source import can_be_read_twice
from .times import BadTime, OpenTime, Times

_ROWS_TO_JUDGE_BY = 100
# Composing accents takes quadratic time on a long run of them.
_LONGEST_COMPOSED = 2000
_NAMES_IN_AUTHOR = ("username", "screen_name", "acct", "handle", "name", "id")


def read_posts(
    path: str | os.PathLike[str], options: ReadOptions = DEFAULT_OPTIONS, progress: Progress | None = None
) -> Iterator[FilePost | BadRow | SkippedRow]:
    """One result for each record of a file, or of standard input if `path` is `-`."""
    return _PostReader(Path(path), options).read(progress)


class _PostReader:
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self._path = path
        self._options = options
        self._columns = lru_cache(maxsize=256)(lambda names: find_columns(names, options))

    def read(self, progress: Progress | None) -> Iterator[FilePost | BadRow | SkippedRow]:
        read_time = Times(self._options, self._all_times).read
        read_id = Ids(self._first_ids).read
        columns_of = self._columns
        any_time_read = False
        try:
            for row in self._with_columns_checked(read_records(self._path, self._options, progress)):
                if not isinstance(row, Row):
                    yield row
                    continue
                fields = row.fields
                columns = columns_of(tuple(fields))
                if not (text := _text(first_value(fields, columns.text))):
                    yield BadRow(row.line, "has no text")
                    continue
                time = None
                if columns.time:
                    try:
                        time = read_time(_time_value(fields, columns), columns.zone)
                    except BadTime as error:
                        # If the first time is open, most are. A later one is an exception, and must not end a feed.
                        if isinstance(error, OpenTime) and not any_time_read:
                            raise FileError(f"line {row.line}: {error}") from None
                        yield BadRow(row.line, str(error))
                        continue
                    any_time_read = any_time_read or time is not None
                author = _author(first_value(fields, columns.author))
                post_id = read_id(first_value(fields, columns.id), text, time, author)
                yield FilePost(row.line, post_id, text, time, author, fields)
        except FileError as error:
            raise naming_file(error, self._path) from None

    def _with_columns_checked(
        self, records: Iterator[Row | BadRow | SkippedRow]
    ) -> Iterator[Row | BadRow | SkippedRow]:
        """The same records, unless the file has no text column or lacks a column that an option names."""
        textless: list[Row] = []
        for record in records:
            if not isinstance(record, Row):
                yield record
            elif self._has_column(record, "text"):
                self._check_named_columns(record)
                yield from textless
                yield record
                yield from records
                return
            else:
                textless.append(record)
                if len(textless) == _ROWS_TO_JUDGE_BY:
                    break
        if textless:
            raise self._no_such_column("text", textless[0])

    def _check_named_columns(self, first: Row) -> None:
        for role in ("id", "time", "author"):
            rows = chain([first], self._look_ahead())
            if getattr(self._options, f"{role}_column") and not any(self._has_column(row, role) for row in rows):
                raise self._no_such_column(role, first)

    def _has_column(self, row: Row, role: str) -> bool:
        paths = getattr(self._columns(tuple(row.fields)), role)
        return any(path in row.fields for path in paths) or first_value(row.fields, paths) is not None

    def _no_such_column(self, role: str, row: Row) -> FileError:
        named = getattr(self._options, f"{role}_column")
        problem = f"has no column {quoted(named)}" if named else f"has no column that is known to hold the {role}"
        known = ", ".join(map(quoted, islice(row.fields, 30)))
        return FileError(f"{problem}; name one with --{role}-column (it has {known or 'none'})")

    def _look_ahead(self) -> Iterator[Row]:
        """The rows from the start again, or none from a pipe. Faults are left for the main reading to report."""
        if can_be_read_twice(self._path):
            with suppress(FileError):
                yield from (row for row in read_records(self._path, self._options, None) if isinstance(row, Row))

    def _all_times(self) -> Iterator[Any]:
        return (_time_value(row.fields, self._columns(tuple(row.fields))) for row in self._look_ahead())

    def _first_ids(self) -> Iterator[Any]:
        rows = islice(self._look_ahead(), _ROWS_TO_JUDGE_BY)
        return (first_value(row.fields, self._columns(tuple(row.fields)).id) for row in rows)


def _text(value: Any) -> str:
    if isinstance(value, str):
        text = value.replace("\0", "").strip()
        if text.isascii():
            return text
        text = text.replace("\xa0", " ")
        return normalize("NFC", text) if len(text) <= _LONGEST_COMPOSED else text
    return "" if value is None or isinstance(value, bool | dict | list) else str(value)


def _author(value: Any) -> str:
    return _text(first_value(value, _NAMES_IN_AUTHOR) if isinstance(value, dict) else value)


def _time_value(fields: Mapping[str, Any], columns: Columns) -> Any:
    value = first_value(fields, columns.time)
    if columns.date and (day := first_value(fields, (columns.date,))):
        clock = str(value or "").strip()
        if not clock or ":" in clock[:5]:
            return f"{str(day).strip().removesuffix(' 00:00:00')} {clock}"
    return value
