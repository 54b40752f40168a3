"""Bluesky's Jetstream. The position is a time, which both versions take as a cursor."""

import time
from collections.abc import AsyncGenerator
from datetime import UTC, datetime, timedelta
from typing import Any

from aiohttp import ClientWebSocketResponse, WSMsgType
from yarl import URL

from crisiswire_server.files.bluesky import EPOCH, POSTS, flat_event, jetstream_event, witnessed
from crisiswire_server.files.json_values import parse_values
from crisiswire_server.files.records import NoPost, quoted

from .source import Batch, Items, Position, SourceError
from .web import Web, address_of, public_name

PUBLIC_JETSTREAM = "wss://jetstream.us-east.bsky.network"
_VERSION_2 = "/xrpc/network.bsky.jetstream.subscribeEvents"
_BATCH_SECONDS, _BATCH_POSTS = 0.5, 1000
_CAUGHT_UP_SECONDS = 3
# Events are not quite in the order of their times, so a little is read again.
_OVERLAP = timedelta(seconds=5)
# Bluesky is never silent for so long. Version 1 gives no other sign that it no longer has what was asked for.
_LONGEST_SILENCE = timedelta(minutes=1)


class Jetstream:
    needs_keywords = True

    def __init__(self, address: str, web: Web, items: Items, once: bool) -> None:
        self._web, self._items, self._once = web, items, once
        url = address_of(address, "wss", "ws")
        self._url = url.with_path(_VERSION_2, keep_query=True) if url.path.rstrip("/") in ("", "/xrpc") else url
        self._is_version_1 = not self._url.path.endswith(_VERSION_2)
        self.key, self.name = "jetstream", public_name(url)

    async def read(self, position: Position) -> AsyncGenerator[Batch]:
        start = datetime.now(UTC)
        saved = datetime.fromisoformat(position["time"]) if position else None
        reading = _Reading(self._items, saved or start, expects_gap=bool(saved) and self._is_version_1)
        async with self._web.socket(self._address(saved), *(() if self._is_version_1 else ["xrpc.v1.json"])) as socket:
            if not saved:
                # Without this, a kill before the first posts are acknowledged would leave nowhere to resume from.
                yield reading.take()
            heard = time.monotonic()
            while True:
                count, ending = await _receive(socket, reading)
                heard = time.monotonic() if count else heard
                if count or not ending:
                    yield reading.take()
                silence = time.monotonic() - heard
                if self._once and ((count and reading.newest > start) or silence > _CAUGHT_UP_SECONDS):
                    return
                if ending or silence > _LONGEST_SILENCE.total_seconds():
                    raise SourceError(ending or "it is connected, but has sent nothing for a minute")

    def _address(self, saved: datetime | None) -> URL:
        query: dict[str, Any] = {"wantedCollections" if self._is_version_1 else "collections": POSTS}
        if saved:
            query["cursor"] = (saved - _OVERLAP - EPOCH) // timedelta(microseconds=1)
        return self._url.update_query(query)


class _Reading:
    """One connection's events, gathered into batches."""

    def __init__(self, items: Items, since: datetime, expects_gap: bool) -> None:
        self.newest = since
        self.batch = Batch({})
        self._items = items
        self._is_first, self._expects_gap, self._is_outdated = True, expects_gap, False

    def take(self) -> Batch:
        batch, self.batch = self.batch, Batch({})
        batch.position = {"time": self.newest.isoformat()}
        return batch

    def add(self, frame: dict[str, Any]) -> None:
        event = flat_event(frame)
        if str(event.get("$type")).endswith("#info"):
            self._is_outdated = self._is_outdated or event.get("name") == "OutdatedCursor"
            return
        if moment := witnessed(event):
            self._advance(moment)
        post = jetstream_event(frame)
        if not isinstance(post, NoPost):
            self.batch.items.append(self._items.item(post, self.batch))
        elif post.deleted_id:
            self.batch.deleted_keys.append(post.deleted_id)
        elif post.deleted_author:
            self.batch.deleted_authors.append(post.deleted_author)
        else:
            self.batch.skipped += 1

    def _advance(self, moment: datetime) -> None:
        if self._is_first and (self._is_outdated or (self._expects_gap and moment - self.newest > _LONGEST_SILENCE)):
            span = f"{self.newest:%Y-%m-%d %H:%M:%S} to {moment.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
            self.batch.notes.append(f"gap: it no longer has the posts and deletions from {span}")
        # The service's clock counts, not ours. Only a time that cannot be true is left out of the position.
        if moment < datetime.now(UTC) + timedelta(days=1):
            self.newest = (moment if self._is_first else max(self.newest, moment)).astimezone(UTC)
            self._is_first = False


async def _receive(socket: ClientWebSocketResponse[Any], reading: _Reading) -> tuple[int, str]:
    """Adds a batch's worth of events. Returns how many came and, if the connection is over, why."""
    count, deadline = 0, time.monotonic() + _BATCH_SECONDS
    while len(reading.batch.items) < _BATCH_POSTS and (left := deadline - time.monotonic()) > 0:
        try:
            message = await socket.receive(left)
        except TimeoutError:
            break
        if message.type != WSMsgType.TEXT:
            return count, "the connection was closed"
        for _, frame in parse_values([(0, message.data)]):
            if not isinstance(frame, dict):
                reading.batch.skipped += 1
            elif frame.get("$type") == "error":
                return count, f"it ended the connection with {quoted(frame.get('error'))}"
            else:
                reading.add(frame)
        count += 1
    return count, ""
