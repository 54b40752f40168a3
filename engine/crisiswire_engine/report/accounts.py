"""What a post says of one event, held against what is now believed of that event."""

import math
import re
from collections.abc import Hashable, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property

from crisiswire_engine.archive import Archive
from crisiswire_engine.facts.belief import CLOSE, FRACTION
from crisiswire_engine.facts.clues import clues_in, stories
from crisiswire_engine.facts.counts import BREAKDOWN, PARTIAL, SUBSET
from crisiswire_engine.facts.event import LINKED, Event
from crisiswire_engine.facts.events import Events
from crisiswire_engine.facts.figures import LIFETIME
from crisiswire_engine.facts.findings import findings_of
from crisiswire_engine.facts.ledger import Ledger
from crisiswire_engine.facts.records import Fact
from crisiswire_engine.facts.scene import Scene, moment
from crisiswire_engine.facts.trackers import FIGURES, STATUSES
from crisiswire_engine.labels import COUNTS, Standing, Tag
from crisiswire_engine.posts import Doc

ITEM_NUMBER = re.compile(r"^(?:[①-⑳❶-❿•]|\d\d?[、.．])")


@dataclass(frozen=True)
class Account:
    part: Doc
    """The post, or a digest's item about the event."""
    event: Event
    counts: list[Fact]
    states: list[Fact]
    linked: bool
    """Whether it names the event's hazard, a place of it or a hashtag."""

    @classmethod
    def of(cls, doc: Doc, ledger: Ledger, events: Events, asked: Event | None, archive: Archive) -> Account | None:
        """Of the event asked for, or else the largest that the post tells of."""
        scene = ledger.scene(doc)
        if story := _story(scene, [asked] if asked else events.all):
            scene = ledger.scene(archive.read(replace(doc.post, text=story)))
        found = [(finding, events.of(finding)) for finding in findings_of(scene, always=True)]
        told = [each for _, each in found if each and (not asked or each is asked)]
        if not (event := max(told, key=lambda each: each.size, default=None)):
            return None
        facts = [pair for finding, each in found if each is event for pair in finding.facts]
        counts = [fact for tracker, fact in facts if tracker == FIGURES and fact.standing <= Standing.FEARED]
        states = [fact for tracker, fact in facts if tracker == STATUSES]
        linked = any(event.fit(finding.clues, finding.terms, finding.time) > 0 for finding, _ in found)
        return cls(scene.doc, event, counts, states, linked)

    @cached_property
    def facts(self) -> set[Hashable]:
        """Two posts with the same give the same news. A total speaks for the parts beside it."""
        counts = [fact for fact in self.counts if not self._is_part(fact)] or self.counts
        keys: list[Hashable] = [(fact.kind, fact.value) for fact in counts]
        keys += [(self.event.trackers.statuses.key_of(fact), fact.value) for fact in self.states]
        return {(self.event.id, key) for key in keys}

    @cached_property
    def overtaken(self) -> bool:
        totals, written = self.event.trackers.figures.totals, moment(self.part.post)
        ages = [self.event.now - written > LIFETIME.get(Tag(kind), math.inf) for kind in self._spanned]
        # "Dozens dead" is older than a toll that has moved since.
        rough = (self._spanned & totals.keys()) - {fact.kind for fact in self.counts}
        return (
            (bool(ages) and all(ages))
            or any(step.time > written for kind in rough for step in totals[kind].steps[-1:])
            or any(map(self._is_old_count, self.counts))
            or any(map(self._is_old_state, self.states))
        )

    def is_vague(self, listed: Set[int]) -> bool:
        """Whether it speaks of a toll without the figure. `listed` are the posts behind the figures by place."""
        casualties = self.part.language.phrasing.casualties.items()
        spoken = self._spanned | {Tag[kind] for kind, words in casualties if re.search(words, self.part.folded)}
        exact = {f.kind for f in self.counts if not self._is_part(f) or f.traits & SUBSET or f.seq in listed}
        return bool((spoken - exact) & self.event.trackers.figures.totals.keys())

    @property
    def _spanned(self) -> set[int]:
        spans = self.part.study.spans
        return {span.tag for span in spans if span.tag in COUNTS and span.standing <= Standing.FEARED}

    def _is_part(self, count: Fact) -> bool:
        if count.value == self.event.trackers.figures.held(count.kind):
            return False
        return bool(count.traits & (PARTIAL | SUBSET) or (count.place and not self.event.principal(count.place)))

    def _is_old_count(self, count: Fact) -> bool:
        """A speaker's town is often taken for a count's place, so whatever its place, a count is old if it was once
        the total, or was most of a toll that has risen since."""
        figures = self.event.trackers.figures
        if count.kind not in figures.totals or count.value == (held := figures.held(count.kind)):
            return False
        if (count.value > held * CLOSE and figures.totals[count.kind].steps) or not self._is_part(count):
            return not count.traits & SUBSET
        if count.traits & (BREAKDOWN | SUBSET):
            return False
        steps = figures.totals[count.kind].steps
        if count.kind not in LIFETIME and count.value * FRACTION > held and steps and steps[-1].time > count.time:
            return True
        there = figures.places.get((count.kind, count.place[-1]))
        later = there and any(each.time > count.time and each.value > count.value * CLOSE for each in there.reports)
        earlier = (step.value for step in steps if step.value != held)
        return bool(later) or any(value / CLOSE <= count.value <= value * CLOSE for value in earlier)

    def _is_old_state(self, fact: Fact) -> bool:
        if not (course := self.event.trackers.statuses.course_of(fact)):
            return False
        latest = course.runs[-1]
        earlier = len(course.runs) > 1 and fact.time < latest.reports[0].time
        return latest.up != fact.value or earlier or course.lapsed(self.event.now)


def _story(scene: Scene, events: Sequence[Event]) -> str:
    """Of a digest, the item about the first of the events that it tells of. A list about one event stays whole."""
    items = list(stories(scene))
    clues = [clues_in(scene, item, scene.mentions) for item in items] if len(items) > 1 else []
    for event in events if clues else ():
        fits = [event.fit(each, b"", scene.time) for each in clues]
        if max(fits) >= LINKED and (fits[0] < LINKED or min(fits) < 0):
            return ITEM_NUMBER.sub("", scene.doc.cleaned[slice(*items[fits.index(max(fits))])])
    return ""
