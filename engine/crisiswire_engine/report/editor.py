"""Judges posts as lines against the stream's facts: whether each is wanted, still holds, and fits the report."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property

from crisiswire_engine.claims import reverses, supporters
from crisiswire_engine.facts.event import Event
from crisiswire_engine.facts.events import Events
from crisiswire_engine.facts.groups import outweighs
from crisiswire_engine.facts.ledger import Ledger
from crisiswire_engine.facts.scene import moment
from crisiswire_engine.facts.statuses import WARNING_LIFETIME
from crisiswire_engine.labels import Flag, Tag
from crisiswire_engine.pipeline import Line
from crisiswire_engine.posts import Doc
from crisiswire_engine.report.accounts import Account
from crisiswire_engine.report.briefing import Query
from crisiswire_engine.report.evidence import Evidence
from crisiswire_engine.report.merit import LEAST_WORTH
from crisiswire_engine.report.situation import Situation

MOSTLY = 0.8
APART_POWER, STRAY_POWER, NO_EVENT = 0.15, 1.0, 0.1
"""A line counts by its event's share of the main one's posts to such a power, or for so much if it is of no event."""
FEWEST_POSTS = 3
VAGUE = 0.05
LEAST_UNLINKED_WORTH = 1.25


class Editor:
    def __init__(
        self, query: Query, ledger: Ledger, events: Events, situations: Sequence[Situation], evidence: Evidence
    ) -> None:
        self.query, self._ledger, self._events, self._situations = query, ledger, events, situations
        self.evidence, self._asked = evidence, events.find(query.event)
        self._accounts: dict[Doc, Account | None] = {}
        self.known: Sequence[Doc] = ()
        """Posts from before the reader's cursor."""

    def event(self, doc: Doc) -> Event | None:
        return account.event if (account := self._account(doc)) else None

    def part(self, doc: Doc) -> Doc:
        return account.part if (account := self._account(doc)) else doc

    def facts(self, doc: Doc) -> set[Hashable]:
        return account.facts if (account := self._account(doc)) else set()

    def headlines(self) -> set[int]:
        """The posts that best state each event's current totals."""
        totals = (count for situation in self._situations for count in situation.totals)
        return {fact.seq for count in totals if not count.conflicting for fact in count.reports}

    def tolls(self) -> set[int]:
        """The posts that give the main event's dead, with which a report leads."""
        totals = (count for situation in self._situations[:1] for count in situation.totals[:1])
        return {fact.seq for count in totals if count.kind == Tag.DEAD for fact in count.reports}

    def worth(self, line: Line) -> float:
        """Of what the line shows, where editing left out much of its post."""
        doc = line.source
        if len(line.text) > MOSTLY * len(doc.cleaned):
            return doc.study.worth
        worths = doc.once(_worths)
        if line.text not in worths:
            worths[line.text] = self.evidence.archive.read(replace(doc.post, text=line.text)).study.worth
        return worths[line.text]

    def wanted(self, doc: Doc) -> bool:
        """Whether it is of the event asked for, and news to the reader. A reversal is news."""
        if self._asked and self.event(doc) is not self._asked:
            return False
        return all(self._overtaken(old, [doc]) for old in supporters(doc, self.known))

    def admits(self, doc: Doc, near: Sequence[Doc]) -> bool:
        """`near` are the candidates with much the same words."""
        return self.wanted(doc) and (self.query.as_reported or not self._overtaken(doc, near))

    def is_chatter(self, doc: Doc, worth: float) -> bool:
        account = self._account(doc)
        stray = any(event.hazard for event in self._events.all[:1]) and not (account and account.linked)
        return worth < (LEAST_UNLINKED_WORTH if stray else LEAST_WORTH)

    def weight(self, doc: Doc) -> float:
        """A few posts about the main event's own hazard are more often strays from it than a second event."""
        if not (account := self._account(doc)):
            return NO_EVENT if self._events.all else 1
        event, main = account.event, self._events.all[0]
        power = APART_POWER if event.hazard != main.hazard and event.size >= FEWEST_POSTS else STRAY_POWER
        return float((event.size / main.size) ** power * (VAGUE if account.is_vague(self._listed) else 1))

    def _overtaken(self, doc: Doc, near: Sequence[Doc]) -> bool:
        account = self._account(doc)
        if doc.post.seq in self._denied or (account and account.overtaken):
            return True
        if Flag.FORECAST in doc.study.flags and not doc.spans(Tag.DEAD):
            events = [account.event] if account else self._events.all
            if any(event.now - moment(doc.post) > WARNING_LIFETIME for event in events):
                return True
        # Where the reader found a state in both posts, the status board has already judged between them.
        contrary = [other for other in near if reverses(other, doc) and not all(map(self._has_state, (doc, other)))]
        if not contrary:
            return False
        ours, theirs = (list(map(self.evidence.report_of, side)) for side in ([doc, *supporters(doc, near)], contrary))
        if max(fact.time for fact in theirs) <= moment(doc.post):
            return not outweighs(ours, theirs)
        return outweighs(theirs, ours)

    def _has_state(self, doc: Doc) -> bool:
        return bool((account := self._account(doc)) and account.states)

    @cached_property
    def _listed(self) -> set[int]:
        return {fact.seq for situation in self._situations for count in situation.parts for fact in count.reports}

    @cached_property
    def _denied(self) -> set[int]:
        return {seq for situation in self._situations for seq in situation.denied}

    def _account(self, doc: Doc) -> Account | None:
        if doc not in self._accounts:
            self._accounts[doc] = Account.of(doc, self._ledger, self._events, self._asked, self.evidence.archive)
        return self._accounts[doc]


def _worths(_: Doc) -> dict[str, float]:
    return {}
