"""StreamService."""

import asyncio
from contextlib import closing
from dataclasses import replace

from google.protobuf.duration_pb2 import Duration

from crisiswire.v1 import stream_pb2 as pb
from crisiswire_server import clock
from crisiswire_server.api.owners import Owners
from crisiswire_server.api.turns import Turns
from crisiswire_server.api.validation import authors_of, check_language, check_name, retention_of
from crisiswire_server.errors import ServiceError
from crisiswire_server.owner.host import Host
from crisiswire_server.paging import page_size, read_token, write_token
from crisiswire_server.security.access import Caller, Scope
from crisiswire_server.storage.store import Store, StreamInfo


class StreamService:
    def __init__(self, store: Store, owners: Owners, turns: Turns) -> None:
        self._store, self._owners, self._turns = store, owners, turns

    async def create_stream(self, caller: Caller, request: pb.CreateStreamRequest) -> pb.CreateStreamResponse:
        stream = request.stream
        check_name(stream.name)
        preset, retention = stream.preset or "default", retention_of(stream.retention)
        plain = preset == "default" and not stream.settings and not retention and not stream.trusted_authors
        caller.require(Scope.WRITE if plain else Scope.ADMIN, stream.name)
        check_language(stream.language)
        info = StreamInfo(stream.name, stream.language, preset, dict(stream.settings), retention, clock.now())
        info = replace(info, trusted=authors_of(stream.trusted_authors))
        async with self._turns.state(info.name):
            await self._owners.call(info.name, Host.create_stream, info)
        return pb.CreateStreamResponse(stream=_message(info, 0))

    async def get_stream(self, caller: Caller, request: pb.GetStreamRequest) -> pb.GetStreamResponse:
        check_name(request.stream)
        caller.require(Scope.READ, request.stream)
        return pb.GetStreamResponse(stream=await asyncio.to_thread(self._named, request.stream))

    async def list_streams(self, caller: Caller, request: pb.ListStreamsRequest) -> pb.ListStreamsResponse:
        caller.require(Scope.READ)
        size, after = page_size(request.page_size), read_token(request.page_token, str) or ""
        known = await asyncio.to_thread(self._store.streams)
        left = [info for info in known if info.name > after and caller.may_see(info.name)]
        return pb.ListStreamsResponse(
            streams=await asyncio.to_thread(self._listed, left[:size]),
            next_page_token=write_token(left[size - 1].name) if len(left) > size else "",
        )

    async def set_retention(self, caller: Caller, request: pb.SetRetentionRequest) -> pb.SetRetentionResponse:
        check_name(request.stream)
        caller.require(Scope.ADMIN, request.stream)
        await asyncio.to_thread(self._store.set_retention, request.stream, retention_of(request.retention))
        return pb.SetRetentionResponse(stream=await asyncio.to_thread(self._named, request.stream))

    async def set_trusted_authors(
        self, caller: Caller, request: pb.SetTrustedAuthorsRequest
    ) -> pb.SetTrustedAuthorsResponse:
        check_name(request.stream)
        caller.require(Scope.ADMIN, request.stream)
        async with self._turns.state(request.stream):
            await self._owners.call(request.stream, Host.set_trusted, request.stream, authors_of(request.authors))
        return pb.SetTrustedAuthorsResponse(stream=await asyncio.to_thread(self._named, request.stream))

    async def get_caller(self, caller: Caller, _: pb.GetCallerRequest) -> pb.GetCallerResponse:
        token = caller.token
        scopes = [scope.value for scope in Scope if {scope, Scope.ADMIN} & set(token.scopes)]
        return pb.GetCallerResponse(name=token.name, scopes=scopes, streams=token.streams)

    async def delete_stream(self, caller: Caller, request: pb.DeleteStreamRequest) -> pb.DeleteStreamResponse:
        check_name(request.stream)
        caller.require(Scope.ADMIN, request.stream)
        async with self._turns.state(request.stream):
            await self._owners.call(request.stream, Host.delete_stream, request.stream)
        return pb.DeleteStreamResponse()

    def _named(self, name: str) -> pb.Stream:
        return self._counted(self._store.get(name))

    def _listed(self, streams: list[StreamInfo]) -> list[pb.Stream]:
        """A stream whose log cannot be read is listed without a count, so that it can still be found and deleted."""
        listed = []
        for info in streams:
            try:
                listed.append(self._counted(info))
            except ServiceError:
                listed += [_message(info, 0)] if self._store.find(info.name) else []
        return listed

    def _counted(self, info: StreamInfo) -> pb.Stream:
        with closing(self._store.log(info)) as log, log.view() as view:
            return _message(info, view.totals().posts)


def _message(info: StreamInfo, posts: int) -> pb.Stream:
    return pb.Stream(
        name=info.name,
        language=info.language,  # type: ignore[arg-type]
        preset=info.preset,
        settings=info.settings,
        retention=Duration(seconds=info.retention // clock.SECOND) if info.retention else None,
        create_time=clock.to_timestamp(info.created),
        post_count=posts,
        trusted_authors=info.trusted,
    )
