"""People's changes to a stream's cases, as stored. A case is what its changes give, less those that were undone."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import msgspec

from crisiswire.v1.case_pb2 import CASE_ACTION_MERGED, CASE_ACTION_OPENED, CASE_ACTION_SPLIT
from crisiswire_engine.facts.calls.edits import Edits, Handling, Status
from crisiswire_server.storage.log import OwnedLog

CHANGE, PIN = "case-change", "case-pin"


class Correction(msgspec.Struct, frozen=True, gc=False):
    address: str
    lat: float = math.nan
    lon: float = math.nan
    place: int = 0
    """The gazetteer's place, where the person gave no point."""


class Change(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    id: int
    action: int
    case: int
    actor: str
    time: int
    other: int = 0
    status: int = 0
    assignee: str | None = None
    note: str = ""
    correction: Correction | None = None
    dismissed: bool = False
    seen: int = 0
    """If it clears the flag, the sequence number of the next post."""
    kinds: int = 0
    moved: tuple[tuple[int, int], ...] = ()
    """The posts that a split moved, each with the case to which it was pinned."""
    undo_id: int = 0
    """An undo takes a number from the same series as changes."""
    undo_actor: str = ""
    undo_time: int = 0


class Book:
    def __init__(self, log: OwnedLog) -> None:
        self._log, self.edits, self.last_id = log, Edits(), 0
        self.assignees: dict[int, str] = {}
        self._changes: defaultdict[int, dict[int, Change]] = defaultdict(dict)
        self._joins: dict[int, Change] = {}
        self._members: dict[int, list[int]] = {}
        with log.view() as view:
            pins, changes = view.entries(PIN), view.entries(CHANGE)
        decode = msgspec.msgpack.Decoder(Change).decode
        self._take([decode(content) for _, content in changes], {int(seq): int(case) for seq, case in pins}, ())

    def write(self, changes: Sequence[Change], pins: Mapping[int, int], erased: Sequence[Change] = ()) -> None:
        """One transaction. A post pinned to 0 is let go."""
        pins = {seq: case for seq, case in pins.items() if self.edits.pins.get(seq, 0) != case}
        if changes or pins or erased:
            self._log.put_entries(
                [(CHANGE, f"{change.id:012}", msgspec.msgpack.encode(change)) for change in changes]
                + [(CHANGE, f"{change.id:012}", None) for change in erased]
                + [(PIN, str(seq), b"%d" % case if case else None) for seq, case in pins.items()]
            )
            self._take(changes, pins, erased)

    def has(self, case: int) -> bool:
        return case in self._changes

    def members(self, case: int) -> list[int]:
        """The case, and those that were merged into it."""
        return [case, *self._members.get(case, ())]

    def history(self, case: int) -> list[Change]:
        changes = {id: change for each in self.members(case) for id, change in self._changes.get(each, {}).items()}
        return [changes[id] for id in sorted(changes)]

    def version(self, case: int) -> int:
        return max((max(change.id, change.undo_id) for change in self.history(case)), default=0)

    def _take(self, changes: Sequence[Change], pins: Mapping[int, int], erased: Sequence[Change]) -> None:
        for change in changes:
            self.last_id = max(self.last_id, change.id, change.undo_id)
            for case in filter(None, (change.case, change.other)):
                self._changes[case][change.id] = change
            if change.other:
                self._joins[change.id] = change
        for change in erased:
            self._joins.pop(change.id, None)
            for case in filter(None, (change.case, change.other)):
                self._changes[case].pop(change.id, None)
        for seq, case in pins.items():
            self.edits.pins[seq] = case
            if not case:
                del self.edits.pins[seq]
        if any(change.other for change in (*changes, *erased)):
            self.edits.merged, self._members = merged_by(self._joins.values()), {}
            for case, into in self.edits.merged.items():
                self._members.setdefault(into, []).append(case)
        for case in {case for change in (*changes, *erased) for case in (change.case, change.other) if case}:
            self._fold(case)
        self.edits.version += 1

    def _fold(self, case: int) -> None:
        edits, changes = self.edits, self._changes[case].values()
        for table in edits.handling, edits.addresses, self.assignees:
            table.pop(case, None)
        if not changes:
            del self._changes[case]
        withdrawn = max((each.undo_id for each in changes if each.action == CASE_ACTION_OPENED), default=0)
        status = decided = seen = kinds = 0
        correction, live = None, [each for each in changes if not each.undo_id and each.id > withdrawn]
        for change in live:
            if change.case != case:
                if change.action == CASE_ACTION_SPLIT:
                    status, decided = Status.OPEN, change.time
                continue
            status, decided = (change.status, change.time) if change.status else (status, decided)
            seen, kinds, correction = max(seen, change.seen), kinds | change.kinds, change.correction or correction
            if change.assignee is not None:
                self.assignees[case] = change.assignee
        if correction:
            edits.addresses[case] = correction.address
            edits.handling[case] = Handling(
                status, decided, seen, kinds, True, correction.place, correction.lat, correction.lon
            )
        elif live:
            edits.handling[case] = Handling(status, decided, seen, kinds)


def merged_by(changes: Iterable[Change]) -> dict[int, int]:
    """A merge that holds, and a split that was undone, each make two cases one."""
    above: dict[int, int] = {}

    def top(case: int) -> int:
        while case in above:
            case = above[case]
        return case

    for change in sorted((each for each in changes if each.other), key=lambda each: each.undo_id or each.id):
        if (change.action == CASE_ACTION_MERGED) != bool(change.undo_id) and top(change.other) != top(change.case):
            above[top(change.other)] = top(change.case)
    return {case: top(case) for case in above}
