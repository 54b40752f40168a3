"""`crisiswire backup`, `restore` and `migrate`."""

import os
import tempfile
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click
from tqdm import tqdm

from crisiswire_server.cli.server_options import FOLDER, data_dir_option, database_url_option, setting
from crisiswire_server.cli.terminal import note

if TYPE_CHECKING:
    from crisiswire_server.storage.transfer import Copied


@click.command()
@click.argument("destination", type=FOLDER)
@data_dir_option
@database_url_option
def backup(destination: Path, data_dir: Path, database_url: str) -> None:
    """Copy every stream into the new folder DESTINATION. The server may be running."""
    if destination.exists():
        raise ValueError(f"{destination} already exists; name a new folder")
    destination.parent.mkdir(parents=True, exist_ok=True)
    # A backup that was cut short must not look like a whole one.
    with tempfile.TemporaryDirectory(".partial", f"{destination.name}.", destination.parent) as scratch:
        copies = _copy(database_url or data_dir, Path(scratch) / "data")
        (Path(scratch) / "data").rename(destination)
    _report(copies)


@click.command()
@click.argument("source", type=FOLDER)
@data_dir_option
@database_url_option
def restore(source: Path, data_dir: Path, database_url: str) -> None:
    """Copy every stream of the backup SOURCE into the data folder or database. No stream is replaced."""
    _report(_copy(source, database_url or data_dir))


@click.command()
@data_dir_option
@setting("--database-url", required=True, metavar="URL", help="The PostgreSQL database to fill.")
def migrate(data_dir: Path, database_url: str) -> None:
    """Copy a stopped server's data folder into PostgreSQL, and check the result. The folder is kept."""
    from crisiswire_server.storage.sqlite import sole_use

    with sole_use(data_dir):
        _report(_copy(data_dir, database_url))


def _copy(source: Path | str, target: Path | str) -> list[Copied]:
    from crisiswire_server.storage.store import Store
    from crisiswire_server.storage.transfer import copy_streams

    os.umask(0o077)
    with closing(Store.from_location(source, create=False)) as old, closing(Store.from_location(target)) as new:
        return list(tqdm(copy_streams(old, new), total=len(old.streams()), unit=" streams", disable=None, leave=False))


def _report(copies: list[Copied]) -> None:
    counts, failed = [each.posts for each in copies if not each.problem], [each for each in copies if each.problem]
    click.echo(f"Copied and checked {len(counts):,} streams with {sum(counts):,} posts.")
    for each in failed:
        note(f"Stream {each.name!r} was left out: {each.problem}")
    if failed:
        raise ValueError(f"{len(failed):,} of {len(copies):,} streams could not be copied")
