"""Keeping out the other sites that are open in the same browser."""

from aiohttp import web
from grpc import StatusCode

from crisiswire_server.addresses import Address
from crisiswire_server.errors import ServiceError

PROTECTIVE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def protective_headers(tile_origin: str | None) -> dict[str, str]:
    """A tile server may give images and nothing else."""
    if not tile_origin:
        return PROTECTIVE_HEADERS
    policy = PROTECTIVE_HEADERS["Content-Security-Policy"].replace("img-src 'self'", f"img-src 'self' {tile_origin}")
    return PROTECTIVE_HEADERS | {"Content-Security-Policy": policy}


def check_host(request: web.Request) -> None:
    """A site can point its own name at loopback (DNS rebinding), and would then count as the same origin."""
    host = request.host.lower()
    try:
        address = Address.parse(host)
    except ValueError:
        address = Address(host.strip("[]"), 80)
    if not address.is_loopback:
        message = "without tokens this server answers only to localhost or a loopback address"
        raise ServiceError(StatusCode.PERMISSION_DENIED, "FOREIGN_HOST", message)


def check_origin(request: web.Request) -> None:
    """Browsers set both headers, and no page can change them. Other programs send neither."""
    own = f"{request.scheme}://{request.host}"
    site = request.headers.get("Sec-Fetch-Site", "none")
    if request.headers.get("Origin", own) != own or site not in {"same-origin", "none"}:
        raise ServiceError(StatusCode.PERMISSION_DENIED, "FOREIGN_ORIGIN", "other sites may not call this server")
