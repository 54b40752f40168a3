"""Starting and stopping a whole server."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, closing
from dataclasses import dataclass, replace
from pathlib import Path

import grpc
import structlog

from crisiswire_server.addresses import Address, PortInUseError, bound, check_free
from crisiswire_server.api.grpc_transport import create_server, health_server
from crisiswire_server.api.health import Health
from crisiswire_server.api.owners import LocalOwners, Owners
from crisiswire_server.api.service import Service
from crisiswire_server.logs import without_messages
from crisiswire_server.metrics import Metrics
from crisiswire_server.owner.host import HostConfig
from crisiswire_server.security.access import Gate
from crisiswire_server.security.folder import SecurityFolder
from crisiswire_server.storage.sqlite import sole_use
from crisiswire_server.storage.store import Store
from crisiswire_server.tile_server import TileServer

DRAIN_SECONDS = 10

logger = structlog.get_logger()


@dataclass(frozen=True)
class ClusterConfig:
    head: Address
    token_file: Path


@dataclass(frozen=True)
class ServerConfig:
    host: HostConfig
    listen: Address | Path = Address("127.0.0.1", 0)  # noqa: RUF009 (it is frozen)
    """A Path is a Unix socket."""
    web: Address | None = None
    """Where the page and the metrics are served, if anywhere."""
    web_port_is_default: bool = False
    map_tiles: TileServer | None = None
    workers: int = 1
    cluster: ClusterConfig | None = None
    """With this, the server is only a front end, and the streams' owners run in the cluster."""
    security: SecurityFolder | None = None
    mutual_tls: bool = False
    health_socket: Path | None = None
    """A Unix socket that answers only health checks, so that they need no certificate."""
    retention_check_seconds: float = 60


@dataclass(frozen=True)
class Running:
    address: str
    web_url: str


@asynccontextmanager
async def running(config: ServerConfig) -> AsyncIterator[Running]:
    """Serve for the length of the block. On leaving it, answer what has been read and then stop."""
    _check_exposure(config)
    gate = Gate(config.security.tokens if config.security else None)
    async with AsyncExitStack() as stack:
        store = _open_store(config, stack.enter_context(ExitStack()))
        if isinstance(config.listen, Address):
            check_free(config.listen, "--listen")
        owners = await _start_owners(config)
        stack.push_async_callback(owners.close)
        service = Service(store, owners, Metrics())
        service.dispatcher.start()
        stack.push_async_callback(service.dispatcher.close)
        stack.callback(asyncio.create_task(_expire_posts(service, config.retention_check_seconds)).cancel)
        address = await _serve_grpc(config, store, service, gate, stack)
        web_url = await _serve_web(config, config.web, service, gate, stack) if config.web else ""
        stack.callback(service.drain)
        logger.info("serving", grpc=address, web=web_url, tls=bool(config.security), workers=config.workers)
        yield Running(address, web_url)
        logger.info("draining")


def _check_exposure(config: ServerConfig) -> None:
    if config.security:
        config.security.check()
        return
    if config.mutual_tls:
        raise ValueError("mutual TLS needs certificates; run `crisiswire secure` first")
    for address in config.listen, config.web:
        if isinstance(address, Address) and not address.is_loopback:
            raise ValueError(f"{address} is beyond loopback, so it needs TLS and tokens; run `crisiswire secure` first")


def _open_store(config: ServerConfig, stack: ExitStack) -> Store:
    location = config.host.location
    store = stack.enter_context(closing(Store.from_location(location)))
    if isinstance(location, Path):
        stack.enter_context(sole_use(location))
    store.finish_deletions()
    return store


async def _start_owners(config: ServerConfig) -> Owners:
    if config.cluster:
        from crisiswire_server.cluster.owners import RayOwners

        return await RayOwners.from_cluster(config.cluster.head, config.cluster.token_file, config.host)
    return await asyncio.to_thread(LocalOwners.from_config, config.host, config.workers)


async def _serve_grpc(config: ServerConfig, store: Store, service: Service, gate: Gate, stack: AsyncExitStack) -> str:
    health = Health(store, (method.descriptor.containing_service.full_name for method in service.methods.values()))
    stack.callback(asyncio.create_task(health.watch()).cancel)
    server, listen = create_server(service, gate, health), config.listen
    tls = config.security.grpc_credentials(mutual=config.mutual_tls) if config.security else None
    port = await _start(server, listen, tls)
    stack.push_async_callback(server.stop, DRAIN_SECONDS)
    if config.health_socket:
        await _start(local := health_server(health), config.health_socket, None)
        stack.push_async_callback(local.stop, None)
    stack.push_async_callback(health.servicer.enter_graceful_shutdown)
    return f"unix:{listen}" if isinstance(listen, Path) else str(replace(listen, port=port))


async def _start(server: grpc.aio.Server, listen: Address | Path, tls: grpc.ServerCredentials | None) -> int:
    target = f"unix:{listen}" if isinstance(listen, Path) else str(listen)
    try:
        port = server.add_secure_port(target, tls) if tls else server.add_insecure_port(target)
    except RuntimeError:
        keys = ", and that the certificate and its key match" if tls else ""
        raise ValueError(f"cannot listen on {target}; check that nothing else does{keys}") from None
    await server.start()
    return port


async def _serve_web(config: ServerConfig, web: Address, service: Service, gate: Gate, stack: AsyncExitStack) -> str:
    from aiohttp.web import AppRunner, SockSite

    from crisiswire_server.web import create_app

    try:
        listener = bound(web, "--web-listen")
    except PortInUseError:
        if not config.web_port_is_default:
            raise
        listener = bound(replace(web, port=0), "--web-listen")
    stack.callback(listener.close)
    runner = AppRunner(
        create_app(service, gate, config.map_tiles),
        logger=without_messages("aiohttp"),
        access_log=None,
        shutdown_timeout=1,
        handler_cancellation=True,
    )
    await runner.setup()
    stack.push_async_callback(runner.cleanup)
    tls = config.security.web_context(mutual=config.mutual_tls) if config.security else None
    await SockSite(runner, listener, ssl_context=tls).start()
    return f"{'https' if tls else 'http'}://{replace(web, port=listener.getsockname()[1])}/"


async def _expire_posts(service: Service, every_seconds: float) -> None:
    while True:
        try:
            await service.expire_posts()
        except Exception as error:
            service.failure("retention", error)
        await asyncio.sleep(every_seconds)
