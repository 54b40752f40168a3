"""Judges a post as a line against the stream's facts: which event it is about, and whether it still holds."""

import math
import re
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from crisiswire_engine.claims import reverses, supporters
from crisiswire_engine.facts.belief import CLOSE
from crisiswire_engine.facts.clues import clues_in, stories
from crisiswire_engine.facts.counts import PARTIAL, SUBSET
from crisiswire_engine.facts.event import LINKED, Event
from crisiswire_engine.facts.events import Events
from crisiswire_engine.facts.figures import LIFETIME
from crisiswire_engine.facts.findings import findings_of
from crisiswire_engine.facts.groups import outweighs
from crisiswire_engine.facts.ledger import Ledger
from crisiswire_engine.facts.records import Fact
from crisiswire_engine.facts.scene import Scene, moment
from crisiswire_engine.facts.statuses import WARNING_LIFETIME
from crisiswire_engine.facts.trackers import FIGURES, STATUSES
from crisiswire_engine.labels import COUNTS, Flag, Standing, Tag
from crisiswire_engine.pipeline import Line
from crisiswire_engine.posts import Doc
from crisiswire_engine.report.briefing import Query
from crisiswire_engine.report.evidence import Evidence
from crisiswire_engine.report.merit import LEAST_WORTH
from crisiswire_engine.report.situation import Situation

MOSTLY = 0.8
APART_POWER, STRAY_POWER, NO_EVENT = 0.15, 0.5, 0.1
"""A line counts by its event's share of the main one's posts to such a power, or for so much if it is of no event."""
FEWEST_POSTS = 3
ITEM_NUMBER = re.compile(r"^(?:[①-⑳❶-❿•]|\d\d?[、.．])")
VAGUE = 0.05
LEAST_UNLINKED_WORTH = 1.25
"""Of a post that names neither the hazard, nor a place, nor a hashtag of its event."""


class Account(NamedTuple):
    """What a post, or its part about one event, says."""

    part: Doc
    event: Event | None
    counts: list[Fact]
    states: list[Fact]
    linked: bool


class Editor:
    def __init__(
        self, query: Query, ledger: Ledger, events: Events, situations: Sequence[Situation], evidence: Evidence
    ) -> None:
        self.query, self._ledger, self._events, self._situations = query, ledger, events, situations
        self.evidence, self._asked = evidence, events.find(query.event)
        self._accounts: dict[Doc, Account] = {}
        self.known: Sequence[Doc] = ()
        """Posts from before the reader's cursor."""

    def event(self, doc: Doc) -> Event | None:
        return self._account(doc).event

    def part(self, doc: Doc) -> Doc:
        return self._account(doc).part

    def facts(self, doc: Doc) -> set[Hashable]:
        """Two posts that are both current give the same news if they have the same facts."""
        _, event, counts, states, _ = self._account(doc)
        if not event:
            return set()
        wholes = [fact for fact in counts if not _is_part(fact, event)]
        totals = {
            (event.id, fact.kind, fact.value * (self.query.as_reported or not wholes)) for fact in wholes or counts
        }
        return {*totals, *((event.id, event.trackers.statuses.key_of(fact), fact.value) for fact in states)}

    def headlines(self) -> set[int]:
        """The posts that best state each event's current totals."""
        totals = (count for situation in self._situations for count in situation.totals)
        return {fact.seq for count in totals if not count.conflicting for fact in count.reports}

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
        return all(self.overtaken(old, [doc]) for old in supporters(doc, self.known))

    def admits(self, doc: Doc, near: Sequence[Doc]) -> bool:
        """`near` are the candidates with much the same words."""
        return self.wanted(doc) and (self.query.as_reported or not self.overtaken(doc, near))

    def is_chatter(self, doc: Doc, worth: float) -> bool:
        stray = any(event.hazard for event in self._events.all[:1]) and not self._account(doc).linked
        return worth < (LEAST_UNLINKED_WORTH if stray else LEAST_WORTH)

    def weight(self, doc: Doc) -> float:
        """How well the post fits a report of the stream's events."""
        part, event, counts, *_ = self._account(doc)
        if not event:
            return NO_EVENT if self._events.all else 1
        main = self._events.all[0]
        # A few posts about the main event's own hazard are more often strays from it than a second event.
        apart = event.hazard != main.hazard and event.size >= FEWEST_POSTS
        weight = float((event.size / main.size) ** (APART_POWER if apart else STRAY_POWER))
        # "Dozens dead" and "toll rises" are older or emptier than the figure.
        spoken = {
            Tag[kind] for kind, words in doc.language.phrasing.casualties.items() if re.search(words, part.folded)
        }
        spoken.update(span.tag for span in part.study.spans if span.tag in COUNTS and span.standing <= Standing.FEARED)
        exact = {
            fact.kind
            for fact in counts
            if not _is_part(fact, event) or fact.traits & SUBSET or fact.seq in self._listed
        }
        return weight * (VAGUE if (spoken - exact) & event.trackers.figures.totals.keys() else 1)

    def overtaken(self, doc: Doc, near: Sequence[Doc]) -> bool:
        _, event, counts, states, _ = self._account(doc)
        if doc.post.seq in self._denied:
            return True
        now = max((each.now for each in ([event] if event else self._events.all)), default=0)
        if Flag.FORECAST in doc.study.flags and not counts and now - moment(doc.post) > WARNING_LIFETIME:
            return True
        if counts and all(now - fact.time > LIFETIME.get(Tag(fact.kind), math.inf) for fact in counts):
            return True
        if event and (
            any(_is_old_count(fact, event) for fact in counts) or any(_is_old_state(fact, event) for fact in states)
        ):
            return True
        contrary = [other for other in near if reverses(other, doc) and not (states and self._account(other).states)]
        if not contrary:
            return False
        ours, theirs = [doc, *supporters(doc, near)], contrary
        if max(moment(other.post) for other in contrary) <= moment(doc.post):
            return not outweighs(*(list(map(self.evidence.report_of, side)) for side in (ours, theirs)))
        return outweighs(*(list(map(self.evidence.report_of, side)) for side in (theirs, ours)))

    @cached_property
    def _listed(self) -> set[int]:
        return {fact.seq for situation in self._situations for count in situation.parts for fact in count.reports}

    @cached_property
    def _denied(self) -> set[int]:
        return {seq for situation in self._situations for seq in situation.denied}

    def _account(self, doc: Doc) -> Account:
        if doc not in self._accounts:
            scene = self._ledger.scene(doc)
            if story := self._story(scene):
                scene = self._ledger.scene(self.evidence.archive.read(replace(doc.post, text=story)))
            found = [(finding, self._events.of(finding)) for finding in findings_of(scene, always=True)]
            events = [each for _, each in found if each and (not self._asked or each is self._asked)]
            event = max(events, key=lambda each: each.size, default=None)
            facts = [pair for finding, each in found if each is event for pair in finding.facts]
            counts = [fact for tracker, fact in facts if tracker == FIGURES and fact.standing <= Standing.FEARED]
            states = [fact for tracker, fact in facts if tracker == STATUSES]
            linked = any(event.fit(each.clues, each.terms, each.time) > 0 for each, _ in found) if event else False
            self._accounts[doc] = Account(scene.doc, event, counts, states, linked)
        return self._accounts[doc]

    def _story(self, scene: Scene) -> str:
        """Of a digest, the item about the largest event that it tells of. A list about one event stays whole."""
        items = list(stories(scene))
        for event in ([self._asked] if self._asked else self._events.all) if len(items) > 1 else ():
            fits = [event.fit(clues_in(scene, item, scene.mentions), b"", scene.time) for item in items]
            if max(fits) >= LINKED and (fits[0] < LINKED or min(fits) < 0):
                return ITEM_NUMBER.sub("", scene.doc.cleaned[slice(*items[fits.index(max(fits))])])
        return ""


def _worths(_: Doc) -> dict[str, float]:
    return {}


def _is_part(count: Fact, event: Event) -> bool:
    if count.value == event.trackers.figures.held(count.kind):
        return False
    return bool(count.traits & (PARTIAL | SUBSET) or (count.place and not event.principal(count.place)))


def _is_old_count(count: Fact, event: Event) -> bool:
    figures = event.trackers.figures
    held = figures.held(count.kind)
    if count.value == held or count.kind not in figures.totals:
        return False
    if count.value > held * CLOSE or not _is_part(count, event):
        return not count.traits & SUBSET
    if count.traits & (PARTIAL | SUBSET):
        return False
    there = figures.places.get((count.kind, count.place[-1]))
    later = there and any(each.time > count.time and each.value > count.value * CLOSE for each in there.reports)
    return bool(later) or any(
        step.value / CLOSE <= count.value <= step.value * CLOSE for step in figures.totals[count.kind].steps
    )


def _is_old_state(fact: Fact, event: Event) -> bool:
    if not (course := event.trackers.statuses.course_of(fact)):
        return False
    latest = course.runs[-1]
    earlier = len(course.runs) > 1 and fact.time < latest.reports[0].time
    return latest.up != fact.value or earlier or course.lapsed(event.now)
