"""`crisiswire benchmark`."""

import os
import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product, starmap
from pathlib import Path

import click
from tqdm import tqdm

from crisiswire_server.benchmark import following, growth, reading, throughput
from crisiswire_server.benchmark.corpus import Corpus
from crisiswire_server.benchmark.rig import Row
from crisiswire_server.cli.feeding import sigterm_as_interrupt
from crisiswire_server.cli.file_options import file_options
from crisiswire_server.files import FilePost, ReadOptions, read_posts
from crisiswire_server.samples import SAMPLES

PARTS = (
    "one-core",
    "interfaces",
    "single-posts",
    "followers",
    "long-stream",
    "many-streams",
    "cores",
    "files",
    "first-run",
)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

type Table = dict[str, dict[str, str]]
"""Results, by row and then by column."""


@click.command()
@click.option("--english", type=FILE, help="Your own English posts, to make the load from.")
@click.option("--chinese", type=FILE, help="Your own Chinese posts. With neither file, both bundled samples are used.")
@click.option("--size", type=click.IntRange(2000), default=1_000_000, show_default=True, help="The longest stream.")
@click.option("--only", type=click.Choice(PARTS), multiple=True, help="Run only these parts.")
@click.option("--baseline", default="", metavar="COMMAND", help="Another server, given --listen and --data-dir.")
@file_options
@sigterm_as_interrupt()
def benchmark(
    english: Path | None,
    chinese: Path | None,
    size: int,
    only: tuple[str, ...],
    baseline: str,
    read_options: ReadOptions,
) -> None:
    """Time real servers on this machine, and print Markdown tables."""
    measures: list[Callable[[Corpus, int], Iterator[Row]]] = [
        partial(throughput.one_core, baseline=shlex.split(baseline)),
        throughput.interfaces,
        throughput.single_posts,
        following.followers,
        growth.long_stream,
        growth.many_streams,
        partial(throughput.several_cores, cores=len(os.sched_getaffinity(0))),
        reading.files,
        reading.first_run,
    ]
    files = {language: file for language, file in (("en", english), ("zh", chinese)) if file} or SAMPLES
    corpora = [_corpus(language, file, read_options) for language, file in files.items()]
    chosen = [measure for part, measure in zip(PARTS, measures, strict=True) if part in (only or PARTS)]
    tables: dict[str, Table] = defaultdict(lambda: defaultdict(dict))
    try:
        for measure, corpus in tqdm(list(product(chosen, corpora)), disable=None, leave=False):
            for row in measure(corpus, size):
                tables[row.table][row.measure][f"{corpus.language} {row.interface}".strip()] = row.result
    finally:
        click.echo("\n\n".join(starmap(_markdown, tables.items())))


def _markdown(title: str, table: Table) -> str:
    columns = list(dict.fromkeys(column for cells in table.values() for column in cells))
    rows = ([name, *(cells.get(column, "-") for column in columns)] for name, cells in table.items())
    return "\n".join(f"| {' | '.join(row)} |" for row in ([title, *columns], ["---"] * (len(columns) + 1), *rows))


def _corpus(language: str, file: Path, options: ReadOptions) -> Corpus:
    texts = [post.text[:8000] for post in read_posts(file, options) if isinstance(post, FilePost)]
    if not texts:
        raise ValueError(f"{file} has no posts")
    return Corpus(language, texts)
