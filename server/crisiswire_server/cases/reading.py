"""Finding cases, and putting them in messages."""

from collections.abc import Iterable
from itertools import batched

import numpy as np

from crisiswire.v1 import case_pb2 as pb
from crisiswire.v1.post_pb2 import Point, PostFilter
from crisiswire_engine.facts.calls.edits import Status
from crisiswire_engine.kernel import Ints, Mask
from crisiswire_engine.labels import Flag
from crisiswire_engine.report.needs import describe
from crisiswire_engine.stream import Stream
from crisiswire_server.cases.book import Book, Change
from crisiswire_server.clock import to_timestamp
from crisiswire_server.errors import invalid, not_found
from crisiswire_server.owner.messages import NEED_KINDS, Messages
from crisiswire_server.owner.region import Regions
from crisiswire_server.owner.scan import Query, scan
from crisiswire_server.paging import page_size, read_token, write_token
from crisiswire_server.storage.log import OwnedLog

PAGE_BYTES = 2_000_000
MOST_POSTS, MOST_CHANGES, MOST_ASSIGNEES = 100, 500, 200


class Reader:
    def __init__(self, engine: Stream, book: Book, messages: Messages) -> None:
        self._engine, self._book, self._messages = engine, book, messages
        self.queue = engine.ledger.calls.queue(engine.ledger.marks)

    def case(self, case_id: int) -> pb.Case:
        if not (case := self.found(case_id)):
            raise not_found("case", case_id)
        return case

    def found(self, case_id: int) -> pb.Case | None:
        if (at := self.queue.find(case_id)) is None:
            return None
        [case] = self.cases(np.array([at]))
        seqs = self.queue.rows["seq"][self.queue.wordings(at)].tolist()
        posts = {post.id: post for post in self._engine.archive.fetch(sorted(seqs))}
        for post_id in case.call.post_ids[:MOST_POSTS]:
            if case.ByteSize() < PAGE_BYTES:
                case.posts.append(self._messages.post(posts[post_id], None, ()).post)
        return case

    def page(self, request: pb.ListCasesRequest, naming_place: Ints) -> pb.ListCasesResponse:
        """`naming_place` holds the posts that have the words of the filter's place."""
        queue, wanted, size = self.queue, request.filter, page_size(request.page_size)
        token = read_token(request.page_token, tuple[int, int, int, int])
        horizon = token[0] if token else int(queue.born.max(initial=0))
        found = self.matching(wanted, naming_place) & (queue.born <= horizon)
        counts = np.bincount(queue.status[found], minlength=max(Status) + 1).tolist()
        response = pb.ListCasesResponse(
            counts=pb.CaseCounts(
                **{status.name.lower(): counts[status] for status in Status},
                flagged=int(np.count_nonzero(queue.alert[found])),
                active=int(queue.active[found].sum()),
            ),
            assignees=sorted(set(self._book.assignees.values()) - {""})[:MOST_ASSIGNEES],
        )
        found &= np.isin(queue.status, wanted.statuses or list(Status))
        found &= (queue.active | (not wanted.active)) & ((queue.alert > 0) | (not wanted.flagged))
        response.total_count = int(found.sum())

        keys = (*self._order(request.order), queue.ids)
        if token:
            later = np.zeros(len(queue), np.bool_)
            for key, last in zip(reversed(keys), reversed(token[1:]), strict=True):
                later = (key > last) | (key == last) & later
            found &= later
        left = np.flatnonzero(found)
        left = left[np.lexsort((keys[1][left], keys[0][left]))]
        room = PAGE_BYTES
        for case in (case for part in batched(left[:size], 100, strict=False) for case in self.cases(np.array(part))):
            response.cases.append(case)
            if (room := room - case.ByteSize()) < 0:
                break
        if (sent := len(response.cases)) < len(left):
            response.next_page_token = write_token((horizon, *(int(key[left[sent - 1]]) for key in keys)))
        return response

    def cases(self, wanted: Ints) -> list[pb.Case]:
        """`wanted` holds positions in the queue."""
        queue, book, messages = self.queue, self._book, self._messages
        needs = describe(queue, wanted, self._engine.ledger.last_events, self._engine.evidence())
        raising = queue.of(queue.alert_row[wanted], "seq", -1).tolist()
        posts = {post.seq: post for post in self._engine.archive.fetch(sorted(set(raising) - {-1}))}
        cases = []
        for at, need, seq in zip(wanted.tolist(), needs, raising, strict=True):
            history = book.history(case_id := int(queue.ids[at]))
            cases.append(
                pb.Case(
                    id=case_id,
                    version=book.version(case_id),
                    call=messages.need(need) if need else None,
                    status=queue.status[at].item(),
                    assignee=book.assignees.get(case_id, ""),
                    flag=queue.alert[at].item(),
                    flag_post=messages.post(posts[seq], None, ()).post if seq in posts else None,
                    start_time=to_timestamp(int(queue.start[at])) if need else None,
                    history=[
                        _change(each)
                        for n, each in enumerate(history, -len(history))
                        if each.note or n >= -MOST_CHANGES
                    ],
                    place_corrected=bool(queue.moved[at]),
                )
            )
        return cases

    def _order(self, order: int) -> tuple[Ints, Ints]:
        if order == pb.CASE_ORDER_UNSPECIFIED:
            return self.queue.rank
        sign = -1 if order == pb.CASE_ORDER_NEWEST else 1
        return sign * self.queue.start, sign * self.queue.ids

    def matching(self, wanted: pb.CaseFilter, naming_place: Ints) -> Mask:
        queue, found = self.queue, np.ones(len(self.queue), np.bool_)
        if wanted.ids:
            found &= np.isin(queue.ids, wanted.ids)
        if wanted.HasField("assignee"):
            name, assignees = wanted.assignee.casefold(), self._book.assignees
            spellings = {who for who in set(assignees.values()) if who and name in {"", who.casefold()}}
            held = [case for case, who in assignees.items() if who in spellings]
            found &= np.isin(queue.ids, held, invert=not name)
        if wanted.kinds:
            found &= queue.kinds & sum(set(kinds_of(wanted.kinds))) > 0
        times = {field.name: value for field, value in wanted.ListFields() if field.name.endswith("_time")}
        query = Query.of(PostFilter(**times), None)
        found &= (queue.start >= query.start) & (queue.start < query.end)
        if wanted.HasField("positioned"):
            found &= np.isnan(queue.lat) != wanted.positioned
        if wanted.HasField("area"):
            found &= self._positioned_in(PostFilter(area=wanted.area))
        if name := wanted.place.strip():
            corrected = [case for case, text in queue.edits.addresses.items() if name.casefold() in text.casefold()]
            named = queue.holding(queue.rows_with(naming_place)) & ~queue.moved | np.isin(queue.ids, corrected)
            found &= named | self._positioned_in(PostFilter(place=name))
        if wanted.event:
            if not (event := (events := self._engine.ledger.events()).find(wanted.event)):
                raise not_found("event", wanted.event[:300])
            found &= queue.of_event(event.id, events, self._engine.ledger.context.gazetteer)
        return found

    def _positioned_in(self, wanted: PostFilter) -> Mask:
        queue, region = self.queue, Regions(self._engine.ledger.context).of(wanted, 0)
        return region.holding(queue.place, queue.lat, queue.lon) if region else np.zeros(len(queue), np.bool_)


def posts_naming(place: str, log: OwnedLog) -> Ints:
    """This reads through the log, so it is done while the stream's other work goes on."""
    if not place.strip():
        return np.zeros(0, np.int64)
    with log.view() as view:
        found = scan(view, Query(names=(place.strip(),)))
        return np.concatenate([np.zeros(0, np.int64), *(matches.seqs for matches in found)])


def kinds_of(numbers: Iterable[int]) -> list[Flag]:
    kinds: dict[int, Flag] = {number: kind for kind, number in NEED_KINDS.items()}
    if unknown := set(numbers) - kinds.keys():
        raise invalid(f"there is no kind of need {min(unknown)}")
    return [kinds[number] for number in numbers]


def _change(change: Change) -> pb.CaseChange:
    place = None
    if given := change.correction:
        exact = not given.place and not np.isnan(given.lat)
        place = pb.CasePlace(
            address=given.address, point=Point(latitude=given.lat, longitude=given.lon) if exact else None
        )
    return pb.CaseChange(
        id=change.id,
        action=pb.CaseAction.ValueType(change.action),
        actor=change.actor,
        create_time=to_timestamp(change.time),
        status=pb.CaseStatus.ValueType(change.status),
        assignee=change.assignee,
        note=change.note,
        place=place,
        dismissed_flag=change.dismissed,
        case_id=change.case,
        other_case_id=change.other,
        undo_actor=change.undo_actor,
        undo_time=to_timestamp(change.undo_time) if change.undo_id else None,
    )
