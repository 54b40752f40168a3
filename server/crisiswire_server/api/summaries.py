"""SummaryService."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

from crisiswire.limits import MAX_ITEMS, MAX_NEEDS, MAX_WORDS
from crisiswire.v1 import summary_pb2 as pb
from crisiswire.v1.post_pb2 import LANGUAGE_ENGLISH
from crisiswire_server.api.following import Following
from crisiswire_server.api.owners import Owners
from crisiswire_server.api.turns import Turns
from crisiswire_server.api.validation import check_count, check_language, check_name
from crisiswire_server.errors import invalid
from crisiswire_server.metrics import Metrics
from crisiswire_server.owner.host import Host
from crisiswire_server.security.access import Caller, Scope


class SummaryService:
    def __init__(self, owners: Owners, turns: Turns, metrics: Metrics) -> None:
        self._owners, self._turns, self._metrics = owners, turns, metrics
        self.following = Following(self._version, self._summary, metrics)

    async def get_summary(self, caller: Caller, request: pb.GetSummaryRequest) -> AsyncGenerator[pb.GetSummaryResponse]:
        _check(caller, request)
        if not request.follow:
            yield pb.GetSummaryResponse(summary=await self._summary(request))
            return
        updates = self.following.serve(request, lambda: caller.require(Scope.READ, request.stream))
        async with aclosing(updates):
            async for response in updates:
                yield response

    async def get_timeline(self, caller: Caller, request: pb.GetTimelineRequest) -> pb.GetTimelineResponse:
        check_name(request.stream)
        caller.require(Scope.READ, request.stream)
        check_count("max_topics", request.max_topics, MAX_ITEMS)
        async with self._turns.scan(request.stream):
            return await self._owners.call(request.stream, Host.timeline, request)

    async def export_briefing(self, caller: Caller, request: pb.ExportBriefingRequest) -> pb.ExportBriefingResponse:
        from crisiswire_server.export import export_briefing

        _check(caller, request.summary)
        check_language(request.language)
        if not request.summary.language and request.format != pb.EXPORT_FORMAT_JSON:
            request.summary.language = request.language or LANGUAGE_ENGLISH
        return await asyncio.to_thread(export_briefing, await self._summary(request.summary), request)

    async def _summary(self, request: pb.GetSummaryRequest) -> pb.Summary:
        with self._metrics.summary_seconds.time():
            if request.filter.ByteSize() or request.since or request.HasField("since_time"):
                async with self._turns.scan(request.stream):
                    return await self._owners.call(request.stream, Host.filtered_summary, request)
            async with self._turns.state(request.stream):
                return await self._owners.call(request.stream, Host.summary, request)

    async def _version(self, stream: str) -> object:
        async with self._turns.state(stream):
            return await self._owners.call(stream, Host.version, stream)


def _check(caller: Caller, request: pb.GetSummaryRequest) -> None:
    check_name(request.stream)
    caller.require(Scope.READ, request.stream)
    check_count("max_items", request.max_items, MAX_ITEMS)
    check_count("max_words", request.max_words, MAX_WORDS)
    check_count("max_needs", request.max_needs, MAX_NEEDS)
    check_language(request.language)
    if request.since and request.HasField("since_time"):
        raise invalid("give `since` or `since_time`, not both")
    check_count("since", request.since, 2**63)
