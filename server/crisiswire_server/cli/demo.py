"""`crisiswire demo`."""

import tempfile
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import click

from crisiswire import Client
from crisiswire.v1.ingest_pb2 import OUTCOME_REJECTED, PostResult
from crisiswire_server.addresses import Address
from crisiswire_server.cli.feeding import FILE, sigterm_as_interrupt, stream_name
from crisiswire_server.cli.file_options import file_options
from crisiswire_server.cli.query_options import language_option
from crisiswire_server.cli.server_options import model_options
from crisiswire_server.cli.terminal import note, show
from crisiswire_server.files import BadRow, FilePost, ReadOptions, read_posts
from crisiswire_server.samples import NOTICE, SAMPLES, TRUSTED_AUTHORS, with_places

SAMPLE_SPEED, FILE_SPEED = 2, 50


@click.command()
@click.argument("file", required=False, type=FILE)
@click.option(
    "--speed",
    type=click.FloatRange(min=0.01),
    metavar="POSTS",
    help=f"Posts a second, or inf for all at once: {SAMPLE_SPEED} for the samples and {FILE_SPEED} for a file.",
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@click.option("--web-listen", default="127.0.0.1:0", metavar="HOST:PORT", help="Where the page is served: a free port.")
@language_option
@model_options
@file_options
def demo(
    file: Path | None,
    speed: float | None,
    no_browser: bool,
    web_listen: str,
    language: str | None,
    models: dict[str, Any],
    read_options: ReadOptions,
) -> None:
    """Replay FILE, or the bundled fictional samples, on the live page. Nothing is kept."""
    from crisiswire_server.embedded import embedded
    from crisiswire_server.logs import configure_logs
    from crisiswire_server.owner.host import HostConfig
    from crisiswire_server.server import ServerConfig

    if not (web := Address.parse(web_listen)).is_loopback:
        raise ValueError(f"{web} is beyond loopback, and the demo has no tokens; use `crisiswire serve` for that")
    files = [file] if file else [sample for code, sample in SAMPLES.items() if language in (None, code)]
    feeds = {stream_name(each): _checked(each, read_options) for each in files}
    models, trusted = (models, ()) if file else (with_places(models), TRUSTED_AUTHORS)
    configure_logs("error")
    note("Starting the server. The first start after installing takes longer.")
    with suppress(KeyboardInterrupt), sigterm_as_interrupt(), ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="crisiswire-")))
        server = stack.enter_context(embedded(ServerConfig(HostConfig(folder, **models), folder / "grpc.sock", web)))
        client = stack.enter_context(Client(server.address))
        for stream in feeds:
            client.create_stream(stream, language=language, trusted_authors=trusted)
        url = f"{server.web_url}#{urlencode({'stream': next(iter(feeds))})}"
        show(url)
        if not file:
            note(NOTICE)
        if not no_browser:
            # With some browsers this call lasts until they are closed.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        _replay(client, feeds, speed or (FILE_SPEED if file else SAMPLE_SPEED))
        note("The replay is over, and the page stays up. Ctrl-C stops it and deletes the data.")
        threading.Event().wait()


def _checked(file: Path, options: ReadOptions) -> Iterator[FilePost]:
    """Reads the first post now, so that a file that cannot be read fails before anything starts."""
    posts = _posts(file, options)
    if (first := next(posts, None)) is None:
        raise ValueError(f"{file} has no posts")
    return chain([first], posts)


def _posts(file: Path, options: ReadOptions) -> Iterator[FilePost]:
    for row in read_posts(file, options, note=lambda line: note(f"{file}: {line}")):
        if isinstance(row, FilePost):
            yield row
        elif isinstance(row, BadRow):
            note(f"{file}: line {row.line}: {row.reason}")


def _replay(client: Client, feeds: dict[str, Iterator[FilePost]], speed: float) -> None:
    """The streams play side by side, each at `speed`. Posts keep their own times."""
    with ExitStack() as stack:
        ingestions = [stack.enter_context(client.ingestion(stream, on_result=_note_rejection)) for stream in feeds]
        started = time.monotonic()
        for number, posts in enumerate(zip_longest(*feeds.values())):
            if (early := started + number / speed - time.monotonic()) > 0:
                time.sleep(early)
            for ingestion, post in zip(ingestions, posts, strict=True):
                if post:
                    ingestion.send(post)
    for stream, ingestion in zip(feeds, ingestions, strict=True):
        note(f"{stream}: {ingestion.report.stored:,} stored")


def _note_rejection(post: FilePost, result: PostResult) -> None:
    if result.outcome == OUTCOME_REJECTED:
        note(f"line {post.line}: {result.reason}")
