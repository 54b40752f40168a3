"""Gathering the small commits of many streams, so that each owner makes one for them all."""

import asyncio
from collections.abc import Sequence

from crisiswire.v1.ingest_pb2 import ClassifyAndIngestRequest as Request
from crisiswire_server.api.owners import Owners, shard_of
from crisiswire_server.owner.host import Host
from crisiswire_server.owner.results import Ingested

type Waiter = tuple[Sequence[Request], asyncio.Future[Ingested | None]]


class SharedCommits:
    def __init__(self, owners: Owners) -> None:
        self._owners = owners
        self._waiting: dict[int, list[Waiter]] = {}
        self._committers: set[asyncio.Task[None]] = set()

    def ingest(self, requests: Sequence[Request]) -> asyncio.Future[Ingested | None]:
        """None means that nothing was done, and the requests need a commit of their own."""
        shard, answer = shard_of(requests[0].stream, self._owners.shards), asyncio.get_running_loop().create_future()
        if shard not in self._waiting:
            self._waiting[shard] = []
            self._committers.add(committer := asyncio.create_task(self._commit_all(shard)))
            committer.add_done_callback(self._committers.discard)
        self._waiting[shard].append((requests, answer))
        return answer

    async def _commit_all(self, shard: int) -> None:
        while group := self._waiting[shard]:
            self._waiting[shard], runs = [], [requests for requests, _ in group]
            try:
                results = await self._owners.call(runs[0][0].stream, Host.ingest_together, runs)
            except Exception as error:
                for _, answer in group:
                    if not answer.done():
                        answer.set_exception(error)
            else:
                for (_, answer), result in zip(group, results, strict=True):
                    if not answer.done():
                        answer.set_result(result)
        del self._waiting[shard]
