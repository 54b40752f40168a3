"""What is served at each path."""

from dataclasses import asdict
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from crisiswire_server.api.service import Service
from crisiswire_server.security.access import Gate, Scope
from crisiswire_server.tile_server import TileServer
from crisiswire_server.web.json_transport import MAX_BODY_BYTES, JsonTransport
from crisiswire_server.web.other_sites import check_host, protective_headers
from crisiswire_server.web.tiles import OwnTiles

STATIC = Path(__file__).with_name("static")
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def create_app(service: Service, gate: Gate, tiles: TileServer | None) -> web.Application:
    transport = JsonTransport(service, gate)
    headers = protective_headers(tiles.origin if tiles else None)

    async def protect(_: web.Request, response: web.StreamResponse) -> None:
        for name, value in headers.items():
            response.headers.setdefault(name, value)

    async def tile_server(request: web.Request) -> web.StreamResponse:
        """Its address may hold the operator's key."""
        transport.admit(request).require(Scope.READ)
        return web.json_response(asdict(tiles) if tiles else {})

    async def metrics(request: web.Request) -> web.StreamResponse:
        transport.admit(request).require_all_streams(Scope.READ)
        body = generate_latest(service.metrics.registry)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

    @web.middleware
    async def refusing(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            if not gate.needs_token:
                check_host(request)
            return await handler(request)
        except web.HTTPException:
            raise
        except Exception as error:
            return transport.refusal(request.match_info.route.name or "page", error)

    app = web.Application(middlewares=[refusing], client_max_size=MAX_BODY_BYTES)
    app.on_response_prepare.append(protect)
    app.router.add_get("/metrics", metrics, name="metrics")
    app.router.add_post("/map/server", tile_server, name="map")
    app.router.add_get(OwnTiles.PATH, OwnTiles().serve, name="tile")
    for name, method in service.methods.items():
        if not method.descriptor.client_streaming:
            app.router.add_post(f"/api/{name}", transport.handler(method), name=name)
    for file in STATIC.rglob("*"):
        if file.suffix in MEDIA_TYPES:
            app.router.add_get("/" if file.name == "index.html" else f"/{file.relative_to(STATIC)}", _serving(file))
    return app


def _serving(file: Path) -> Handler:
    """The page's own files need no token: they hold no data, and the page must load to ask for one."""
    body = file.read_bytes()

    async def serve(_: web.Request) -> web.StreamResponse:
        return web.Response(body=body, content_type=MEDIA_TYPES[file.suffix], charset="utf-8")

    return serve
