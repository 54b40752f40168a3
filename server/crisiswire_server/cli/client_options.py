"""The flags that say which server to call, for every command that calls one."""

import logging
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from crisiswire import DEFAULT_ADDRESS, Client, Tls
from crisiswire_server.cli.server_options import setting
from crisiswire_server.cli.terminal import note

Command = Callable[..., None]

_PEM = click.Path(exists=True, dir_okay=False, path_type=Path)
_FLAGS = [
    setting("--server", default=DEFAULT_ADDRESS, metavar="HOST:PORT", help="Several, with commas, are tried in turn."),
    setting("--token", metavar="TOKEN", help="Prefer the variable: other users can see a command's flags."),
    setting("--ca-file", type=_PEM, help="Use TLS, and trust this authority."),
    setting("--tls", is_flag=True, help="Use TLS, and trust the public authorities."),
    setting("--cert-file", type=_PEM, help="The client's certificate, for mutual TLS."),
    setting("--key-file", type=_PEM, help="That certificate's key."),
    setting(
        "--retry-seconds",
        type=click.FloatRange(min=0),
        default=120,
        metavar="SECONDS",
        help="How long to keep trying once a server is lost, or inf.",
    ),
]


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


_NOTES = _Notes()


def with_flags(command: Command, *flags: Callable[[Command], Command]) -> Command:
    for flag in reversed(flags):
        command = flag(command)
    return command


def client_options(**fixed: Any) -> Callable[[Command], Command]:
    """Passes `client`, an open Client. `fixed` holds further arguments for it."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_client(
            server: str,
            token: str | None,
            ca_file: Path | None,
            tls: bool,
            cert_file: Path | None,
            key_file: Path | None,
            retry_seconds: float,
            **others: Any,
        ) -> None:
            logging.getLogger("crisiswire").addHandler(_NOTES)
            addresses = [address.strip() for address in server.split(",")]
            files = Tls(ca_file, cert_file, key_file) if tls or ca_file or cert_file or key_file else None
            with Client(addresses, token=token, tls=files, **{"retry_seconds": retry_seconds} | fixed) as client:
                command(client=client, **others)

        return with_flags(with_client, *_FLAGS)

    return decorate


class ListingGroup(click.Group):
    """A group that runs `list` when no command is named, so `streams --server X` is `streams list --server X`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*self.commands, *ctx.help_option_names):
            named = next((each for each in args if each in self.commands), None)
            if named:
                raise click.UsageError(f"put `{named}` first, and the options after it", ctx)
            args = ["list", *args]
        return super().parse_args(ctx, args)
