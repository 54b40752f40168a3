"""What differs from what the reader knew. It is read off the facts' own histories, so nothing is replayed."""

from collections.abc import Iterator

from crisiswire_engine.facts.figures import Count
from crisiswire_engine.facts.records import Fact
from crisiswire_engine.facts.statuses import Run
from crisiswire_engine.labels import Tag
from crisiswire_engine.report.briefing import Change, ChangeKind, Figure, Query, Report, Rumour, Status
from crisiswire_engine.report.situation import Situation

NEW, CHANGED, REVERSED, ENDED = ChangeKind


def changes(situation: Situation, report: Report, query: Query, then: int) -> list[Change]:
    """Figures, then reversals, endings and what is new. `then` is the time up to which the reader knew."""
    others = [*_of_statuses(situation, query, then), *of_rumours(situation, query)]
    others.sort(key=lambda each: (REVERSED, ENDED, NEW).index(each[0]))
    return [*_of_figures(situation, report, query, then), *(Change(kind, report.id, what) for kind, what in others)]


def _of_figures(situation: Situation, report: Report, query: Query, then: int) -> Iterator[Change]:
    figures = situation.event.trackers.figures
    shown: dict[int, Figure] = {figure.kind: figure for figure in report.figures if not figure.conflicting}
    stood = {count.kind for count in figures.current(then)}
    for kind, tally in sorted(figures.totals.items()):
        known = next((step for step in reversed(tally.steps) if not query.is_new(step)), None)
        earlier = known.value if known else 0
        if kind in shown:
            if shown[kind].value != earlier:
                yield Change(CHANGED if earlier else NEW, report.id, shown[kind], earlier)
        elif earlier and (kind in stood or not tally.value):
            last = next(step for step in reversed(tally.steps) if step.value)
            yield Change(ENDED, report.id, situation.evidence.figure(_alone(last)), earlier)


def _alone(step: Fact) -> Count:
    return Count(Tag(step.kind), step.value, [step], 1, step.standing)


def _of_statuses(situation: Situation, query: Query, then: int) -> Iterator[tuple[ChangeKind, Status | Rumour]]:
    """Of all that are tracked, since a reversal matters even where the board has no room for it."""
    for course in filter(None, map(situation.course, situation.statuses)):
        latest = course.runs[-1]
        known = next((run for run in reversed(course.runs) if not query.is_new(run.decisive)), None)
        if course.lapsed(situation.event.now):
            if known and known.up and not course.lapsed(then):
                yield ENDED, situation.status(course)
        elif not known:
            if course in situation.courses:
                yield NEW, situation.status(course)
        elif known.up != latest.up:
            yield turn_of(latest), situation.status(course)


def turn_of(run: Run) -> ChangeKind:
    return ENDED if not run.up and run.decisive.kind == Tag.ORDER else REVERSED


def of_rumours(situation: Situation, query: Query) -> Iterator[tuple[ChangeKind, Status | Rumour]]:
    for dispute in situation.disputes:
        if all(map(query.is_new, dispute.denials)):
            known = any(not query.is_new(doc.post) for doc in dispute.claims)
            yield REVERSED if known else NEW, situation.rumour(dispute)
