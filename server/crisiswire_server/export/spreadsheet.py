"""The briefing as CSV that a spreadsheet opens without running or rewriting anything."""

import csv
import io
import re

from crisiswire_server.export.document import Document, Entry, one_line

COLUMNS = "section kind value qualifier text place contacts time posts authors mark original ids".split()
LONGEST_CELL = 32_767
"""Excel spills a longer one into the next row, where its rest would stand unguarded."""

# Where the list separator is a semicolon, Excel starts a cell after each one.
_FORMULA_START = re.compile(r'(?:^|(?<=;))(?=[ "]*[-=+@－＝＋＠])')
_WORD = re.compile(r"[^\W\d_]{2}")


def to_csv(document: Document) -> str:
    words, file = document.words, io.StringIO()
    file.write("\ufeff")  # Without it Excel assumes the system's legacy encoding.
    writer = csv.DictWriter(file, COLUMNS)
    writer.writerow({column: words[column] for column in COLUMNS})
    for section in document.sections:
        for entry in section.entries:
            writer.writerow(_row(section.title, entry))
            writer.writerows(_row(words["earlier"], step) for step in entry.earlier)
    writer.writerows({"section": words["note"], "text": text_cell(note)} for note in (document.title, *document.notes))
    return file.getvalue()


def _row(section: str, entry: Entry) -> dict[str, object]:
    texts = {column: getattr(entry, column) for column in ("text", "place", "contacts", "original")}
    return (
        {column: getattr(entry, column) for column in "kind value qualifier time posts authors mark".split()}
        | {column: text_cell(text) for column, text in texts.items()}
        | {"section": section, "ids": text_cell(" ".join(entry.post_ids))}
    )


def text_cell(text: str) -> str:
    """An apostrophe keeps a cell as text: one that would run, and one with no word, which would become a number."""
    text = _FORMULA_START.sub("'", one_line(text))
    if text and not text.startswith("'") and not _WORD.search(text):
        text = "'" + text
    units = text.encode("utf-16-le")
    return text if len(units) <= 2 * LONGEST_CELL else units[: 2 * LONGEST_CELL - 2].decode("utf-16-le", "ignore") + "…"
