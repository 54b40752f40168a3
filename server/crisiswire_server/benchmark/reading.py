"""Commands that read files."""

import csv
import gzip
import json
import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from crisiswire_server.benchmark.corpus import Corpus
from crisiswire_server.benchmark.rig import Row, command, seconds
from crisiswire_server.benchmark.throughput import as_fields, json_lines
from crisiswire_server.files import read_posts
from crisiswire_server.samples import SAMPLES

Fields = list[dict[str, str]]


def _write_csv(path: Path, rows: Fields) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])


def _write_xlsx(path: Path, rows: Fields) -> None:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for cells in [rows[0], *(row.values() for row in rows)]:
        sheet.append(["".join(filter(str.isprintable, cell)).lstrip("=") for cell in cells])
    book.save(path)


WRITERS: dict[str, Callable[[Path, Fields], object]] = {
    "jsonl": lambda path, rows: path.write_bytes(json_lines(rows)),
    "jsonl.gz": lambda path, rows: path.write_bytes(gzip.compress(json_lines(rows), 1)),
    "json": lambda path, rows: path.write_text(json.dumps(rows, ensure_ascii=False), "utf-8"),
    "csv": _write_csv,
    "txt": lambda path, rows: path.write_text("\n".join(" ".join(row["text"].split()) for row in rows), "utf-8"),
    "xlsx": _write_xlsx,
}


def first_run(corpus: Corpus, _size: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as cache:
        summarize = partial(command, "summarize", SAMPLES[corpus.language], XDG_CACHE_HOME=cache)
        yield Row(
            "`summarize` a sample, first run → second", f"{seconds(summarize):.1f} s → {seconds(summarize):.1f} s"
        )


def files(corpus: Corpus, size: int) -> Iterator[Row]:
    counts = size // 200, size // 20
    rows = [as_fields(post) for post in corpus.posts(0, counts[1])]
    with tempfile.TemporaryDirectory() as folder:

        def timed(name: str, suffix: str, work: Callable[[Path], object]) -> Row:
            paths = [Path(folder) / f"{count}.{suffix}" for count in counts]
            for path, count in zip(paths, counts, strict=True):
                WRITERS[suffix](path, rows[:count])
            small, large = (seconds(partial(work, path)) for path in paths)
            return Row(f"{name}, {counts[0]:,} → {counts[1]:,} posts", f"{small:.2f} s → {large:.2f} s")

        yield timed("`summarize`", "jsonl", lambda path: command("summarize", path))
        for suffix in WRITERS:
            if suffix == "xlsx" and not find_spec("openpyxl"):
                yield Row("Reading xlsx", "not timed: writing one needs openpyxl")
            else:
                yield timed(f"Reading {suffix}", suffix, lambda path: deque(read_posts(path), 0))
