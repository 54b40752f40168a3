"""Spreadsheets: xlsx, xls, xlsb and ods."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from .names import normalize
from .options import ReadOptions
from .records import FileError, Record, quoted
from .tables import HEADER_SEARCH_LINES, Header, find_header, table_records

_COLUMN = re.compile(rb' r=["\']([A-Z]{1,3})\d')
_ROW = re.compile(rb'row r=["\'](\d{1,7})')
_HARMLESS_AREA = 1_000_000
_MOST_AREA_PER_CELL = 20

type _Rows = Callable[[], Iterable[Sequence[object]]]


class _Table(NamedTuple):
    name: str
    rows: _Rows
    header: Header


def workbook_records(content: bytes, options: ReadOptions) -> Iterator[Record]:
    try:
        table = _choose_table(content, options)
    except (CalamineError, zipfile.BadZipFile, zlib.error, KeyError, SyntaxError) as error:
        raise FileError(f"cannot be read as a spreadsheet ({error}); if it is an archive, unpack it first") from None
    if table is None:
        return iter(())
    # Cells of a sheet cannot slip into the next column, so whatever stands beside the table is only a note.
    body = _filled(table.rows, len(table.header.names))
    return table_records((row for row in body if row[0] > table.header.line), table.header)


def _choose_table(content: bytes, options: ReadOptions) -> _Table | None:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if options.sheet is None:
        names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    else:
        names = [sheet.name for sheet in sheets if normalize(sheet.name) == normalize(options.sheet)]
        if not names:
            known = ", ".join(quoted(sheet.name) for sheet in sheets)
            raise FileError(f"has no sheet {quoted(options.sheet)}; give --sheet one of {known}")
    rows = _streamed(content, names) if _has_stray_cell(content) else [_loaded(workbook, name) for name in names]
    tables = [
        _Table(name, each, header) for name, each in zip(names, rows, strict=True) if (header := _header(each, options))
    ]
    with_posts = [table for table in tables if table.header.text_index is not None]
    if len(with_posts) > 1:
        known = ", ".join(quoted(table.name) for table in with_posts)
        raise FileError(f"has posts on several sheets ({known}); choose one with --sheet")
    return max(tables, key=lambda table: table.header.merit, default=None)


def _header(rows: _Rows, options: ReadOptions) -> Header | None:
    first = list(islice(_filled(rows), HEADER_SEARCH_LINES))
    header = find_header((cells for _, cells in first), options)
    return header._replace(line=first[header.line - 1][0]) if header and header.line else header


def _has_stray_cell(content: bytes) -> bool:
    """calamine is fast, but holds the whole rectangle around a sheet's cells, however little of it is filled."""
    if not content.startswith(b"PK"):
        return False
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
            cells = height = 0
            letters, tail = {b"A"}, b""
            with archive.open(name) as sheet:
                while block := sheet.read(1 << 20):
                    block, tail = tail + block, block[-16:]
                    cells += len(columns := _COLUMN.findall(block))
                    letters.update(columns)
                    height = max([height, *map(int, _ROW.findall(block))])
            width = max(sum((code - 64) * 26**place for place, code in enumerate(each[::-1])) for each in letters)
            if width * height > max(_HARMLESS_AREA, _MOST_AREA_PER_CELL * cells):
                return True
    return False


def _loaded(workbook: CalamineWorkbook, name: str) -> _Rows:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    return sheet.iter_rows if sheet.start else tuple


def _streamed(content: bytes, names: list[str]) -> list[_Rows]:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):
        workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)

    def rows_of(name: str) -> _Rows:
        workbook[name].reset_dimensions()
        return lambda: workbook[name].values

    return list(map(rows_of, names))


def _filled(rows: _Rows, width: int | None = None) -> Iterator[tuple[int, list[str]]]:
    for line, row in enumerate(rows(), 1):
        if row and any(cells := [cell if isinstance(cell, str) else _as_text(cell) for cell in row[:width]]):
            yield line, cells + [""] * ((width or 0) - len(cells))


def _as_text(cell: object) -> str:
    """A cell as a CSV file would spell it. A number too long to be exact keeps the look of a float."""
    if isinstance(cell, float | int) and not isinstance(cell, bool):
        return str(int(cell)) if cell.is_integer() and abs(cell) < 2**53 else str(float(cell))
    if isinstance(cell, datetime):
        return cell.isoformat(" ")
    return "" if cell is None else str(cell)
