"""One event: what its posts have said of where and what it is, and how well another post fits that."""

import sys
from collections.abc import Hashable, Iterable, Set
from itertools import product

from msgspec import field, structs

from crisiswire_engine.facts.clues import Clues, Spot
from crisiswire_engine.facts.counts import CROWDED, INNER, NARROW, UNSURE
from crisiswire_engine.facts.findings import Finding
from crisiswire_engine.facts.records import DAY, NOWHERE, Fact, Record, Stretch, Where
from crisiswire_engine.facts.trackers import FIGURES, Trackers

FOLLOWS = {
    "earthquake": {"tsunami", "landslide", "avalanche", "collapse"},
    "tsunami": {"earthquake", "flood"},
    "storm": {"flood", "landslide", "tornado", "collapse", "avalanche"},
    "tornado": {"storm", "collapse"},
    "flood": {"storm", "landslide", "collapse"},
    "landslide": {"flood", "storm", "collapse", "earthquake"},
    "avalanche": {"storm", "earthquake", "landslide"},
    "fire": {"explosion", "collapse", "heat"},
    "eruption": {"earthquake", "tsunami", "landslide", "explosion"},
    "explosion": {"fire", "attack", "collapse", "crash"},
    "attack": {"explosion", "fire"},
    "collapse": {"earthquake", "explosion", "fire", "landslide"},
    "crash": {"fire", "explosion"},
}
"""The hazards that come with each."""
SIDE_INCIDENTS = {"avalanche", "landslide", "collapse", "crash", "tornado"}
WIDE_HAZARDS = {"earthquake", "storm", "flood", "tsunami"}

MOST_CLUES, MOST_ALIASES = 96, 32
LINK, LINKED, FAR, CONFLICT = 3.0, 2.0, -2.75, -3.0
YOUNG, CROWD, OLD = 8, 40, 64
QUIET = 30 * DAY
AROUND = list(product((-1, 0, 1), repeat=2))


class Naming(Record):
    """How many posts have a name, and where the first has it."""

    posts: int
    seq: int
    words: Stretch
    where: Where = ()


class Event(Record):
    id: str
    start: int
    latest: tuple[int, int, int]
    """The latest time, its author, and the latest time of any other author."""
    aliases: list[str] = field(default_factory=list)
    sampled: int = 0
    findings: int = 0
    placed: int = 0
    hazards: dict[str, int] = field(default_factory=dict)
    tags: dict[int, int] = field(default_factory=dict)
    regions: dict[int, int] = field(default_factory=dict)
    """How many posts name each place, or one inside it."""
    cells: dict[tuple[int, int], int] = field(default_factory=dict)
    storms: dict[int, Naming] = field(default_factory=dict)
    places: dict[int, Naming] = field(default_factory=dict)
    inner: dict[int, int] = field(default_factory=dict)
    """How many counts were given for each place as a part of something larger."""
    # What follows from those counts.
    hazard: str = ""
    storm_name: int = 0
    located: bool = False
    """Some of its places are in the gazetteer."""
    trackers: Trackers = field(default_factory=Trackers)

    @property
    def size(self) -> int:
        return max(self.sampled, self.findings)

    @property
    def now(self) -> int:
        """No single author can move an event's clock by more than a day."""
        return min(self.latest[0], self.latest[2] + DAY)

    @property
    def storm(self) -> Naming | None:
        return self.storms.get(self.storm_name)

    def top_places(self, most: int) -> list[Naming]:
        return sorted(self.places.values(), key=lambda naming: -naming.posts)[:most]

    def principal(self, place: Where) -> bool:
        """Whether a count for this place may be the whole event's: it is, or holds, the place that most posts name.

        A place that is much talked of, but whose counts are given as parts, is passed over.
        """
        key, inner = place[-1], self.inner
        if key not in inner and 3 * self.regions.get(key, 0) > 2 * self.placed:
            return True
        top, most = None, 0
        for each, naming in self.places.items():
            if naming.posts > most and 8 * inner.get(each, 0) < naming.posts:
                top, most = naming, naming.posts
        return not top or key in top.where

    def touches(self, places: Set[int], clues: Clues, terms: bytes) -> bool:
        """A quick test for a place, hashtag or storm's name in common."""
        if not (self.regions.keys().isdisjoint(places) and self.tags.keys().isdisjoint(clues.tags)):
            return True
        return bool(self.storms) and self._names_its_storm(clues, terms)

    def fit(self, clues: Clues, terms: bytes, time: int) -> float:
        """Above zero where the evidence is for this event, and below where it is for another."""
        score = self._hazard_fit(clues.hazards) + self._place_fit(clues.spots)
        if clues.hazards and self.hazard not in clues.hazards and not self.located and any(map(_is_wide, clues.spots)):
            score += CONFLICT / 2 - 0.5  # Nothing ties this place to the event yet. If it is the same, they will merge.
        if self.storms and self._names_its_storm(clues, terms):
            score += LINK + 2
        elif clues.storm:
            score += CONFLICT if self.storm else CONFLICT / 2 - 1
        if clues.tags and any(self._common(self.tags.get(tag, 0)) for tag in clues.tags):
            score += LINK
        return score + (3 * CONFLICT if time > self.latest[0] + QUIET or time < self.start - QUIET else 0)

    def profile(self) -> Clues:
        """The clues of a typical post."""
        spots = tuple(Spot(naming.where, naming.words, None) for naming in self.top_places(1))
        storm = self.storm_name
        tags = [tag for tag, posts in self.tags.items() if 2 * posts >= self.findings]
        return Clues((self.hazard,) if self.hazard else (), storm, (0, 0), tuple(tags), spots)

    def add(self, finding: Finding, facts: Iterable[tuple[int, Fact]], fit: float) -> None:
        """Only a post that is linked to the event says where it is, or chance would draw in other events."""
        self.sampled += finding.posts
        self._tick(finding.time, finding.author)
        if finding.copy:
            return
        clues = finding.clues
        self.findings += 1
        linked = fit >= LINKED or (fit >= 0 and self.findings <= YOUNG)
        if (linked and not _is_list(clues)) or not self.placed:
            self._learn(clues, finding.seq)
        trackers = self.trackers.each()
        for tracker, fact in facts:
            trackers[tracker].add(self._scoped(fact, clues) if tracker == FIGURES else fact)

    def _learn(self, clues: Clues, seq: int) -> None:
        _count(self.hazards, clues.hazards)
        _count(self.tags, clues.tags)
        if clues.spots:
            self.placed += 1
            _count(self.regions, dict.fromkeys(region for spot in clues.spots for region in spot.where))
            _count(self.cells, dict.fromkeys(spot.cell for spot in clues.spots if spot.cell))
            for spot in clues.spots:
                _name(self.places, spot.where[-1], Naming(1, seq, spot.words, spot.where))
        if clues.storm:
            _name(self.storms, clues.storm, Naming(1, seq, clues.storm_words))
        if self.findings < OLD or not self.findings % YOUNG:
            self._conclude()

    def _conclude(self) -> None:
        """A named storm is one, whatever its floods do."""
        posts, name = max(((naming.posts, name) for name, naming in self.storms.items()), default=(0, 0))
        self.storm_name = name if 10 * posts >= self.findings else 0
        most_named = max(self.hazards, key=self.hazards.__getitem__, default="")
        self.hazard = "storm" if name and 4 * posts >= self.findings else most_named
        self.located = any(region > 0 for region in self.regions)

    def _scoped(self, count: Fact, clues: Clues) -> Fact:
        """The count, marked if it is of a smaller place or of a side incident."""
        traits, main = count.traits & ~NARROW | CROWDED * (self.findings > CROWD), self.hazard
        if clues.hazards and SIDE_INCIDENTS.issuperset(clues.hazards) and main in WIDE_HAZARDS:
            traits |= INNER
        if traits & CROWDED and count.place and self._astray(count.place, clues):
            return structs.replace(count, place=(), place_words=NOWHERE, traits=traits | NARROW | UNSURE)
        if count.place and traits & INNER:
            _count(self.inner, count.place[-1:])
        # In a small event, word that all are found is taken to be of all.
        if count.place and (count.value or traits & CROWDED) and not self.principal(count.place):
            traits |= NARROW
        return count if traits == count.traits else structs.replace(count, traits=traits)

    def _astray(self, place: Where, clues: Clues) -> bool:
        """The post is about the event, but this count's place has nothing to do with it."""
        spot = next((spot for spot in clues.spots if spot.where == place), None)
        if not spot or place[0] < 0 or clues.storm:
            return False
        return self._spot_fit(spot) < (0 if self.hazard in clues.hazards else LINKED)

    def absorb(self, other: Event) -> None:
        self.aliases = [*self.aliases, other.id, *other.aliases][:MOST_ALIASES]
        self.sampled, self.findings = self.sampled + other.sampled, self.findings + other.findings
        self.placed += other.placed
        self._tick(other.start, 0)
        self._tick(other.latest[2], 0)
        self._tick(*other.latest[:2])
        for name in "hazards", "tags", "regions", "cells":
            for key, posts in getattr(other, name).items():
                _count(getattr(self, name), [key], posts)
        for mine, theirs in (self.storms, other.storms), (self.places, other.places):
            for key, naming in theirs.items():
                _name(mine, key, naming)
        self._conclude()
        typical = other.profile()
        for at, (tracker, part) in enumerate(zip(self.trackers.each(), other.trackers.each(), strict=True)):
            for fact in part.facts():
                tracker.add(self._scoped(fact, typical) if at == FIGURES else fact)

    def _tick(self, time: int, author: int) -> None:
        latest, by, second = self.latest
        self.start = min(self.start, time)
        if time >= latest:
            self.latest = time, author, second if author == by else latest
        elif author != by and time > second:
            self.latest = latest, by, time

    def _names_its_storm(self, clues: Clues, terms: bytes) -> bool:
        for name, naming in self.storms.items():
            if self._common(naming.posts) and (name == clues.storm or name.to_bytes(8, sys.byteorder) in terms):
                return True
        return False

    def _common(self, posts: int) -> bool:
        return 25 * posts >= self.findings

    def _hazard_fit(self, hazards: tuple[str, ...]) -> float:
        if not hazards or not self.hazards:
            return 0
        main = self.hazard
        if main in hazards:
            return 1.5
        if any(4 * self.hazards.get(hazard, 0) >= self.findings for hazard in hazards):
            return 0.5
        return 0 if FOLLOWS.get(main, set()).intersection(hazards) else CONFLICT

    def _place_fit(self, spots: tuple[Spot, ...]) -> float:
        if not spots or not self.placed:
            return 0
        best = CONFLICT
        for spot in spots:
            if (best := max(best, self._spot_fit(spot))) == LINK:
                break
        return best

    def _spot_fit(self, spot: Spot) -> float:
        regions, where, often = self.regions, spot.where, self.placed / 12
        if where[0] < 0:
            return LINK if regions.get(where[0], 0) >= often else 1 if where[0] in regions else -0.5
        if (at_home := regions.get(where[0], 0)) < often:
            return CONFLICT if self.located else -0.5
        if len(where) == 1:
            return LINK if 3 * at_home >= self.placed else 1
        if any(regions.get(region, 0) >= often for region in where[1:]):
            return LINK
        if spot.cell:
            row, column = spot.cell
            if sum([self.cells.get((row + i, column + j), 0) for i, j in AROUND]) >= often:
                return LINK - 1
        return 1 if 3 * sum(self.cells.values()) < at_home else FAR


def _is_list(clues: Clues) -> bool:
    return len(clues.hazards) > 1 and len({spot.where[:2] for spot in clues.spots if len(spot.where) > 1}) > 1


def _is_wide(spot: Spot) -> bool:
    return spot.where[0] > 0 and len(spot.where) <= 2


def _count[Key: Hashable](counts: dict[Key, int], keys: Iterable[Key], posts: int = 1) -> None:
    for key in keys:
        counts[key] = counts.get(key, 0) + posts
    if len(counts) > MOST_CLUES:
        for key in sorted(counts, key=counts.__getitem__)[: MOST_CLUES // 3]:
            del counts[key]


def _name(names: dict[int, Naming], key: int, naming: Naming) -> None:
    if key in names:
        names[key].posts += naming.posts
        return
    names[key] = naming
    if len(names) > MOST_CLUES:
        for rare in sorted(names, key=lambda key: names[key].posts)[: MOST_CLUES // 3]:
            del names[rare]
