"""`crisiswire evaluate`: measures the engine on your own posts, labels and reference summaries."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from crisiswire_engine.evaluation.classification import mean_of, score_events
from crisiswire_engine.evaluation.rouge import Passage
from crisiswire_engine.evaluation.rouge import rouge as score_rouge
from crisiswire_engine.lang import Language
from crisiswire_engine.models import Models
from crisiswire_engine.tasa.extraction_scores import Example, score_extraction
from crisiswire_server.cli import evaluate_options as options
from crisiswire_server.cli.evaluate_briefings import briefings
from crisiswire_server.cli.evaluate_inputs import read_lines
from crisiswire_server.cli.evaluate_streams import breakpoints, clusters, summaries, sweep
from crisiswire_server.cli.evaluate_tables import print_records
from crisiswire_server.cli.file_options import file_options
from crisiswire_server.cli.labelled import read_examples
from crisiswire_server.cli.server_options import model_options
from crisiswire_server.cli.train import EXISTING
from crisiswire_server.files import BadRow, FilePost, ReadOptions, read_posts


@click.group(commands=[briefings, summaries, sweep, breakpoints, clusters])
def evaluate() -> None:
    """Measure briefings, summaries and labels on your own data. No server is needed."""


@evaluate.command()
@click.argument("files", nargs=-1, required=True, type=EXISTING)
@options.language_option
@options.reporting
@model_options
def labels(files: Sequence[Path], language: Language | None, models: dict[str, Any], style: str) -> None:
    """Score the classifier on labelled FILES, or folders of them, in the layouts that `train` reads."""
    examples = read_examples(files)
    if not any(each.situational is not None or each.category or each.urgency is not None for each in examples):
        raise ValueError("no post has a label: name a column situational, category or urgency")
    events = score_events(examples, language, Models.from_files(**models))
    print_records(list(map(asdict, [*events, mean_of(events)])), style)


@evaluate.command()
@click.argument("summary", type=options.FILE)
@click.argument("references", nargs=-1, required=True, type=options.FILE)
@click.option("--encoding", metavar="NAME", help="The files' encoding, if not UTF-8.")
@options.reporting
def rouge(summary: Path, references: Sequence[Path], encoding: str | None, style: str) -> None:
    """Score any SUMMARY against REFERENCES. All are text files."""
    ours, *theirs = (Passage(read_lines(file, encoding)) for file in (summary, *references))
    scores = score_rouge(ours, theirs)
    print_records([{"measure": name} | score._asdict() for name, score in scores.items()], style)


@evaluate.command()
@click.argument("files", nargs=-1, required=True, type=options.FILE)
@options.reporting
@file_options
def extraction(files: Sequence[Path], read_options: ReadOptions, style: str) -> None:
    """Score the times and places found in Chinese texts.

    FILES have the columns text, times and places. The last two are JSON lists, or names separated by |.
    """
    examples = [example for file in files for example in _annotated(file, read_options)]
    if not examples:
        raise ValueError("there is no text to score")
    print_records([{"kind": kind} | each._asdict() for kind, each in score_extraction(examples).items()], style)


def _annotated(file: Path, read_options: ReadOptions) -> Iterator[Example]:
    def names(post: FilePost, column: str) -> list[str]:
        value = post.fields.get(column)
        listed = value.split("|") if isinstance(value, str) else value
        if not isinstance(listed, list) or not all(isinstance(name, str) for name in listed):
            raise ValueError(f"{file}: line {post.line}: `{column}` must be a list of strings, or names separated by |")
        return [name.strip() for name in listed if name.strip()]

    for record in read_posts(file, replace(read_options, time_column="")):
        if isinstance(record, BadRow):
            raise ValueError(f"{file}: line {record.line}: {record.reason}")
        if isinstance(record, FilePost):
            yield Example(str(record.fields.get("text", record.text)), names(record, "times"), names(record, "places"))
