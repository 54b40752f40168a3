"""The briefing as one HTML file, which loads nothing and runs nothing."""

from html import escape

from crisiswire_server.export.document import Document, Entry, Section, one_line

_PAGE = """<!doctype html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
body {{ max-width: 52rem; margin: 2rem auto; padding: 0 1rem; color: #1b2530; background: #fff;
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }}
h1 {{ font-size: 1.5rem; margin-bottom: .25rem; }}
h2 {{ font-size: 1.15rem; margin: 2rem 0 0; padding-bottom: .25rem; border-bottom: 2px solid; }}
h3 {{ font-size: 1rem; margin: 0; }}
p {{ margin: .15rem 0; }}
article {{ padding: .6rem 0; border-bottom: 1px solid #d9dfe5; break-inside: avoid; }}
.detail {{ color: #4d5b69; font-size: .87rem; }}
</style>
</head>
<body>
<h1>{title}</h1>
{body}
</body>
</html>
"""


def to_html(document: Document) -> str:
    parts = [_detail(note) for note in document.notes]
    parts += (_section(document, section) for section in document.sections)
    return _PAGE.format(language=document.words["language"], title=_literal(document.title), body="\n".join(parts))


def _section(document: Document, section: Section) -> str:
    entries = "\n".join(_entry(document, entry) for entry in section.entries)
    return f"<h2>{section.title}</h2>\n{entries or _detail(section.when_empty)}"


def _entry(document: Document, entry: Entry) -> str:
    heading, details = _literal(document.heading(entry)), "".join(map(_detail, document.details(entry)))
    return f'<article><h3>{heading}</h3><p dir="auto">{_literal(entry.text)}</p>{details}</article>'


def _detail(text: str) -> str:
    return f'<p class="detail">{_literal(text)}</p>'


def _literal(text: str) -> str:
    return escape(one_line(text))
