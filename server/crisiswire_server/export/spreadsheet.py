"""The briefing as CSV that a spreadsheet opens without running or rewriting anything."""

import csv
import io
import re
from dataclasses import replace

from crisiswire_server.export.document import Document, one_line, with_answers
from crisiswire_server.export.entries import Entry

COLUMNS = "section kind value qualifier text place contacts time posts authors mark original ids".split()
COLUMNS += "event", "part", "heading", "remarks"
TEXTS = "kind", "text", "place", "contacts", "original", "event", "heading", "remarks"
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
    main = next((chapter for chapter in document.chapters if chapter.title), None)
    for chapter in document.chapters:
        for section in chapter.sections:
            name = "other figures" if section.name == "figures" and main and chapter is not main else section.name
            for entry in with_answers(section.entries):
                writer.writerow(_row(words[name if entry.heading else "lines"], entry) | {"part": words[section.name]})
                earlier = words["earlier" if entry.value is not None else "earlier states"]
                writer.writerows(_row(earlier, replace(step, event=entry.event)) for step in entry.earlier)
    notes = [Entry("", text=note) for note in (document.title, *document.notes)]
    notes += [Entry("", text=f"{c.opening} {c.dateline}", event=c.title) for c in document.chapters if c.title]
    writer.writerows(_row(words["note"], note) for note in notes)
    return file.getvalue()


def _row(section: str, entry: Entry) -> dict[str, object]:
    texts = {column: getattr(entry, column) for column in TEXTS} | {"remarks": " · ".join(entry.remarks)}
    return (
        {column: getattr(entry, column) for column in "value qualifier time posts authors mark".split()}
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
