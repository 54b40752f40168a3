"""Puts a briefing together from a stream's facts and its lines."""

from functools import cache

from crisiswire_engine.facts.event import CROWD, Event
from crisiswire_engine.facts.ledger import Ledger
from crisiswire_engine.facts.scene import moment
from crisiswire_engine.labels import Verdict
from crisiswire_engine.lane import Lanes
from crisiswire_engine.posts import Doc
from crisiswire_engine.report.briefing import Briefing, Query, UnknownEventError
from crisiswire_engine.report.changes import changes
from crisiswire_engine.report.editor import Editor
from crisiswire_engine.report.evidence import Evidence
from crisiswire_engine.report.lines import choose_items
from crisiswire_engine.report.needs import open_needs
from crisiswire_engine.report.news import News
from crisiswire_engine.report.opening import Narrator
from crisiswire_engine.report.situation import Situation

MOST_REPORTS, FEWEST_POSTS, LEAST_SHARE = 12, 3, 0.02
LOOK_BACK = 16
"""How many of the posts before a cursor are read to learn its time."""


def compose(query: Query, ledger: Ledger, lanes: Lanes, evidence: Evidence) -> Briefing:
    events = ledger.events() if query.until is None else ledger.events_before(query.until)
    listed = events.all
    if query.event:
        if not (asked := events.find(query.event)):
            raise UnknownEventError(query.event)
        listed = [asked]

    def believed(docs: list[Doc]) -> list[Doc]:
        docs = [doc for doc in docs if query.until is None or moment(doc.post) < query.until]
        return [doc for doc in docs if ledger.marks.verdict(doc) != Verdict.FALSE]

    @cache
    def held() -> list[Doc]:
        every = [*evidence.lanes.values(), *lanes.by_language.values()]
        return believed(evidence.archive.docs(sorted({seq for lane in every for seq in lane.pipeline.shortlist()})))

    shown = [
        Situation(event, query, evidence, held, rank=rank)
        for rank, event in enumerate([*listed[:1], *(e for e in listed[1:MOST_REPORTS] if _has_news(e, listed[0]))])
    ]
    editor = Editor(query, ledger, events, shown, evidence)
    seqs = {seq for lane in lanes.by_language.values() for seq in lane.pipeline.shortlist()}
    if lanes.by_language is evidence.lanes:
        seqs.update(seq for situation in shown for seq in situation.sources())
    evidence.archive.docs(seqs.union(*(situation.quoted() for situation in shown)))
    docs = believed(evidence.archive.docs(sorted(seqs)))
    if query.has_since:
        docs = [doc for doc in docs if query.is_new(doc.post)]
        editor.known = [doc for doc in held() if not query.is_new(doc.post)]
    items = choose_items(lanes.by_language, docs, query.budget, editor, evidence)
    narrator = Narrator.of(query, evidence)
    reports = [situation.report(narrator) for situation in shown]
    changed = []
    if query.has_since:
        then = _known_until(query, evidence)
        changed = [change for pair in zip(shown, reports, strict=True) for change in changes(*pair, query, then)]
    needs, need_count = open_needs(query, ledger.calls.queue(ledger.marks, query.until), events, evidence)
    return Briefing(
        items, reports, needs, need_count, changed, as_of=max((event.now for event in listed), default=None)
    )


def news(seq: int, ledger: Ledger, evidence: Evidence) -> list[News]:
    """Of each event, for a reader who knows the posts before this one."""

    @cache
    def held() -> list[Doc]:
        docs = evidence.archive.docs(sorted({s for lane in evidence.lanes.values() for s in lane.pipeline.shortlist()}))
        return [doc for doc in docs if ledger.marks.verdict(doc) != Verdict.FALSE]

    query = Query(since_seq=seq, since_time=None if seq else 0)
    return [News(event, query, evidence, held, rank=0) for event in ledger.events().all]


def _has_news(event: Event, main: Event) -> bool:
    """Beside a large event, a post or two of the same hazard elsewhere are mostly misread posts about that one."""
    trackers = event.trackers
    if main.findings > CROWD and event.hazard == main.hazard and event.findings < FEWEST_POSTS:
        return False
    facts = trackers.statuses.groups or trackers.denials.groups or any(trackers.figures.current(event.now))
    return bool(facts) or event.size >= max(FEWEST_POSTS, main.size * LEAST_SHARE)


def _known_until(query: Query, evidence: Evidence) -> int:
    if query.since_time is not None:
        return query.since_time
    before = evidence.archive.docs(range(max(query.since_seq - LOOK_BACK, 0), query.since_seq))
    return max((moment(doc.post) for doc in before), default=0)
