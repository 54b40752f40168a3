"""CSV, TSV and their kin."""

import csv
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from .options import ReadOptions
from .records import BadRow, Record
from .source import MAX_RECORD_CHARACTERS, UNDECODABLE, damage
from .tables import HEADER_SEARCH_LINES, Header, find_header, table_records

# Of equally good ones the earlier counts. The first is for a file of one column, whose commas belong to its text.
_SEPARATORS = "\x1f\t;|,，"


class Table(NamedTuple):
    separator: str
    header: Header


def find_table(first_lines: list[str], options: ReadOptions) -> Table | None:
    """The separator under which one of the first lines makes the best header."""
    lines = [line[:65536] for line in first_lines[:HEADER_SEARCH_LINES]]
    tables = [
        Table(separator, header)
        for separator in ("\t" if options.file_type == "tsv" else _SEPARATORS)
        if (header := find_header((_cells_of_line(line, separator) for line in lines), options))
    ]
    return max(tables, key=lambda table: table.header.merit, default=None)


def delimited_records(lines: Iterator[str], table: Table) -> Iterator[Record]:
    body = islice(enumerate(lines, 1), table.header.line, None)
    return table_records(_rows(body, table.separator, len(table.header.names)), table.header)


def _rows(lines: Iterator[tuple[int, str]], separator: str, width: int) -> Iterator[tuple[int, list[str]] | BadRow]:
    """Each row with the line that it starts on. A stray quote never swallows the rows after it."""
    waiting: list[str] = []
    one_line = csv.reader(iter(waiting.pop, None), delimiter=separator, skipinitialspace=True, strict=True)
    for number, line in lines:
        if '"' not in line and UNDECODABLE not in line:
            yield number, line.split(separator)
            continue
        waiting.append(line)
        try:
            cells = next(one_line)
        except csv.Error, IndexError:
            yield from _rows_from_open_quote(number, line, lines, separator, width)
        else:
            yield _checked(number, line, cells)


def _rows_from_open_quote(
    number: int, line: str, lines: Iterator[tuple[int, str]], separator: str, width: int
) -> Iterator[tuple[int, list[str]] | BadRow]:
    """One row that runs over several lines or, if the quote turns out to be part of a text, a row for each line."""
    while True:
        taken = [line]
        try:
            cells = next(csv.reader(_taking(taken, lines), delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            pass
        else:
            # TSV is often written with no quoting, and then two posts' quotation marks can pair up by chance.
            unquoted = separator == "\t" and len(taken) > 1 and all(t.count("\t") == width - 1 > 0 for t in taken)
            if not unquoted:
                yield _checked(number, "".join(taken), cells)
                return
        # The line that ended the attempt may open a proper quote itself. Only it is tried again, so time stays linear.
        for offset, alone in enumerate(taken[:-1] or taken):
            yield _checked(number + offset, alone, _cells_of_line(alone, separator))
        if len(taken) == 1:
            return
        number, line = number + len(taken) - 1, taken[-1]


def _taking(taken: list[str], lines: Iterator[tuple[int, str]]) -> Iterator[str]:
    yield taken[0] + "\n"
    length = 0
    for _, line in lines:
        taken.append(line)
        length += len(line) + 1
        if length > MAX_RECORD_CHARACTERS:
            return
        yield line + "\n"


def _cells_of_line(line: str, separator: str) -> list[str]:
    """A line by itself. Quotes that break the rules of CSV are taken as text."""
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        cells = (cell.strip() for cell in line.split(separator))
        return [cell[1:-1].replace('""', '"') if cell[:1] == '"' == cell[1:][-1:] else cell for cell in cells]


def _checked(number: int, text: str, cells: list[str]) -> tuple[int, list[str]] | BadRow:
    return BadRow(number, damage(text)) if UNDECODABLE in text else (number, cells)
