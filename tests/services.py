"""Local stand-ins for a feed's host, a Mastodon server and Jetstream, after their docs. All posts are fictional.

Mastodon: docs.joinmastodon.org (timelines, statuses, rate limits). Jetstream: its README for version 1, and the lexicon
network.bsky.jetstream.subscribeEvents for version 2.
"""

import asyncio
import json
import time
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from html import escape

from aiohttp import web
from aiohttp.test_utils import TestServer

POSTS = "app.bsky.feed.post"
VERSION_2 = "network.bsky.jetstream.subscribeEvents"
WHEN = "2024-03-14T10:00:00.000Z"


class Services:
    """Each of `faults` answers one request in place of its handler."""

    def __init__(self):
        self.requests, self.faults = [], []
        self.entries, self.tombstones = {}, []
        self.statuses, self.has_bulk_lookup, self.token = {}, True, None
        self.events, self.oldest_kept, self.sockets = [], 0, []
        self._added = asyncio.Event()

    @web.middleware
    async def middleware(self, request, handler):
        self.requests.append((time.monotonic(), request))
        return await (self.faults.pop(0) if self.faults else handler)(request)

    def document(self):
        entries = (
            f"<entry><id>urn:entry:{key}</id><title>{escape(text)}</title><published>{WHEN}</published>"
            f'<link href="/{key}"/><point xmlns="http://www.georss.org/georss">51.5 -3.25</point></entry>'
            for key, text in reversed(self.entries.items())
        )
        gone = (f'<at:deleted-entry ref="urn:entry:{key}" when="{WHEN}"/>' for key in self.tombstones)
        names = 'xmlns="http://www.w3.org/2005/Atom" xmlns:at="http://purl.org/atompub/tombstones/1.0"'
        return f"<feed {names}><title>Harbour</title>{''.join([*gone, *entries])}</feed>"

    async def feed(self, request):
        headers = {"ETag": f'"{hash(self.document())}"', "Last-Modified": "Thu, 14 Mar 2024 10:00:00 GMT"}
        if request.headers.get("If-None-Match") == headers["ETag"]:
            return web.Response(status=304, headers=headers)
        return web.Response(text=self.document(), content_type="application/atom+xml", headers=headers)

    def toot(self, number, text, **fields):
        uri = f"https://social.example/statuses/{number}"
        status = {"id": str(number), "uri": uri, "url": uri, "created_at": WHEN, "visibility": "public"}
        self.statuses[number] = status | {"account": {"acct": "ann"}, "content": f"<p>{text}</p>"} | fields

    async def timeline(self, request):
        if self.token and request.headers.get("Authorization") != f"Bearer {self.token}":
            return web.json_response({"error": "This method requires an authenticated user"}, status=422)
        limit, tag = min(int(request.query.get("limit", 20)), 40), request.match_info.get("tag")
        numbers = sorted(n for n, status in self.statuses.items() if not tag or f"#{tag}" in status["content"])
        after = request.query.get("min_id")
        page = [number for number in numbers if number > int(after)][:limit] if after else numbers[-limit:]
        return web.json_response([self.statuses[number] for number in reversed(page)])

    async def several(self, request):
        numbers = [int(each) for each in request.query.getall("id[]")]
        if not self.has_bulk_lookup or len(numbers) > 20:
            return web.json_response({"error": "No"}, status=422 if self.has_bulk_lookup else 404)
        return web.json_response([self.statuses[number] for number in numbers if number in self.statuses])

    async def one(self, request):
        status = self.statuses.get(int(request.match_info["id"]))
        return web.json_response(status or {"error": "Record not found"}, status=200 if status else 404)

    def event(self, kind, did="did:plc:ann", ago=0, **body):
        self.events.append((int((time.time() - ago) * 1e6), kind, did, body))
        self._added.set()
        self._added = asyncio.Event()

    def skeet(self, key, text=None, **others):
        record = {"operation": "create", "record": {"text": text, "createdAt": "2001-01-01T00:00:00Z"}}
        self.event("commit", collection=POSTS, rkey=str(key), **(record if text else {"operation": "delete"}), **others)

    async def jetstream(self, request):
        is_second = VERSION_2 in request.path
        assert request.query["collections" if is_second else "wantedCollections"] == POSTS
        cursor, sent = request.query.get("cursor"), len(self.events)
        socket = web.WebSocketResponse(protocols=["xrpc.v1.json"])
        await socket.prepare(request)
        if cursor:
            sent = next((n for n, event in enumerate(self.events) if event[0] >= int(cursor)), sent)
            if sent < self.oldest_kept and is_second:
                await socket.send_json(
                    {"$type": "message", "payload": {"$type": f"{VERSION_2}#info", "name": "OutdatedCursor"}}
                )
        self.sockets.append(socket)
        sending = asyncio.create_task(self._send(socket, max(sent, self.oldest_kept), is_second))
        try:
            async for _ in socket:
                pass
        finally:
            sending.cancel()
        return socket

    async def _send(self, socket, sent, is_second):
        with suppress(ConnectionError):
            while True:
                if sent == len(self.events):
                    await self._added.wait()
                microseconds, kind, did, body = self.events[sent]
                frame = {"did": did, "time_us": microseconds, "kind": kind, kind: body}
                if is_second:
                    moment = (datetime.fromtimestamp(0, UTC) + timedelta(microseconds=microseconds)).isoformat()
                    payload = {"$type": f"{VERSION_2}#{kind}", "seq": sent + 1, "did": did, "time": moment}
                    frame = {"$type": "message", "payload": payload | (body if kind == "commit" else {kind: body})}
                await socket.send_str(json.dumps(frame))
                sent += 1


@asynccontextmanager
async def running_services():
    services = Services()
    app = web.Application(middlewares=[services.middleware])
    app.router.add_get("/feed", services.feed)
    app.router.add_get("/api/v1/timelines/public", services.timeline)
    app.router.add_get("/api/v1/timelines/tag/{tag}", services.timeline)
    app.router.add_get("/api/v1/statuses", services.several)
    app.router.add_get("/api/v1/statuses/{id}", services.one)
    app.router.add_get("/subscribe", services.jetstream)
    app.router.add_get(f"/xrpc/{VERSION_2}", services.jetstream)
    async with TestServer(app) as server:
        services.host = f"127.0.0.1:{server.port}"
        services.url = f"http://{services.host}"
        yield services


def answering(status, text="", **headers):
    async def fault(_):
        return web.Response(status=status, text=text, headers={k.replace("_", "-"): v for k, v in headers.items()})

    return fault


async def breaking_off(request):
    response = web.StreamResponse(headers={"Content-Length": "1000"})
    await response.prepare(request)
    await response.write(b"<feed>")
    request.transport.abort()
    return response
