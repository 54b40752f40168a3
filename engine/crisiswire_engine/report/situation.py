"""What is believed about one event, as its report shows it."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from crisiswire_engine.facts.event import Event
from crisiswire_engine.facts.figures import Count
from crisiswire_engine.facts.helplines import numbers_in
from crisiswire_engine.facts.records import DAY, Fact, vouched
from crisiswire_engine.facts.statuses import CHATTER, MOST_STATES, NAMELESS, Course, Run
from crisiswire_engine.labels import Tag
from crisiswire_engine.posts import Doc
from crisiswire_engine.report.briefing import Helpline, Named, Query, Report, Rumour, State, Status
from crisiswire_engine.report.evidence import Evidence, best_first
from crisiswire_engine.report.opening import Narrator
from crisiswire_engine.report.rumours import Dispute, disputes

MOST_PLACES, MOST_OF_A_KIND = 5, 8
LENGTHS = 30, 8, 8, 8
"""How many statuses and figures by place the first reports have, and four times their helplines and rumours.
The rest have only totals."""
MOST_SOURCES = 4
LONE_ORDER_LIFETIME = 3 * DAY


class Situation:
    def __init__(
        self, event: Event, query: Query, evidence: Evidence, docs: Callable[[], Sequence[Doc]], *, rank: int
    ) -> None:
        """`docs` gives the posts among which denied claims are looked for. `rank` is the event's, from 0."""
        self._most = LENGTHS[rank] if rank < len(LENGTHS) else 0
        self.event, self._query, self.evidence, self._docs = event, query, evidence, docs

    @cached_property
    def statuses(self) -> list[list[Fact]]:
        return self.event.trackers.statuses.ranked()

    @cached_property
    def disputes(self) -> list[Dispute]:
        if not self._denials():
            return []
        states = self.evidence.archive.docs(group[-1].seq for group in self.statuses[: self._most])
        docs = {doc.post.seq: doc for doc in (*states, *self._docs())}
        return list(disputes(self._denials(), [docs[seq] for seq in sorted(docs)], self.evidence))

    @cached_property
    def denied(self) -> set[int]:
        return {doc.post.seq for dispute in self.disputes if dispute.settled for doc in dispute.claims}

    @cached_property
    def courses(self) -> list[Course]:
        """The best supported of each kind, lapsed warnings included."""
        courses, shown = list[Course](), Counter[int]()
        for group in self.statuses if self._most else ():
            kind = group[0].kind
            # "Roads are closed" adds nothing beside the roads that are.
            bare = shown[kind] and not any(fact.place or fact.subject[0] != NAMELESS for fact in group)
            room = shown[kind] < MOST_OF_A_KIND and len(courses) < self._most
            if room and not bare and (course := self.course(group)):
                shown[kind] += 1
                courses.append(course)
        return sorted(courses, key=lambda course: course.runs[0].decisive.kind)

    def course(self, group: list[Fact]) -> Course | None:
        """None for a lone post's chatter, or its order of long ago."""
        reports, last = [fact for fact in group if fact.seq not in self.denied], group[-1]
        old_order = last.kind == Tag.ORDER and self.event.now - last.time > LONE_ORDER_LIFETIME
        told = len(reports) > 1 or vouched(reports) or (reports and not last.traits & CHATTER and not old_order)
        return Course.of(reports) if told and self._located(reports[-1]) else None

    @cached_property
    def places(self) -> list[Named]:
        top = self.event.top_places(MOST_PLACES)
        return [named for each in top if (named := self.evidence.named(each.seq, each.words, each.where))]

    @cached_property
    def totals(self) -> list[Count]:
        return list(self.event.trackers.figures.current(self.event.now))

    @cached_property
    def parts(self) -> list[Count]:
        counts = self.event.trackers.figures.by_place(self.event.now) if self._most else []
        return [count for count in counts if self._located(count.reports[0])][: self._most]

    def sources(self) -> set[int]:
        """The posts behind what is now believed, which are candidates for lines whatever the clusters keep."""
        reports = [fact for count in self.totals for fact in count.reports[:MOST_SOURCES]]
        reports += [count.reports[0] for count in self.parts]
        reports += [course.runs[-1].reports[-1] for course in self.courses]
        trackers = self.event.trackers
        reports += [
            group[0] for each in (trackers.denials, trackers.helplines) for group in each.ranked()[: self._most // 8]
        ]
        return {fact.seq for fact in reports}

    def quoted(self) -> set[int]:
        """Most of the posts that the report reads, since reading them together is far quicker."""
        groups = [run.reports for course in self.courses for run in course.runs[-MOST_STATES:]]
        groups += self.event.trackers.helplines.ranked()[: self._most // 4]
        facts = [fact for group in groups for fact in best_first(group)]
        facts += [fact for count in (*self.totals, *self.parts) for fact in (*count.reports, *count.history)]
        return {fact.seq for fact in facts} | {each.seq for each in self.event.top_places(MOST_PLACES)}

    def report(self, narrator: Narrator) -> Report:
        event, evidence, places = self.event, self.evidence, self.places
        courses = [course for course in self.courses if not course.lapsed(event.now)]
        doubted = [Rumour(evidence.told(c.doubts), evidence.told(c.runs[-1].reports)) for c in courses if c.doubts]
        report = Report(
            *(event.id, narrator.name(event, places), event.hazard, event.size, event.start, event.now, places),
            [
                replace(evidence.figure(count), changed=bool(count.history) and self._query.is_new(count.history[-1]))
                for count in self.totals
            ],
            list(map(evidence.figure, self.parts)),
            statuses=list(map(self.status, courses)),
            rumours=[*map(self.rumour, self.disputes), *doubted],
            helplines=self._helplines(),
        )
        return replace(report, opening=narrator.opening(event, report))

    def _denials(self) -> list[list[Fact]]:
        return self.event.trackers.denials.ranked()[: self._most // 4]

    def _located(self, fact: Fact) -> bool:
        if not self._query.located:
            return True
        place = self.evidence.gazetteer.get(fact.place[-1]) if fact.place and fact.place[0] > 0 else None
        return place is not None and self._query.located(place)

    def status(self, course: Course) -> Status:
        reports = best_first(course.runs[-1].reports)
        placed = next((f for run in reversed(course.runs) for f in best_first(run.reports) if f.place), reports[0])
        *history, state = map(self._state, course.runs[-MOST_STATES:])
        name = self.evidence.words(reports[0].seq, reports[0].words).replace("#", "")
        language = self.evidence.archive.doc(reports[0].seq).language
        if name.lower() in language.stop_words or len(name) < 2:
            name = language.phrasing.facilities.get(Tag(reports[0].kind).name, name)
        place = self.evidence.place_of(placed)
        if place and not place.place and place.text in name:
            place = None
        return Status(Tag(reports[0].kind), name, place, state, tuple(history))

    def rumour(self, dispute: Dispute) -> Rumour:
        claim = self.evidence.statement(dispute.claims) if dispute.claims else None
        return Rumour(claim, self.evidence.told(dispute.denials))

    def _state(self, run: Run) -> State:
        return State(run.up, run.reports[0].time, self.evidence.told(run.reports))

    def _helplines(self) -> list[Helpline]:
        helplines: list[Helpline] = []
        listed: set[int] = set()
        for group in self.event.trackers.helplines.ranked():
            if len(helplines) < self._most // 4 and not listed.issuperset(group[0].subject):
                listed.update(group[0].subject)
                said = self.evidence.told(group)
                numbers = tuple(said.docs[0].cleaned[phone.start : phone.end] for phone in numbers_in(said.docs[0]))
                helplines.append(Helpline(numbers, said, vouched(group)))
        return helplines
