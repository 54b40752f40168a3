"""Alerts of figures, statuses and denials."""

from collections.abc import Iterator
from typing import NamedTuple

from crisiswire.v1 import alert_pb2 as pb
from crisiswire.v1 import summary_pb2
from crisiswire_engine.lane import Lanes
from crisiswire_engine.posts import Doc
from crisiswire_engine.report.briefing import Change, ChangeKind, Figure, Query, Report, Rumour, Status
from crisiswire_engine.report.compose import MOST_REPORTS
from crisiswire_engine.stream import Stream
from crisiswire_server.alerts.book import Progress
from crisiswire_server.owner.messages import Messages

TRIGGERS = {Figure: pb.TRIGGER_FIGURE, Status: pb.TRIGGER_STATUS, Rumour: pb.TRIGGER_DENIAL}


class Found(NamedTuple):
    alert: pb.Alert
    seqs: list[int]
    age: int
    """How old the news was when it arrived."""


class Changes:
    def __init__(self, engine: Stream, messages: Messages, no_lines: Lanes) -> None:
        """`no_lines` is empty, which spares each briefing the choosing of lines."""
        self._engine, self._messages, self._no_lines = engine, messages, no_lines

    def since(self, progress: Progress, now: int) -> list[Found]:
        """Brings `progress.figures` up to date."""
        seq = progress.changes_seq
        query = Query(needs=0, since_seq=seq, since_time=None if seq else 0)
        briefing = self._engine.briefing(query, self._no_lines)
        reports = {report.id: report for report in briefing.reports}
        return [
            *self._of_figures(reports, progress, now),
            *(
                self._found(change, reports[change.event_id], seq, now)
                for change in briefing.changes
                if not isinstance(change.subject, Figure)
            ),
        ]

    def _of_figures(self, reports: dict[str, Report], progress: Progress, now: int) -> Iterator[Found]:
        """Figures are compared with those last seen, so that one which a mark or an erasure corrects is told too."""
        events, seen = self._engine.ledger.events(), progress.figures
        for event_id in seen.keys() - reports.keys():
            event = events.find(event_id)
            if event and event.id != event_id:
                seen[event.id] = seen.pop(event_id) | seen.get(event.id, {})
            elif not event or len(reports) < MOST_REPORTS:
                yield from _ended(event_id, "", seen.pop(event_id), now)
        for report in reports.values():
            before = seen.pop(report.id, {})
            for figure in (each for each in report.figures if not each.conflicting):
                seen.setdefault(report.id, {})[figure.kind] = figure.value, report.as_of
                earlier, _ = before.pop(figure.kind, (0, 0))
                if figure.value != earlier:
                    change = Change(ChangeKind.CHANGED if earlier else ChangeKind.NEW, report.id, figure, earlier)
                    found = self._found(change, report, progress.changes_seq, now)
                    yield found._replace(age=min(found.age, now - report.as_of)) if earlier else found
            yield from _ended(report.id, report.name, before, now)

    def _found(self, change: Change, report: Report, seq: int, now: int) -> Found:
        posts, message = [doc.post for doc in _docs(change.subject)], self._messages.change(change)
        if subject := message.WhichOneof("subject"):
            part = getattr(message, subject)
            del getattr(part, "history", [])[:]
        alert = pb.Alert(trigger=TRIGGERS[type(change.subject)], change=message, event_name=report.name)
        age = min((post.arrival - post.time for post in posts if post.seq >= seq), default=now - report.as_of)
        return Found(alert, [post.seq for post in posts], age)


def _ended(event_id: str, name: str, totals: dict[int, tuple[int, int]], now: int) -> Iterator[Found]:
    for kind, (value, as_of) in totals.items():
        figure = summary_pb2.Figure(kind=summary_pb2.FigureKind.ValueType(kind), value=value)
        change = summary_pb2.Change(
            kind=summary_pb2.CHANGE_KIND_ENDED, event_id=event_id, figure=figure, earlier_value=value
        )
        yield Found(pb.Alert(trigger=pb.TRIGGER_FIGURE, change=change, event_name=name), [], now - as_of)


def _docs(subject: Figure | Status | Rumour) -> list[Doc]:
    match subject:
        case Figure():
            statements = [subject.statement]
        case Status():
            statements = [state.statement for state in (subject.state, *subject.history)]
        case Rumour():
            statements = list(filter(None, [subject.claim, subject.denial]))
    return [doc for statement in statements for doc in statement.docs]
