"""`crisiswire cluster`."""

import os
import signal
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from crisiswire_server.addresses import Address
from crisiswire_server.cli.server_options import model_options, setting
from crisiswire_server.logs import configure_logs

if TYPE_CHECKING:
    from crisiswire_server.cluster.shards import Shard

DEFAULT_HEAD = "127.0.0.1:6380"

token_file_option = setting(
    "--cluster-token-file",
    "token_file",
    type=click.Path(dir_okay=False, path_type=Path),
    default="~/.crisiswire/cluster.token",
    callback=lambda _context, _option, file: file.expanduser(),
    help="The secret that every process of a cluster shares. The head makes it if it is missing.",
)
head_option = setting("--cluster", "head", default=DEFAULT_HEAD, metavar="HOST:PORT", help="The head's address.")
database_option = setting("--database-url", required=True, metavar="URL", help="The cluster's PostgreSQL database.")


@click.group()
def cluster() -> None:
    """Run streams on several machines. Front ends join with `serve --cluster`."""


@cluster.command("head")
@click.option(
    "--listen",
    default=DEFAULT_HEAD,
    show_default=True,
    metavar="HOST:PORT",
    help="Where nodes reach the head. With any host but 127.0.0.1, Ray's ports are open to the network.",
)
@database_option
@setting("--nodes", type=click.IntRange(1), default=1, help="Nodes to wait a minute for, counting this one.")
@setting("--shards", type=click.IntRange(1), help="Owners that share the streams: one a core, unless this is given.")
@token_file_option
@model_options
def run_head(
    listen: str, database_url: str, nodes: int, shards: int | None, token_file: Path, models: dict[str, Any]
) -> None:
    """Run the cluster's first node until SIGTERM or Ctrl-C."""
    from crisiswire_server.cluster.head import Head
    from crisiswire_server.cluster.joining import attach, make_token
    from crisiswire_server.cluster.node import NodeConfig, running_node
    from crisiswire_server.owner.host import HostConfig

    address = Address.parse(listen)
    make_token(token_file)
    _prepare("head", token_file)
    with running_node(NodeConfig(HostConfig(database_url, **models), address, address.host, is_head=True)) as node:
        attach(Address.parse(node.gcs_address))
        head = Head(nodes, shards)
        for _ in _seconds_until_signalled():
            node.check()
            head.tick()


@cluster.command("node")
@head_option
@setting(
    "--node-host",
    default="127.0.0.1",
    metavar="HOST",
    help="Where other nodes reach this one. With any other host, Ray's ports are open to the network.",
)
@database_option
@token_file_option
@model_options
def run_node(head: str, node_host: str, database_url: str, token_file: Path, models: dict[str, Any]) -> None:
    """Run another node until SIGTERM or Ctrl-C."""
    from crisiswire_server.cluster.node import NodeConfig, running_node
    from crisiswire_server.owner.host import HostConfig

    config = NodeConfig(HostConfig(database_url, **models), Address.parse(head), node_host, is_head=False)
    if Address(node_host, 0).is_loopback and not config.head.is_loopback:
        raise ValueError(f"the head at {head} cannot reach {node_host}; give this machine's address as --node-host")
    _prepare("node", token_file)
    with running_node(config) as node:
        for _ in _seconds_until_signalled():
            node.check()


@cluster.command()
@head_option
@token_file_option
def status(head: str, token_file: Path) -> None:
    """Show where each owner runs. Run it on a machine of the cluster."""
    for shard in _shards(head, token_file):
        _show(shard)


@cluster.command()
@head_option
@token_file_option
def respread(head: str, token_file: Path) -> None:
    """Deal the owners out again, after a node has joined or come back. Each one's streams pause while it moves."""
    from crisiswire_server.cluster import shards

    for shard in shards.respread(_shards(head, token_file)):
        _show(shard)


def _prepare(title: str, token_file: Path) -> None:
    from crisiswire_server.cluster.joining import hide_command_line, use_token

    configure_logs()
    os.umask(0o077)
    use_token(token_file)
    hide_command_line(f"cluster {title}")


def _seconds_until_signalled() -> Iterator[None]:
    stop = threading.Event()
    for number in signal.SIGTERM, signal.SIGINT:
        signal.signal(number, lambda *_: stop.set())
    while not stop.wait(1):
        yield


def _shards(head: str, token_file: Path) -> list[Shard]:
    from crisiswire_server.cluster.joining import attach, use_token
    from crisiswire_server.cluster.shards import find_shards

    use_token(token_file)
    attach(Address.parse(head))
    if shards := find_shards():
        return shards
    raise ValueError("the head is still waiting for its nodes, and has made no owners")


def _show(shard: Shard) -> None:
    place = shard.placement()
    state = "waiting" if place.state != "ALIVE" else "ready" if shard.is_ready() else "starting"
    where = f"  {place.ip}  node {place.node[:8]}  pid {place.pid}" if place.state == "ALIVE" else ""
    click.echo(f"shard {shard.number}  {state}{where}")
