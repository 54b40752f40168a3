"""What `crisiswire evaluate` reads: posts as a server would store them, and reference summaries."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from glob import escape
from pathlib import Path

from tqdm import tqdm

from crisiswire.limits import size_problem
from crisiswire_engine.evaluation.feed import Feed
from crisiswire_engine.lang import Language
from crisiswire_engine.memory import Post
from crisiswire_engine.models import Models
from crisiswire_server.cli.terminal import note
from crisiswire_server.clock import now
from crisiswire_server.files import BadRow, FilePost, ReadOptions, read_posts
from crisiswire_server.owner.intake import derived_id

WHOLE_FILE = 0
"""As a breakpoint."""
NAMED_BAD_ROWS = 5
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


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


@dataclass(frozen=True)
class FeedReader:
    options: ReadOptions
    language: Language | None
    models: Models

    def feed(self, path: Path, breakpoints: Collection[int] = ()) -> Feed:
        feed, _ = self.feed_and_records(path)
        if (last := max(breakpoints, default=0)) > len(feed.posts):
            raise ValueError(f"{path} has {len(feed.posts):,} posts, so it has no breakpoint at {last:,}")
        return feed

    def feed_and_records(self, path: Path) -> tuple[Feed, dict[int, FilePost]]:
        """The posts that a new stream would store, and their records by position. The rest are owned up to."""
        posts: dict[str, Post] = {}
        records, faults = {}, []
        rows = tqdm(read_posts(path, self.options), "reading", unit=" posts", leave=False, disable=None)
        for position, row in enumerate(rows, 1):
            if isinstance(row, BadRow):
                faults.append((row.line, row.reason))
            elif isinstance(row, FilePost):
                time = (row.time - EPOCH) // timedelta(microseconds=1) if row.time else None
                post = Post(row.text, row.author, time, row.id or derived_id(row.text, row.author, time), row.point)
                fault = size_problem(*(len(part.encode()) for part in (post.id, post.text, post.author)))
                if fault or post.id in posts:
                    faults.append((row.line, fault or "an earlier post has its id"))
                else:
                    posts[post.id], records[position] = post, row
        for line, reason in faults[:NAMED_BAD_ROWS]:
            note(f"{path}: line {line}: {reason}")
        if faults:
            note(f"{path}: left out {len(faults):,}, and kept {len(posts):,}")
        feed = Feed(event_name(path), list(posts.values()), self.language, self.models, now())
        feed.main_language()
        return feed, records
