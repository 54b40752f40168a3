"""`crisiswire secure` and `crisiswire tokens`."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from crisiswire_server.cli.server_options import data_dir_option, security_dir_option
from crisiswire_server.security.folder import AUTHORITY, CLIENT, SecurityFolder
from crisiswire_server.security.tokens import Scope


def folder_options(command: Callable[..., None]) -> Callable[..., None]:
    @data_dir_option
    @security_dir_option
    @wraps(command)
    def with_folder(data_dir: Path, security_dir: Path | None, **others: Any) -> None:
        command(folder=SecurityFolder(security_dir or data_dir / "security"), **others)

    return with_folder


@click.command()
@click.option("--host", "hosts", multiple=True, help="A name or IP address by which clients reach the server.")
@click.option("--renew", is_flag=True, help="Replace the certificates, and keep the tokens.")
@folder_options
def secure(folder: SecurityFolder, hosts: tuple[str, ...], renew: bool) -> None:
    """Set up TLS and tokens. `serve` uses them from its next start."""
    from crisiswire_server.security import setup

    if folder.certificate(AUTHORITY).exists() and not renew:
        raise ValueError(f"{folder.path} already has certificates; --renew replaces them")
    secrets = setup.secure(folder, hosts)
    click.echo(f"Give clients {folder.certificate(AUTHORITY)} (--ca-file).")
    click.echo(f"For --mutual-tls, also give them {folder.certificate(CLIENT)} and {folder.key(CLIENT)}.")
    if secrets:
        click.echo("These tokens are shown only now:")
    for name, secret in secrets.items():
        click.echo(f"{name:10} {'+'.join(setup.FIRST_TOKENS[name]):11} {secret}")


@click.group()
def tokens() -> None:
    """Add, list and revoke tokens. A running server notices within a second."""


@tokens.command()
@click.argument("name")
@click.option("--scope", "scopes", type=click.Choice([scope.value for scope in Scope]), multiple=True, required=True)
@click.option("--stream", "streams", multiple=True, help="Limit the token to these streams.")
@folder_options
def add(folder: SecurityFolder, name: str, scopes: tuple[str, ...], streams: tuple[str, ...]) -> None:
    """Print a new token."""
    folder.check()
    click.echo(folder.tokens.add(name, map(Scope, scopes), streams))


@tokens.command("list")
@folder_options
def list_tokens(folder: SecurityFolder) -> None:
    """List the tokens' names, scopes and streams."""
    folder.check()
    for token in folder.tokens.read():
        click.echo(f"{token.name}\t{'+'.join(token.scopes)}\t{', '.join(token.streams) or 'all streams'}")


@tokens.command()
@click.argument("name")
@folder_options
def revoke(folder: SecurityFolder, name: str) -> None:
    """Revoke a token, which also ends its open calls."""
    folder.check()
    folder.tokens.revoke(name)
