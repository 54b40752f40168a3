"""Rows of cells, from a delimited file or a sheet, as records under their header."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .names import named_columns, normalize
from .options import ReadOptions
from .records import BadRow, FileError, Record, Row, SkippedRow
from .sample import count_words

HEADER_SEARCH_LINES = 50
_NO_HEADER = "has no header that names the text; give --text-column its name or number, or --file-type text"
_VALUE = re.compile(r"https?://|\d{6,}|.{0,12}\d(?:[-/.年] ?\d\d?[-/.月] ?\d|:\d\d(?!\)))")


class Header(NamedTuple):
    line: int
    names: list[str]
    text_index: int | None
    roles_found: int
    may_be_data: bool = False

    @property
    def merit(self) -> tuple[bool, int, int]:
        """Known names tell a header from a title. Where there are none, the widest row is the best guess."""
        return self.text_index is not None, self.roles_found, len(self.names)


def find_header(first_rows: Iterable[Sequence[str]], options: ReadOptions) -> Header | None:
    """The row that looks most like a header, or None if all are empty."""
    if options.text_column and options.text_column.isdecimal():
        return _numbered_columns(first_rows, options.text_column)
    best = None
    for line, cells in enumerate(first_rows, 1):
        header = _as_header(line, _names(cells), options)
        # Once a row names the text, a wider one is only data that happens to hold such a word.
        compared = 2 if best and best.text_index is not None else 3
        if header.names and (best is None or header.merit[:compared] > best.merit[:compared]):
            best = header
    return best


def _as_header(line: int, names: list[str], options: ReadOptions) -> Header:
    """A cell such as "Post" names no column if a time, an address or a sentence stands beside it."""
    named = named_columns(names, options)
    text = next((name for name in named.any_text if name in names), None)
    roles = named.roles_found
    is_sure = text and (options.text_column or (line == 1 and (roles > 1 or text == "text")))
    if not is_sure:
        has_sentence = any(count_words(name) > 4 and not name.endswith(("?", "？")) for name in names)
        if any(map(_VALUE.match, names)) or (has_sentence and roles < 2):
            return Header(line, names, None, 0, may_be_data=True)
    may_be_data = not roles and (len(names) < 2 or any(name.isdecimal() or count_words(name) > 2 for name in names))
    return Header(line, names, names.index(text) if text else None, roles, may_be_data)


def _numbered_columns(first_rows: Iterable[Sequence[str]], text_column: str) -> Header | None:
    """The stand-in for a header in a file that has none."""
    widths = Counter(len(cells) for cells in first_rows if any(cells))
    if not widths:
        return None
    names = [str(number) for number in range(1, widths.most_common(1)[0][0] + 1)]
    return Header(0, names, names.index(text_column) if text_column in names else None, 1)


def _names(cells: Sequence[str]) -> list[str]:
    names = [normalize(cell) for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def table_records(rows: Iterable[tuple[int, list[str]] | BadRow], header: Header) -> Iterator[Record]:
    """The rows below the header, which come with their line numbers."""
    if header.may_be_data:
        raise FileError(_NO_HEADER)
    width = len(header.names)
    keys = _distinct(header.names)
    probe = header.text_index or 0
    probe_name = header.names[probe]
    # Some programs leave out empty cells at the end. A row that stops at its text may have been cut off inside it.
    fewest = min(probe + 2, width)
    header_is_borne_out = header.text_index is not None
    for row in rows:
        if isinstance(row, BadRow):
            yield row
            continue
        line, cells = row
        if len(cells) != width:
            if not "".join(cells).strip():
                continue
            if len(cells) < fewest or "".join(cells[width:]).strip():
                yield BadRow(line, f"has {len(cells)} cells where the header has {width}")
                continue
            cells = (cells + [""] * width)[:width]
        cell = cells[probe].strip()
        if not cell and not "".join(cells).strip():
            continue
        if len(cell) == len(probe_name) and _names(cells) == header.names:
            yield SkippedRow(line, "the header again")
        else:
            header_is_borne_out = True
            yield Row(line, dict(zip(keys, cells)), True)  # noqa: B905 - the lengths agree; a keyword slows the call
    if not header_is_borne_out:
        raise FileError(_NO_HEADER)


def _distinct(names: list[str]) -> list[str]:
    """A repeated or empty name gives way to the column's number."""
    keys: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        key = name or f"column {number}"
        while key in keys:
            key += f" (column {number})"
        keys[key] = None
    return list(keys)
