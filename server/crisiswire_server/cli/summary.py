"""`crisiswire summary`, `timeline` and `export`."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import click

from crisiswire import Client, Filter
from crisiswire.limits import MAX_ITEMS
from crisiswire.v1.summary_pb2 import Summary
from crisiswire_server.cli.briefing_text import briefing, gist, heading, timeline_entry
from crisiswire_server.cli.client_options import client_options
from crisiswire_server.cli.query_options import filter_options, format_option, limit_options, since_option
from crisiswire_server.cli.terminal import note, show, show_json

EXPORT_FORMATS = {".md": "markdown", ".html": "html", ".htm": "html", ".json": "json", ".csv": "csv"}
RULE = "─" * 60


@click.command()
@click.argument("stream")
@click.option("-f", "--follow", is_flag=True, help="Print each new summary, until Ctrl-C.")
@limit_options
@filter_options
@since_option
@format_option
@client_options()
def summary(
    client: Client, stream: str, follow: bool, limits: dict[str, int], chosen: Filter, since: int, style: str
) -> None:
    """Print the briefing of STREAM: figures, urgent needs and summary lines."""
    narrowed = bool(since) or chosen != Filter()
    if follow:
        with suppress(KeyboardInterrupt):
            _show_each(client.follow(stream, filter=chosen, since=since, **limits), style, narrowed)
    else:
        _show_each([client.summary(stream, filter=chosen, since=since, **limits)], style, narrowed)


def _show_each(summaries: Iterable[Summary], style: str, narrowed: bool) -> None:
    last = None
    for each in summaries:
        if style == "json":
            show_json(each)
        elif last and gist(each) == gist(last):
            # Nearly every post changes some count, and a reader has to be able to finish the briefing above.
            show(f"{heading(each)}; the briefing stands")
        else:
            ending = f"For what is new after this: --since {each.cursor}"
            show(*["", RULE] * bool(last), *briefing(each, narrowed=narrowed), "", ending)
        last = each


@click.command()
@click.argument("stream")
@click.option("--max-topics", type=click.IntRange(1, MAX_ITEMS), help="Topics to list. [default: 30]")
@filter_options
@format_option
@client_options()
def timeline(client: Client, stream: str, max_topics: int | None, chosen: Filter, style: str) -> None:
    """List when topics appeared in STREAM and figures changed. A line says what was reported at its time."""
    entries = client.timeline(stream, filter=chosen, max_topics=max_topics or 0)
    for entry in entries:
        if style == "json":
            show_json(entry)
        else:
            show(*timeline_entry(entry))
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
@click.option("--language", type=click.Choice(["en", "zh"]), default="en", help="The language of the headings.")
@limit_options
@filter_options
@since_option
@client_options()
def export(
    client: Client,
    stream: str,
    output: Path | None,
    form: str | None,
    show_phones: bool,
    language: str,
    limits: dict[str, int],
    chosen: Filter,
    since: int,
) -> None:
    """Write the briefing of STREAM as Markdown, HTML, JSON or CSV."""
    output = None if str(output) == "-" else output
    form = form or EXPORT_FORMATS.get(output.suffix.lower() if output and output.suffix else ".md")
    if not form:
        raise click.UsageError(f"the output's extension is none of {', '.join(EXPORT_FORMATS)}, so give --format")
    file = client.export(stream, form, show_phones=show_phones, language=language, filter=chosen, since=since, **limits)
    if output:
        output.write_bytes(file.content)
    elif sys.stdout.isatty():
        show(*file.content.decode("utf-8-sig").splitlines())
    else:
        click.echo(file.content, nl=False)
