"""Serving the map's own tiles."""

import asyncio

from aiohttp import web

from crisiswire_server.web.other_sites import check_origin

DEEPEST_ZOOM = 18
KEPT_SECONDS = 24 * 3600


class OwnTiles:
    """They hold no stream's data, so they need no token. One is drawn at a time, to leave the server its cores."""

    PATH = r"/map/{language:en|zh}/{zoom:\d{1,2}}/{x:\d{1,6}}/{y:\d{1,6}}.svg"

    def __init__(self) -> None:
        self._turn = asyncio.Lock()

    async def serve(self, request: web.Request) -> web.StreamResponse:
        check_origin(request)
        zoom, x, y = (int(request.match_info[name]) for name in ("zoom", "x", "y"))
        if zoom > DEEPEST_ZOOM or max(x, y) >= 2**zoom:
            raise web.HTTPNotFound
        async with self._turn:
            body = await asyncio.to_thread(_draw, zoom, x, y, request.match_info["language"])
        kept = {"Cache-Control": f"max-age={KEPT_SECONDS}"}
        return web.Response(body=body, content_type="image/svg+xml", headers=kept)


def _draw(zoom: int, x: int, y: int, language_code: str) -> bytes:
    from crisiswire_server.web.backdrop import tile

    return tile(zoom, x, y, language_code)
