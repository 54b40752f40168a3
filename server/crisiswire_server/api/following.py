"""GetSummary with `follow`. Followers ask the owner whether anything changed, so any front end can serve them."""

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import suppress

from grpc import StatusCode

from crisiswire.v1.summary_pb2 import Summary
from crisiswire_server.errors import ServiceError, over_limit, shutting_down
from crisiswire_server.metrics import Metrics

MAX_FOLLOWERS = 1000
POLL_SECONDS = 0.2
REST = 3
"""After making a summary, a follower rests this many times as long, so followers cannot crowd out ingest."""
LONGEST_REST_SECONDS = 5


class Following:
    def __init__(self, version_of: Callable[[str], Awaitable[object]], metrics: Metrics) -> None:
        self._version_of, self._metrics = version_of, metrics
        self._polls: dict[str, asyncio.Future[object]] = {}
        self._followers = 0
        self._draining = asyncio.Event()

    async def serve(
        self, stream: str, summarize: Callable[[], Awaitable[Summary]], check_access: Callable[[], None]
    ) -> AsyncGenerator[Summary]:
        """Nothing is queued for a follower that stalls: when it reads again, it gets the latest."""
        if self._followers >= MAX_FOLLOWERS:
            raise over_limit(f"the server has its limit of {MAX_FOLLOWERS:,} followers")
        self._followers += 1
        self._metrics.followers.inc()
        try:
            seen: object = None
            last: Summary | None = None
            while not self._draining.is_set():
                check_access()
                started, summary = time.perf_counter(), last
                try:
                    # The first summary does not wait for a poll, which may have begun before the stream existed.
                    version = await self._poll(stream) if last else None
                    if not last or version != seen:
                        seen, summary = version, await summarize()
                except ServiceError as error:
                    if error.code != StatusCode.UNAVAILABLE or last is None:
                        raise
                    seen, summary = None, _marked_stale(last)
                rest = min(max(REST * (time.perf_counter() - started), POLL_SECONDS), LONGEST_REST_SECONDS)
                if summary and summary != last:
                    yield (last := summary)
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._draining.wait(), rest)
            raise shutting_down()
        finally:
            self._followers -= 1
            self._metrics.followers.dec()

    def drain(self) -> None:
        self._draining.set()

    async def _poll(self, stream: str) -> object:
        """All followers of a stream share one question to its owner."""
        if stream not in self._polls:
            self._polls[stream] = asyncio.ensure_future(self._version_of(stream))
            self._polls[stream].add_done_callback(lambda poll: self._forget_soon(stream, poll))
        return await asyncio.shield(self._polls[stream])

    def _forget_soon(self, stream: str, poll: asyncio.Future[object]) -> None:
        failed = poll.cancelled() or poll.exception()
        asyncio.get_running_loop().call_later(0 if failed else POLL_SECONDS / 2, self._polls.pop, stream)


def _marked_stale(summary: Summary) -> Summary:
    stale = Summary(stale=True)
    stale.MergeFrom(summary)
    return stale
