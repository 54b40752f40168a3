"""A stream's events: which one a post belongs to, when there is a new one, and when two are the same."""

import math
from collections.abc import Iterable

from msgspec import field

from crisiswire_engine.facts.belief import CLOSE
from crisiswire_engine.facts.event import CROWD, LINK, Event
from crisiswire_engine.facts.findings import Finding
from crisiswire_engine.facts.records import DAY, Fact, Record
from crisiswire_engine.facts.trackers import FIGURES

MOST_EVENTS = 32
ANOTHER_EVENT = -1.0
SIZE_WEIGHT, ECHO, TELLING_COUNT = 0.35, 2.0, 20


class Events(Record):
    all: list[Event] = field(default_factory=list)
    """The largest, and so the main one, first."""

    def find(self, event_id: str) -> Event | None:
        return next((event for event in self.all if event_id == event.id or event_id in event.aliases), None)

    def of(self, finding: Finding) -> Event | None:
        """The event that fits best, unless the post is about none of them."""
        return self._best(finding)[0]

    def add(self, finding: Finding, facts: Iterable[tuple[int, Fact]]) -> Event | None:
        clues = finding.clues
        event, fit = self._best(finding)
        if not event:
            if finding.copy or (self.all and not (clues.hazards and (clues.spots or clues.storm or clues.tags))):
                return None
            if any(_retells(finding, each) for each in self.all):
                return None
            event = self._found(finding)
        event.add(finding, facts, fit)
        if not finding.copy and (event.findings.bit_count() == 1 or event.findings % 64 == 0):
            event = self._merge(event)
        if event is not self.all[0] and event.size > self.all[self._rank(event) - 1].size:
            self.all.sort(key=lambda each: -each.size)
        return event

    def inherit(self, earlier: Events) -> None:
        """Take over the ids of the same events as they were worked out from other posts."""
        heirs: set[int] = set()
        for old in earlier.all:
            profile = old.profile()
            fits = [(event.id == old.id, event.fit(profile, b"", old.now), event.size) for event in self.all]
            if fits and (max(fits)[0] or max(fits)[1] > 0):
                at = fits.index(max(fits))
                heir, ids = self.all[at], [old.id, *old.aliases]
                if at not in heirs:
                    heirs.add(at)
                    heir.id, ids = old.id, [heir.id, *old.aliases]
                heir.aliases = [each for each in dict.fromkeys([*heir.aliases, *ids]) if each != heir.id]

    def _rank(self, event: Event) -> int:
        return next(at for at, each in enumerate(self.all) if each is event)

    def _best(self, finding: Finding) -> tuple[Event | None, float]:
        """An event that the post is linked to comes before any that it only fits."""
        places = {region for spot in finding.clues.spots for region in spot.where[1:] or spot.where}
        touched = [event for event in self.all if event.touches(places, finding.clues, finding.terms)]
        best = _best_of(touched, finding)
        return best if best[1] > LINK or len(touched) == len(self.all) else _best_of(self.all, finding)

    def _found(self, finding: Finding) -> Event:
        if len(self.all) >= MOST_EVENTS:
            self.all.remove(min(self.all, key=lambda each: math.log2(each.size) + each.latest[0] / (7 * DAY)))
        name = f"e{finding.seq}"
        while self.find(name):
            name += "b"
        self.all.append(event := Event(name, finding.time, (finding.time, finding.author, finding.time)))
        return event

    def _merge(self, event: Event) -> Event:
        """An event is part of a larger one if its typical post would be firmly linked to that."""
        for other in list(self.all):
            if other is not event:
                large, small = (other, event) if other.size >= event.size else (event, other)
                if large.fit(small.profile(), b"", small.now) >= LINK:
                    large.absorb(small)
                    self.all = [each for each in self.all if each is not small]
                    event = large
        return event


def _best_of(events: list[Event], finding: Finding) -> tuple[Event | None, float]:
    best, best_fit, best_score = None, 0.0, -math.inf
    for event in events:
        prior = SIZE_WEIGHT * math.log(event.size or 1)
        if best and best_fit > LINK + 1 and best.size > 8 * event.size:
            break  # None could fit so much better as to make up for its size.
        fit = event.fit(finding.clues, finding.terms, finding.time)
        echo = _echoes(finding, event)
        if fit + (echo > ECHO) * ECHO >= ANOTHER_EVENT and (score := fit + prior + echo) > best_score:
            best, best_fit, best_score = event, fit, score
    return best, best_fit


def _retells(finding: Finding, event: Event) -> bool:
    """A large event's hazard and toll, beside a far place, are that event's: the place is a paper's or a mourner's."""
    if event.findings <= CROWD or event.hazard not in finding.clues.hazards:
        return False
    figures = event.trackers.figures
    return any(at == FIGURES and figures.has_been(fact.kind, fact.value) for at, fact in finding.facts)


def _echoes(finding: Finding, event: Event) -> float:
    """A count near an event's own is evidence for it. The very same, if large, outweighs a foreign place."""
    echo = 0.0
    for tracker, fact in finding.facts:
        if tracker == FIGURES and (held := event.trackers.figures.held(fact.kind)):
            if fact.value == held > TELLING_COUNT and held % 10:
                return ECHO + 1
            echo = max(echo, ECHO * (fact.value / (2 * CLOSE) <= held <= fact.value * 2))
    return echo
