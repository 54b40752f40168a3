"""`crisiswire serve`."""

import asyncio
import gc
import os
import resource
import signal
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from crisiswire_server.addresses import Address
from crisiswire_server.cli.cluster import token_file_option
from crisiswire_server.cli.server_options import (
    data_dir_option,
    database_url_option,
    model_options,
    security_dir_option,
    setting,
)
from crisiswire_server.logs import configure_logs
from crisiswire_server.memory import settle
from crisiswire_server.security.folder import SecurityFolder

if TYPE_CHECKING:
    from crisiswire_server.server import ServerConfig

DEFAULT_WEB = Address("127.0.0.1", 8051)
OPEN_FILES = 65_536


@click.command()
@setting("--listen", default="127.0.0.1:50051", metavar="HOST:PORT", help="Where gRPC is served.")
@setting(
    "--web-listen",
    metavar="HOST:PORT|off",
    help=f"Where the page and metrics are served: {DEFAULT_WEB}, or a free port if that is in use.",
)
@setting("--map-tiles", metavar="URL", help="The map's tile server, such as https://HOST/{z}/{x}/{y}.png.")
@setting("--map-credit", default="", metavar="TEXT", help="The credit that those tiles need.")
@data_dir_option
@database_url_option
@setting("--workers", type=click.IntRange(1, 256), default=1, help="Processes that share the streams.")
@setting("--cluster", metavar="HOST:PORT", help="Be a front end of the cluster whose head is here.")
@token_file_option
@security_dir_option
@setting("--mutual-tls", is_flag=True, help="Require a client certificate as well as a token.")
@setting(
    "--health-socket",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also answer health checks on this Unix socket, where they need no certificate.",
)
@setting("--log-level", type=click.Choice(["debug", "info", "warning", "error"]), default="info")
@model_options
def serve(
    listen: str,
    web_listen: str | None,
    map_tiles: str | None,
    map_credit: str,
    data_dir: Path,
    database_url: str,
    workers: int,
    cluster: str | None,
    token_file: Path,
    security_dir: Path | None,
    mutual_tls: bool,
    health_socket: Path | None,
    log_level: str,
    models: dict[str, Any],
) -> None:
    """Serve the API and the web page until SIGTERM or Ctrl-C."""
    # Most of a start is importing libraries, whose objects all stay. `settle` ends this.
    gc.set_threshold(1_000_000)
    from crisiswire_server.owner.host import HostConfig
    from crisiswire_server.server import ClusterConfig, ServerConfig
    from crisiswire_server.tile_server import TileServer

    if cluster and not database_url:
        raise ValueError("a cluster keeps its streams in PostgreSQL; give --database-url")
    if cluster and workers > 1:
        raise ValueError("--workers is for one machine; a cluster's head takes --shards")
    configure_logs(log_level)
    os.umask(0o077)
    _allow_open_files()
    security = SecurityFolder(security_dir or data_dir / "security")
    config = ServerConfig(
        HostConfig(database_url or data_dir.absolute(), **models),
        Address.parse(listen),
        web=None if web_listen == "off" else Address.parse(web_listen) if web_listen else DEFAULT_WEB,
        web_port_is_default=not web_listen,
        map_tiles=TileServer(map_tiles, map_credit) if map_tiles else None,
        workers=workers,
        cluster=ClusterConfig(Address.parse(cluster), token_file) if cluster else None,
        security=security if security_dir or security.path.exists() else None,
        mutual_tls=mutual_tls,
        health_socket=health_socket,
    )
    asyncio.run(_serve_until_signalled(config))


async def _serve_until_signalled(config: ServerConfig) -> None:
    from crisiswire_server.server import running

    async with running(config):
        settle()
        stop = asyncio.Event()
        for number in signal.SIGTERM, signal.SIGINT:
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        await stop.wait()


def _allow_open_files() -> None:
    """Each open stream holds three files, and the usual soft limit is 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
