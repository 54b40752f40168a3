"""Mastodon's statuses, whose content is HTML."""

import re
from collections.abc import Mapping
from typing import Any

from .nested import object_at, string_at, with_post
from .records import NoPost
from .texts import from_html

NOT_PUBLIC = "a post that is not public"
# Mastodon's words, and those of other servers with its API.
_PRIVATE = frozenset({"direct", "private", "limited", "list", "mutuals_only", "followers", "specified"})
_PUBLIC = re.compile(r"activitystreams#Public|as:Public")


def is_private(fields: Mapping[str, Any]) -> bool:
    return str(fields.get("visibility")).strip().lower() in _PRIVATE


def status(fields: dict[str, Any]) -> dict[str, Any] | NoPost:
    boosted = object_at(fields, "reblog")
    if is_private(fields) or is_private(boosted):
        return NoPost(NOT_PUBLIC)
    if not (text := _text(boosted or fields)):
        return NoPost("a post with no text")
    if boosted:
        # A repost's prefix has room for one word, and the rest of a remote address would be read as text.
        name = re.sub(r"\W", "_", _handle(boosted).partition("@")[0])
        text = f"RT @{name}: {text}"
    post = with_post(fields, text=text, author=_handle(fields), link=(boosted or fields).get("url"))
    return post | {"spoiler_text": ""}


def activity(fields: dict[str, Any]) -> dict[str, Any] | NoPost:
    """From an account's archive, `outbox.json`, where only a post's addressees say whether it is public."""
    note = object_at(fields, "object")
    if not _PUBLIC.search(f"{fields.get('to')} {fields.get('cc')}"):
        return NoPost(NOT_PUBLIC)
    if not (text := _text({"spoiler_text": note.get("summary"), "content": note.get("content")})):
        return NoPost("a post with no text")
    author = string_at(fields, "actor")
    return with_post({}, id=note.get("id"), text=text, time=note.get("published"), author=author, link=note.get("url"))


def _handle(fields: dict[str, Any]) -> str:
    account = object_at(fields, "account")
    return string_at(account, "acct") or string_at(account, "username") or string_at(fields, "account")


def _text(fields: dict[str, Any]) -> str:
    return f"{string_at(fields, 'spoiler_text').strip()}\n{from_html(string_at(fields, 'content'))}".strip()
