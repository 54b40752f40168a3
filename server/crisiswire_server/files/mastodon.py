"""Mastodon's statuses, whose content is HTML."""

import html
import re
from typing import Any

from .nested import object_at, string_at, with_post

# Servers sanitize content to a few tags and escape every other angle bracket, so no parser is needed to find them.
_TAG = re.compile(r"</?([a-zA-Z][a-zA-Z0-9]*+)[^<>]*+>")
_BREAKING_TAGS = frozenset("p br li blockquote pre div h1 h2 h3 h4 h5 h6".split())


def status(fields: dict[str, Any]) -> dict[str, Any] | str:
    boosted = object_at(fields, "reblog")
    if not (text := _text(boosted or fields)):
        return "a post with no text"
    if boosted:
        text = f"RT @{_handle(boosted)}: {text}"
    return with_post(fields, text=text, author=_handle(fields))


def _handle(fields: dict[str, Any]) -> str:
    account = object_at(fields, "account")
    return string_at(account, "acct") or string_at(account, "username") or string_at(fields, "account")


def _text(fields: dict[str, Any]) -> str:
    content = _TAG.sub(lambda tag: "\n" if tag[1].lower() in _BREAKING_TAGS else "", string_at(fields, "content"))
    # html.unescape would raise on a character reference of thousands of digits.
    content = html.unescape(re.sub(r"&#(?=\d{9})", "&amp;#", content))
    lines = f"{string_at(fields, 'spoiler_text')}\n{content}".split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))
