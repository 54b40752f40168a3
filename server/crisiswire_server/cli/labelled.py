"""Reads labelled posts from files, and from folders as data sets are unpacked."""

import re
from collections.abc import Iterable
from pathlib import Path

from crisiswire_engine.training.examples import Example
from crisiswire_engine.training.layouts import example_from
from crisiswire_server.files import read_rows
from crisiswire_server.files.options import DEFAULT_OPTIONS, ReadOptions

# Data sets name their files after the event, and then say which part of it each holds.
PART_SUFFIXES = ("-tweets_labeled", "-ontopic_offtopic", "_cf_labeled_data", "_train", "_dev", "_test")
NOT_POSTS = re.compile(
    r"(?:^|/)(?:\.|__macosx|readme|licen[cs]e(?:\.|$)|terms.of.use|label+ing.instructions)"
    r"|-event_description|-tweetids_|\.(?:md|pdf|docx?|png|npz)$"
)


def read_examples(paths: Iterable[Path], options: ReadOptions = DEFAULT_OPTIONS) -> list[Example]:
    examples = []
    for path in files_in(paths):
        event = path.name.lower().removesuffix(".gz").rsplit(".", 1)[0]
        for suffix in PART_SUFFIXES:
            event = event.removesuffix(suffix)
        for row in read_rows(path, options):
            try:
                examples.append(example_from(row.fields, event))
            except ValueError as error:
                raise ValueError(f"{path}: line {row.line}: {error}") from None
    return examples


def files_in(paths: Iterable[Path]) -> list[Path]:
    """A folder gives the files at any depth, less a data set's papers and lists of ids."""
    return [file for path in paths for file in (_tables_in(path) if path.is_dir() else [path])]


def _tables_in(folder: Path) -> list[Path]:
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return [path for path in files if not NOT_POSTS.search(path.relative_to(folder).as_posix().lower())]
