"""The briefing as Markdown, in which no post becomes markup or a link."""

import re

from crisiswire_server.export.document import Document, one_line, with_answers

_PIECE = re.compile(r"(?P<address>[\w.:/@%+=?#~-]+)|[\\*\[\]<>|&!$^{}`]", re.ASCII)
_LINKABLE = re.compile(r"//|@|\w\.[A-Za-z]{2}|www\.|\d\.\d+\.\d", re.IGNORECASE)
_MARKUP_IN_WORDS = re.compile(r"[_~#]|==")


def to_markdown(document: Document) -> str:
    """Every post follows a label on its line, so none can start a heading, a list or a quotation."""
    lines = [f"# {_literal(document.title)}", "", *(f"- {_literal(note)}" for note in document.notes)]
    for chapter in document.chapters:
        if chapter.title:
            lines += "", f"## {_literal(chapter.title)}", "", _literal(chapter.dateline), "", _literal(chapter.opening)
        for section in chapter.sections:
            lines += "", f"{'###' if chapter.title else '##'} {document.words[section.name]}", ""
            for entry in with_answers(section.entries):
                head = " · ".join([f"**{_literal(entry.heading or entry.kind)}**", *map(_literal, entry.remarks)])
                details = document.original(entry), document.support(entry), document.history(entry)
                lines += f"- {head} — {_literal(entry.text)}", *(f"  - {_literal(each)}" for each in details if each)
            if not section.entries:
                lines.append(section.when_empty)
    return "\n".join(lines) + "\n"


def _literal(text: str) -> str:
    return _PIECE.sub(_escaped, one_line(text))


def _escaped(piece: re.Match[str]) -> str:
    if not piece["address"]:
        # Renderers disagree about an escaped backtick beside a code span.
        return "&#96;" if piece[0] == "`" else "\\" + piece[0]
    # Renderers link bare addresses even when they are escaped, but never inside a code span.
    return f"`{piece[0]}`" if _LINKABLE.search(piece[0]) else _MARKUP_IN_WORDS.sub(r"\\\g<0>", piece[0])
