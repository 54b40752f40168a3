"""The methods that work through the calls for help.

A change takes the case as it was last read, and raises ConflictError if somebody has changed it since.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from datetime import datetime

from crisiswire.arguments import Filter, enum_value, several
from crisiswire.calls import Caller, many_answers, one_answer
from crisiswire.errors import UnavailableError
from crisiswire.v1 import case_pb2 as pb
from crisiswire.v1.post_pb2 import Point
from crisiswire.v1.summary_pb2 import ExportFormat, NeedKind


@dataclass(frozen=True, kw_only=True)
class CaseFilter:
    """Narrows a list to the cases that meet every condition that is set. Times are those of a case's first post."""

    statuses: Sequence[str | int] = ()
    assignee: str | None = None
    """An empty name finds the cases that nobody has."""
    kinds: Sequence[str | int] = ()
    place: str = ""
    area: tuple[float, float, float, float] | None = None
    """South, west, north and east, in degrees."""
    start_time: datetime | None = None
    end_time: datetime | None = None
    flagged: bool = False
    active: bool = False
    """Open, assigned, or resolved with a fresh plea."""
    positioned: bool | None = None
    event: str = ""
    ids: Sequence[int] = ()

    def message(self) -> pb.CaseFilter:
        shared = Filter(start_time=self.start_time, end_time=self.end_time, place=self.place, area=self.area).message()
        return pb.CaseFilter(
            statuses=[enum_value(pb.CaseStatus, each) for each in several(self.statuses)],
            assignee=self.assignee,
            kinds=[enum_value(NeedKind, each) for each in several(self.kinds)],
            flagged=self.flagged,
            active=self.active,
            positioned=self.positioned,
            event=self.event,
            ids=self.ids,
            **{field.name: value for field, value in shared.ListFields()},
        )


ALL_CASES = CaseFilter()


@many_answers
def cases(
    caller: Caller, stream: str, *, filter: CaseFilter = ALL_CASES, order: str | int | None = None, page_size: int = 200
) -> Generator[list[pb.Case]]:
    """The most urgent first, unless `order` is "newest" or "oldest"."""
    request = pb.ListCasesRequest(
        stream=stream, filter=filter.message(), order=enum_value(pb.CaseOrder, order), page_size=page_size
    )
    return caller.pages(request, "cases")


@one_answer
def count_cases(caller: Caller, stream: str, *, filter: CaseFilter = ALL_CASES) -> int:
    return int(caller.ask(pb.ListCasesRequest(stream=stream, filter=filter.message(), page_size=1)).total_count)


@one_answer
def case(caller: Caller, stream: str, case_id: int) -> pb.Case:
    response: pb.GetCaseResponse = caller.ask(pb.GetCaseRequest(stream=stream, case_id=case_id))
    return response.case


@one_answer
def update_case(
    caller: Caller,
    stream: str,
    case: pb.Case,
    *,
    status: str | int | None = None,
    assignee: str | None = None,
    note: str = "",
    address: str = "",
    point: tuple[float, float] | None = None,
    dismiss_flag: bool = False,
    actor: str = "",
) -> pb.Case:
    """`point` is a latitude and a longitude. An empty `assignee` takes the case from whoever has it."""
    spot = Point(latitude=point[0], longitude=point[1]) if point else None
    request = pb.UpdateCaseRequest(
        stream=stream,
        case_id=case.id,
        version=case.version,
        actor=actor,
        status=enum_value(pb.CaseStatus, status),
        assignee=assignee,
        note=note,
        place=pb.CasePlace(address=address, point=spot) if address or point else None,
        dismiss_flag=dismiss_flag,
    )
    response: pb.UpdateCaseResponse = caller.ask(request)
    return response.case


@one_answer
def open_case(
    caller: Caller, stream: str, post_id: str, kinds: Sequence[str | int] = (), *, actor: str = ""
) -> pb.Case:
    """For a call that the reader missed."""
    asked = [enum_value(NeedKind, each) for each in several(kinds)]
    response: pb.OpenCaseResponse = caller.ask(
        pb.OpenCaseRequest(stream=stream, post_id=post_id, kinds=asked, actor=actor)
    )
    return response.case


@one_answer
def merge_cases(caller: Caller, stream: str, case: pb.Case, other: pb.Case, *, actor: str = "") -> pb.Case:
    """`other` joins `case`."""
    request = pb.MergeCasesRequest(stream=stream, case_id=case.id, version=case.version, actor=actor)
    request.other_case_id, request.other_version = other.id, other.version
    response: pb.MergeCasesResponse = caller.ask(request)
    return response.case


@one_answer
def split_case(
    caller: Caller, stream: str, case: pb.Case, post_ids: Sequence[str], *, actor: str = ""
) -> tuple[pb.Case, pb.Case]:
    """Returns what is left of the case, and the new one that has these posts."""
    request = pb.SplitCaseRequest(
        stream=stream, case_id=case.id, version=case.version, post_ids=several(post_ids), actor=actor
    )
    response: pb.SplitCaseResponse = caller.ask(request)
    return response.case, response.new_case


@one_answer
def undo_case_change(
    caller: Caller, stream: str, case: pb.Case, change_id: int = 0, *, actor: str = ""
) -> pb.Case | None:
    """By default, the latest that still holds. Returns None if that had opened the case."""
    request = pb.UndoCaseChangeRequest(
        stream=stream, case_id=case.id, version=case.version, change_id=change_id, actor=actor
    )
    response: pb.UndoCaseChangeResponse = caller.ask(request)
    return response.case if response.HasField("case") else None


@one_answer
def export_cases(
    caller: Caller, stream: str, format: str | int = "csv", *, filter: CaseFilter = ALL_CASES, show_phones: bool = False
) -> pb.ExportCasesResponse:
    """The whole file, as "csv" or "geojson"."""
    request = pb.ExportCasesRequest(
        stream=stream, filter=filter.message(), format=enum_value(ExportFormat, format), show_phones=show_phones
    )
    parts: list[pb.ExportCasesResponse] = []
    while not parts:
        try:
            parts = list(caller.responses(request))
        except UnavailableError as error:
            caller.attempts.recover(error)
    parts[0].content = b"".join(part.content for part in parts)
    return parts[0]


class CaseCalls:
    cases = cases
    count_cases = count_cases
    case = case
    update_case = update_case
    open_case = open_case
    merge_cases = merge_cases
    split_case = split_case
    undo_case_change = undo_case_change
    export_cases = export_cases
