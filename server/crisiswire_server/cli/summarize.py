"""`crisiswire summarize`."""

import atexit
import gc
from pathlib import Path
from typing import Any

import click

from crisiswire import Client, Filter
from crisiswire.summaries import summary_request
from crisiswire_server.cli.briefing_text import briefing, document_of
from crisiswire_server.cli.feeding import FILE, FileFeed, sigterm_as_interrupt, stream_name
from crisiswire_server.cli.file_options import file_options
from crisiswire_server.cli.query_options import (
    filter_options,
    format_option,
    language_option,
    limit_options,
    preset_option,
    report_language_option,
    settings_option,
)
from crisiswire_server.cli.server_options import model_options
from crisiswire_server.cli.terminal import note, show, show_json
from crisiswire_server.files import ReadOptions
from crisiswire_server.samples import NOTICE, SAMPLES, TRUSTED_AUTHORS, with_places


@click.command()
@click.argument("files", nargs=-1, type=FILE)
@click.option("--sample", is_flag=True, help="Summarize the bundled fictional samples, in English and Chinese.")
@click.option("--together", is_flag=True, help="The files are about one event: give one briefing of them all.")
@language_option
@limit_options
@filter_options
@report_language_option("--report-language")
@format_option
@preset_option
@settings_option
@model_options
@file_options
def summarize(
    files: tuple[Path, ...],
    sample: bool,
    together: bool,
    language: str | None,
    limits: dict[str, Any],
    chosen: Filter,
    written_in: str,
    style: str,
    preset: str,
    settings: dict[str, str],
    models: dict[str, Any],
    read_options: ReadOptions,
) -> None:
    """Print a briefing of each of FILES. This needs no running server, and keeps nothing."""
    if bool(files) == sample:
        raise click.UsageError("give either FILES or --sample")
    if sample:
        files = tuple(file for code, file in SAMPLES.items() if language in (None, code))
        models = with_places(models)
        note(NOTICE)
    # Most of a run is importing libraries, whose objects all stay: collecting then, or at exit, finds nothing.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    from crisiswire_server.embedded import private_server
    from crisiswire_server.logs import configure_logs
    from crisiswire_server.owner.host import HostConfig

    configure_logs("error")
    with sigterm_as_interrupt(), private_server(HostConfig("", **models)) as server, Client(server.address) as client:
        for number, group in enumerate([files] if together else [(file,) for file in files]):
            stream = stream_name(group[0])
            client.create_stream(
                stream, language=language, preset=preset, settings=settings, trusted_authors=TRUSTED_AUTHORS * sample
            )
            for file in group:
                _send(FileFeed(client, stream, file, language), file, read_options)
            summary = client.summary(stream, filter=chosen, language=written_in, **limits)
            if not summary.post_count:
                raise ValueError(f"{group[0]} has no posts")
            if style == "json":
                show_json(summary)
            else:
                document = document_of(summary, summary_request(stream, chosen, language=written_in))
                show(*["", ""] * bool(number), *briefing(document))
            client.delete_stream(stream)


def _send(feed: FileFeed, file: Path, options: ReadOptions) -> None:
    try:
        feed.send(options)
    finally:
        counts = feed.counts()
        if sum(counts.values()) > counts["stored"]:
            note(f"{file}: {feed}")
