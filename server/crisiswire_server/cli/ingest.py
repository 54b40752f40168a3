"""`crisiswire ingest`."""

import sys
from pathlib import Path

import click

from crisiswire import Client
from crisiswire_server.cli.client_options import client_options
from crisiswire_server.cli.feeding import FILE, FileFeed, sigterm_as_interrupt, stream_name
from crisiswire_server.cli.file_options import file_options
from crisiswire_server.cli.query_options import format_option, language_option
from crisiswire_server.cli.terminal import show, show_json
from crisiswire_server.files import ReadOptions

SOME_REJECTED, INTERRUPTED = 3, 130


@click.command()
@click.argument("file", type=FILE)
@click.option("--stream", metavar="NAME", help="Created on first use. By default, the file's name.")
@language_option
@format_option
@file_options
@client_options()
def ingest(
    client: Client, file: Path, stream: str | None, language: str | None, style: str, read_options: ReadOptions
) -> None:
    """Send the posts of FILE to a server. `-` is standard input, which may be a live feed.

    Sending a file again is harmless. The exit status is 3 if some rows were rejected and the rest went in.
    """
    if stream is None and str(file) == "-":
        raise click.UsageError("standard input has no name, so give --stream")
    stream = stream_name(file) if stream is None else stream
    feed = FileFeed(client, stream, file, language)
    try:
        with sigterm_as_interrupt():
            feed.send(read_options)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        if style == "json":
            show_json({"stream": stream, **feed.counts()})
        else:
            show(f"{stream}: {feed}")
    if feed.counts()["rejected"]:
        sys.exit(SOME_REJECTED)
