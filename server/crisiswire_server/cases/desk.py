"""What people can do to a case."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import reduce
from operator import or_
from typing import Any

import numpy as np
from grpc import StatusCode
from msgspec import structs

from crisiswire.v1 import case_pb2 as pb
from crisiswire_engine.facts.calls.edits import Status
from crisiswire_engine.facts.calls.queue import Queue
from crisiswire_engine.labels import Flag
from crisiswire_engine.posts import StoredPost
from crisiswire_engine.stream import Stream
from crisiswire_server import clock
from crisiswire_server.cases.book import Book, Change, Correction, merged_by
from crisiswire_server.cases.erasing import erasing
from crisiswire_server.cases.reading import Reader, kinds_of
from crisiswire_server.errors import ServiceError, invalid, not_found, over_limit
from crisiswire_server.owner.copies import Copies
from crisiswire_server.owner.messages import Messages
from crisiswire_server.storage.log import OwnedLog

type ChangeRequest = (
    pb.UpdateCaseRequest | pb.OpenCaseRequest | pb.MergeCasesRequest | pb.SplitCaseRequest | pb.UndoCaseChangeRequest
)

MOST_NOTES, MOST_COPIES = 200, 1000
SPARE_IDS = 10**12
"""An id is one more than the sequence number of one of the case's posts. If all of those are taken, it lies here."""


class Desk:
    """Every change pins the case's posts to it, so that it stays whole whatever a later reader makes of them."""

    def __init__(
        self,
        log: OwnedLog,
        engine: Stream,
        messages: Messages,
        copies: Callable[[], Copies],
        find: Callable[[Sequence[str]], list[StoredPost]],
    ) -> None:
        self._log, self._engine, self._messages, self._find = log, engine, messages, find
        self._copies, self.book = copies, Book(log)
        engine.ledger.calls.edits = self.book.edits

    def reader(self) -> Reader:
        """Good until the next post or change."""
        return Reader(self._engine, self.book, self._messages)

    def erasing(self, seqs: Sequence[int]) -> AbstractContextManager[None]:
        return erasing(seqs, self.reader().queue, self.book, self._log.posts)

    def change(self, request: ChangeRequest) -> list[int]:
        """Returns the ids of the cases that result. One that was withdrawn is no longer found."""
        queue = self.reader().queue
        if isinstance(request, pb.OpenCaseRequest):
            return self._open(queue, request)
        at = self._unchanged(queue, request.case_id, request.version)
        match request:
            case pb.UpdateCaseRequest():
                return self._update(queue, at, request)
            case pb.MergeCasesRequest():
                return self._merge(queue, at, request)
            case pb.SplitCaseRequest():
                return self._split(queue, at, request)
            case pb.UndoCaseChangeRequest():
                return self._undo(queue, at, request)

    def _update(self, queue: Queue, at: int, request: pb.UpdateCaseRequest) -> list[int]:
        case, status = int(queue.ids[at]), int(request.status)
        assignee = request.assignee if request.HasField("assignee") else None
        if request.note and sum(bool(each.note) for each in self.book.history(case)) >= MOST_NOTES:
            raise over_limit(f"case {case} has its limit of {MOST_NOTES} notes")
        if not status and assignee is not None and queue.status[at] < Status.RESOLVED:
            status = Status.ASSIGNED if assignee else Status.OPEN
        change = self._new(
            pb.CASE_ACTION_UPDATED,
            case,
            request.actor,
            status=status,
            assignee=assignee,
            note=request.note,
            correction=self._correction(request.place) if request.HasField("place") else None,
            dismissed=request.dismiss_flag,
            seen=self._log.totals.next_seq if request.status or request.dismiss_flag else 0,
        )
        self.book.write([change], _pins(queue, at))
        return [case]

    def _open(self, queue: Queue, request: pb.OpenCaseRequest) -> list[int]:
        if not (posts := self._find([request.post_id])):
            raise not_found("post", request.post_id[:300])
        post = posts[0]
        if len(held := queue.ids[queue.holding(queue.rows_with(np.array([post.seq])))]):
            raise ServiceError(StatusCode.ALREADY_EXISTS, "CASE_EXISTS", f"post {post.id!r} is in case {held[0]}")
        seqs = {post.seq, *self._copies().find([post.fingerprint], (), lambda *_: False)[:MOST_COPIES].tolist()}
        case, kinds = min(seqs) + 1, reduce(or_, kinds_of(request.kinds), Flag(0))
        change = self._new(pb.CASE_ACTION_OPENED, case, request.actor, status=Status.OPEN, kinds=int(kinds))
        self.book.write([change], dict.fromkeys(seqs, case))
        return [case]

    def _merge(self, queue: Queue, at: int, request: pb.MergeCasesRequest) -> list[int]:
        other_at = self._unchanged(queue, request.other_case_id, request.other_version)
        if other_at == at:
            raise invalid("a case cannot be merged with itself")
        (case, other), statuses = queue.ids[[at, other_at]].tolist(), queue.status[[at, other_at]].tolist()
        assignee = None if self.book.assignees.get(case) else self.book.assignees.get(other) or None
        if active := queue.active[at] or queue.active[other_at]:
            status = Status.ASSIGNED if Status.ASSIGNED in statuses else Status.OPEN
        else:
            status = statuses[0]
        change = self._new(
            pb.CASE_ACTION_MERGED,
            case,
            request.actor,
            other=other,
            status=0 if statuses == [status, status] else status,
            assignee=assignee,
            kinds=int(queue.kinds[other_at]),
            seen=0 if active else self._log.totals.next_seq,
        )
        self.book.write([change], _pins(queue, at) | _pins(queue, other_at))
        return [case]

    def _split(self, queue: Queue, at: int, request: pb.SplitCaseRequest) -> list[int]:
        case, pins = int(queue.ids[at]), _pins(queue, at)
        posts, wordings = self._find(request.post_ids), set(queue.wordings(at).tolist())
        rows = dict(zip((p.id for p in posts), queue.rows_with(np.array([p.seq for p in posts])).tolist(), strict=True))
        if strangers := [id for id in request.post_ids if rows.get(id) not in wordings]:
            raise invalid(f"post {strangers[0][:300]!r} is not in case {case}")
        if not (moved_rows := set(rows.values())) or moved_rows == wordings:
            raise invalid(f"give some, but not all, of the posts of case {case}")
        pinned_rows = queue.rows_with(np.array(list(pins))).tolist()
        moved = sorted(seq for seq, row in zip(pins, pinned_rows, strict=True) if row in moved_rows)
        taken = {*pins.values(), *queue.ids.tolist()}
        free = (seq + 1 for seq in (*moved, *pins) if seq + 1 not in taken and not self.book.has(seq + 1))
        new = next(free, SPARE_IDS + self.book.last_id)
        change = self._new(
            pb.CASE_ACTION_SPLIT, case, request.actor, other=new, moved=tuple((seq, pins[seq]) for seq in moved)
        )
        self.book.write([change], pins | dict.fromkeys(moved, new))
        return [case, new]

    def _undo(self, queue: Queue, at: int, request: pb.UndoCaseChangeRequest) -> list[int]:
        case = int(queue.ids[at])
        standing = [each for each in self.book.history(case) if not each.undo_id and request.change_id in {0, each.id}]
        if not standing:
            what = f"change {request.change_id}" if request.change_id else "change"
            raise ServiceError(StatusCode.NOT_FOUND, "CHANGE_NOT_FOUND", f"case {case} has no {what} left to undo")
        undone = structs.replace(
            standing[-1], undo_id=self.book.last_id + 1, undo_actor=request.actor, undo_time=clock.now()
        )
        pins = {seq: back for seq, back in undone.moved if self.book.edits.pins.get(seq) == undone.other}
        if undone.action == pb.CASE_ACTION_OPENED:
            if len(self.book.members(case)) > 1:
                raise _entangled(f"first undo the merge of case {case}")
            pins = {seq: 0 for seq, pinned in self.book.edits.pins.items() if pinned == case}
        elif undone.action == pb.CASE_ACTION_MERGED:
            merged = merged_by(undone if each.id == undone.id else each for each in self.book.history(case))
            peopled = {merged.get(own, own) for own in _pins(queue, at).values()}
            if emptied := {merged.get(side, side) for side in (undone.case, undone.other)} - peopled:
                raise _entangled(f"case {min(emptied)} would have no post, since its own were split off or erased")
        self.book.write([undone], pins)
        return [case]

    def _unchanged(self, queue: Queue, case_id: int, version: int) -> int:
        if (at := queue.find(case_id)) is None:
            raise not_found("case", case_id)
        if version != self.book.version(case := int(queue.ids[at])):
            deeds = [max((c.id, c.actor), (c.undo_id, c.undo_actor)) for c in self.book.history(case)]
            who = max(deeds, default=(0, ""))[1] or "somebody"
            message = f"{who} has changed case {case_id} since you read it, so nothing was changed; read it again"
            raise ServiceError(StatusCode.ABORTED, "CASE_CHANGED", message)
        return at

    def _new(self, action: int, case: int, actor: str, **details: Any) -> Change:
        return Change(self.book.last_id + 1, action, case, actor, clock.now(), **details)

    def _correction(self, place: pb.CasePlace) -> Correction:
        """An address that the gazetteer cannot place has no position, since the old one was of another address."""
        if place.HasField("point"):
            return Correction(place.address, place.point.latitude, place.point.longitude)
        named = self._engine.ledger.context.resolve([part.strip() for part in place.address.split(",")])
        found = max(filter(None, named), key=lambda each: each.level, default=None)
        return Correction(place.address, found.lat, found.lon, found.id) if found else Correction(place.address)


def _pins(queue: Queue, at: int) -> dict[int, int]:
    """Each of the case's wordings, and each copy that is pinned, with the id that it had before any merge."""
    rows, copies = queue.wordings(at), queue.copies_of(at)
    pinned = {seq: queue.edits.pins[seq] for seq in queue.copies["seq"][copies].tolist() if seq in queue.edits.pins}
    return dict(zip(queue.rows["seq"][rows].tolist(), queue.own_id[rows].tolist(), strict=True)) | pinned


def _entangled(message: str) -> ServiceError:
    return ServiceError(StatusCode.FAILED_PRECONDITION, "CANNOT_UNDO", message)
