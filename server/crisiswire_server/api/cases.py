"""CaseService."""

import asyncio
from collections.abc import AsyncGenerator

from crisiswire.limits import (
    MAX_NOTE_CHARACTERS,
    MAX_PAGE_SIZE,
    MAX_PERSON_CHARACTERS,
    MAX_QUERY_CHARACTERS,
    origin_problem,
)
from crisiswire.v1 import case_pb2 as pb
from crisiswire.v1.summary_pb2 import EXPORT_FORMAT_CSV, EXPORT_FORMAT_GEOJSON
from crisiswire_server.api.owners import Owners
from crisiswire_server.api.turns import Turns
from crisiswire_server.api.validation import check_count, check_name
from crisiswire_server.cases.desk import ChangeRequest
from crisiswire_server.errors import invalid
from crisiswire_server.owner.host import Host
from crisiswire_server.security.access import Caller, Scope


class CaseService:
    def __init__(self, owners: Owners, turns: Turns) -> None:
        self._owners, self._turns = owners, turns

    async def list_cases(self, caller: Caller, request: pb.ListCasesRequest) -> pb.ListCasesResponse:
        check_name(request.stream)
        caller.require(Scope.READ, request.stream)
        wanted = request.filter
        check_count("the number of ids", len(wanted.ids), MAX_PAGE_SIZE)
        if unknown := set(wanted.statuses) - set(pb.CaseStatus.values()[1:]):
            raise invalid(f"there is no status {min(unknown)}")
        if request.order not in pb.CaseOrder.values():
            raise invalid(f"there is no order {request.order}")
        check_count("the place's length", len(wanted.place), MAX_QUERY_CHARACTERS)
        async with (self._turns.scan if wanted.place else self._turns.state)(request.stream):
            return await self._owners.call(request.stream, Host.list_cases, request)

    async def get_case(self, caller: Caller, request: pb.GetCaseRequest) -> pb.GetCaseResponse:
        check_name(request.stream)
        caller.require(Scope.READ, request.stream)
        async with self._turns.state(request.stream):
            return pb.GetCaseResponse(case=await self._owners.call(request.stream, Host.get_case, request))

    async def update_case(self, caller: Caller, request: pb.UpdateCaseRequest) -> pb.UpdateCaseResponse:
        _check_update(request)
        return pb.UpdateCaseResponse(case=(await self._change(caller, request))[0])

    async def open_case(self, caller: Caller, request: pb.OpenCaseRequest) -> pb.OpenCaseResponse:
        return pb.OpenCaseResponse(case=(await self._change(caller, request))[0])

    async def merge_cases(self, caller: Caller, request: pb.MergeCasesRequest) -> pb.MergeCasesResponse:
        return pb.MergeCasesResponse(case=(await self._change(caller, request))[0])

    async def split_case(self, caller: Caller, request: pb.SplitCaseRequest) -> pb.SplitCaseResponse:
        check_count("the number of post_ids", len(request.post_ids), MAX_PAGE_SIZE)
        case, new_case = await self._change(caller, request)
        return pb.SplitCaseResponse(case=case, new_case=new_case)

    async def undo_case_change(self, caller: Caller, request: pb.UndoCaseChangeRequest) -> pb.UndoCaseChangeResponse:
        return pb.UndoCaseChangeResponse(case=next(iter(await self._change(caller, request)), None))

    async def export_cases(
        self, caller: Caller, request: pb.ExportCasesRequest
    ) -> AsyncGenerator[pb.ExportCasesResponse]:
        """The stream's other work goes on between pages."""
        from crisiswire_server.cases.files import csv_part, geojson_part

        if request.format not in {0, EXPORT_FORMAT_CSV, EXPORT_FORMAT_GEOJSON}:
            raise invalid("cases are exported as CSV or GeoJSON")
        part = geojson_part if request.format == EXPORT_FORMAT_GEOJSON else csv_part
        asked = pb.ListCasesRequest(
            stream=request.stream, filter=request.filter, order=pb.CASE_ORDER_OLDEST, page_size=MAX_PAGE_SIZE
        )
        while True:
            page = await self.list_cases(caller, asked)
            first, last = not asked.page_token, not page.next_page_token
            yield await asyncio.to_thread(part, page.cases, first=first, last=last, show_phones=request.show_phones)
            if last:
                return
            asked.page_token = page.next_page_token

    async def _change(self, caller: Caller, request: ChangeRequest) -> list[pb.Case]:
        check_name(request.stream)
        for scope in Scope.READ, Scope.WRITE:
            caller.require(scope, request.stream)
        # A name that the caller gives never hides that of its token.
        given, token = _person("actor", request.actor), caller.token.name
        request.actor = f"{given} ({token})" if given and token and given != token else given or token
        async with self._turns.state(request.stream):
            return await self._owners.call(request.stream, Host.change_case, request)


def _check_update(request: pb.UpdateCaseRequest) -> None:
    request.note, place = request.note.strip(), request.place
    check_count("the note's length", len(request.note), MAX_NOTE_CHARACTERS)
    check_count("the address's length", len(place.address), MAX_QUERY_CHARACTERS)
    if request.status not in pb.CaseStatus.values():
        raise invalid(f"there is no status {request.status}")
    if request.HasField("assignee"):
        request.assignee = _person("assignee", request.assignee)
    if request.HasField("place"):
        place.address = " ".join(place.address.split())
        if not place.address and not place.HasField("point"):
            raise invalid("a place needs an address or a point")
        if problem := origin_problem("", (place.point.latitude, place.point.longitude)):
            raise invalid(problem)
    elif not (request.status or request.HasField("assignee") or request.note or request.dismiss_flag):
        raise invalid("give a status, an assignee, a note, a place or dismiss_flag")


def _person(field: str, name: str) -> str:
    check_count(f"the length of the {field}'s name", len(name), MAX_PERSON_CHARACTERS)
    if not (name := " ".join(name.split())).isprintable():
        raise invalid(f"the {field}'s name must be printable")
    return name
