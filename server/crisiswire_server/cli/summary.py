"""`crisiswire summary`, `timeline` and `export`."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from crisiswire import Client, Filter
from crisiswire.arguments import enum_value
from crisiswire.limits import MAX_ITEMS
from crisiswire.summaries import summary_request
from crisiswire.v1.post_pb2 import Language
from crisiswire.v1.summary_pb2 import GetSummaryRequest, Summary
from crisiswire_server.cli.briefing_text import briefing, document_of, gist, timeline_entry
from crisiswire_server.cli.client_options import client_options
from crisiswire_server.cli.query_options import (
    event_option,
    filter_options,
    format_option,
    limit_options,
    report_language_option,
    since_option,
)
from crisiswire_server.cli.terminal import note, show, show_json
from crisiswire_server.export.wording import words_in

EXPORT_FORMATS = {
    ".md": "markdown",
    ".html": "html",
    ".htm": "html",
    ".json": "json",
    ".csv": "csv",
    ".geojson": "geojson",
}
RULE = "─" * 60


@click.command()
@click.argument("stream")
@click.option("-f", "--follow", is_flag=True, help="Print each new summary, until Ctrl-C.")
@limit_options
@filter_options
@since_option
@event_option
@report_language_option("--language")
@format_option
@client_options()
def summary(
    client: Client,
    stream: str,
    follow: bool,
    limits: dict[str, int],
    chosen: Filter,
    written_in: str,
    style: str,
    **asked: Any,
) -> None:
    """Print the situation report of STREAM: each event's figures, calls for help, statuses and lines."""
    asked |= {"filter": chosen, "language": written_in, **limits}
    request = summary_request(stream, **asked)
    if follow:
        with suppress(KeyboardInterrupt):
            _show_each(client.follow(stream, **asked), style, request)
    else:
        _show_each([client.summary(stream, **asked)], style, request)


def _show_each(summaries: Iterable[Summary], style: str, request: GetSummaryRequest) -> None:
    last, words = None, words_in(request.language)
    for each in summaries:
        if style == "json":
            show_json(each)
        elif last and gist(each) == gist(last):
            # Nearly every post changes some count, and a reader has to be able to finish the briefing above.
            show(words["stands"].format(each.stream, words.counted(each.post_count, "post")))
        else:
            show(*["", RULE] * bool(last), *briefing(document_of(each, request)), "", words["next"].format(each.cursor))
        last = each


@click.command()
@click.argument("stream")
@click.option("--max-topics", type=click.IntRange(1, MAX_ITEMS), help="Topics to list. [default: 30]")
@filter_options
@report_language_option("--language")
@format_option
@client_options()
def timeline(client: Client, stream: str, max_topics: int | None, chosen: Filter, written_in: str, style: str) -> None:
    """List when topics appeared in STREAM and figures changed. A line says what was reported at its time."""
    entries = client.timeline(stream, filter=chosen, max_topics=max_topics or 0)
    for entry in entries:
        if style == "json":
            show_json(entry)
        else:
            show(*timeline_entry(entry, enum_value(Language, written_in)))
    if not entries:
        note("Nothing to report.")


@click.command()
@click.argument("stream")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="By default, standard output.")
@click.option(
    "--format",
    "form",
    type=click.Choice(list(dict.fromkeys(EXPORT_FORMATS.values()))),
    help="By default, as the output's extension says, or markdown.",
)
@click.option("--show-phones", is_flag=True, help="Leave phone numbers unmasked.")
@report_language_option("--language")
@limit_options
@filter_options
@since_option
@event_option
@client_options()
def export(
    client: Client,
    stream: str,
    output: Path | None,
    form: str | None,
    show_phones: bool,
    written_in: str,
    limits: dict[str, int],
    chosen: Filter,
    **asked: Any,
) -> None:
    """Write the briefing of STREAM as Markdown, HTML, JSON, CSV or GeoJSON."""
    output = None if str(output) == "-" else output
    form = form or EXPORT_FORMATS.get(output.suffix.lower() if output and output.suffix else ".md")
    if not form:
        raise click.UsageError(f"the output's extension is none of {', '.join(EXPORT_FORMATS)}, so give --format")
    file = client.export(stream, form, show_phones=show_phones, language=written_in, filter=chosen, **asked, **limits)
    if output:
        output.write_bytes(file.content)
    elif sys.stdout.isatty():
        show(*file.content.decode("utf-8-sig").splitlines())
    else:
        click.echo(file.content, nl=False)
