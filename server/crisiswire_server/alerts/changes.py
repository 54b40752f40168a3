"""Alerts of figures, statuses and denials."""

from collections.abc import Iterator
from typing import NamedTuple

from crisiswire.v1 import alert_pb2 as pb
from crisiswire.v1 import summary_pb2
from crisiswire_engine.posts import Doc
from crisiswire_engine.report.briefing import Change, ChangeKind, Figure, Rumour, Status
from crisiswire_engine.report.news import News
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
    def __init__(self, engine: Stream, messages: Messages) -> None:
        self._engine, self._messages = engine, messages

    def since(self, progress: Progress, now: int, *, edited: bool) -> Iterator[Found]:
        """Brings `progress.figures` up to date. An event that is gone with no edit was only crowded out."""
        events, seen = self._engine.ledger.events(), progress.figures
        for event_id in sorted(seen.keys() - {event.id for event in events.all}):
            totals = seen.pop(event_id)
            if joined := events.find(event_id):
                seen[joined.id] = totals | seen.get(joined.id, {})
            elif edited:
                yield from _ended(event_id, "", totals, now)
        for news in self._engine.news(progress.changes_seq):
            yield from self._of_figures(news, progress, now)
            yield from (self._found(change, news, progress.changes_seq, now) for change in news.changes())

    def _of_figures(self, news: News, progress: Progress, now: int) -> Iterator[Found]:
        """Figures are compared with those last seen, so that one which a mark or an erasure corrects is told too."""
        event = news.event
        before = progress.figures.pop(event.id, {})
        for count in (each for each in news.totals if not each.conflicting):
            progress.figures.setdefault(event.id, {})[int(count.kind)] = count.value, event.now
            earlier, _ = before.pop(count.kind, (0, 0))
            if count.value != earlier:
                kind = ChangeKind.CHANGED if earlier else ChangeKind.NEW
                change = Change(kind, event.id, news.evidence.figure(count), earlier)
                found = self._found(change, news, progress.changes_seq, now)
                yield found._replace(age=min(found.age, now - event.now)) if earlier else found
        if before:
            yield from _ended(event.id, news.name, before, now)

    def _found(self, change: Change, news: News, seq: int, now: int) -> Found:
        posts, message = [doc.post for doc in _docs(change.subject)], self._messages.change(change)
        if subject := message.WhichOneof("subject"):
            del getattr(getattr(message, subject), "history", [])[:]
        alert = pb.Alert(trigger=TRIGGERS[type(change.subject)], change=message, event_name=news.name)
        age = min((post.arrival - post.time for post in posts if post.seq >= seq), default=now - news.event.now)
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
