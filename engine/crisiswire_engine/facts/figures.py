"""An event's counts of people: the totals with their history, and the places under them."""

from bisect import insort
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_

from msgspec import field, structs

from crisiswire_engine.facts.belief import (
    FRACTION,
    HALF_LIFE,
    LEAP,
    SEVERAL,
    Value,
    believe,
    is_close,
    values_of,
    voices,
)
from crisiswire_engine.facts.counts import (
    BREAKDOWN,
    CORRECTION,
    CROWDED,
    INNER,
    NARROW,
    PARTIAL,
    SUBSET,
    extract_counts,
)
from crisiswire_engine.facts.records import DAY, Fact, Record
from crisiswire_engine.labels import Standing, Tag

WINDOW, PLACE_WINDOW = 48, 10
"""How many of the latest reports of a kind are weighed."""
PER_VALUE, PER_AUTHOR = 10, 4
MOST_PLACES, MOST_STEPS, MOST_RIVALS = 60, 200, 2
LIFETIME = {Tag.MISSING: 7 * DAY, Tag.TRAPPED: DAY // 2, Tag.EVACUATED: 14 * DAY}
"""These kinds leave the headline once they have gone unreported for so long."""


@dataclass(frozen=True)
class Count:
    """A value that is believed, or that conflicts with the one that is."""

    kind: Tag
    value: int
    reports: list[Fact]
    """The best first."""
    voices: int
    standing: Standing
    history: tuple[Fact, ...] = ()
    """The report that brought each value that the total has had."""
    conflicting: bool = False

    @classmethod
    def of(cls, kind: Tag, value: Value, history: tuple[Fact, ...] = (), *, conflicting: bool = False) -> Count:
        reports = sorted(
            value.reports, key=lambda f: (not f.verified, not f.trusted, f.traits & ~CROWDED, f.standing, f.time)
        )
        if value.feared:
            reports.sort(key=lambda fact: fact.standing != Standing.FEARED)
        return cls(kind, value.value, reports, voices(reports), reports[0].standing, history, conflicting)


class Tally(Record):
    """The latest reports of one kind, in order of time."""

    reports: list[Fact] = field(default_factory=list)
    steps: list[Fact] = field(default_factory=list)

    @property
    def value(self) -> int:
        return self.steps[-1].value if self.steps else 0

    def add(self, fact: Fact, room: int) -> None:
        """No author, and no flood of other values, can push out what is believed or vouched for."""
        reports = self.reports
        insort(reports, fact, key=lambda each: each.time)
        same = [each for each in reports if each.value == fact.value and not each.vouched]
        own = [each for each in reports if each.author == fact.author and each.value != self.value]
        if len(same) > PER_VALUE:
            reports.remove(same[len(same) // 3])
        elif len(own) > PER_AUTHOR:
            reports.remove(own[0])
        elif len(reports) > room:
            last_vouched = next((each for each in reversed(reports) if each.vouched), None)
            spare = (each for each in reports if each.value != self.value and each is not last_vouched)
            reports.remove(next(spare, reports[0]))

    def reconsider(self, kind: Tag, fact: Fact) -> None:
        if self.steps and _precedes(fact, self.steps[0]) and len(self.steps) < MOST_STEPS:
            self.steps.insert(0, fact)
        if self.steps and not self._may_move(fact):
            return
        believed = believe(kind, values_of(self.reports))
        if believed and (not self.steps or believed.value != self.value):
            self.steps.append(fact if fact in believed.reports else believed.reports[-1])
            if len(self.steps) > MOST_STEPS:
                del self.steps[1]

    def _may_move(self, fact: Fact) -> bool:
        """Most reports repeat the figure, or give less for a part or an earlier hour, and need no weighing."""
        counts, held = fact.standing <= Standing.FEARED and not fact.traits & SUBSET, self.value
        if fact.value == held:
            return not counts or fact.standing == Standing.FEARED
        if not counts or fact.value > held or fact.vouched or fact.traits & CORRECTION or fact.kind in HALF_LIFE:
            return counts
        backing = [each for each in self.reports if each.value == held and each.standing <= Standing.REPORTED]
        if voices(backing) < SEVERAL or any(each.standing == Standing.FEARED for each in self.steps):
            return True
        return not fact.traits & PARTIAL and sum(each.time > backing[-1].time for each in self.reports) > 1


class Figures(Record):
    totals: dict[int, Tally] = field(default_factory=dict)
    places: dict[tuple[int, int], Tally] = field(default_factory=dict)

    extract = staticmethod(extract_counts)

    def add(self, fact: Fact) -> None:
        if fact.kind != Tag.DEAD and self._beside_a_small_toll(fact):
            fact = structs.replace(fact, traits=fact.traits | BREAKDOWN)
        if fact.value or not fact.traits & NARROW:
            tally = self.totals.get(fact.kind) or self.totals.setdefault(fact.kind, Tally())
            tally.add(fact, WINDOW)
            tally.reconsider(Tag(fact.kind), fact)
        if fact.place and fact.standing <= Standing.FEARED:
            key = fact.kind, fact.place[-1]
            tally = self.places[key] = self.places.pop(key) if key in self.places else Tally()
            tally.add(fact, PLACE_WINDOW)
            if len(self.places) > MOST_PLACES:
                del self.places[min(self.places, key=lambda key: len(self.places[key].reports))]

    def facts(self) -> list[Fact]:
        tallies = *self.totals.values(), *self.places.values()
        return sorted({fact for tally in tallies for fact in tally.reports}, key=lambda fact: (fact.seq, fact.words))

    def held(self, kind: int) -> int:
        """The total as it was last believed, however long ago."""
        return self.totals[kind].value if kind in self.totals else 0

    def has_been(self, kind: int, value: int) -> bool:
        """Whether the total has ever been about this much."""
        steps = self.totals[kind].steps if kind in self.totals else ()
        return any(is_close(value, step.value) for step in steps)

    def current(self, now: int) -> Iterator[Count]:
        """Each kind's total, followed by the reports that conflict with it."""
        for number, tally in sorted(self.totals.items()):
            kind, values = Tag(number), values_of(tally.reports)
            total = next((value for value in values if value.value == tally.value), None)
            if total and _stands(kind, total, now) and _speaks_for_all(kind, total) and not self._outdated(kind, total):
                yield Count.of(kind, total, tuple(step for step in tally.steps if step.value))
                rivals = [value for value in values if _conflicts(value, total)]
                for rival in sorted(rivals, key=lambda value: -voices(value.reports))[:MOST_RIVALS]:
                    yield Count.of(kind, rival, conflicting=True)

    def by_place(self, now: int) -> list[Count]:
        """A count above the total was not believed. One voice's count that the total has had is mostly a dateline."""
        counts = []
        for (number, _), tally in self.places.items():
            kind = Tag(number)
            reports = [fact for fact in tally.reports if fact.value <= (self.held(kind) or fact.value)]
            for value in (values := values_of(reports)):
                value.partial = False
            believed = believe(kind, values)
            if believed and _stands(kind, believed, now):
                traits = reduce(or_, (fact.traits for fact in believed.reports))
                retold = self.has_been(kind, believed.value) and not traits & INNER
                shown = believed.value == self.held(kind) and _speaks_for_all(kind, values_of(reports)[-1])
                if (
                    traits & NARROW
                    and not shown
                    and not (retold and traits & CROWDED and voices(believed.reports) == 1)
                ):
                    counts.append(Count.of(kind, believed))
        return sorted(counts, key=lambda count: (count.kind, -count.value, count.reports[0].seq))

    def _beside_a_small_toll(self, fact: Fact) -> bool:
        """A post whose death toll is far below the event's is about a part or an earlier hour, in all its counts."""
        return bool(fact.subject) and fact.subject[0] * FRACTION < self.held(Tag.DEAD)

    def _misread(self, value: Value) -> bool:
        """Many more posts give this very number for the injured."""
        injured = self.totals[Tag.INJURED].reports if Tag.INJURED in self.totals else []
        same = sum(fact.value == value.value for fact in injured)
        return not value.vouched and same > len(value.reports) < SEVERAL

    def _outdated(self, kind: Tag, value: Value) -> bool:
        """The missing have become the dead, or the toll has left both this count and its posts far behind."""
        dead = self.held(Tag.DEAD)
        if kind > Tag.INJURED and self._misread(value):
            return True
        if kind == Tag.MISSING and value.value == dead > 2:
            return any(fact.value == dead and fact.time > value.first for fact in self.totals[Tag.DEAD].reports)
        return kind != Tag.DEAD and value.value * FRACTION < dead and all(map(self._beside_a_small_toll, value.reports))


def _precedes(fact: Fact, first: Fact) -> bool:
    """A file that runs from newest to oldest still has a history: it grows at its start."""
    plain = fact.standing <= Standing.REPORTED and not fact.traits & ~CROWDED
    return plain and fact.time < first.time and first.value / LEAP[1] <= fact.value < first.value


def _stands(kind: Tag, value: Value, now: int) -> bool:
    return value.value > 0 and (kind not in LIFETIME or now - max(f.time for f in value.backers) <= LIFETIME[kind])


def _speaks_for_all(kind: Tag, value: Value) -> bool:
    """The worst-hit place's dead are the least that the total can be. One site's trapped say nothing of the rest."""
    if kind == Tag.DEAD or value.vouched or not value.partial:
        return True
    return kind != Tag.TRAPPED and voices(value.backers) > 1


def _conflicts(value: Value, total: Value) -> bool:
    apart = not is_close(value.value, total.value)
    # A lower value is mostly an old one going round again, unless it is put as official or as a correction.
    insisted = any(f.standing == Standing.CONFIRMED or f.traits & CORRECTION for f in value.reports)
    fresh = value.last >= total.first if value.value > total.value else value.first > total.first and insisted
    return apart and fresh and value.value > 1 and not value.partial and voices(value.reports) > 1
