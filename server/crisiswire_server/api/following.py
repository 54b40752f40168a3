"""GetSummary with `follow`. A front end asks the owner whether anything changed, so any of them can serve followers."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncGenerator, Awaitable, Callable
from dataclasses import dataclass, field

from grpc import StatusCode

from crisiswire.v1.summary_pb2 import GetSummaryRequest, GetSummaryResponse, Summary
from crisiswire_server.errors import ServiceError, over_limit, shutting_down
from crisiswire_server.metrics import Metrics

MAX_FOLLOWERS = 1000
POLL_SECONDS = 0.2
REST, LONGEST_REST_SECONDS = 3, 5
"""After making and sending a summary, a stream's followers rest this many times as long."""
SURGE_POSTS_A_SECOND, SURGE_REST = 500, 5
"""While posts come this fast, they rest so many times longer again, which spares ingest."""
SENDING_SECONDS = 0.0003


@dataclass
class Audience:
    """The followers who asked the same. They share each summary."""

    followers: set[asyncio.Event] = field(default_factory=set)
    latest: GetSummaryResponse | Exception | None = None
    begun: float = 0
    """When the making of `latest` began."""
    task: asyncio.Task[None] = field(init=False)

    def wake(self) -> None:
        for follower in self.followers:
            follower.set()


class Following:
    def __init__(
        self,
        version_of: Callable[[str], Awaitable[object]],
        summarize: Callable[[GetSummaryRequest], Awaitable[Summary]],
        metrics: Metrics,
    ) -> None:
        self._version_of, self._summarize, self._metrics = version_of, summarize, metrics
        self._audiences: dict[bytes, Audience] = {}
        self._audiences_of: Counter[str] = Counter()
        self._followers = 0
        self._draining = False

    async def serve(
        self, request: GetSummaryRequest, check_access: Callable[[], None]
    ) -> AsyncGenerator[GetSummaryResponse]:
        """Nothing is queued for a follower that stalls: when it reads again, it gets the latest."""
        if self._followers >= MAX_FOLLOWERS:
            raise over_limit(f"the server has its limit of {MAX_FOLLOWERS:,} followers")
        key, woken, joined = request.SerializeToString(), asyncio.Event(), time.monotonic()
        audience = self._join(key, request, woken)
        try:
            last, seen = GetSummaryResponse(summary=await self._summarize(request)), None
            yield last
            while not self._draining:
                await woken.wait()
                woken.clear()
                check_access()
                if audience.latest is seen or audience.begun < joined:
                    continue
                news = seen = audience.latest
                if isinstance(news, Exception):
                    news = _stale(last, news)
                if news and news != last:
                    yield (last := news)
            raise shutting_down()
        finally:
            self._leave(key, request.stream, woken)

    def drain(self) -> None:
        self._draining = True
        for audience in self._audiences.values():
            audience.wake()

    def _join(self, key: bytes, request: GetSummaryRequest, follower: asyncio.Event) -> Audience:
        if not (audience := self._audiences.get(key)):
            audience = self._audiences[key] = Audience()
            audience.task = asyncio.create_task(self._watch(request, audience))
            self._audiences_of[request.stream] += 1
        audience.followers.add(follower)
        self._followers += 1
        self._metrics.followers.inc()
        return audience

    def _leave(self, key: bytes, stream: str, follower: asyncio.Event) -> None:
        self._followers -= 1
        self._metrics.followers.dec()
        self._audiences[key].followers.remove(follower)
        if not self._audiences[key].followers:
            self._audiences.pop(key).task.cancel()
            self._audiences_of -= Counter([stream])

    async def _watch(self, request: GetSummaryRequest, audience: Audience) -> None:
        seen, rest, cursor, counted_at = None, POLL_SECONDS, 0, time.monotonic()
        while True:
            await asyncio.sleep(rest)
            begun, cost, surging = time.monotonic(), 0.0, False
            try:
                if (version := await self._version_of(request.stream)) != seen:
                    started = time.monotonic()
                    response = GetSummaryResponse(summary=await self._summarize(request))
                    seen, audience.latest, audience.begun = version, response, begun
                    cost = time.monotonic() - started + SENDING_SECONDS * len(audience.followers)
                    surging = 0 < cursor < response.summary.cursor - SURGE_POSTS_A_SECOND * (begun - counted_at)
                    cursor, counted_at = response.summary.cursor, begun
            except Exception as error:
                seen, audience.latest, audience.begun = None, error, begun
            audience.wake()
            rest = min(REST * cost * self._audiences_of[request.stream], LONGEST_REST_SECONDS)
            rest = max(rest * (SURGE_REST if surging else 1), POLL_SECONDS)


def _stale(last: GetSummaryResponse, error: Exception) -> GetSummaryResponse:
    if not isinstance(error, ServiceError) or error.code != StatusCode.UNAVAILABLE:
        raise error
    stale = GetSummaryResponse(summary=Summary(stale=True))
    stale.MergeFrom(last)
    return stale
