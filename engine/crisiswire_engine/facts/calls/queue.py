"""All the cases of a stream at one moment, in columns: what its wordings, marks and edits give together."""

from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from crisiswire_engine.facts.calls.edits import Alert, Edits, Handling, Status
from crisiswire_engine.facts.calls.wordings import ANY_KIND, NO_POINT, Rows, position_in
from crisiswire_engine.facts.clues import Clues, Spot
from crisiswire_engine.facts.events import Events
from crisiswire_engine.facts.findings import Finding
from crisiswire_engine.facts.marks import Marks
from crisiswire_engine.facts.records import DAY, NOWHERE
from crisiswire_engine.kernel import Hashes, Ints, Mask
from crisiswire_engine.labels import Flag, Verdict
from crisiswire_engine.places import Gazetteer

HANDLING = np.dtype([(name, kind) for name, kind in zip(Handling._fields, "qqqq?qdd", strict=True)])
CLOSING = {Verdict.RESOLVED: Status.RESOLVED, Verdict.FALSE: Status.NOT_A_CALL}
CALLS_A_TURN = 3
"""An account's further calls wait behind everyone else's, unless it is trusted or others pass them on."""
FADING = 10 * DAY
"""A call that was last made this much later comes first, however urgent the other."""


class Queue:
    """Columns with an entry for each case, by rising id. Those named `…_row` point into `rows`, or are -1."""

    def __init__(
        self, rows: Rows, copies: Rows, marks: Marks, edits: Edits, trusted: Hashes, until: int | None
    ) -> None:
        self.rows, self.marks, self.edits = rows, marks, edits
        self.copies = copies if until is None else copies[copies["time"] < until]
        self.copy_row = position_in(rows["fingerprint"], self.copies["fingerprint"])
        pinned = self._group()
        shown = np.ones(len(rows), np.bool_) if until is None else rows["time"] < until
        repeating = rows["doubtful"] & (rows["parent"] != np.arange(len(rows)))
        self.asking = np.flatnonzero(shown & (pinned | repeating | (rows["flags"] & Flag.CALL > 0)))
        handled = np.fromiter(edits.handling, np.int64, len(edits.handling))
        standing = handled[~np.isin(handled, list(edits.merged))] if until is None else handled[:0]
        self.ids = np.union1d(self.row_id[self.asking], standing)
        self.row_case = np.where(shown, position_in(self.ids, self.row_id), -1)
        handling = np.array([*edits.handling.values(), Handling()], HANDLING)[position_in(handled, self.ids)]

        self.first_row = self._best(self.asking, -rows["time"])
        self.start, self.born = self.of(self.first_row, "time"), self.of(self._best(self.asking, -rows["born"]), "born")
        self.urgency = self.of(self._best(self.asking, rows["urgency"]), "urgency")
        self.kinds = handling["kinds"].copy()
        np.bitwise_or.at(self.kinds, self.row_case[self.asking], rows["flags"][self.asking] & ANY_KIND)
        self.urgency = np.where(self.of(self.first_row, "adopted"), np.maximum(self.urgency, 0.75), self.urgency)
        self._locate(handling)
        self._judge(handling, np.flatnonzero((self.row_case >= 0) & (rows["flags"] & Flag.OUTCOME > 0)))
        self._trusted = trusted

    def __len__(self) -> int:
        return len(self.ids)

    def of(self, at: Ints, column: str, otherwise: float = 0) -> Any:
        """A column of the wordings, at these rows."""
        values = self.rows[column]
        return (
            np.where(at >= 0, values[at], values.dtype.type(otherwise)) if len(values) else np.full(len(at), otherwise)
        )

    def rows_with(self, seqs: Ints) -> Ints:
        """The row of each post's wording, or -1."""
        at = position_in(np.concatenate([self.rows["seq"], self.copies["seq"]]), seqs)
        return np.concatenate([np.arange(len(self.rows)), self.copy_row, [-1]])[at]

    def holding(self, rows: Ints) -> Mask:
        """The cases that have any of these rows as a wording."""
        held = np.zeros(len(self), np.bool_)
        held[self.row_case[self.asking[np.isin(self.asking, rows)]]] = True
        return held

    def find(self, case_id: int) -> int | None:
        """An id finds its case after a merge, and after a new reader has grouped its post otherwise."""
        at = int(self.ids.searchsorted(wanted := self.edits.merged.get(case_id, case_id)))
        if at < len(self) and self.ids[at] == wanted:
            return at
        return next(iter(np.flatnonzero(self.holding(self.rows_with(np.array([case_id - 1])))).tolist()), None)

    def wordings(self, case: int) -> Ints:
        order, bounds = self._by_case
        return order[bounds[case] : bounds[case + 1]]

    def copies_of(self, case: int) -> Ints:
        order, bounds = self._copies_by_case
        return order[bounds[case] : bounds[case + 1]]

    @cached_property
    def rank(self) -> tuple[Ints, Ints]:
        """Each case's turn and score. Lower comes first."""
        score = -(self.urgency.astype(np.float64) * FADING).astype(np.int64) - self.of(self.latest_row, "time")
        author = self.of(self.first_row, "author")
        alone = ~np.isin(author, self._trusted)
        copied = np.flatnonzero(np.isin(self.copy_row, self.asking))
        for at, authors in (
            (self.asking, self.rows["author"][self.asking]),
            (self.copy_row[copied], self.copies["author"][copied]),
        ):
            alone[self.row_case[at][authors != author[self.row_case[at]]]] = False
        waiting = np.flatnonzero(alone & self.active)
        waiting = waiting[np.lexsort((score[waiting], author[waiting]))]
        turn = np.zeros(len(self), np.int64)
        turn[waiting] = (np.arange(len(waiting)) - author[waiting].searchsorted(author[waiting])) // CALLS_A_TURN
        return turn, score

    def ranked(self, wanted: Mask) -> Ints:
        cases, (turn, score) = np.flatnonzero(wanted), self.rank
        return cases[np.lexsort((score[cases], turn[cases]))]

    def of_event(self, event_id: str, events: Events, gazetteer: Gazetteer) -> Mask:
        return np.array([each == event_id for each in self.event_ids(np.arange(len(self)), events, gazetteer)], bool)

    def event_ids(self, cases: Ints, events: Events, gazetteer: Gazetteer) -> list[str]:
        """A call seldom names its hazard, so it goes by its place, its hashtag and its day."""

        def event_of(place_id: int, tag: int, day: int) -> str:
            place = gazetteer.get(place_id) if place_id > 0 else None
            spots = (Spot(place.lineage if place else (place_id,), NOWHERE, None),) if place_id else ()
            event = events.of(Finding(0, day * DAY, 0, NOWHERE, Clues(tags=(tag,), spots=spots), (), b""))
            return event.id if event else ""

        columns = self.place[cases], self.of(self.first_row[cases], "tag"), self.start[cases] // DAY
        clues = list(zip(*(column.tolist() for column in columns), strict=True))
        found = {each: event_of(*each) for each in set(clues)}
        return [found[each] for each in clues]

    def _group(self) -> Mask:
        """A wording is in the case to which it is pinned, or else in that of the wording that it repeats."""
        pins, merged = _columns(self.edits.pins), _columns(self.edits.merged)
        at = self.rows_with(pins[0])
        ids, above, pinned = self.rows["id"].copy(), self.rows["parent"].astype(np.int64), at[at >= 0]
        ids[pinned], above[pinned] = pins[1][at >= 0], pinned
        while not np.array_equal(higher := above[above], above):
            above = higher
        self.own_id: Ints = ids[above]
        """Each row's case before merges."""
        into = position_in(merged[0], self.own_id)
        self.row_id = np.where(into >= 0, np.append(merged[1], 0)[into], self.own_id)
        return np.isin(np.arange(len(self.rows)), pinned)

    def _locate(self, handling: Rows) -> None:
        """A person's correction, or else a post's own point, or else the most exact place that a post names."""
        rows, self.moved = self.rows, handling["moved"]
        has_point = ~np.isnan(rows["point"][:, 0])
        best = self._best(self.asking, has_point * 100 + rows["level"] * 2 + (rows["place"] != 0))
        posted = np.vstack([np.where(has_point[:, None], rows["point"], rows["centre"]), NO_POINT])[best]
        self.lat, self.lon = np.where(self.moved, [handling["lat"], handling["lon"]], posted.T)
        self.place = np.where(self.moved, handling["place"], self.of(best, "place"))
        self.exact = np.where(self.moved, (self.place == 0) & ~np.isnan(self.lat), np.append(has_point, False)[best])

    def _judge(self, handling: Rows, outcomes: Ints) -> None:
        """The latest of a person's status and the marks on any wording holds. Later posts only raise a flag."""
        rows, marks = self.rows, [(m.id, CLOSING.get(m.verdict, 0), m.made) for m in self.marks]
        self.mark = self.of(self._best(self.asking, rows["mark"]), "mark")
        table = np.array([*marks, (0, 0, 0)], np.int64)
        _, closing, made = table[position_in(table[:, 0], self.mark)].T
        by_mark = (closing > 0) & (made >= handling["decided"])
        self.status = np.where(by_mark, closing, np.maximum(handling["status"], Status.OPEN))

        pleas = self.asking[rows["flags"][self.asking] & Flag.OUTCOME == 0]
        self.latest_row = np.maximum(self._best(pleas[~rows["passed_on"][pleas]], rows["born"]), self.first_row)
        plea, outcome = (self._best(each[~rows["repost"][each]], rows["born"]) for each in (pleas, outcomes))
        closed = self.status >= Status.RESOLVED
        unmarked = ~by_mark | (self.of(plea, "arrival") > made) & (self.of(plea, "mark") == 0)
        fresh = closed & unmarked & (self.of(plea, "born", -1) >= handling["seen"])
        answered = ~closed & (self.of(outcome, "born", -1) >= handling["seen"]) & (outcome > self.first_row)
        rescued = answered & (outcome > plea)
        self.contested = fresh | answered
        """Their flags depend on which of their wordings are reposts."""
        self.alert = np.select([fresh, rescued], [Alert.FRESH_PLEA, Alert.RESCUED], Alert.NONE)
        self.alert_row = np.select([fresh, rescued], [plea, outcome], -1)
        self.active = ~closed | fresh & (self.status == Status.RESOLVED)

    def _best(self, among: Ints, values: Any) -> Ints:
        """Each case's row with the highest value, the earliest among equals."""
        cases, values = self.row_case[among], values[among]
        highest, best = np.zeros(len(self), values.dtype), np.full(len(self), len(self.rows))
        highest[cases] = values
        np.maximum.at(highest, cases, values)
        top = values == highest[cases]
        np.minimum.at(best, cases[top], among[top])
        return np.where(best < len(self.rows), best, -1)

    @cached_property
    def _by_case(self) -> tuple[Ints, Ints]:
        return self._sorted(self.asking, self.asking)

    @cached_property
    def _copies_by_case(self) -> tuple[Ints, Ints]:
        copied = np.flatnonzero(np.isin(self.copy_row, self.asking))
        return self._sorted(copied, self.copy_row[copied])

    def _sorted(self, members: Ints, rows: Ints) -> tuple[Ints, Ints]:
        order = np.argsort(self.row_case[rows], kind="stable")
        return members[order], self.row_case[rows[order]].searchsorted(np.arange(len(self) + 1))


def _columns(pairs: dict[int, int]) -> Ints:
    return np.fromiter(chain(pairs, pairs.values()), np.int64, 2 * len(pairs)).reshape(2, -1)
