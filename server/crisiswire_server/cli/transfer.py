"""`crisiswire backup`, `restore` and `migrate`."""

import os
import tempfile
from contextlib import closing
from pathlib import Path

import click
from tqdm import tqdm

from crisiswire_server.cli.server_options import FOLDER, data_dir_option, database_url_option, setting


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
        _copy(database_url or data_dir, Path(scratch) / "data")
        (Path(scratch) / "data").rename(destination)


@click.command()
@click.argument("source", type=FOLDER)
@data_dir_option
@database_url_option
def restore(source: Path, data_dir: Path, database_url: str) -> None:
    """Copy every stream of the backup SOURCE into the data folder or database. No stream is replaced."""
    _copy(source, database_url or data_dir)


@click.command()
@data_dir_option
@setting("--database-url", required=True, metavar="URL", help="The PostgreSQL database to fill.")
def migrate(data_dir: Path, database_url: str) -> None:
    """Copy a stopped server's data folder into PostgreSQL, and check the result. The folder is kept."""
    from crisiswire_server.storage.sqlite import sole_use

    with sole_use(data_dir):
        _copy(data_dir, database_url)


def _copy(source: Path | str, target: Path | str) -> None:
    from crisiswire_server.storage.store import Store
    from crisiswire_server.storage.transfer import copy_streams

    os.umask(0o077)
    with closing(Store.from_location(source, create=False)) as old, closing(Store.from_location(target)) as new:
        copied = tqdm(copy_streams(old, new), total=len(old.streams()), unit=" streams", disable=None, leave=False)
        counts = [posts for _, posts in copied]
    click.echo(f"Copied and checked {len(counts):,} streams with {sum(counts):,} posts.")
