"""`crisiswire train`: makes a classifier from labelled files, and reports how it does on events left out."""

import json
import os
import sys
from collections.abc import Iterable
from dataclasses import asdict, astuple, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from crisiswire_engine.lang import LANGUAGES
from crisiswire_engine.training.bundled import Recipe, shipped_recipe
from crisiswire_engine.training.examples import Example
from crisiswire_engine.training.layouts import example_from
from crisiswire_engine.training.report import Report, Scores
from crisiswire_engine.training.settings import DEFAULT, PAPER, Settings
from crisiswire_server.files import read_rows

EXISTING = click.Path(exists=True, path_type=Path)
PRESETS = {"default": DEFAULT, "paper": PAPER}
EXTRAS = {"tensorflow": ("tensorflow", "keras"), "teacher": ("torch", "transformers")}
# Data sets name their files after the event, and then say which part of it each holds.
PART_SUFFIXES = ("-tweets_labeled", "-ontopic_offtopic", "_cf_labeled_data", "_train", "_dev", "_test")


@click.command()
@click.argument("files", nargs=-1, type=EXISTING)
@click.option("--language", type=click.Choice(list(LANGUAGES)), required=True, help="The language of the posts.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), required=True, help="The model file.")
@click.option("--preset", type=click.Choice(list(PRESETS)), default="default", help="`paper` follows DCBRTS.")
@click.option("--teacher", metavar="MODEL", help="A transformer to distil from: a folder, or a Hugging Face name.")
@click.option("--carry", multiple=True, type=EXISTING, help="Labelled posts in another language, for the teacher.")
@click.option("--test", multiple=True, type=EXISTING, help="Labelled posts to score, and never to learn from.")
@click.option("--shipped", metavar="DATA", type=EXISTING, help="Follow the shipped model's recipe on this data folder.")
@click.option("--folds", type=click.IntRange(min=2), help=f"Groups of events to leave out. [default: {DEFAULT.folds}]")
@click.option("--epochs", type=click.IntRange(min=1), help="Passes over the posts. The preset decides by default.")
@click.option("--vote/--no-vote", default=None, help="DCBRTS's majority vote. The preset decides by default.")
@click.option("--seed", type=click.IntRange(0, 2**31), help="The seed of every random choice.")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", help="The report's format.")
def train(
    files: tuple[Path, ...],
    language: str,
    output: Path,
    preset: str,
    teacher: str | None,
    carry: tuple[Path, ...],
    test: tuple[Path, ...],
    shipped: Path | None,
    style: str,
    **choices: Any,
) -> None:
    """Train a classifier on labelled FILES, or folders of them, for `serve --model`.

    Each file is one event, unless its rows have an `event` column.
    """
    if bool(files) == bool(shipped) or (shipped and (carry or test)):
        raise click.UsageError("give either labelled FILES (with any --carry and --test), or --shipped DATA")
    if carry and not teacher:
        raise click.UsageError("--carry needs a multilingual --teacher")
    if not (output.parent.is_dir() and os.access(output.parent, os.W_OK)):
        raise click.ClickException(f"cannot write {output}: its folder is missing or read-only")
    if output.exists() and any(output.samefile(path) for path in _files_in([*files, *carry, *test])):
        raise click.UsageError(f"{output} is one of the labelled files")
    _require("tensorflow")
    if shipped:
        recipe = shipped_recipe(LANGUAGES[language], lambda name: read_examples([shipped / name]))
        teacher = teacher or (None if preset == "paper" else recipe.teacher)
    else:
        recipe = Recipe(LANGUAGES[language], read_examples(files), None, read_examples(carry), read_examples(test))
    settings = replace(PRESETS[preset], **{key: value for key, value in choices.items() if value is not None})
    name, report = _run(replace(recipe, teacher=teacher), settings, output)
    if style == "json":
        click.echo(json.dumps({"model": name, **asdict(report), "mean": asdict(report.mean())}, indent=2))
    else:
        click.echo(f"{_table(report)}\nWrote {name} to {output}")


def read_examples(paths: Iterable[Path]) -> list[Example]:
    examples = []
    for path in _files_in(paths):
        event = path.name.lower().removesuffix(".gz").rsplit(".", 1)[0]
        for suffix in PART_SUFFIXES:
            event = event.removesuffix(suffix)
        for row in read_rows(path):
            try:
                examples.append(example_from(row.fields, event))
            except ValueError as error:
                raise ValueError(f"{path}: line {row.line}: {error}") from None
    return examples


def _files_in(paths: Iterable[Path]) -> list[Path]:
    return [file for path in paths for file in (sorted(path.glob("[!.]*")) if path.is_dir() else [path])]


def _require(extra: str) -> None:
    if not all(find_spec(module) for module in EXTRAS[extra]):
        raise click.ClickException(f'this needs the `{extra}` extra: run pip install ".[{extra}]" in the checkout')


def _run(recipe: Recipe, settings: Settings, output: Path) -> tuple[str, Report]:
    quiet, teacher = not sys.stderr.isatty(), None
    if recipe.teacher:
        _require("teacher")
        from crisiswire_engine.training.teacher import Transformer

        teacher = Transformer.from_pretrained(recipe.teacher, quiet=quiet)
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
    from crisiswire_engine.reader import Classifier
    from crisiswire_engine.training.trainer import Trainer

    weights, report = Trainer(recipe, settings, teacher, quiet=quiet).train()
    weights.save(output)
    return Classifier(weights).name, report


def _table(report: Report) -> str:
    def line(name: str, fold: object, posts: object, scores: Scores) -> str:
        figures = "".join(f"{'-' if figure is None else format(figure, '.3f'):>10}" for figure in astuple(scores))
        return f"{fold:>4}{posts:>7}{figures}  {''.join(filter(str.isprintable, name))}"

    lines = [
        f"{'':11}{'situational accuracy':>20}{'category macro-F1':>20}{'urgency':>10}",
        f"fold  posts{'model':>10}{'TF-IDF':>10}{'model':>10}{'TF-IDF':>10}{'AUC':>10}  event left out",
        *(line(row.event, row.fold, row.posts, row.scores) for row in report.events),
        line("mean", "", "", report.mean()),
        *(line(f"test: {row.event}", row.fold, row.posts, row.scores) for row in report.tests),
    ]
    if report.calibration_error is not None:
        lines.append(f"Expected calibration error of the situational score: {report.calibration_error:.3f}")
    return "\n".join(lines)
