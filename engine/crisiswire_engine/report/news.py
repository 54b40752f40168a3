"""What new posts change in an event, for alerts: all of it, whatever a report has room for, and nothing else."""

from collections.abc import Iterator
from functools import cached_property

from crisiswire_engine.facts.records import Fact
from crisiswire_engine.facts.statuses import Course
from crisiswire_engine.report.briefing import Change, ChangeKind
from crisiswire_engine.report.changes import NEW, of_rumours, turn_of
from crisiswire_engine.report.opening import Narrator
from crisiswire_engine.report.situation import Situation


class News(Situation):
    @cached_property
    def name(self) -> str:
        return Narrator.of(self._query, self.evidence).name(self.event, self.places)

    def changes(self) -> Iterator[Change]:
        """Of statuses and denials."""
        turns = list(self._turns())
        self.evidence.archive.docs(fact.seq for _, course in turns for run in course.runs for fact in run.reports)
        yield from (Change(kind, self.event.id, self.status(course)) for kind, course in turns)
        if self._new_denials:
            yield from (Change(kind, self.event.id, rumour) for kind, rumour in of_rumours(self, self._query))

    def _turns(self) -> Iterator[tuple[ChangeKind, Course]]:
        """A state is new once it is first believed, though chatter had it earlier."""
        is_new = self._query.is_new
        for group in self.event.trackers.statuses.groups.values():
            if any(map(is_new, group)) and (now := self.course(group)) and not now.lapsed(self.event.now):
                known = [fact for fact in group if not is_new(fact)]
                before = self.course(known) if known else None
                if not before or before.lapsed(self.event.now):
                    yield NEW, now
                elif before.runs[-1].up != now.runs[-1].up:
                    yield turn_of(now.runs[-1]), now

    def _denials(self) -> list[list[Fact]]:
        shown = super()._denials()
        return [*shown, *(group for group in self._new_denials if group not in shown)]

    @cached_property
    def _new_denials(self) -> list[list[Fact]]:
        return [group for group in self.event.trackers.denials.groups.values() if all(map(self._query.is_new, group))]
