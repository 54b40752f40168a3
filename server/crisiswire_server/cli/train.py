"""`crisiswire train`: makes models from labelled files, and reports how they do on events left out."""

import json
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from crisiswire_engine.lang import LANGUAGES, Language
from crisiswire_engine.training.bundled import Recipe, shipped_recipe
from crisiswire_engine.training.report import Report, Scores
from crisiswire_engine.training.settings import DEFAULT, PAPER, Settings
from crisiswire_server.cli.file_options import encoding_name
from crisiswire_server.cli.labelled import files_in, read_examples
from crisiswire_server.files import read_rows
from crisiswire_server.files.options import ReadOptions

EXISTING = click.Path(exists=True, path_type=Path)
PRESETS = {"default": DEFAULT, "paper": PAPER}
EXTRAS = {"tensorflow": ("tensorflow", "keras"), "teacher": ("torch", "transformers")}


@click.command()
@click.argument("files", nargs=-1, type=EXISTING)
@click.option("--language", type=click.Choice(list(LANGUAGES)), help="The language of the posts.")
@click.option("-o", "--output", type=Path, required=True, help="The classifier's file, or a folder for shipped models.")
@click.option("--encoding", type=encoding_name, metavar="NAME", help="The files' encoding. Detected by default.")
@click.option("--preset", type=click.Choice(list(PRESETS)), default="default", help="`paper` follows DCBRTS.")
@click.option("--teacher", metavar="MODEL", help="A transformer to distil from: a folder, or a Hugging Face name.")
@click.option("--carry", multiple=True, type=EXISTING, help="Labelled posts in another language, for the teacher.")
@click.option("--test", multiple=True, type=EXISTING, help="Labelled posts to score, and never to learn from.")
@click.option("--shipped", metavar="DATA", type=EXISTING, help="Follow the shipped models' recipes on this folder.")
@click.option("--only", type=click.Choice(["classifier", "reader"]), help="Make only this part of the shipped models.")
@click.option("--leave-out", multiple=True, metavar="TEXT", help="Score the reader on the events that are so named.")
@click.option("--folds", type=click.IntRange(min=2), help=f"Groups of events to leave out. [default: {DEFAULT.folds}]")
@click.option("--epochs", type=click.IntRange(min=1), help="Passes over the posts. The preset decides by default.")
@click.option("--vote/--no-vote", default=None, help="DCBRTS's majority vote. The preset decides by default.")
@click.option("--seed", type=click.IntRange(0, 2**31), help="The seed of every random choice.")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", help="The report's format.")
def train(
    files: tuple[Path, ...],
    language: str | None,
    output: Path,
    encoding: str | None,
    preset: str,
    teacher: str | None,
    carry: tuple[Path, ...],
    test: tuple[Path, ...],
    shipped: Path | None,
    only: str | None,
    leave_out: tuple[str, ...],
    style: str,
    **choices: Any,
) -> None:
    """Train a classifier on labelled FILES, or folders of them, for `serve --model`.

    Each file is one event, unless its rows have an `event` column. With --shipped and a folder as the output, make
    every model that comes with Crisiswire.
    """
    if bool(files) == bool(shipped) or (shipped and (carry or test)):
        raise click.UsageError("give either labelled FILES (with any --carry and --test), or --shipped DATA")
    if carry and not teacher:
        raise click.UsageError("--carry needs a multilingual --teacher")
    if (whole := output.is_dir()) and not shipped:
        raise click.UsageError(f"{output} is a folder: name the classifier's file")
    if not whole and (not language or only or leave_out):
        raise click.UsageError("one classifier needs --language; --only and --leave-out need a folder as the output")
    if not os.access(folder := output if whole else output.parent, os.W_OK) or not folder.is_dir():
        raise click.ClickException(f"cannot write {output}: its folder is missing or read-only")
    if output.exists() and any(output.samefile(path) for path in files_in([*files, *carry, *test])):
        raise click.UsageError(f"{output} is one of the labelled files")
    settings = replace(PRESETS[preset], **{key: value for key, value in choices.items() if value is not None})
    read = partial(read_examples, options=ReadOptions(encoding=encoding))
    for each in [LANGUAGES[language]] if language else LANGUAGES.values():
        if only != "reader":
            _require("tensorflow")
            if shipped:
                recipe = shipped_recipe(each, lambda name: read([shipped / name]))
                recipe = replace(recipe, teacher=teacher or (None if preset == "paper" else recipe.teacher))
            else:
                recipe = Recipe(each, read(files), teacher, read(carry), read(test))
            _train_classifier(recipe, settings, output / f"{each.code}.npz" if whole else output, style)
        if shipped and whole and only != "classifier":
            _train_reader(each, shipped, output / f"{each.code}-reader.npz", leave_out, settings.seed)


def _train_reader(language: Language, data: Path, output: Path, left_out: Sequence[str], seed: int) -> None:
    _require("teacher")
    from crisiswire_engine.training.reader.trainer import shipped_reader

    def read(pattern: str) -> dict[str, list[Mapping[str, Any]]]:
        if not (paths := sorted(data.glob(f"{pattern}.jsonl.gz"))) and "*" not in pattern:
            raise click.ClickException(f"{data} lacks {pattern}.jsonl.gz")
        names = (path.relative_to(data).as_posix().removesuffix(".jsonl.gz") for path in paths)
        return {name: [row.fields for row in read_rows(path)] for name, path in zip(names, paths, strict=True)}

    reader, scores = shipped_reader(language, read, left_out, seed, quiet=not sys.stderr.isatty())
    reader.save(output)
    for finding, (f1, number) in scores.items():
        click.echo(f"F1 {f1:.3f} of {number:>5} left out: {finding}")
    click.echo(f"Wrote {reader.name} to {output}")


def _require(extra: str) -> None:
    if not all(find_spec(module) for module in EXTRAS[extra]):
        raise click.ClickException(f'this needs the `{extra}` extra: run pip install ".[{extra}]" in the checkout')


def _train_classifier(recipe: Recipe, settings: Settings, output: Path, style: str) -> None:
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
    name = Classifier(weights).name
    if style == "json":
        click.echo(json.dumps({"model": name, **asdict(report), "mean": asdict(report.mean())}, indent=2))
    else:
        click.echo(f"{_table(report)}\nWrote {name} to {output}")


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
