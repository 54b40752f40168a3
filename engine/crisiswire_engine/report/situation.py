"""What is believed about one event, as its report shows it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from crisiswire_engine.facts.event import Event
from crisiswire_engine.facts.groups import vouched
from crisiswire_engine.facts.helplines import numbers_in
from crisiswire_engine.facts.statuses import MOST_STATES, Course, Run
from crisiswire_engine.labels import Tag
from crisiswire_engine.posts import Doc
from crisiswire_engine.report.briefing import Helpline, Named, Query, Report, Rumour, State, Status
from crisiswire_engine.report.evidence import Evidence, best_first
from crisiswire_engine.report.opening import Narrator
from crisiswire_engine.report.rumours import Dispute, disputes

MOST_PLACES, MOST_STATUSES, MOST_OF_A_KIND, MOST_HELPLINES = 5, 40, 10, 8
LEAST_WORTH = 0.5
"""A state that only posts of less worth report is chatter, such as a joke about school."""


class Situation:
    def __init__(self, event: Event, query: Query, evidence: Evidence, docs: Callable[[], Sequence[Doc]]) -> None:
        """`docs` gives the posts among which denied claims are looked for."""
        self.event, self._query, self.evidence, self._docs = event, query, evidence, docs

    @cached_property
    def disputes(self) -> list[Dispute]:
        return list(disputes(self.event, self._docs(), self.evidence)) if self.event.trackers.denials.groups else []

    @cached_property
    def denied(self) -> set[int]:
        return {doc.post.seq for dispute in self.disputes if dispute.settled for doc in dispute.claims}

    @cached_property
    def courses(self) -> list[Course]:
        """The best supported of each kind, lapsed warnings included."""
        groups = self.event.trackers.statuses.ranked()
        worth = {d.post.seq: d.study.worth for d in self.evidence.archive.docs(group[-1].seq for group in groups)}
        courses: list[Course] = []
        for group in groups:
            reports = [fact for fact in group if fact.seq not in self.denied]
            if reports and (len(reports) > 1 or vouched(reports) or worth[group[-1].seq] >= LEAST_WORTH):
                shown = sum(course.runs[0].decisive.kind == group[0].kind for course in courses)
                if shown < MOST_OF_A_KIND and self.located(self.evidence.place_of(reports[-1])):
                    courses.append(Course.of(reports))
        return sorted(courses[:MOST_STATUSES], key=lambda course: course.runs[0].decisive.kind)

    def report(self, narrator: Narrator) -> Report:
        event, evidence, figures = self.event, self.evidence, self.event.trackers.figures
        places = [named for n in event.top_places(MOST_PLACES) if (named := evidence.named(n.seq, n.words, n.where))]
        courses = [course for course in self.courses if not course.lapsed(event.now)]
        doubted = [Rumour(evidence.told(c.doubts), evidence.told(c.runs[-1].reports)) for c in courses if c.doubts]
        report = Report(
            *(event.id, narrator.name(event, places), event.hazard, event.size, event.start, event.now, places),
            [
                replace(evidence.figure(count), changed=bool(count.history) and self._query.is_new(count.history[-1]))
                for count in figures.current(event.now)
            ],
            [each for each in map(evidence.figure, figures.by_place(event.now)) if self.located(each.place)],
            statuses=list(map(self.status, courses)),
            rumours=[*map(self.rumour, self.disputes), *doubted],
            helplines=self._helplines(),
        )
        return replace(report, opening=narrator.opening(event, report))

    def located(self, named: Named | None) -> bool:
        return not self._query.located or bool(named and named.place and self._query.located(named.place))

    def status(self, course: Course) -> Status:
        reports = best_first(course.runs[-1].reports)
        placed = next((fact for run in reversed(course.runs) for fact in run.reports if fact.place), reports[0])
        *history, state = map(self._state, course.runs[-MOST_STATES:])
        name = self.evidence.words(reports[0].seq, reports[0].words).replace("#", "")
        return Status(Tag(reports[0].kind), name, self.evidence.place_of(placed), state, tuple(history))

    def rumour(self, dispute: Dispute) -> Rumour:
        claim = self.evidence.statement(dispute.claims) if dispute.claims else None
        return Rumour(claim, self.evidence.told(dispute.denials))

    def _state(self, run: Run) -> State:
        return State(run.up, run.reports[0].time, self.evidence.told(run.reports))

    def _helplines(self) -> list[Helpline]:
        helplines: list[Helpline] = []
        listed: set[int] = set()
        for group in self.event.trackers.helplines.ranked():
            if len(helplines) < MOST_HELPLINES and not listed.issuperset(group[0].subject):
                listed.update(group[0].subject)
                said = self.evidence.told(group)
                numbers = tuple(said.docs[0].cleaned[phone.start : phone.end] for phone in numbers_in(said.docs[0]))
                helplines.append(Helpline(numbers, said, vouched(group)))
        return helplines
