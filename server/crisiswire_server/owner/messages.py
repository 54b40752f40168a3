"""The engine's results as the API's messages. The engine's enums have the API's numbers."""

from collections.abc import Sequence
from typing import Any

from crisiswire.v1 import post_pb2
from crisiswire.v1 import summary_pb2 as pb
from crisiswire_engine.facts.marks import Mark
from crisiswire_engine.labels import SITUATIONAL_THRESHOLD, Flag
from crisiswire_engine.lang import NUMBER_OF
from crisiswire_engine.places import Gazetteer
from crisiswire_engine.posts import StoredPost
from crisiswire_engine.report import briefing
from crisiswire_engine.report.briefing import Named
from crisiswire_engine.report.evidence import LONGEST_QUOTE
from crisiswire_engine.selection import HAN_CHARACTER
from crisiswire_server.clock import to_timestamp

NEED_KINDS = {Flag[name.removeprefix("NEED_KIND_")]: number for name, number in pb.NeedKind.items() if number}


class Messages:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer

    def summary(self, found: briefing.Briefing) -> pb.Summary:
        events = [self.event(report) for report in found.reports]
        return pb.Summary(
            items=map(self.item, found.items),
            figures=events[0].figures if events else [],
            needs=map(self.need, found.needs),
            need_count=found.need_count,
            events=events,
            changes=map(self.change, found.changes),
            as_of_time=None if found.as_of is None else to_timestamp(found.as_of),
        )

    def event(self, report: briefing.Report) -> pb.Event:
        return pb.Event(
            id=report.id,
            name=report.name,
            post_count=report.posts,
            figures=map(self.figure, report.figures),
            place_figures=map(self.figure, report.place_figures),
            hazard=report.hazard,
            places=filter(None, map(self.place, report.places)),
            start_time=to_timestamp(report.start),
            as_of_time=to_timestamp(report.as_of),
            opening=report.opening,
            statuses=map(self.status, report.statuses),
            rumours=map(self.rumour, report.rumours),
            helplines=[
                pb.Helpline(numbers=each.numbers, statement=_statement(each.statement), trusted=each.trusted)
                for each in report.helplines
            ],
        )

    def item(self, item: briefing.Item) -> pb.SummaryItem:
        line, post = item.line, item.line.source.post
        return pb.SummaryItem(
            topic_id=line.topic_id,
            topic_words=line.topic_words,
            edited=line.edited,
            original_text=post.text,
            event_id=item.event_id,
            section=_number(item.section),
            **_labels(post),
            **_said(item.statement, text=line.text),
        )

    def figure(self, figure: briefing.Figure) -> pb.Figure:
        return pb.Figure(
            kind=_number(figure.kind),
            value=figure.value,
            qualifier=figure.qualifier,
            conflicting=figure.conflicting,
            history=[
                pb.FigureStep(
                    value=step.value,
                    qualifier=step.qualifier,
                    create_time=to_timestamp(step.doc.post.time),
                    post_id=step.doc.post.id,
                )
                for step in figure.history
            ],
            changed=figure.changed,
            standing=_number(figure.standing),
            attribution=figure.attribution,
            place=self.place(figure.place),
            alone=figure.alone,
            trusted=figure.trusted,
            **_said(figure.statement),
        )

    def step(self, figure: briefing.Figure, step: briefing.Step) -> pb.Figure:
        doc, kind = step.doc, _number(figure.kind)
        text = doc.language.tidy(doc.cleaned)[:LONGEST_QUOTE]
        return pb.Figure(kind=kind, value=step.value, qualifier=step.qualifier, post_ids=[doc.post.id], text=text)

    def need(self, need: briefing.Need) -> pb.Need:
        return pb.Need(
            kinds=[number for kind, number in NEED_KINDS.items() if kind in need.kinds],
            place=need.address,
            contacts=need.contacts,
            urgency=need.urgency,
            case_id=need.case_id,
            people=need.people,
            vulnerable=need.vulnerable,
            position=self.place(need.position),
            event_id=need.event_id,
            **_said(need.statement, post_ids=need.post_ids),
        )

    def status(self, status: briefing.Status) -> pb.Status:
        return pb.Status(
            facility=_number(status.facility),
            name=status.name,
            place=self.place(status.place),
            state=_state(status.state),
            history=map(_state, status.history),
        )

    def rumour(self, rumour: briefing.Rumour) -> pb.Rumour:
        return pb.Rumour(claim=_statement(rumour.claim) if rumour.claim else None, denial=_statement(rumour.denial))

    def change(self, change: briefing.Change) -> pb.Change:
        message = pb.Change(kind=_number(change.kind), event_id=change.event_id, earlier_value=change.earlier_value)
        match change.subject:
            case briefing.Figure() as figure:
                message.figure.CopyFrom(self.figure(figure))
            case briefing.Status() as status:
                message.status.CopyFrom(self.status(status))
            case briefing.Rumour() as rumour:
                message.rumour.CopyFrom(self.rumour(rumour))
        return message

    def place(self, named: Named | None) -> post_pb2.Place | None:
        if not named or not (place := named.place):
            return post_pb2.Place(text=named.text) if named else None
        code = "zh" if HAN_CHARACTER.search(named.text) else "en"
        return post_pb2.Place(
            text=named.text,
            latitude=place.lat,
            longitude=place.lon,
            name=self._gazetteer.label(place.id, code) or place.name,
            precision=_number(place.level),
            radius_km=place.radius_km,
            within=[self._gazetteer.label(each, code) for each in reversed(place.lineage[:-1])],
        )

    def post(self, post: StoredPost, mark: Mark | None, places: Sequence[Named]) -> post_pb2.StoredPost:
        return post_pb2.StoredPost(
            post=post_pb2.Post(
                id=post.id,
                text=post.text,
                author=post.author,
                create_time=to_timestamp(post.time),
                link=post.link,
                point=post.point and post_pb2.Point(latitude=post.point[0], longitude=post.point[1]),
            ),
            situational=post.situational >= SITUATIONAL_THRESHOLD,
            situational_score=post.situational,
            urgency=post.urgency,
            model=post.model,
            places=filter(None, map(self.place, places)),
            **_labels(post),
            **_mark(mark),
        )


def _said(statement: briefing.Statement, **instead: Any) -> dict[str, Any]:
    return {
        "text": statement.text,
        "post_ids": [doc.post.id for doc in statement.docs],
        "create_time": to_timestamp(statement.docs[0].post.time),
        "post_count": statement.posts,
        "author_count": statement.authors,
        **_mark(statement.mark),
        **instead,
    }


def _statement(statement: briefing.Statement) -> pb.Statement:
    return pb.Statement(**_said(statement))


def _state(state: briefing.State) -> pb.State:
    return pb.State(up=state.up, start_time=to_timestamp(state.start), statement=_statement(state.statement))


def _labels(post: StoredPost) -> dict[str, Any]:
    return {"category": post.category, "language": NUMBER_OF.get(post.language, 0)}


def _mark(mark: Mark | None) -> dict[str, Any]:
    return {"verdict": mark.verdict, "mark_id": mark.id} if mark else {}


def _number(member: int) -> Any:
    return int(member)
