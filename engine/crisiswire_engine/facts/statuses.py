"""Roads, power, shelters, orders and the like: the state of each, since when, and its earlier states."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from crisiswire_engine.facts.groups import Groups, Key, essential, outweighs
from crisiswire_engine.facts.records import DAY, Fact, Stretch
from crisiswire_engine.facts.scene import Scene, name_key
from crisiswire_engine.labels import FACILITIES, Flag, Span, Tag

MOST_STATES = 4
NAMELESS = name_key("")
UTILITIES = {Tag.POWER, Tag.WATER, Tag.PHONES}
PLACE_IN_NAME, WARNING, CHATTER = 1, 2, 4
"""A status's traits."""
LEAST_WORTH = 1.25
"""A state in a post of less worth, such as a joke about school, is shown only once another post reports it."""
WARNING_LIFETIME = DAY
"""Few people post that a warning is over, so it leaves the board once it has gone unreported for so long."""


class Run(NamedTuple):
    """The reports of one state."""

    reports: list[Fact]
    decisive: Fact
    """The one from which the state was believed."""

    @property
    def up(self) -> bool:
        return bool(self.decisive.value)


class Course(NamedTuple):
    """What became of one thing."""

    runs: list[Run]
    doubts: list[Fact]
    """Later reports of the opposite state, too few to be believed."""

    @classmethod
    def of(cls, reports: list[Fact]) -> Course:
        runs, doubts = [Run([reports[0]], reports[0])], list[Fact]()
        for fact in reports[1:]:
            doubts = [doubt for doubt in doubts if fact.time - doubt.time <= DAY]
            if fact.value == runs[-1].decisive.value:
                runs[-1].reports.append(fact)
                if fact.vouched:
                    doubts = []
            elif outweighs(doubts := [*doubts, fact], runs[-1].reports):
                runs.append(Run(doubts, fact))
                doubts = []
        return cls(runs, doubts)

    def lapsed(self, now: int) -> bool:
        last = self.runs[-1].reports[-1]
        return bool(last.value and last.traits & WARNING) and now - last.time > WARNING_LIFETIME


def extract_statuses(scene: Scene) -> Iterator[Fact]:
    """What a call lacks is no status. "The route" is the road that its post has already named."""
    doc, told = scene.doc, set[tuple[Tag, bool]]()
    for span in doc.study.spans:
        if span.tag in FACILITIES and Flag.CALL not in doc.study.flags:
            fact = _status(scene, span)
            again = (span.tag, span.up) in told and fact.subject[0] == NAMELESS and span.tag not in UTILITIES
            # Power that is back for some is still out for the rest.
            partial = (
                span.up
                and span.tag in UTILITIES
                and doc.language.phrasing.partly.search(doc.folded, *scene.sentence(fact.words))
            )
            if not again and not partial:
                told.add((span.tag, span.up))
                yield fact


def _status(scene: Scene, span: Span) -> Fact:
    """`subject` has the thing's name, and its name less any place in it."""
    words = span.start, span.end
    inner = [each.words for each in scene.mentions if span.start <= each.words[0] < span.end]
    names, place = [_name(scene, span.tag, words, dropped) for dropped in ([], inner)], scene.place_of(words)
    traits = PLACE_IN_NAME * bool(place and place.words in inner) | CHATTER * (scene.doc.study.worth < LEAST_WORTH)
    traits |= WARNING * (span.tag == Tag.ORDER and names[0].startswith("warning"))
    # To say wrongly that an order is over would be dangerous, so that takes a word which says so.
    doc = scene.doc
    up = span.up or (span.tag == Tag.ORDER and not doc.language.words.lifted.search(doc.folded, *scene.sentence(words)))
    return scene.fact(span.tag, int(up), words, place, subject=tuple(map(name_key, names)), traits=traits)


class Statuses(Groups):
    extract = staticmethod(extract_statuses)

    def add(self, fact: Fact) -> None:
        self.file(self.key_of(fact), fact)

    def key_of(self, fact: Fact) -> Key:
        """Where reports of the same thing are, or would be."""
        key = fact.kind, fact.subject[1], *fact.place[-1:]
        if key in self.groups:
            return key
        alike = [other for other, group in self.groups.items() if other[0] == fact.kind and _may_be(fact, group[0])]
        return alike[0] if len(alike) == 1 else key

    def course_of(self, fact: Fact) -> Course | None:
        reports = self.groups.get(self.key_of(fact))
        return Course.of(reports) if reports else None

    def thinned(self, group: list[Fact]) -> list[Fact]:
        runs, doubts = Course.of(group)
        kept = [fact for run in runs[-MOST_STATES:] for fact in (*essential(run.reports), run.decisive)]
        return sorted(dict.fromkeys([*kept, *essential(doubts)]), key=lambda fact: fact.time)


def _may_be(fact: Fact, other: Fact) -> bool:
    """For two reports that do not give the same name and place. A part of an area is never taken for the whole."""
    named = fact.subject[0] == other.subject[0] != NAMELESS and fact.kind != Tag.ORDER
    if not fact.place or not other.place:
        alone = fact.kind in (Tag.AIRPORT, Tag.ORDER) or not fact.place
        return named or (alone and fact.subject[1] == other.subject[1])
    nested = fact.place[-1] in other.place or other.place[-1] in fact.place
    return named and (nested or bool((fact.traits | other.traits) & PLACE_IN_NAME))


def _name(scene: Scene, kind: Tag, words: Stretch, dropped: list[Stretch]) -> str:
    if kind in UTILITIES:
        return ""
    language, (start, end) = scene.doc.language, words
    name = scene.doc.folded[start:end]
    if kind == Tag.ORDER:
        for order, pattern in language.phrasing.orders.items():
            if re.search(pattern, name):
                return order + ("".join(language.words.hazards_in(name)[:1]) if order == "warning" else "")
    for first, last in reversed(dropped):
        name = name[: first - start] + name[last - start :]
    return language.phrasing.common_nouns.sub("", name)
