"""A post's text, out of whatever its exporter wrapped it in."""

import html
import re
from typing import Any
from unicodedata import normalize

# Composing accents takes quadratic time on a long run of them.
_LONGEST_COMPOSED = 2000
_TAG = re.compile(r"</?([a-zA-Z][a-zA-Z0-9]*+)[^<>]*+>")
_BREAKING_TAGS = frozenset("p br li blockquote pre div tr dt dd hr h1 h2 h3 h4 h5 h6".split())
_BYTES = re.compile(r"""b(['"])((?:[ -\[\]-~]|\\[\\'"nrt]|\\x[0-9a-f]{2})*)\1""")
# A Windows path is matched only so that it is passed over.
_ESCAPE = re.compile(r"(?<!\S)(?:[C-F]:|\\)\\\w\S*+|\\r\\n|\\[nrt]|(?:\\u[0-9a-fA-F]{4})++|<U\+(?:00)?([0-9A-F]{4,6})>")
_ESCAPED = {"\\r\\n": "\n", "\\n": "\n", "\\r": "\n", "\\t": "\t"}
# What Reddit leaves of a text that is gone.
ERASED = ("[removed]", "[deleted]")


def clean_text(value: Any) -> str:
    if not isinstance(value, str):
        if isinstance(value, list) and any(isinstance(part, str) or _is_run(part) for part in value):
            return clean_text(from_runs(value))
        return "" if value is None or isinstance(value, bool | dict | list) else str(value)
    text = value.replace("\0", "").strip()
    if text.startswith(("b'", 'b"', "<p>", "<p ")):
        text = _unwrapped(text)
    if text.isascii():
        return text
    text = text.replace("\xa0", " ")
    return normalize("NFC", text) if len(text) <= _LONGEST_COMPOSED else text


def _unwrapped(text: str) -> str:
    if literal := _BYTES.fullmatch(text):
        content = literal[2].encode().decode("unicode_escape").encode("latin-1")
        return content.decode(errors="replace").replace("\0", "").strip()
    return from_html(text) if text.startswith("<") and text.endswith("</p>") else text


def _is_run(part: Any) -> bool:
    return isinstance(part, dict) and isinstance(part.get("text"), str)


def from_runs(runs: list[Any]) -> str:
    """Formatted text as Telegram keeps it: plain strings, and objects for the bold parts and links."""
    return "".join(part["text"] if _is_run(part) else part if isinstance(part, str) else "" for part in runs)


def from_html(markup: str) -> str:
    """For sanitized HTML, in which every angle bracket that is no tag is escaped."""
    text = _TAG.sub(lambda tag: "\n" if tag[1].lower() in _BREAKING_TAGS else " " * (tag[0] == "</td>"), markup)
    # html.unescape would raise on a character reference of thousands of digits.
    text = html.unescape(re.sub(r"&#(?=\d{9})", "&amp;#", text))
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))


def unescaped(text: str) -> str:
    """A cell or line whose writer spelled out line breaks and rare characters. One with a real break did not."""
    return text if "\n" in text or _BYTES.fullmatch(text.strip()) else _ESCAPE.sub(_character, text)


def _character(escape: re.Match[str]) -> str:
    if escape[1]:
        code = int(escape[1], 16)
        return escape[0] if code > 0x10FFFF or 0xD800 <= code <= 0xDFFF else chr(code)
    if escape[0].startswith("\\u"):
        return bytes.fromhex(escape[0].replace("\\u", "")).decode("utf-16-be", "replace")
    return _ESCAPED.get(escape[0], escape[0])


def with_title(title: str, body: str) -> str:
    """Many sites make the title from the start of the body, and then it is not said twice."""
    if body in ERASED or not body:
        return title
    start = " ".join(title.rstrip(".… ").split())
    return body if " ".join(body[: 2 * len(title)].split()).startswith(start) else f"{title}\n{body}"
