"""RSS and Atom."""

import html
import io
import re
from collections import Counter
from collections.abc import Iterator
from email.utils import parsedate_to_datetime
from typing import Any

from xxhash import xxh3_128_hexdigest

from crisiswire.limits import MAX_AUTHOR_BYTES, MAX_TEXT_BYTES

from .nested import with_post
from .records import BadRow, FileError, Record, Row, SkippedRow
from .texts import from_html, with_title

MAX_FEED_BYTES = 32 << 20
TOO_LARGE = f"is larger than the limit of {MAX_FEED_BYTES >> 20} MiB for a feed"
_DAMAGED = "is an entry that cannot be read, since the XML is damaged"
_LONGEST_ID = 200
_PROLOG = rb"[\s\xef\xbb\xbf\xff\xfe]*+(?:<\?[^>]*+>\s*+|<!--.*?-->\s*+|<!DOCTYPE(?:[^>\[]|\[[^\]]*+\])*+>\s*+)*+"
_STARTS_FEED = re.compile(_PROLOG + rb"<(?:\w+:)?(?:rss|feed|RDF)[\s>]", re.DOTALL)
_STARTS_MARKUP = re.compile(rb"[\s\xef\xbb\xbf\xff\xfe]*+<(?:\?xml\s|!doctype\s|html[\s>])", re.IGNORECASE)
_ENDS_FEED = re.compile(rb"</(?:\w+:)?(?:rss|feed|RDF)\s*>")
_ENTRY = re.compile(rb"<(?:\w+:)?(?:item|entry)[\s>]")
# RFC 6721. The parser keeps only the last of a feed's unknown elements.
_TOMBSTONE = re.compile(rb"""<\w+:deleted-entry\s[^<>]*?\bref=["']([^"'<>]+)""")


def is_feed(start: bytes) -> bool:
    return bool(_STARTS_FEED.match(start[:8192].replace(b"\0", b"")))


def is_markup(start: bytes) -> bool:
    return bool(_STARTS_MARKUP.match(start[:8192].replace(b"\0", b"")))


def feed_records(content: bytes, encoding: str | None = None, address: str = "") -> Iterator[Record]:
    """The entries, the last first: a feed has its newest at the top. Links are relative to `address`."""
    import feedparser

    if len(content) > MAX_FEED_BYTES:
        raise FileError(TOO_LARGE)
    headers = {"content-type": "application/xml" + (f"; charset={encoding}" if encoding else "")}
    try:
        parsed = feedparser.parse(io.BytesIO(content), response_headers=headers | {"content-location": address})
    except (ValueError, OverflowError, RecursionError) as error:
        raise FileError(f"cannot be read as a feed ({error})") from None
    narrow = content.replace(b"\0", b"")
    is_whole = not parsed.bozo or _ENDS_FEED.search(narrow)
    entries = parsed.entries if is_whole else parsed.entries[:-1]
    lines = _entry_lines(narrow)
    site = parsed.feed.get("link") or parsed.feed.get("title") or address
    uses = Counter(entry.get("id") for entry in entries)
    for index, entry in reversed(list(enumerate(entries))):
        line = lines[index] if index < len(lines) else 1
        post = _post(entry, parsed.feed, site, entry.get("id") if uses[entry.get("id")] == 1 else None)
        if "text" in post:
            yield Row(line, post)
        else:
            yield BadRow(line, _DAMAGED) if parsed.bozo else SkippedRow(line, "a post with no text")
    if parsed.bozo and is_whole:
        yield from (BadRow(line, _DAMAGED) for line in lines[len(entries) :])
    for tombstone in _TOMBSTONE.finditer(narrow):
        post_id = _id(html.unescape(tombstone[1].decode(errors="replace")), site)
        yield SkippedRow(1, "the deletion of an entry", deleted_id=post_id)
    if not is_whole:
        raise FileError("the feed is cut short, so its last entries cannot be read")


def _entry_lines(content: bytes) -> list[int]:
    lines, line, position = [], 1, 0
    for start in _ENTRY.finditer(content):
        line += content.count(b"\n", position, start.start())
        position = start.start()
        lines.append(line)
    return lines


def _post(entry: Any, feed: Any, site: str, own_id: str | None) -> dict[str, Any]:
    title = _plain(entry.get("title_detail"))
    bodies = [_plain(detail) for detail in (*entry.get("content", ()), entry.get("summary_detail"))]
    fitting = [body for body in bodies if len(f"{title}\n{body}".encode()) <= MAX_TEXT_BYTES]
    text = with_title(title, max(fitting, key=len, default=""))
    author = entry.get("author") or feed.get("author") or _plain(feed.get("title_detail"))
    # Read as a plain dict, since the parser's own stands `published` in for `updated`, with a warning.
    published, updated = (_time(dict(entry).get(name, "")) for name in ("published", "updated"))
    return with_post(
        {},
        id=_id(own_id or xxh3_128_hexdigest(f"{published}\0{text}".encode()), site),
        text=text,
        time=published or updated,
        updated=updated if published else "",
        author=author[: MAX_AUTHOR_BYTES // 4],
        link=entry.get("link"),
        geometry=entry.get("where"),
        latitude=entry.get("geo_lat"),
        longitude=entry.get("geo_long"),
    )


def _id(given: str, site: str) -> str:
    """An id such as "17" is unique only within its feed."""
    whole = given if ":" in given else f"{site}#{given}"
    return whole if len(whole.encode()) <= _LONGEST_ID else xxh3_128_hexdigest(whole.encode())


def _plain(detail: Any) -> str:
    if not detail:
        return ""
    return from_html(re.sub(r"<!--[^<>]*-->", "", detail.value)) if "html" in detail.type else str(detail.value).strip()


def _time(text: str) -> str:
    """RFC 822 gives PST and its like one meaning. The parser's own reading would take a time with no zone for UTC."""
    try:
        moment = parsedate_to_datetime(text)
    except ValueError, OverflowError:
        return text
    return moment.isoformat() if moment.tzinfo else text.replace("-0000", "+0000")
