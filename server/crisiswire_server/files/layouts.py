"""JSON values as records: pages are unpacked, and each network's posts gain `id`, `text`, `time` and `author`."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from . import bluesky, mastodon, twitter
from .columns import find_columns, normalize
from .options import ReadOptions
from .records import BadRow, Record, Row, SkippedRow

Layout = Callable[[dict[str, Any]], dict[str, Any] | str]
"""Gives a post's fields, or says what the record is instead."""

_PAGE_KEYS = ("data", "statuses", "posts", "tweets", "items", "results", "records", "messages", "rows")
_NOTICE_KEYS = frozenset({"errors", "error", "connection_issue", *twitter.NOTICES})


class _Shape(NamedTuple):
    """What follows from an object's keys. A file has few sets of keys, so each is looked at once."""

    renamed: tuple[str, ...] | None
    layout: Layout | None
    has_text: bool
    plain: bool


class Layouts:
    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._shape = lru_cache(maxsize=256)(self._find_shape)

    def records(self, values: Iterable[tuple[int, Any]]) -> Iterator[Record]:
        shape = self._shape
        for line, value in values:
            if isinstance(value, dict) and shape(tuple(value)).plain:
                yield Row(line, value)
            else:
                yield from self._unpack(line, value)

    def _find_shape(self, keys: tuple[str, ...]) -> _Shape:
        names = tuple(map(normalize, keys))
        layout = _layout_of(frozenset(names))
        has_text = bool(find_columns(names, self._options).text)
        # A page may have a `message` or `content` of its own, so only a sure sign rules one out.
        is_post = has_text and ("text" in names or bool(self._options.text_column) or set(names).isdisjoint(_PAGE_KEYS))
        return _Shape(None if names == keys else names, layout, is_post, is_post and names == keys and not layout)

    def _unpack(self, line: int, value: Any) -> Iterator[Record]:
        if isinstance(value, BadRow):
            yield value
        elif isinstance(value, str):
            yield Row(line, {"text": value})
        elif isinstance(value, list) and all(isinstance(item, dict) for item in value):
            yield from self.records((line, item) for item in value)
        elif isinstance(value, dict):
            yield from self._unpack_object(line, value)
        else:
            yield BadRow(line, "is not a JSON object")

    def _unpack_object(self, line: int, value: dict[str, Any]) -> Iterator[Record]:
        shape = self._shape(tuple(value))
        fields = dict(zip(shape.renamed, value.values(), strict=True)) if shape.renamed else value
        if shape.layout:
            post = shape.layout(fields)
            yield SkippedRow(line, post) if isinstance(post, str) else Row(line, post)
        elif shape.has_text:
            yield Row(line, fields)
        elif (items := self._page_items(fields)) is not None:
            yield from self.records((line, item) for item in twitter.with_includes(items, fields))
        elif notices := _NOTICE_KEYS.intersection(fields):
            yield SkippedRow(line, f"the service's '{min(notices)}' message")
        elif twitter.is_empty_page(fields):
            yield SkippedRow(line, "a page with no posts")
        else:
            yield Row(line, fields)

    def _page_items(self, fields: dict[str, Any]) -> list[Any] | None:
        """The posts that an object without a text of its own wraps."""
        is_post = bool(find_columns(fields, self._options).text) if "data" not in fields else False
        for key in (*(key for key in _PAGE_KEYS if key in fields), *(() if is_post else fields)):
            inner = fields[key]
            if isinstance(inner, dict) and key in ("data", "tweet", "status", "post"):
                inner = [inner]
            if isinstance(inner, list) and key not in _NOTICE_KEYS:
                if any(map(self._may_hold_posts, inner)) or (not inner and key in _PAGE_KEYS and not is_post):
                    return inner
        return None

    def _may_hold_posts(self, item: Any) -> bool:
        if not isinstance(item, dict):
            return False
        shape = self._shape(tuple(item))
        return shape.has_text or shape.layout is not None or not item.keys().isdisjoint((*_PAGE_KEYS, "tweet"))


def _layout_of(keys: frozenset[str]) -> Layout | None:
    if {"did", "kind"} <= keys:
        return bluesky.jetstream_event
    if {"account", "content"} <= keys and not keys.isdisjoint({"reblog", "spoiler_text", "uri", "visibility"}):
        return mastodon.status
    if keys.isdisjoint({"text", "full_text"}):
        return None
    if not keys.isdisjoint({"id_str", "extended_tweet", "retweeted_status"}):
        return twitter.v1_tweet
    if not keys.isdisjoint({"author_id", "referenced_tweets", "note_tweet", "edit_history_tweet_ids"}):
        return twitter.v2_tweet
    return None
