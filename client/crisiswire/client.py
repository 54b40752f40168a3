"""The blocking client."""

from collections.abc import Iterable
from typing import Self

from crisiswire.api import Api
from crisiswire.arguments import AnyPost
from crisiswire.calls import Blocking
from crisiswire.connection import Attempts
from crisiswire.ingestion import Ingestion, IngestReport, OnResult, for_each_post


class Client(Api, Blocking):
    """Threads may share one."""

    def ingest(
        self,
        stream: str,
        posts: Iterable[AnyPost],
        *,
        language: str | int | None = None,
        on_result: OnResult | None = None,
    ) -> IngestReport:
        """Sends every post, and returns once each is durable or rejected.

        `posts` is read on this thread. `on_result(post, result)` is called on another, in the posts' order.
        """
        with self.ingestion(stream, language=language, on_result=on_result) as ingestion:
            ingestion.send_all(posts)
        return ingestion.report

    def ingestion(
        self, stream: str, *, language: str | int | None = None, on_result: OnResult | None = None
    ) -> Ingestion:
        """For a source that calls back with its posts: `with client.ingestion(stream) as each: each.send(post)`."""
        if not self._connection.reached:
            self._reach(Attempts(self._connection))
        return self._ingestion(stream, language, for_each_post(on_result) if on_result else None)

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
