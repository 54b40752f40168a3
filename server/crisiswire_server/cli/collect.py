"""`crisiswire collect`."""

import asyncio
import os
import signal
import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from crisiswire import Client
from crisiswire_server.cli.client_options import client_options
from crisiswire_server.cli.file_options import timezone_named
from crisiswire_server.cli.query_options import language_option
from crisiswire_server.cli.terminal import note
from crisiswire_server.collect.plan import Plan, make_plan

SOME_DOWN = 3
_TOKENS = "CRISISWIRE_MASTODON_TOKENS"


@click.command()
@click.argument("file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--stream", metavar="NAME", help="Created on first use.")
@click.option(
    "--feed", "feeds", multiple=True, metavar="ADDRESS", help="An RSS or Atom feed, or a file that holds one."
)
@click.option("--mastodon", multiple=True, metavar="ADDRESS", help="A timeline: HOST/tags/flood or HOST/public/local.")
@click.option("--bluesky", is_flag=True, help="Bluesky's Jetstream. Needs a keyword.")
@click.option("--jetstream", metavar="ADDRESS", help="Another Jetstream than Bluesky's own.")
@click.option("--keyword", "keywords", multiple=True, metavar="WORDS", help="Keep only posts that have one of these.")
@click.option("--every", type=click.FloatRange(min=0, min_open=True), metavar="SECONDS", help="Between polls: 60.")
@click.option("--once", is_flag=True, help="Read each source until it has nothing new, then stop.")
@click.option("--timezone", metavar="ZONE", help="The zone of a feed's times that state none.")
@click.option("--state-dir", metavar="FOLDER", help="Where positions are kept: crisiswire-collect.")
@language_option
@client_options()
def collect(client: Client, file: Path | None, jetstream: str | None, once: bool, **flags: Any) -> None:
    """Follow feeds, Mastodon and Bluesky into a stream, until stopped. FILE is TOML, with the same settings.

    Sources and keywords can be repeated. With --once, the exit status is 3 if a source was down.
    """
    plan = make_plan(file, flags | {"bluesky": jetstream or flags["bluesky"]})
    with suppress(asyncio.CancelledError):
        if not asyncio.run(_until_stopped(client, plan, once)):
            sys.exit(SOME_DOWN)


async def _until_stopped(client: Client, plan: Plan, once: bool) -> bool:
    from crisiswire_server.collect import running

    zone = timezone_named(plan.timezone) if plan.timezone else None
    task = asyncio.create_task(running.collect(client, plan, _log, once=once, zone=zone, tokens=_tokens()))
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    try:
        return await task
    finally:
        # The loop waits for its threads, and one may be waiting for the server.
        client.close()


def _tokens() -> dict[str, str]:
    pairs = [pair.partition("=") for pair in os.environ.get(_TOKENS, "").split()]
    if not all(host and token.isascii() and token.isprintable() and token for host, _, token in pairs):
        raise ValueError(f"{_TOKENS} takes HOST=TOKEN, with spaces between several")
    return {host.lower(): token for host, _, token in pairs}


def _log(line: str) -> None:
    note(f"{datetime.now():%Y-%m-%d %H:%M:%S} {line}")
