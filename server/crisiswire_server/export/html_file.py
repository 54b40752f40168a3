"""The report as one HTML file, which loads nothing and runs nothing."""

from html import escape

from crisiswire_server.export.document import Chapter, Document, Section, one_line, with_answers
from crisiswire_server.export.entries import Entry

_PAGE = """<!doctype html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
</head>
<body class="{density}">
<h1>{title}</h1>
{body}
</body>
</html>
"""
_STYLE = """
body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem; color: #1b2530; background: #fff;
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 1.15em; margin: 0; }
h2 { font-size: 1.7em; margin: .7em 0 0; line-height: 1.2; break-after: avoid; }
h3 { font-size: 1.15em; margin: 1.2em 0 0; border-bottom: .12em solid; break-after: avoid; }
p { margin: 0; }
article { padding: .45em 0; border-bottom: 1px solid #d9dfe5; break-inside: avoid; }
article:last-child { border: 0; }
.opening { font-size: 1.15em; margin: .3em 0 .6em; }
.detail { color: #4d5b69; font-size: .87em; }
.figures b { font-size: 1.2em; }
.needs h3, .needs b { color: #a3200f; }
.answer { margin: .2em 0 0 .2em; padding-left: .6em; border-left: .2em solid #4d5b69; }
@page { margin: 11mm; }
@media print {
  body { max-width: none; margin: 0; padding: 0; font-size: 7.8pt; line-height: 1.25; }
  .sections { columns: 2; column-gap: 6mm; }
  h3 { margin-top: .7em; }
  article { padding: .25em 0; }
  article > p { display: inline; margin-right: .3em; }
  .original, .quoted { display: none; }
  .dense .head + .text { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden; }
  .dense .statuses .head + .text { -webkit-line-clamp: 1; }
}
"""
_QUOTES_LEFT_OFF_PAPER = {"figures", "place figures"}
TWO_PAGES = 17_000
"""Roughly, in bytes of text. A longer report prints shorter quotations."""


def to_html(document: Document) -> str:
    parts = [_paragraph(" ".join(document.notes), "detail"), *(_chapter(document, each) for each in document.chapters)]
    title, language = _literal(document.title), document.words["language"]
    size = sum(len(f"{each.heading}{each.remarks}{each.text}".encode()) + 100 for each in document.entries())
    density = "dense" if size > TWO_PAGES else "roomy"
    return _PAGE.format(language=language, title=title, style=_STYLE, density=density, body="\n".join(parts))


def _chapter(document: Document, chapter: Chapter) -> str:
    title = f"<h2>{_literal(chapter.title)}</h2>" * bool(chapter.title)
    head = title + _paragraph(chapter.dateline, "detail") + _paragraph(chapter.opening, "opening")
    sections = "\n".join(_section(document, section) for section in chapter.sections)
    return f'{head}\n<div class="sections">\n{sections}\n</div>'


def _section(document: Document, section: Section) -> str:
    quote = "quoted" if section.name in _QUOTES_LEFT_OFF_PAPER else "text"
    entries = []
    for entry in section.entries:
        claim, *answers = (_entry(document, each, quote) for each in with_answers([entry]))
        answer = "".join(f'<div class="answer">{each}</div>' for each in answers)
        entries.append(f"<article>{claim}{answer}</article>")
    body = "\n".join(entries) or _paragraph(section.when_empty, "detail")
    return f'<section class="{section.name}"><h3>{document.words[section.name]}</h3>\n{body}</section>'


def _entry(document: Document, entry: Entry, quote: str) -> str:
    head = " · ".join([f"<b>{_literal(entry.heading)}</b>", *map(_literal, entry.remarks)])
    parts = (
        f'<div class="head">{head}</div>' * bool(entry.heading),
        f'<p class="{quote}" dir="auto">{_literal(entry.text)}</p>',
        _paragraph(document.original(entry), "detail original"),
        _paragraph(document.support(entry), "detail"),
        _paragraph(document.history(entry), "detail"),
    )
    return " ".join(filter(None, parts))


def _paragraph(text: str, style: str) -> str:
    return text and f'<p class="{style}">{_literal(text)}</p>'


def _literal(text: str) -> str:
    return escape(one_line(text))
