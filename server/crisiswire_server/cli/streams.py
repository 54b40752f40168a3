"""`crisiswire streams`."""

from datetime import timedelta

import click

from crisiswire import Client
from crisiswire.v1.post_pb2 import Language
from crisiswire.v1.stream_pb2 import Stream
from crisiswire_server.cli import terminal
from crisiswire_server.cli.client_options import ListingGroup, client_options
from crisiswire_server.cli.query_options import duration, format_option, language_option, preset_option, settings_option
from crisiswire_server.cli.terminal import confirm_erasing, counted, joined, label, local_time, note, show_json


def _retention(text: str) -> timedelta:
    return timedelta(0) if text == "off" else duration(text)


@click.group(cls=ListingGroup)
def streams() -> None:
    """List, create and delete streams. With no command, list them."""


@streams.command("list")
@format_option
@client_options()
def list_streams(client: Client, style: str) -> None:
    """List the streams that you may read."""
    found = list(client.streams())
    for stream in found:
        _show(stream, style)
    if not found:
        note("There are no streams; `crisiswire ingest FILE` makes one.")


@streams.command()
@click.argument("name")
@language_option
@preset_option
@settings_option
@click.option("--retention", type=_retention, metavar="AGE", help="Delete posts this long after they arrive: 30d.")
@click.option("--trust", "trusted", multiple=True, metavar="AUTHOR", help="An author who outweighs the crowd.")
@format_option
@client_options()
def create(
    client: Client,
    name: str,
    language: str | None,
    preset: str,
    settings: dict[str, str],
    retention: timedelta | None,
    trusted: tuple[str, ...],
    style: str,
) -> None:
    """Create a stream with settings of your choice. `ingest` creates one with the defaults."""
    made = client.create_stream(
        name, language=language, preset=preset, settings=settings, retention=retention, trusted_authors=trusted
    )
    _show(made, style)


@streams.command()
@click.argument("name")
@format_option
@client_options()
def show(client: Client, name: str, style: str) -> None:
    """Show a stream's size and settings."""
    _show(client.get_stream(name), style)


@streams.command()
@click.argument("name")
@click.argument("age", type=_retention)
@format_option
@client_options()
def retention(client: Client, name: str, age: timedelta, style: str) -> None:
    """Delete a stream's posts, those it has too, at AGE after they arrive: 12h, 30d, or off."""
    _show(client.set_retention(name, age), style)


@streams.command()
@click.argument("name")
@click.argument("authors", nargs=-1, required=True)
@click.option("--remove", is_flag=True, help="Stop trusting them.")
@format_option
@client_options()
def trust(client: Client, name: str, authors: tuple[str, ...], remove: bool, style: str) -> None:
    """Let these authors' reports outweigh the crowd's. Write each name exactly as its posts do."""
    trusted = set(client.get_stream(name).trusted_authors)
    if remove and (strangers := set(authors) - trusted):
        raise click.ClickException(f"{min(strangers)!r} is not among the trusted authors of {name!r}")
    _show(client.set_trusted_authors(name, sorted(trusted - set(authors) if remove else trusted | set(authors))), style)


@streams.command()
@click.argument("name")
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
@client_options()
def delete(client: Client, name: str, yes: bool) -> None:
    """Erase a stream and all its posts for good."""
    if not yes:
        confirm_erasing(f"the stream {name!r} and all its posts")
    client.delete_stream(name)
    terminal.show(f"Erased {name}.")


def _show(stream: Stream, style: str) -> None:
    if style == "json":
        show_json(stream)
        return
    kept = str(stream.retention.ToTimedelta()).removesuffix(", 0:00:00")
    details = joined(
        counted(stream.post_count, "post"),
        label(Language, stream.language).capitalize() or "any language",
        f"created {local_time(stream.create_time)}",
        f"preset {stream.preset}" * (stream.preset != "default"),
        *(f"{name}={value}" for name, value in sorted(stream.settings.items())),
        f"posts kept for {kept}" * bool(stream.retention.seconds),
        f"trusts {', '.join(stream.trusted_authors)}" * bool(stream.trusted_authors),
    )
    terminal.show(f"{stream.name}: {details}")
