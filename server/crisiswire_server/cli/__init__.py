"""The `crisiswire` command. A subcommand's module is imported only when it runs, so light ones start quickly."""

import logging
import os
import sys
from importlib import import_module
from typing import Any

import click

from crisiswire import CrisiswireError
from crisiswire_server.cli.first_run import FirstRunNotes
from crisiswire_server.cli.terminal import plain
from crisiswire_server.errors import ServiceError
from crisiswire_server.memory import collect_rarely, tune_heap

# The name of each command, and the module of this package that defines it.
COMMANDS = {
    "summarize": "summarize",
    "demo": "demo",
    "serve": "serve",
    "ingest": "ingest",
    "collect": "collect",
    "summary": "summary",
    "timeline": "summary",
    "export": "summary",
    "posts": "evidence",
    "cases": "cases",
    "marks": "evidence",
    "delete-posts": "evidence",
    "alerts": "alerts",
    "streams": "streams",
    "health": "health",
    "prepare": "first_run",
    "secure": "security",
    "tokens": "security",
    "backup": "transfer",
    "restore": "transfer",
    "migrate": "transfer",
    "cluster": "cluster",
    "train": "train",
    "evaluate": "evaluate",
    "benchmark": "benchmark",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{COMMANDS[cmd_name]}"), cmd_name.replace("-", "_"))
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (ValueError, OSError, ServiceError, CrisiswireError) as error:
            raise click.ClickException(plain(str(error))) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="crisiswire")
def commands() -> None:
    """Live summaries of English and Chinese crisis posts."""


def main() -> None:
    # The matrices are small, and gRPC's own log would add lines to our one-line errors.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    logging.getLogger("crisiswire_engine").addHandler(FirstRunNotes())
    tune_heap()
    collect_rarely()
    sys.exit(commands())
