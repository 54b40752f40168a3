"""The options that the commands of `crisiswire evaluate` share."""

from collections.abc import Callable
from functools import wraps
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from crisiswire.limits import MAX_ITEMS, MAX_WORDS
from crisiswire_engine.evaluation.rouge import Score
from crisiswire_engine.evaluation.systems import PAPER_SWEEPS
from crisiswire_engine.lang import LANGUAGES
from crisiswire_engine.models import Models
from crisiswire_engine.pipeline import Budget
from crisiswire_engine.settings import PRESETS
from crisiswire_server.cli.evaluate_inputs import WHOLE_FILE, FeedReader, references_beside
from crisiswire_server.cli.evaluate_tables import STYLES
from crisiswire_server.cli.file_options import file_options
from crisiswire_server.cli.server_options import model_options

Callback = Callable[..., None]
Decorator = Callable[[Callback], Callback]

EXTRA = ("matplotlib", "nltk", "rapidfuzz", "sumy", "tabulate")
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
COUNT = click.IntRange(min=1)


def reporting(command: Callback) -> Callback:
    """Passes `style`, and stops at once without the extra."""

    @click.option("--format", "style", type=click.Choice(STYLES), default="text", help="The format of the results.")
    @wraps(command)
    def checked(**others: Any) -> None:
        if not all(map(find_spec, EXTRA)):
            raise ValueError('this needs the `evaluate` extra: run pip install ".[evaluate]" in the checkout')
        command(**others)

    return checked


language_option = click.option(
    "--language",
    type=click.Choice(list(LANGUAGES)),
    callback=lambda context, option, code: LANGUAGES.get(code),
    help="The language of the posts. By default each goes by its own script.",
)
preset_option = click.option("--preset", type=click.Choice(list(PRESETS)), help="The settings to start from.")
breakpoints_option = click.option(
    "--at", "counts", multiple=True, type=COUNT, metavar="N", help="Stop after the first N posts. Repeat it for more."
)


def vary_option(*, required: bool) -> Decorator:
    return click.option(
        "--vary", required=required, metavar="SETTING=A,B,...", help=f"Or one of {', '.join(PAPER_SWEEPS)}."
    )


def budget_options(command: Callback) -> Callback:
    """Passes `budget`, which is None if no limit is given."""

    @click.option("--max-items", type=click.IntRange(1, MAX_ITEMS), help="The most lines of a summary.")
    @click.option("--max-words", type=click.IntRange(1, MAX_WORDS), help="The most words of a summary.")
    @wraps(command)
    def with_budget(max_items: int | None, max_words: int | None, **others: Any) -> None:
        command(budget=Budget(max_items or 0, max_words or 0) if max_items or max_words else None, **others)

    return with_budget


def posts_options(command: Callback) -> Callback:
    """Passes `files`, and a `reader` to read them with."""

    @click.argument("files", nargs=-1, required=True, type=FILE)
    @language_option
    @model_options
    @file_options
    @wraps(command)
    def with_reader(language: Any, models: dict[str, Any], read_options: Any, **others: Any) -> None:
        command(reader=FeedReader(read_options, language, Models.from_files(**models)), **others)

    return with_reader


def scoring_options(command: Callback) -> Callback:
    """Takes `files`, and passes `references` in their place: for each, its breakpoints and their summaries."""

    @click.option("--reference", multiple=True, type=FILE, help="A person's summary of the whole file.")
    @click.option(
        "--reference-at", multiple=True, type=(COUNT, FILE), metavar="N FILE", help="One of the first N posts."
    )
    @budget_options
    @click.option("--score", "part", type=click.Choice(Score._fields), default="f", help="What tables and plots show.")
    @click.option("--show", is_flag=True, help="Print the summaries too.")
    @click.option("--seed", type=click.IntRange(min=0), default=0, help="The seed of the random posts.")
    @wraps(command)
    def with_references(files: tuple[Path, ...], reference: Any, reference_at: Any, **others: Any) -> None:
        given = [*((WHOLE_FILE, file) for file in reference), *reference_at]
        if given and len(files) > 1:
            raise click.UsageError("references that are named are for one file; for several, put them beside each")
        command(references={file: given or references_beside(file) for file in files}, **others)

    return with_references
