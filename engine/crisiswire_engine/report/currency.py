"""Whether what a post says still holds, and which event it is about."""

from collections.abc import Callable

from crisiswire_engine.facts.belief import CLOSE
from crisiswire_engine.facts.counts import PARTIAL, SUBSET
from crisiswire_engine.facts.event import Event
from crisiswire_engine.facts.events import Events
from crisiswire_engine.facts.findings import Finding
from crisiswire_engine.facts.ledger import Ledger
from crisiswire_engine.facts.records import Fact
from crisiswire_engine.facts.trackers import FIGURES, STATUSES
from crisiswire_engine.labels import Standing
from crisiswire_engine.posts import Doc
from crisiswire_engine.report.situation import Situation


class Currency:
    def __init__(self, ledger: Ledger, events: Events, situation: Callable[[Event], Situation]) -> None:
        self._ledger, self._events, self._situation = ledger, events, situation
        self._about: dict[Doc, list[tuple[Finding, Event | None]]] = {}

    def about(self, doc: Doc) -> list[tuple[Finding, Event | None]]:
        if doc not in self._about:
            self._about[doc] = self._ledger.about(doc, self._events)
        return self._about[doc]

    def event(self, doc: Doc) -> Event | None:
        return next((event for _, event in self.about(doc) if event), None)

    def overtaken(self, doc: Doc) -> bool:
        for finding, event in self.about(doc):
            if event:
                if doc.post.seq in self._situation(event).denied:
                    return True
                for tracker, fact in finding.facts:
                    if tracker == FIGURES and _old_count(fact, event):
                        return True
                    if tracker == STATUSES and _old_state(fact, event):
                        return True
        return False


def _old_count(fact: Fact, event: Event) -> bool:
    held = event.trackers.figures.held(fact.kind)
    if fact.standing > Standing.FEARED or fact.traits & SUBSET or fact.value == held:
        return False
    return fact.value > held * CLOSE or not (fact.traits & PARTIAL or (fact.place and not event.principal(fact.place)))


def _old_state(fact: Fact, event: Event) -> bool:
    course = event.trackers.statuses.course_of(fact)
    if not course:
        return False
    latest = course.runs[-1]
    earlier = len(course.runs) > 1 and fact.time < latest.reports[0].time
    return latest.up != fact.value or earlier or course.lapsed(event.now)
