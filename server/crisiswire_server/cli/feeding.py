"""Sending a file's posts to a server, and accounting for every row."""

import signal
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from pathlib import Path

import click
from tqdm import tqdm

from crisiswire import Client, Ingestion, NotFoundError, PermissionDeniedError
from crisiswire.limits import MAX_NAME_CHARACTERS
from crisiswire.v1.ingest_pb2 import OUTCOME_REJECTED, PostResult
from crisiswire_server.cli.terminal import note
from crisiswire_server.files import BadRow, FilePost, ReadOptions, SkippedRow, read_posts

FILE = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
_ERASE_SECONDS = 2


def stream_name(file: Path) -> str:
    """The file's name without its extensions, as far as a stream's name can hold it."""
    stem = Path(file.name.removesuffix(".gz")).stem if str(file) != "-" else "stdin"
    return "".join(filter(str.isprintable, stem))[:MAX_NAME_CHARACTERS].strip() or "posts"


@contextmanager
def sigterm_as_interrupt() -> Iterator[None]:
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


class _Deletions:
    """What a file says was deleted at its source. Each waits until the posts before it are acknowledged."""

    def __init__(self, client: Client, stream: str) -> None:
        self.erased = 0
        self._client, self._stream = client, stream
        self._waiting: deque[tuple[int, SkippedRow]] = deque()
        self._is_allowed = True

    def add(self, row: SkippedRow, posts_before: int) -> None:
        if self._is_allowed and (row.deleted_id or row.deleted_author):
            self._waiting.append((posts_before, row))

    def erase(self, acknowledged: int) -> None:
        due = []
        while self._waiting and self._waiting[0][0] <= acknowledged:
            due.append(self._waiting.popleft()[1])
        try:
            if ids := [row.deleted_id for row in due if row.deleted_id]:
                self.erased += self._client.delete_posts(self._stream, ids)
            for author in {row.deleted_author for row in due} - {""}:
                self.erased += self._client.delete_posts(self._stream, author=author)
        except NotFoundError:
            pass
        except PermissionDeniedError:
            self._is_allowed = False
            self._waiting.clear()
            note("posts that were deleted at their source stay stored: erasing them needs an admin token")


class FileFeed:
    """Its counts hold however `send` ends: each row that was read is in exactly one."""

    def __init__(self, client: Client, stream: str, file: Path, language: str | None) -> None:
        self._file = file
        self._name = "standard input" if str(file) == "-" else str(file)
        self._bad_rows = self._skipped = 0
        self._deletions = _Deletions(client, stream)
        self._ingestion: Ingestion = client.ingestion(stream, language=language, on_result=self._on_result)

    def send(self, options: ReadOptions) -> None:
        bar = tqdm(desc=stream_name(self._file), unit="B", unit_scale=True, delay=0.5, disable=None, leave=False)
        reading: Future[None] = Future()
        with bar, self._ingestion:
            # A quiet pipe must not keep a failure from being reported, so this thread does not read it.
            threading.Thread(target=self._read, args=(options, bar, reading), daemon=True).start()
            while not wait([reading, self._ingestion.stopped], _ERASE_SECONDS, FIRST_COMPLETED).done:
                self._erase()
        self._erase()
        if reading.done():
            reading.result()

    def counts(self) -> dict[str, int]:
        report = self._ingestion.report
        return {
            "stored": report.stored,
            "alreadyStored": report.already_stored,
            "rejected": report.rejected + self._bad_rows,
            "skipped": self._skipped,
            "unacknowledged": len(self._ingestion.unacknowledged()),
        } | ({"erased": self._deletions.erased} if self._deletions.erased else {})

    def __str__(self) -> str:
        counts = self.counts()
        line = "{stored:,} stored, {alreadyStored:,} already stored, {rejected:,} rejected, {skipped:,} skipped"
        line += ", {erased:,} erased" * ("erased" in counts)
        return (line + ", {unacknowledged:,} not acknowledged" * bool(counts["unacknowledged"])).format(**counts)

    def _read(self, options: ReadOptions, bar: tqdm[object], reading: Future[None]) -> None:
        def progress(done: int, size: int | None) -> None:
            bar.total = size
            bar.update(done - bar.n)

        try:
            send, sent = self._ingestion.send, 0
            for row in read_posts(self._file, options, progress, lambda line: note(f"{self._name}: {line}")):
                if isinstance(row, FilePost):
                    send(row)
                    sent += 1
                elif isinstance(row, BadRow):
                    self._bad_rows += 1
                    self._report(row.line, row.reason)
                else:
                    self._skipped += 1
                    self._deletions.add(row, sent)
            reading.set_result(None)
        except Exception as error:
            reading.set_exception(error)

    def _erase(self) -> None:
        report = self._ingestion.report
        self._deletions.erase(report.stored + report.already_stored + report.rejected)

    def _on_result(self, post: FilePost, result: PostResult) -> None:
        if result.outcome == OUTCOME_REJECTED:
            self._report(post.line, result.reason)

    def _report(self, line: int, reason: str) -> None:
        note(f"{self._name}: line {line}: {reason}")
