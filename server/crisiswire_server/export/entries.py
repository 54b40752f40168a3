"""Each statement of a summary in words, in one shape that every format can write."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from google.protobuf.timestamp_pb2 import Timestamp

from crisiswire.v1 import summary_pb2 as pb
from crisiswire.v1.post_pb2 import Category, Place, Verdict
from crisiswire_server.export.wording import Words


@dataclass(frozen=True)
class Entry:
    kind: str
    time: str = ""
    post_ids: Sequence[str] = ()
    text: str = ""
    heading: str = ""
    remarks: Sequence[str] = ()
    """What follows the heading, such as an address or "one author alone"."""
    value: int | None = None
    qualifier: str = ""
    state: str = ""
    place: str = ""
    position: Place | None = None
    contacts: str = ""
    original: str = ""
    posts: int | None = None
    authors: int | None = None
    mark: str = ""
    event: str = ""
    earlier: Sequence[Entry] = ()
    answer: Entry | None = None
    """A claim's denial."""


@dataclass(frozen=True)
class Entries:
    words: Words
    time: Callable[[Timestamp], str]

    def figure(self, figure: pb.Figure, *, by_place: bool = False) -> Entry:
        words, kind = self.words, self.words.name(pb.FigureKind, figure.kind)
        where = words["in"].format(kind, figure.place.text) if by_place else kind
        remarks = {
            words["conflicting"]: figure.conflicting,
            words["changed"]: figure.changed,
            words["called confirmed"]: figure.standing == pb.STANDING_CONFIRMED,
            words["attributed"].format(figure.attribution): figure.attribution,
            words["trusted"]: figure.trusted,
            words["alone"]: figure.alone,
        }
        earlier = [
            Entry(kind, self.time(step.create_time), [step.post_id], heading=self._amount(step), **self._count(step))
            for step in figure.history[:-1]
        ]
        return self._said(
            figure,
            words["remarked"].format(kind, words["conflicting"]) if figure.conflicting else kind,
            heading=words["pair"].format(where, self._amount(figure)),
            remarks=[remark for remark, holds in remarks.items() if holds],
            place=figure.place.text,
            position=figure.place,
            earlier=earlier,
            **self._count(figure),
        )

    def need(self, need: pb.Need, event: str, main_event: str) -> Entry:
        words, contacts = self.words, " / ".join(dict.fromkeys(need.contacts))
        kinds = words["and"].join(words.name(pb.NeedKind, kind) for kind in need.kinds) or words["call"]
        particulars = {
            "place": need.place,
            "contacts": contacts,
            "people": need.people,
            "vulnerable": words["and"].join(need.vulnerable),
            "case": need.case_id,
            "event": event * (event != main_event),
        }
        remarks = [words["pair"].format(words[key].lower(), value) for key, value in particulars.items() if value]
        where = {"place": need.place, "position": need.position, "event": event}
        return self._said(need, kinds, heading=kinds, remarks=remarks, contacts=contacts, **where)

    def line(self, item: pb.SummaryItem) -> Entry:
        return self._said(item, self.words.name(Category, item.category), original=item.original_text * item.edited)

    def status(self, status: pb.Status) -> Entry:
        words, kind, place = self.words, self.words.name(pb.Facility, status.facility), status.place.text
        now = self._state(status, kind, status.state)
        earlier = [replace(self._state(status, kind, each), time=self.time(each.start_time)) for each in status.history]
        name = max(status.name, place, key=len)
        if status.name.lower() not in name.lower() or place.lower() not in name.lower():
            name = words["in"].format(status.name, place)
        if status.facility != pb.FACILITY_ORDER and kind.lower() not in name.lower():
            name = words["remarked"].format(name, kind.lower())
        heading = words["pair"].format(name[:1].upper() + name[1:], now.state)
        since = [words["since time"].format(self.time(status.state.start_time))]
        return replace(now, heading=heading, remarks=since, place=place, position=status.place, earlier=earlier)

    def rumour(self, rumour: pb.Rumour) -> Entry:
        denial = self._said(rumour.denial, self.words["denial"], heading=self.words["denial"])
        if not rumour.HasField("claim"):
            return denial
        return self._said(rumour.claim, self.words["claim"], heading=self.words["claim"], answer=denial)

    def helpline(self, helpline: pb.Helpline) -> Entry:
        kind, numbers = self.words["helpline"], " / ".join(dict.fromkeys(helpline.numbers))
        remarks = [self.words["vouched" if helpline.trusted else "not vouched"]]
        heading = self.words["pair"].format(kind, numbers)
        return self._said(helpline.statement, kind, heading=heading, remarks=remarks, contacts=numbers)

    def changes(self, changes: Sequence[pb.Change], events: dict[str, str]) -> Iterator[Entry]:
        for change in changes:
            if subject := change.WhichOneof("subject"):
                entry: Entry = getattr(self, subject)(getattr(change, subject))
                how = self.words.name(pb.ChangeKind, change.kind)
                was = [self.words["was"].format(change.earlier_value)] * (change.kind == pb.CHANGE_KIND_CHANGED)
                remarks = [*was, *(each for each in entry.remarks if each != self.words["changed"])]
                event = events.get(change.event_id, "")
                heading = " · ".join([how, *[event] * (len(events) > 1), entry.heading])
                kind = f"{how} · {entry.kind}"
                yield replace(entry, kind=kind, heading=heading, remarks=remarks, event=event, earlier=())

    def _state(self, status: pb.Status, kind: str, state: pb.State) -> Entry:
        word = self.words.name(pb.Facility, status.facility, "_UP" if state.up else "_DOWN")
        return self._said(state.statement, kind, heading=word, state=word)

    def _count(self, report: pb.Figure | pb.FigureStep) -> dict[str, Any]:
        return {"value": report.value, "qualifier": self.words.get(report.qualifier, report.qualifier)}

    def _amount(self, report: pb.Figure | pb.FigureStep) -> str:
        if report.qualifier == "feared":
            return self.words["feared amount"].format(report.value)
        return f"{self._count(report)['qualifier']} {report.value:,}".strip()

    def _said(self, claim: pb.Figure | pb.Need | pb.SummaryItem | pb.Statement, kind: str, **rest: Any) -> Entry:
        return Entry(
            kind,
            self.time(claim.create_time),
            claim.post_ids,
            claim.text,
            posts=claim.post_count,
            authors=claim.author_count,
            mark=self.words.name(Verdict, claim.verdict),
            **rest,
        )
