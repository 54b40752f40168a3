"""Spreadsheets. All posts are fictional."""

import io
from datetime import UTC, date, datetime, time

import openpyxl
import pytest
import xlwt

from crisiswire_server.files import BadRow, FileError

MOMENT = datetime(2024, 3, 5, 14, 30)


def xlsx(**sheets):
    workbook = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(content := io.BytesIO())
    return content.getvalue()


def test_the_table_is_found_and_its_rows_keep_their_numbers(read):
    rows = [
        [],
        [],
        [None, "Flood posts"],
        [None, "ID", "内容", "Time", "Label"],
        [None, 7, "大桥封闭", MOMENT, 1, "note"],
    ]
    rows += [[], [None, 8, None, MOMENT], [None, 1380242611781386245, 911, "2024年3月5日 14:30"]]
    first, bad, last = read(xlsx(Notes=[["Made for the council"]], Posts=rows), "misnamed.csv", timezone=UTC)
    assert (first.line, first.id, first.text, first.fields["label"]) == (5, "7", "大桥封闭", "1")
    assert bad == BadRow(7, "has no text")
    assert (last.id, last.text) == ("", "911")
    assert first.time == last.time == MOMENT.replace(tzinfo=UTC)


def test_date_and_time_cells_are_joined(read):
    [post] = read(xlsx(A=[["text", "date", "time"], ["Shut", date(2024, 3, 5), time(14, 30)]]), "a.xlsx", timezone=UTC)
    assert post.time == MOMENT.replace(tzinfo=UTC)


def test_several_sheets_of_posts_need_the_option(read):
    content = xlsx(Monday=[["text"], ["Road shut"]], Tuesday=[["text"], ["Road open"]])
    assert [post.text for post in read(content, "a.xlsx", sheet="tuesday")] == ["Road open"]
    for options in ({}, {"sheet": "Friday"}):
        with pytest.raises(FileError, match=r"(?=.*--sheet).*'Monday', 'Tuesday'"):
            read(content, "a.xlsx", **options)


def test_xls(read):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Posts")
    for column, name in enumerate(["id", "text", "time"]):
        sheet.write(0, column, name)
    sheet.write(1, 0, 7)
    sheet.write(1, 1, "大桥封闭")
    sheet.write(1, 2, MOMENT, xlwt.easyxf(num_format_str="yyyy-mm-dd hh:mm"))
    workbook.save(content := io.BytesIO())
    [post] = read(content.getvalue(), "a.xls", timezone=UTC)
    assert (post.line, post.id, post.text, post.time) == (2, "7", "大桥封闭", MOMENT.replace(tzinfo=UTC))


def test_a_cut_workbook_is_refused(read):
    with pytest.raises(FileError, match="spreadsheet"):
        read(xlsx(A=[["text"], ["Shut"]])[:-100], "a.xlsx")


@pytest.mark.parametrize("cell", ["XFD1048576", "XFD2", "Z900000"])
def test_a_stray_cell_far_out_changes_nothing(read, cell):
    """Holding the rectangle up to the first of these would take 500 GB."""
    rows = [["Flood posts"], [], ["id", "text", "time"], [7, "Shut", MOMENT], [1380242611781386245, 1.5]]
    workbook = openpyxl.load_workbook(io.BytesIO(clean := xlsx(Posts=rows)))
    workbook["Posts"][cell] = "x"
    workbook.save(content := io.BytesIO())
    assert read(content.getvalue(), "a.xlsx", timezone=UTC) == read(clean, "a.xlsx", timezone=UTC)
