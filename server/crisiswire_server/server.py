"""Starting and stopping a whole server."""

import asyncio
import errno
import socket
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, closing
from dataclasses import dataclass, replace
from pathlib import Path

import structlog

from crisiswire_server.addresses import Address
from crisiswire_server.api.grpc_transport import create_server
from crisiswire_server.api.owners import LocalOwners, Owners
from crisiswire_server.api.service import Service
from crisiswire_server.metrics import Metrics
from crisiswire_server.owner.host import HostConfig
from crisiswire_server.security.access import Gate
from crisiswire_server.security.folder import SecurityFolder
from crisiswire_server.storage.sqlite import sole_use
from crisiswire_server.storage.store import Store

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
    workers: int = 1
    cluster: ClusterConfig | None = None
    """With this, the server is only a front end, and the streams' owners run in the cluster."""
    security: SecurityFolder | None = None
    mutual_tls: bool = False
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
        owners = await _start_owners(config)
        stack.push_async_callback(owners.close)
        service = Service(store, owners, Metrics())
        stack.callback(asyncio.create_task(_expire_posts(service, config.retention_check_seconds)).cancel)
        address = await _serve_grpc(config, service, gate, stack)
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


async def _serve_grpc(config: ServerConfig, service: Service, gate: Gate, stack: AsyncExitStack) -> str:
    server, health = await create_server(service, gate)
    listen = config.listen
    target = f"unix:{listen}" if isinstance(listen, Path) else str(listen)
    if isinstance(listen, Address):
        # gRPC would say only that it failed, and would settle for one of the addresses of a name.
        _bound(listen, "--listen").close()
    if config.security:
        port = server.add_secure_port(target, config.security.grpc_credentials(mutual=config.mutual_tls))
    else:
        port = server.add_insecure_port(target)
    await server.start()
    stack.push_async_callback(server.stop, DRAIN_SECONDS)
    stack.push_async_callback(health.enter_graceful_shutdown)
    return target if isinstance(listen, Path) else str(replace(listen, port=port))


async def _serve_web(config: ServerConfig, web: Address, service: Service, gate: Gate, stack: AsyncExitStack) -> str:
    from aiohttp.web import AppRunner, SockSite

    from crisiswire_server.web import create_app

    try:
        listener = _bound(web, "--web-listen")
    except PortInUseError:
        if not config.web_port_is_default:
            raise
        listener = _bound(replace(web, port=0), "--web-listen")
    stack.callback(listener.close)
    runner = AppRunner(create_app(service, gate), access_log=None, shutdown_timeout=1, handler_cancellation=True)
    await runner.setup()
    stack.push_async_callback(runner.cleanup)
    tls = config.security.web_context(mutual=config.mutual_tls) if config.security else None
    await SockSite(runner, listener, ssl_context=tls).start()
    return f"{'https' if tls else 'http'}://{replace(web, port=listener.getsockname()[1])}/"


class PortInUseError(ValueError):
    pass


def _bound(address: Address, option: str) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
        return socket.create_server((address.host, address.port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise PortInUseError(f"{address} is in use; stop what uses it, or choose another with {option}") from None
        raise ValueError(f"cannot listen on {address}: {error.strerror}") from None


async def _expire_posts(service: Service, every_seconds: float) -> None:
    while True:
        try:
            await service.expire_posts()
        except Exception as error:
            service.failure("retention", error)
        await asyncio.sleep(every_seconds)
