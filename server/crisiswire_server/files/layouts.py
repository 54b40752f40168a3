"""JSON values as records: pages are unpacked, and each network's posts gain `id`, `text`, `time` and `author`."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from . import bluesky, mastodon, telegram, twitter
from .names import named_columns, normalize
from .nested import object_at, string_at, with_post
from .options import ReadOptions
from .records import BadRow, NoPost, Record, Row, SkippedRow
from .texts import from_html

Layout = Callable[[dict[str, Any]], dict[str, Any] | NoPost]
"""Gives a post's fields, or says what the record is instead."""

_PAGE_KEYS = """data statuses posts tweets items results records messages rows children feed features cards videos notes
    list itemlist aweme_list edges ordereditems""".split()
_ENVELOPE_KEYS = "data tweet status post mblog snippet toplevelcomment properties node record value note_card".split()
_WRAPPING_KEYS = frozenset(_PAGE_KEYS + _ENVELOPE_KEYS)
_STATUS_KEYS = ("message", "msg")
_NOTICE_KEYS = frozenset({"errors", "error", "connection_issue", *twitter.NOTICES})


class _Shape(NamedTuple):
    """What follows from an object's keys. A file has few sets of keys, so each is looked at once."""

    renamed: tuple[str, ...] | None
    layout: Layout | None
    has_text: bool
    wrapping_keys: tuple[str, ...]
    """Where the object holds its posts, if it is a page of them."""
    notice: str | None
    is_plain_post: bool


class Layouts:
    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._shape = lru_cache(maxsize=256)(self._find_shape)

    def records(self, values: Iterable[tuple[int, Any]]) -> Iterator[Record]:
        shape = self._shape
        only_strings = True
        for line, value in values:
            if isinstance(value, dict):
                only_strings = False
                if shape(tuple(value)).is_plain_post:
                    yield Row(line, value)
                else:
                    yield from self._unpack(line, value)
            elif isinstance(value, BadRow):
                yield value
            elif isinstance(value, list) and all(isinstance(item, dict) for item in value):
                yield from self.records((line, item) for item in value)
            elif isinstance(value, str) and only_strings:
                yield Row(line, {"text": value})
            else:
                yield BadRow(line, "is not a JSON object")

    def _find_shape(self, keys: tuple[str, ...]) -> _Shape:
        names = tuple(map(normalize, keys))
        layout = _layout_of(frozenset(names))
        named = named_columns(names, self._options)
        # A page or an error may have a `message` or a title of its own, so it takes more to be sure of a post.
        is_post = bool(named.text) and bool("text" in names or self._options.text_column or named.id)
        may_be_post = named.id or set(named.text) - {"message"} or (named.any_text and (named.author or named.time))
        usual_keys = tuple(key for key in _PAGE_KEYS + _ENVELOPE_KEYS if key in names)
        other_keys = () if may_be_post else tuple(key for key in names if key not in _NOTICE_KEYS)
        wrapping_keys = () if is_post else usual_keys + other_keys
        notice = None if is_post or named.author else min(_NOTICE_KEYS.intersection(names), default=None)
        renamed = None if names == keys else names
        is_plain_post = not (renamed or layout or wrapping_keys or notice)
        return _Shape(renamed, layout, bool(named.any_text), wrapping_keys, notice, is_plain_post)

    def _unpack(self, line: int, value: dict[str, Any]) -> Iterator[Record]:
        shape = self._shape(tuple(value))
        fields = dict(zip(shape.renamed, value.values(), strict=True)) if shape.renamed else value
        if shape.layout:
            post = shape.layout(fields)
            yield post.at(line) if isinstance(post, NoPost) else Row(line, post)
        elif items := telegram.chats(fields) or self._wrapped(fields, shape):
            items = telegram.with_chat(twitter.with_includes(items, fields), fields)
            yield from self.records((line, item) for item in items)
        elif shape.notice:
            yield SkippedRow(line, f"the service's '{shape.notice}' message", twitter.deleted_id(fields))
        elif shape.wrapping_keys and (twitter.is_empty_page(fields) or any(fields.get(k) == [] for k in _PAGE_KEYS)):
            yield SkippedRow(line, "a page with no posts")
        else:
            yield Row(line, fields)

    def _wrapped(self, fields: dict[str, Any], shape: _Shape) -> list[Any]:
        for key in shape.wrapping_keys:
            inner = fields[key]
            if isinstance(inner, list) and any(self._may_hold_posts(item, key in _PAGE_KEYS) for item in inner):
                return inner
            if key in _ENVELOPE_KEYS and self._may_hold_posts(inner):
                # The envelope may be what has the id, the time, the author or the position.
                kept = (
                    name
                    for name in fields
                    if name in ("geometry", "author") or not isinstance(fields[name], dict | list)
                )
                return [{name: fields[name] for name in kept if name not in _STATUS_KEYS} | inner]
        return []

    def _may_hold_posts(self, item: Any, is_on_page: bool = False) -> bool:
        if not isinstance(item, dict):
            return False
        shape = self._shape(tuple(item))
        if shape.has_text or shape.layout or not _WRAPPING_KEYS.isdisjoint(shape.renamed or item):
            return True
        return is_on_page and bool(named_columns(shape.renamed or item, self._options).time)


def _weibo(fields: dict[str, Any]) -> dict[str, Any]:
    """Weibo's own API, whose `text` is HTML."""
    text = string_at(object_at(fields, "longtext"), "longTextContent") or string_at(fields, "text")
    return with_post(fields, text=string_at(fields, "text_raw") or from_html(text))


def _layout_of(keys: frozenset[str]) -> Layout | None:
    if {"$type", "payload"} <= keys or ("did" in keys and not keys.isdisjoint({"kind", "operation", "seq"})):
        return bluesky.jetstream_event
    if {"account", "content"} <= keys and not keys.isdisjoint({"reblog", "spoiler_text", "uri", "visibility"}):
        return mastodon.status
    if {"actor", "object", "type"} <= keys:
        return mastodon.activity
    if keys.isdisjoint({"text", "full_text"}):
        return None
    if {"type", "date"} <= keys and not keys.isdisjoint({"text_entities", "date_unixtime", "from_id", "actor"}):
        return telegram.message
    if {"reposts_count", "attitudes_count"} <= keys:
        return _weibo
    if not keys.isdisjoint({"id_str", "extended_tweet", "retweeted_status"}):
        return twitter.v1_tweet
    if not keys.isdisjoint({"author_id", "referenced_tweets", "note_tweet", "edit_history_tweet_ids"}):
        return twitter.v2_tweet
    return None
