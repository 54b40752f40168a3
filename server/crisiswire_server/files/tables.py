"""Rows of cells, from a delimited file or a sheet, as records under their header."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .columns import find_columns, normalize
from .options import ReadOptions
from .records import BadRow, FileError, Record, Row, SkippedRow

HEADER_SEARCH_LINES = 50


class Header(NamedTuple):
    line: int
    names: list[str]
    text_index: int | None
    roles_found: int

    @property
    def merit(self) -> tuple[bool, int, int]:
        """Known names tell a header from a title. Where there are none, the widest row is the best guess."""
        return self.text_index is not None, self.roles_found, sum(map(bool, self.names))


def find_header(first_rows: Iterable[Sequence[str]], options: ReadOptions) -> Header | None:
    """The row that looks most like a header, or None if all are empty."""
    if options.text_column and options.text_column.isdecimal():
        return _numbered_columns(first_rows, options.text_column)
    best = None
    for line, cells in enumerate(first_rows, 1):
        names = _names(cells)
        columns = find_columns(names, options)
        text_index = next((names.index(name) for name in columns.text if name in names), None)
        header = Header(line, names, text_index, columns.roles_found)
        # Once a row names the text, a wider one is only data that happens to hold such a word.
        compared = 2 if best and best.text_index is not None else 3
        if names and (best is None or header.merit[:compared] > best.merit[:compared]):
            best = header
    return best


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
            yield Row(line, dict(zip(keys, cells)))  # noqa: B905 - the lengths agree, and a keyword slows the call
    if not header_is_borne_out:
        raise FileError("has no header that names the text; give --text-column its name or number, or --file-type text")


def _distinct(names: list[str]) -> list[str]:
    """A repeated or empty name gives way to the column's number."""
    keys: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        key = name or f"column {number}"
        while key in keys:
            key += f" (column {number})"
        keys[key] = None
    return list(keys)
