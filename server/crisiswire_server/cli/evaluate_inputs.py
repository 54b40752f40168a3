"""What `crisiswire evaluate` reads: posts as a server would store them, and reference summaries."""

import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from glob import escape
from itertools import pairwise
from pathlib import Path

import click
import numpy as np
from tqdm import tqdm

from crisiswire.v1.post_pb2 import Post
from crisiswire_engine.evaluation.comparison import Event
from crisiswire_engine.evaluation.recording import Recording
from crisiswire_engine.lang import Language
from crisiswire_engine.models import Models
from crisiswire_engine.posts import StoredPost
from crisiswire_engine.reading import read
from crisiswire_server.cli.terminal import plain
from crisiswire_server.files import BadRow, FilePost, ReadOptions, read_posts
from crisiswire_server.owner.intake import Incoming, Sorted
from crisiswire_server.owner.replay import CHUNK_POSTS, engine_input

WHOLE_FILE = 0
"""As a breakpoint."""
NAMED_BAD_ROWS = 5


def event_name(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def read_lines(path: Path, encoding: str | None) -> list[str]:
    """A summary is too short to detect its encoding by, so it is UTF-8 unless one is named."""
    lines = []
    for record in read_posts(path, ReadOptions(file_type="text", encoding=encoding or "utf-8")):
        if isinstance(record, BadRow):
            raise ValueError(f"{path}: line {record.line}: {record.reason}")
        if isinstance(record, FilePost):
            lines.append(record.text)
    if not lines:
        raise ValueError(f"{path} is empty")
    return lines


def references_beside(path: Path) -> list[tuple[int, Path]]:
    """`flood.gold*.txt` are of all of `flood.csv`, and `flood.at2000.gold*.txt` of its first 2,000 posts."""
    name = event_name(path)
    pattern = re.compile(rf"{re.escape(name)}(?:\.at([1-9][0-9]*))?\.gold[^.]*\.txt")
    matches = ((pattern.fullmatch(file.name), file) for file in sorted(path.parent.glob(f"{escape(name)}.*")))
    found = [(int(match[1] or WHOLE_FILE), file) for match, file in matches if match]
    if not found:
        raise ValueError(f"{path} has no reference summary: put {name}.gold1.txt beside it, or give --reference")
    return found


class Recorder:
    def __init__(self, options: ReadOptions, language: Language | None, models: Models) -> None:
        self._options, self._language, self._models = options, language, models

    def event(self, path: Path, references: Sequence[tuple[int, Path]]) -> Event:
        summaries = [(count, read_lines(file, self._options.encoding)) for count, file in references]
        recording = self.record(path, [count for count, _ in summaries])
        by_count = defaultdict(list)
        for count, lines in summaries:
            by_count[count or len(recording.posts)].append(lines)
        return Event(recording, by_count)

    def record(self, path: Path, breakpoints: Collection[int]) -> Recording:
        incoming = self._stored(path)
        if (last := max(breakpoints, default=0)) > len(incoming):
            raise ValueError(f"{path} has {len(incoming):,} posts, so it has no breakpoint at {last:,}")
        cuts = sorted({*range(0, len(incoming), CHUNK_POSTS), *breakpoints, len(incoming)})
        posts: list[StoredPost] = []
        updates = []
        for start, end in tqdm(list(pairwise(cuts)), "classifying", leave=False, disable=not sys.stderr.isatty()):
            chunk = incoming.take(list(range(start, end)))
            reading = read(chunk.texts, self._language, self._models)
            record = chunk.record(reading, start, models="\n", arrival=0)
            posts += record.posts(range(start, end))
            updates.append(engine_input(reading, record))
        return Recording(event_name(path), posts, updates, self._models)

    def _stored(self, path: Path) -> Incoming:
        """The posts that a new stream would store. Each that it would not is owned up to."""
        lines: list[int] = []
        faults: list[tuple[int, str]] = []

        def messages() -> Iterator[Post]:
            records = read_posts(path, self._options)
            for record in tqdm(records, "reading", unit=" posts", leave=False, disable=not sys.stderr.isatty()):
                if isinstance(record, BadRow):
                    faults.append((record.line, record.reason))
                elif isinstance(record, FilePost):
                    lines.append(record.line)
                    yield Post(id=record.id, text=record.text, author=record.author, create_time=record.time)  # type: ignore[arg-type]

        incoming = Incoming.of(list(messages()))
        sorted_ = Sorted.of(incoming, np.full(len(incoming), -1), 0)
        faults += [(lines[row], reason) for row, reason in sorted_.bad.items()]
        faults += [(lines[row], "an earlier post has its id") for row in sorted_.known]
        for line, reason in sorted(faults)[:NAMED_BAD_ROWS]:
            click.echo(plain(f"{path}: line {line}: {reason}"), err=True)
        if faults:
            click.echo(plain(f"{path}: left out {len(faults):,}, and kept {len(sorted_.new):,}"), err=True)
        return incoming.take(sorted_.new)
