"""Puts a briefing together from a stream's facts and its lines."""

from crisiswire_engine.facts.event import Event
from crisiswire_engine.facts.ledger import Ledger
from crisiswire_engine.labels import Verdict
from crisiswire_engine.lane import Lanes
from crisiswire_engine.posts import Doc
from crisiswire_engine.report.briefing import Briefing, Item, Query, Report, UnknownEventError
from crisiswire_engine.report.evidence import Evidence

MOST_REPORTS, FEWEST_POSTS, MOST_PLACES = 12, 3, 5


def compose(query: Query, ledger: Ledger, lanes: Lanes, evidence: Evidence) -> Briefing:
    events = ledger.events() if query.until is None else ledger.events_before(query.until)
    listed = events.all
    if query.event:
        if not (asked := events.find(query.event)):
            raise UnknownEventError(query.event)
        listed = [asked]

    def believed(docs: list[Doc]) -> list[Doc]:
        return [doc for doc in docs if ledger.marks.verdict(doc) != Verdict.FALSE]

    lines = lanes.summarize(evidence.archive, believed, query.budget)
    reports = [_report(event, evidence) for event in listed[:MOST_REPORTS]]
    return Briefing(
        [Item(each.line, evidence.statement(each.sources, each.line.text)) for each in lines],
        [each for at, each in enumerate(reports) if not at or each.figures or each.posts >= FEWEST_POSTS],
        as_of=max((event.now for event in listed), default=None),
    )


def _report(event: Event, evidence: Evidence) -> Report:
    places = [named for n in event.top_places(MOST_PLACES) if (named := evidence.named(n.seq, n.words, n.where))]
    name = ", ".join([event.hazard.capitalize() or "Event", *(place.text for place in places[:1])])
    figures = [evidence.figure(count) for count in event.trackers.figures.current(event.now)]
    by_place = [evidence.figure(count) for count in event.trackers.figures.by_place(event.now)]
    return Report(event.id, name, event.hazard, event.size, event.start, event.now, places, figures, by_place)
