"""EvidenceService."""

from crisiswire.limits import MAX_PAGE_SIZE
from crisiswire.v1 import evidence_pb2 as pb
from crisiswire_server.api.owners import Owners
from crisiswire_server.api.turns import Turns
from crisiswire_server.api.validation import check_count, check_name
from crisiswire_server.errors import invalid
from crisiswire_server.owner.host import Host
from crisiswire_server.security.access import Caller, Scope


class EvidenceService:
    def __init__(self, owners: Owners, turns: Turns) -> None:
        self._owners, self._turns = owners, turns

    async def list_posts(self, caller: Caller, request: pb.ListPostsRequest) -> pb.ListPostsResponse:
        _check(caller, request.stream, Scope.READ)
        check_count("the number of ids in `behind`", len(request.behind), MAX_PAGE_SIZE)
        async with self._turns.scan(request.stream):
            return await self._owners.call(request.stream, Host.list_posts, request)

    async def delete_posts(self, caller: Caller, request: pb.DeletePostsRequest) -> pb.DeletePostsResponse:
        _check(caller, request.stream, Scope.ADMIN)
        check_count("the number of post_ids", len(request.post_ids), MAX_PAGE_SIZE)
        if not request.post_ids and not request.author:
            raise invalid("give post_ids or an author")
        async with self._turns.state(request.stream):
            deleted = await self._owners.call(request.stream, Host.delete_posts, request)
        await self._owners.call(request.stream, Host.scrub, request.stream)
        return deleted

    async def create_mark(self, caller: Caller, request: pb.CreateMarkRequest) -> pb.CreateMarkResponse:
        _check(caller, request.stream, Scope.READ, Scope.WRITE)
        check_count("the number of wordings", len(request.wordings), MAX_PAGE_SIZE)
        async with self._turns.state(request.stream):
            return pb.CreateMarkResponse(mark=await self._owners.call(request.stream, Host.create_mark, request))

    async def list_marks(self, caller: Caller, request: pb.ListMarksRequest) -> pb.ListMarksResponse:
        _check(caller, request.stream, Scope.READ)
        async with self._turns.state(request.stream):
            return await self._owners.call(request.stream, Host.list_marks, request)

    async def delete_mark(self, caller: Caller, request: pb.DeleteMarkRequest) -> pb.DeleteMarkResponse:
        _check(caller, request.stream, Scope.READ, Scope.WRITE)
        async with self._turns.state(request.stream):
            await self._owners.call(request.stream, Host.delete_mark, request)
        return pb.DeleteMarkResponse()


def _check(caller: Caller, stream: str, *scopes: Scope) -> None:
    check_name(stream)
    for scope in scopes:
        caller.require(scope, stream)
