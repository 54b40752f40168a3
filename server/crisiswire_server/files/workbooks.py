"""Spreadsheets: xlsx, xls, xlsb and ods."""

import io
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from .columns import normalize
from .options import ReadOptions
from .records import FileError, Record, quoted
from .tables import HEADER_SEARCH_LINES, Header, find_header, table_records


class _Table(NamedTuple):
    sheet: CalamineSheet
    header: Header


def workbook_records(content: bytes, options: ReadOptions) -> Iterator[Record]:
    try:
        table = _choose_table(CalamineWorkbook.from_filelike(io.BytesIO(content)), options)
    except CalamineError as error:
        raise FileError(f"cannot be read as a spreadsheet ({error}); if it is an archive, unpack it first") from None
    if table is None:
        return iter(())
    # Cells of a sheet cannot slip into the next column, so whatever stands beside the table is only a note.
    width = len(table.header.names)
    body = islice(enumerate(_cells(table.sheet, width), 1), table.header.line, None)
    return table_records(body, table.header)


def _choose_table(workbook: CalamineWorkbook, options: ReadOptions) -> _Table | None:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if options.sheet is None:
        names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    else:
        names = [sheet.name for sheet in sheets if normalize(sheet.name) == normalize(options.sheet)]
        if not names:
            known = ", ".join(quoted(sheet.name) for sheet in sheets)
            raise FileError(f"has no sheet {quoted(options.sheet)}; give --sheet one of {known}")
    tables = [
        _Table(sheet, header)
        for sheet in (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        if sheet.start and (header := find_header(islice(_cells(sheet), sheet.start[0] + HEADER_SEARCH_LINES), options))
    ]
    with_posts = [table for table in tables if table.header.text_index is not None]
    if len(with_posts) > 1:
        known = ", ".join(quoted(table.sheet.name) for table in with_posts)
        raise FileError(f"has posts on several sheets ({known}); choose one with --sheet")
    return max(tables, key=lambda table: table.header.merit, default=None)


def _cells(sheet: CalamineSheet, width: int | None = None) -> Iterator[list[str]]:
    for row in sheet.iter_rows():
        yield [cell if isinstance(cell, str) else _as_text(cell) for cell in row[:width]]


def _as_text(cell: object) -> str:
    """A cell as a CSV file would spell it. A number too long to be exact keeps the look of a float."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return str(int(cell))
    if isinstance(cell, datetime):
        return cell.isoformat(" ")
    return str(cell)
