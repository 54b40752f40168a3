"""One ingest: the caller adds posts, and a thread sends them until each is acknowledged."""

import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import closing
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, Self

import grpc

from crisiswire.arguments import AnyPost
from crisiswire.connection import Attempts
from crisiswire.errors import CrisiswireError, UnavailableError, cancelled, unreachable
from crisiswire.outbox import Outbox
from crisiswire.v1.ingest_pb2 import (
    OUTCOME_ALREADY_STORED,
    OUTCOME_REJECTED,
    OUTCOME_STORED,
    ClassifyAndIngestRequest,
    ClassifyAndIngestResponse,
    PostResult,
)
from crisiswire.v1.ingest_pb2_grpc import IngestServiceStub

KEPT_REJECTIONS = 100
INTERRUPTED_SECONDS = 3
"""How long the posts in flight may still take after Ctrl-C."""

OnResult = Callable[[Any, PostResult], object]
OnBatch = Callable[[Sequence[Any], Sequence[PostResult]], object]


@dataclass
class IngestReport:
    stored: int = 0
    already_stored: int = 0
    rejected: int = 0
    rejections: list[PostResult] = field(default_factory=list)
    """The first hundred, with their reasons."""

    def count(self, results: Sequence[PostResult]) -> None:
        outcomes = Counter(map(attrgetter("outcome"), results))
        self.stored += outcomes[OUTCOME_STORED]
        self.already_stored += outcomes[OUTCOME_ALREADY_STORED]
        self.rejected += outcomes[OUTCOME_REJECTED]
        if outcomes[OUTCOME_REJECTED] and len(self.rejections) < KEPT_REJECTIONS:
            self.rejections += (result for result in results if result.outcome == OUTCOME_REJECTED)
            del self.rejections[KEPT_REJECTIONS:]


def for_each_post(on_result: OnResult) -> OnBatch:
    def on_batch(posts: Sequence[Any], results: Sequence[PostResult]) -> None:
        for post, result in zip(posts, results, strict=True):
            on_result(post, result)

    return on_batch


def check_is_feed(posts: object) -> None:
    if isinstance(posts, str | bytes):
        raise TypeError("give an iterable of posts; a lone post goes in a list")


class Ingestion:
    """Any thread may send. Leaving the `with` block waits until every post is acknowledged, or raises."""

    def __init__(self, attempts: Attempts, outbox: Outbox, on_batch: OnBatch | None) -> None:
        self.report = IngestReport()
        self.stopped: Future[None] = Future()
        """Done once nothing more will be sent, for whatever reason."""
        self.stopped.set_running_or_notify_cancel()
        self._attempts, self._outbox, self._on_batch = attempts, outbox, on_batch
        self._lock = threading.Lock()
        self._changed = threading.Condition(self._lock)
        self._ended = False
        self._failure: BaseException | None = None
        self._attempt = 0
        threading.Thread(target=self._run, name="crisiswire-ingest", daemon=True).start()

    def send(self, post: AnyPost) -> None:
        """Waits only while too much is in flight."""
        if self.add(post):
            self.wait_for_room()

    def send_all(self, posts: Iterable[AnyPost]) -> None:
        check_is_feed(posts)
        add = self.add
        for post in posts:
            if add(post):
                self.wait_for_room()

    def add(self, post: AnyPost) -> bool:
        """Never waits. Returns whether `wait_for_room` has to be called before the next."""
        with self._lock:
            if self._ended and not self._failure:
                raise ValueError("this ingest has ended")
            if self._outbox.add(post):
                self._changed.notify_all()
                return self._outbox.is_full or self._ended
            return self._ended

    def wait_for_room(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._failure or not self._outbox.is_full)
        self.raise_failure()

    def end(self) -> None:
        """No more posts will come. Those that came are still sent."""
        with self._changed:
            self._ended = True
            self._changed.notify_all()

    def cancel(self) -> None:
        if not self.stopped.done():
            self._fail(cancelled())
            self._attempts.cancel()

    def raise_failure(self) -> None:
        if isinstance(self._failure, CrisiswireError):
            self._failure.unacknowledged = self.unacknowledged()
        if self._failure:
            raise self._failure

    def unacknowledged(self) -> list[Any]:
        with self._lock:
            return self._outbox.posts()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        interrupted = error is not None and not isinstance(error, Exception)
        try:
            self.end()
            wait([self.stopped], INTERRUPTED_SECONDS if interrupted else None)
        finally:
            self.cancel()
        if not interrupted:
            self.raise_failure()

    def _run(self) -> None:
        try:
            while self._wait_for_posts():
                try:
                    self._exchange()
                except UnavailableError as error:
                    # A quiet feed loses nothing with its connection, so its time to recover starts with its next post.
                    if not self._outbox.is_empty and not self._failure:
                        self._attempts.recover(error)
        except BaseException as error:
            self._fail(error)
        finally:
            self.stopped.set_result(None)

    def _fail(self, error: BaseException) -> None:
        with self._lock:
            self._failure = self._failure or error
        self.end()

    def _wait_for_posts(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._ended or not self._outbox.is_empty)
            return not self._failure and not self._outbox.is_empty

    def _exchange(self) -> None:
        def start(channel: grpc.Channel, metadata: Any) -> Any:
            return IngestServiceStub(channel).ClassifyAndIngest(self._requests(self._attempt), metadata=metadata)

        try:
            with closing(self._attempts.once(start)) as responses:
                for response in responses:
                    self._acknowledge(response)
            if not self._outbox.is_empty:
                raise unreachable("the call ended before every post was answered")
        finally:
            with self._changed:
                self._attempt += 1
                self._outbox.rewind()
                self._changed.notify_all()

    def _requests(self, attempt: int) -> Iterator[ClassifyAndIngestRequest]:
        """gRPC reads this on a thread of its own, which must take nothing once its attempt is over."""
        while True:
            with self._changed:
                while attempt == self._attempt and not (request := self._outbox.next_request()):
                    if self._ended and self._outbox.is_empty:
                        return
                    self._changed.wait()
                if attempt != self._attempt or not request:
                    return
            yield request

    def _acknowledge(self, response: ClassifyAndIngestResponse) -> None:
        with self._changed:
            batch = self._outbox.oldest
            results = batch.results(response.results)
            self._outbox.drop_oldest()
            self.report.count(results)
            self._changed.notify_all()
        try:
            if self._on_batch:
                self._on_batch(batch.posts, results)
        except UnavailableError as error:
            # It comes from a call of the caller's own, and must not pass for the loss of this one.
            self._fail(error)
            raise
