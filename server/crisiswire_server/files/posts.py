"""Records as posts."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any

from .bluesky import trusted_time
from .columns import Columns, choose_columns
from .ids import Ids
from .mastodon import NOT_PUBLIC, is_private
from .nested import first_value
from .options import DEFAULT_OPTIONS, ReadOptions
from .records import BadRow, FileError, FilePost, Note, Progress, Record, Row, SkippedRow, quoted
from .rows import naming_file, read_records
from .sample import Sample
from .source import can_be_read_twice
from .texts import ERASED, clean_text, from_html, unescaped, with_title
from .time_columns import TimeColumns
from .times import BadTime, OpenTime, Times
from .whereabouts import Point, link_from, point_at, point_in

_ROWS_TO_JUDGE_BY = 100
_MOST_SHAPES = 1024
_NAMES_IN_AUTHOR = ("username", "screen_name", "acct", "handle", "uniqueid", "unique_id", "name", "nickname", "id")

type Result = FilePost | BadRow | SkippedRow


def read_posts(
    path: str | os.PathLike[str],
    options: ReadOptions = DEFAULT_OPTIONS,
    progress: Progress | None = None,
    note: Note | None = None,
) -> Iterator[Result]:
    """One result for each record of a file, or of standard input if `path` is `-`.

    `note` is told in one line which columns are used, unless their names leave nothing to say, and of an
    encoding other than Unicode.
    """
    return _PostReader(Path(path), options, note).read(progress)


class _PostReader:
    def __init__(self, path: Path, options: ReadOptions, note: Note | None) -> None:
        self._path = path
        self._options = options
        self._note = note
        self._sample: list[Mapping[str, Any]] = []
        self._shapes: dict[tuple[str, ...], Columns] = {}
        self._usual: Columns | None = None
        self._read_time = Times(options, self._all_times).read
        self._read_id = Ids(self._first_ids).read
        self._any_time_read = False

    def read(self, progress: Progress | None) -> Iterator[Result]:
        try:
            records = read_records(self._path, self._options, progress, self._note)
            for record in self._with_columns_checked(self._sampled(records)):
                yield self._post(record) if isinstance(record, Row) else record
        except FileError as error:
            raise naming_file(error, self._path) from None

    def _post(self, row: Row) -> Result:
        fields = row.fields
        columns = self._shapes.get(tuple(fields)) or self._columns(fields)
        if "visibility" in fields and is_private(fields):
            return SkippedRow(row.line, NOT_PUBLIC)
        text = _text(row, columns.text)
        if columns.title:
            text = with_title(_text(row, columns.title), text)
        if not text:
            return BadRow(row.line, "has no text")
        if text in ERASED:
            return SkippedRow(row.line, "a post that was deleted")
        try:
            time = self._time(fields, columns.times) if columns.times.time else None
        except BadTime as error:
            # If the first time is open, most are. A later one is an exception, and must not end a feed.
            if isinstance(error, OpenTime) and not self._any_time_read:
                raise FileError(f"line {row.line}: {error}") from None
            return BadRow(row.line, str(error))
        author = first_value(fields, columns.author)
        author = clean_text(first_value(author, _NAMES_IN_AUTHOR) if isinstance(author, dict) else author)
        post_id = self._read_id(first_value(fields, columns.id), text, time, author)
        link = _link(fields, columns, post_id) if columns.link or "bid" in fields or "uri" in fields else ""
        point = _point(fields, columns) if columns.coordinates or columns.position else None
        return FilePost(row.line, post_id, text, time, author, fields, link, point)

    def _time(self, fields: Mapping[str, Any], columns: TimeColumns) -> datetime | None:
        value = _time_value(fields, columns)
        if columns.witness:
            value = trusted_time(value, first_value(fields, (columns.witness,)))
        time = self._read_time(value, columns.zone)
        self._any_time_read = self._any_time_read or time is not None
        return time

    def _sampled(self, records: Iterator[Record]) -> Iterator[Record]:
        """The same records. A live feed is never waited on, so it is judged by its first."""
        held: list[Record] = []
        try:
            held.extend(islice(records, _ROWS_TO_JUDGE_BY if can_be_read_twice(self._path) else 1))
        except FileError as error:
            records = _raising(error)
        self._sample = [record.fields for record in held if isinstance(record, Row)]
        if self._sample:
            [(shape, _)] = Counter(map(tuple, self._sample)).most_common(1)
            usual = self._columns(next(fields for fields in self._sample if tuple(fields) == shape))
            self._usual = usual if usual.text else None
        return chain(held, records)

    def _columns(self, fields: Mapping[str, Any]) -> Columns:
        if (columns := self._shapes.get(tuple(fields))) is None:
            if len(self._shapes) == _MOST_SHAPES:
                self._shapes.clear()
            # Once the text has been found, a record without it is no reason to take another column.
            usual = self._usual
            by_content = usual is None or first_value(fields, usual.text) is not None
            others = self._sample if usual is None else self._sample[:10]
            columns = self._shapes[tuple(fields)] = choose_columns(Sample(fields, others), self._options, by_content)
        return columns

    def _with_columns_checked(self, records: Iterator[Record]) -> Iterator[Record]:
        """The same records, unless the file has no text column or lacks a column that an option names."""
        textless: list[Row] = []
        for record in records:
            if not isinstance(record, Row):
                yield record
            elif self._has_column(record, "text"):
                self._usual = columns = self._columns(record.fields)
                self._check_named_columns(record)
                if self._note and (line := columns.describe()):
                    self._note(line)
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
        columns = self._columns(row.fields)
        paths = {"text": columns.text + columns.title, "time": columns.times.time}.get(role, getattr(columns, role, ()))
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
        return (_time_value(row.fields, self._columns(row.fields).times) for row in self._look_ahead())

    def _first_ids(self) -> Iterator[Any]:
        return (first_value(fields, self._columns(fields).id) for fields in self._sample)


def _raising(error: FileError) -> Iterator[Record]:
    yield from ()
    raise error


def _text(row: Row, paths: tuple[str, ...]) -> str:
    value = first_value(row.fields, paths)
    if row.may_be_escaped and isinstance(value, str) and ("\\" in value or "<U+" in value):
        value = unescaped(value)
    return clean_text(from_html(value) if isinstance(value, str) and paths[0].endswith("html") else value)


def _time_value(fields: Mapping[str, Any], columns: TimeColumns) -> Any:
    value = first_value(fields, columns.time)
    if columns.date and (day := first_value(fields, (columns.date,))):
        clock = str(value or "").strip()
        if not clock or ":" in clock[:5]:
            return f"{str(day).strip().removesuffix(' 00:00:00')} {clock}"
    return value


def _link(fields: Mapping[str, Any], columns: Columns, post_id: str) -> str:
    for name in columns.link:
        if link := link_from(first_value(fields, (name,))):
            return link
    if columns.id == ("bid",) and str(user := fields.get("user_id")).isdecimal():
        return link_from(f"https://weibo.com/{user}/{post_id}")
    return link_from(fields.get("uri"))


def _point(fields: Mapping[str, Any], columns: Columns) -> Point | None:
    if columns.coordinates and (point := point_at(*(first_value(fields, (name,)) for name in columns.coordinates))):
        return point
    return next(filter(None, (point_in(name, first_value(fields, (name,))) for name in columns.position)), None)
