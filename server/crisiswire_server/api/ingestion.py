"""ClassifyAndIngest: reading ahead within a bound, and committing many callers' requests at once."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterable, Callable
from dataclasses import dataclass

from crisiswire.limits import MAX_BATCH_POSTS
from crisiswire.v1.ingest_pb2 import ClassifyAndIngestRequest as Request
from crisiswire.v1.ingest_pb2 import ClassifyAndIngestResponse as Response
from crisiswire_server.api.owners import Owners
from crisiswire_server.api.shared_commits import SharedCommits
from crisiswire_server.api.turns import Turns
from crisiswire_server.api.validation import check_language, check_name
from crisiswire_server.errors import over_limit, shutting_down
from crisiswire_server.metrics import Metrics
from crisiswire_server.owner.host import Host
from crisiswire_server.security.access import Caller, Scope

GROUP_BYTES = 512 * 1024
"""About how much one commit takes, and how far a call reads ahead."""
REQUEST_BYTES = 1024
"""What a request weighs before its posts, so that tiny ones are bounded in number too."""
SMALL_BYTES, CROWD = 16 * 1024, 3
"""A commit this small is shared, once this many streams wait for one."""


class Inbox:
    """One call's requests that are read but not yet committed."""

    def __init__(self) -> None:
        self._requests: deque[tuple[Request, int]] = deque()
        self._bytes = 0
        self._ending: Exception | None = None
        self._arrived, self._room = asyncio.Event(), asyncio.Event()

    async def fill(self, requests: AsyncIterable[Request], caller: Caller) -> None:
        try:
            async for request in requests:
                if self._ending:
                    return
                _check(request, caller)
                size = request.ByteSize() + REQUEST_BYTES
                self._requests.append((request, size))
                self._bytes += size
                self._arrived.set()
                if self._bytes >= GROUP_BYTES:
                    self._room.clear()
                    await self._room.wait()
            self.end(StopAsyncIteration())
        except Exception as error:
            self.end(error)

    def end(self, reason: Exception) -> None:
        """What has been read is still answered."""
        self._ending = self._ending or reason
        self._arrived.set()

    async def take(self) -> tuple[list[Request], int]:
        """The next requests that have the same stream and language, and their weight. None are left at the end."""
        while not self._requests and not self._ending:
            self._arrived.clear()
            await self._arrived.wait()
        if not self._requests and self._ending and not isinstance(self._ending, StopAsyncIteration):
            raise self._ending
        run: list[Request] = []
        before = self._bytes
        while self._requests and (not run or _target(run[0]) == _target(self._requests[0][0])):
            request, size = self._requests.popleft()
            run.append(request)
            self._bytes -= size
        if self._bytes < GROUP_BYTES:
            self._room.set()
        return run, before - self._bytes


@dataclass(frozen=True)
class Run:
    requests: list[Request]
    weight: int
    answer: asyncio.Future[list[Response]]


class Ingestion:
    def __init__(
        self, owners: Owners, turns: Turns, metrics: Metrics, on_commit: Callable[[str], None], *, has_tray: bool
    ) -> None:
        self._owners, self._turns, self._metrics = owners, turns, metrics
        self._on_commit = on_commit
        self._shared = SharedCommits(owners) if has_tray else None
        self._waiting: dict[str, deque[Run]] = {}
        self._committers: set[asyncio.Task[None]] = set()
        self._inboxes: set[Inbox] = set()

    async def serve(self, caller: Caller, requests: AsyncIterable[Request]) -> AsyncGenerator[Response]:
        """A call has one run in flight at a time, so nothing of it is stored after a run that failed."""
        caller.require(Scope.WRITE)
        self._inboxes.add(inbox := Inbox())
        reader = asyncio.create_task(inbox.fill(requests, caller))
        try:
            while (taken := await inbox.take())[0]:
                for response in await self._submit(*taken):
                    yield response
        finally:
            reader.cancel()
            self._inboxes.discard(inbox)

    def drain(self) -> None:
        for inbox in self._inboxes:
            inbox.end(shutting_down())

    async def _submit(self, requests: list[Request], weight: int) -> list[Response]:
        stream, run = requests[0].stream, Run(requests, weight, asyncio.get_running_loop().create_future())
        if stream not in self._waiting:
            self._waiting[stream] = deque()
            self._committers.add(committer := asyncio.create_task(self._commit_all(stream)))
            committer.add_done_callback(self._committers.discard)
        self._waiting[stream].append(run)
        started, posts = time.perf_counter(), sum(len(request.posts) for request in requests)
        self._metrics.backlog.inc(posts)
        try:
            return await run.answer
        finally:
            self._metrics.backlog.dec(posts)
            self._metrics.ingest_seconds.observe(time.perf_counter() - started)

    async def _commit_all(self, stream: str) -> None:
        waiting = self._waiting[stream]
        while waiting:
            async with self._turns.state(stream):
                group = [waiting.popleft()]
                weight, target = group[0].weight, _target(group[0].requests[0])
                while waiting and weight < GROUP_BYTES and _target(waiting[0].requests[0]) == target:
                    group.append(waiting.popleft())
                    weight += group[-1].weight
                await self._commit(stream, group, weight)
        del self._waiting[stream]

    async def _commit(self, stream: str, group: list[Run], weight: int) -> None:
        requests = [request for run in group for request in run.requests]
        try:
            shared = self._shared if weight <= SMALL_BYTES and len(self._waiting) >= CROWD else None
            done = await shared.ingest(requests) if shared else None
            done = done or await self._owners.call(stream, Host.ingest, requests)
        except Exception as error:
            for run in group:
                if not run.answer.done():
                    run.answer.set_exception(error)
            return
        self._on_commit(stream)
        self._metrics.count_posts(done.stored, done.already_stored, done.rejected)
        responses = iter(done.responses)
        for run in group:
            answers = [next(responses) for _ in run.requests]
            if not run.answer.done():
                run.answer.set_result(answers)


def _target(request: Request) -> tuple[str, int]:
    return request.stream, request.language


def _check(request: Request, caller: Caller) -> None:
    check_name(request.stream)
    caller.require(Scope.WRITE, request.stream)
    check_language(request.language)
    if len(request.posts) > MAX_BATCH_POSTS:
        raise over_limit(f"the request has {len(request.posts):,} posts; the limit is {MAX_BATCH_POSTS:,}")
