"""An RSS or Atom feed, on the web or in a file."""

import asyncio
import re
from collections.abc import AsyncGenerator
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from crisiswire_server.files.feeds import MAX_FEED_BYTES, feed_records, is_feed
from crisiswire_server.files.records import BadRow, FileError, Row

from .source import Batch, Items, Position, SourceError
from .web import Web, address_of, public_name

_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_ACCEPT = "application/atom+xml, application/rss+xml, application/xml;q=0.9, */*;q=0.1"


class Feed:
    needs_keywords = True

    def __init__(self, where: str, web: Web, items: Items) -> None:
        self._web, self._items = web, items
        self._place = address_of(where, "https", "http") if "://" in where else Path(where).absolute()
        if isinstance(self._place, Path) and not self._place.is_file():
            raise ValueError(f"the feed {where!r} is neither a file nor an address that starts with https://")
        self.key = str(self._place)
        self.name = where if isinstance(self._place, Path) else public_name(self._place)

    async def read(self, position: Position) -> AsyncGenerator[Batch]:
        headers, encoding, address = {}, None, ""
        if isinstance(self._place, Path):
            content = _content_of(self._place)
        else:
            answer = await self._web.get(self._place, {"Accept": _ACCEPT} | position.get("headers", {}), 304)
            if answer.status == 304:
                yield Batch(position)
                return
            headers = {ask: value for name, ask in _VALIDATORS.items() if (value := answer.headers.get(name))}
            charset = re.search(r"charset=\"?([\w-]+)", answer.headers.get("Content-Type", ""))
            content, encoding, address = answer.body, charset and charset[1], answer.address
        digest = xxh3_64_hexdigest(content)
        if digest == position.get("digest"):
            yield Batch(position | {"headers": headers})
            return
        if not is_feed(content):
            raise SourceError("what it gives is not RSS or Atom")
        batch = await asyncio.to_thread(self._batch, content, encoding, address)
        keys = [xxh3_64_hexdigest(item.key.encode()) for item in batch.items]
        if keys and (before := position.get("keys")) and set(keys).isdisjoint(before):
            batch.notes.append(
                "gap: none of the entries read last is still in the feed, so others may have been missed"
            )
        batch.position = {"headers": headers, "digest": digest, "keys": keys}
        yield batch

    def _batch(self, content: bytes, encoding: str | None, address: str) -> Batch:
        batch = Batch({})
        try:
            for record in feed_records(content, encoding, address):
                if isinstance(record, Row):
                    batch.items.append(self._items.item(record.fields, batch))
                elif isinstance(record, BadRow):
                    batch.notes.append(f"gap: line {record.line} {record.reason}")
                elif record.deleted_id:
                    batch.deleted_keys.append(record.deleted_id)
                else:
                    batch.skipped += 1
        except FileError as error:
            raise SourceError(str(error)) from None
        return batch


def _content_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_FEED_BYTES + 1)
    except OSError as error:
        raise SourceError(f"it cannot be read ({error.strerror})") from None
