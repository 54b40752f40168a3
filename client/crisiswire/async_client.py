"""The asyncio client. It runs the blocking logic on a thread for each open call, so the loop never waits."""

import asyncio
import inspect
from collections.abc import AsyncIterable, Iterable, Sequence
from contextlib import closing
from typing import Any, Self

from crisiswire.api import Api
from crisiswire.arguments import AnyPost
from crisiswire.calls import Awaiting, Worker
from crisiswire.connection import Attempts
from crisiswire.ingestion import Ingestion, IngestReport, OnBatch, OnResult
from crisiswire.v1.ingest_pb2 import PostResult


class AsyncClient(Api, Awaiting):
    """The methods of Client, awaited. Cancelling a task cancels its call."""

    async def ingest(
        self,
        stream: str,
        posts: Iterable[AnyPost] | AsyncIterable[AnyPost],
        *,
        language: str | int | None = None,
        on_result: OnResult | None = None,
    ) -> IngestReport:
        """Sends every post, and returns once each is durable or rejected.

        A plain iterable may block, so it is read on another thread. `on_result(post, result)` is called on the loop,
        in the posts' order, and may be a coroutine function.
        """
        if not self._connection.reached:
            attempts = Attempts(self._connection)
            await self._one(attempts, lambda: self._reach(attempts))
        ingestion = self._ingestion(stream, language, _on_this_loop(on_result) if on_result else None)
        with closing(Worker(ingestion.cancel)) as worker:
            try:
                if isinstance(posts, AsyncIterable):
                    await _feed_until_stopped(ingestion, posts, worker)
                else:
                    await worker.run(lambda: ingestion.send_all(posts))
            except Exception:
                await _finish(ingestion)
                raise
            await _finish(ingestion)
        return ingestion.report

    async def close(self) -> None:
        await asyncio.to_thread(self._connection.close)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


async def _feed_until_stopped(ingestion: Ingestion, posts: AsyncIterable[AnyPost], worker: Worker) -> None:
    async def feed() -> None:
        async for post in posts:
            if ingestion.add(post):
                await worker.run(ingestion.wait_for_room)

    feeding = asyncio.create_task(feed())
    try:
        await asyncio.wait([feeding, asyncio.wrap_future(ingestion.stopped)], return_when=asyncio.FIRST_COMPLETED)
        if feeding.done():
            feeding.result()
    finally:
        feeding.cancel()
        await asyncio.gather(feeding, return_exceptions=True)


async def _finish(ingestion: Ingestion) -> None:
    ingestion.end()
    await asyncio.wrap_future(ingestion.stopped)
    ingestion.raise_failure()


def _on_this_loop(on_result: OnResult) -> OnBatch:
    loop = asyncio.get_running_loop()

    async def deliver(posts: Sequence[Any], results: Sequence[PostResult]) -> None:
        for post, result in zip(posts, results, strict=True):
            if (returned := on_result(post, result)) is not None and inspect.isawaitable(returned):
                await returned

    return lambda posts, results: asyncio.run_coroutine_threadsafe(deliver(posts, results), loop).result()
