"""Which of the counts that posts give to believe. docs/facts.md explains these rules to users."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from crisiswire_engine.facts.counts import BREAKDOWN, CORRECTION, CROWDED, PARTIAL, SUBSET, UNSURE
from crisiswire_engine.facts.records import HOUR, Fact, vouched
from crisiswire_engine.labels import Standing, Tag

CLOSE = 1.15
"""Values within this ratio of one another are the same news."""
LEAP = {1: 10.0, 2: 2.5}
SMALL_LEAP = 1.5
"""How far one voice can raise a figure that one, two, or more voices gave."""
LEAP_GROWS_IN = 12 * HOUR
SEVERAL, MOST_VOICES, CONSENSUS = 3, 5, 10
CORRECTION_WEIGHT, ECHO_WEIGHT = 3.0, 0.25
INJURED_TO_DEAD, OUTVOTED = 10, 4
FRACTION = 4
"""A count this many times smaller than another is more likely a part of it than a rival."""
HALF_LIFE = {Tag.MISSING: 8 * HOUR, Tag.TRAPPED: 3 * HOUR, Tag.EVACUATED: 96 * HOUR}
"""For the kinds that fall: how quickly a value's support fades once it is no longer reported."""
GUESS_HALF_LIFE = 6 * HOUR
"""The same for a value of any kind that some posts only feared."""


def is_close(value: int, other: int) -> bool:
    return other / CLOSE <= value <= other * CLOSE


def voices(facts: Iterable[Fact]) -> int:
    """One author is one voice, and so are all who pass on the same author or the same words."""
    if len(facts := list(facts)) < 2:
        return len(facts)
    return min(len({f.author for f in facts}), len({f.voice for f in facts}), len({f.wording for f in facts}))


@dataclass(slots=True)
class Value:
    """One value, with the reports that give it in order of time."""

    value: int
    reports: list[Fact]
    backers: list[Fact]
    """The reports of this value or a close one."""
    partial: bool
    feared: bool
    vouched: bool

    @property
    def first(self) -> int:
        return self.reports[0].time

    @property
    def last(self) -> int:
        return self.reports[-1].time


def values_of(facts: Iterable[Fact]) -> list[Value]:
    """Rising. A value that as many posts call a forecast, history, a subgroup or false is left out."""
    by_value = defaultdict(list)
    for fact in facts:
        by_value[fact.value].append(fact)
    values, sums = [], _sums(by_value)
    for value, given in sorted(by_value.items()):
        reports = [fact for fact in given if fact.standing <= Standing.FEARED and not fact.traits & SUBSET]
        is_vouched = vouched(reports)
        doubted = value in sums or (len(reports) < len(given) and _doubted(given, reports))
        if reports and (is_vouched or not doubted):
            partial = 3 * sum(bool(fact.traits & PARTIAL) for fact in reports) > len(reports)
            feared = 2 * sum(fact.standing == Standing.FEARED for fact in reports) >= len(reports)
            values.append(Value(value, reports, reports, partial, feared, is_vouched))
    for each in values:
        close = [other for other in values if is_close(other.value, each.value)]
        if len(close) > 1:
            each.backers = [fact for other in close for fact in other.reports]
    return values


def believe(kind: Tag, values: Sequence[Value]) -> Value | None:
    """The highest value that is credible and that later reports have not overturned."""
    credible: list[Value] = []
    for value in values:
        if value.vouched or not value.value or (_plausible(kind, value, credible) and not _only_a_fear(value, values)):
            credible.append(value)
    if anchors := [value for value in credible if value.vouched and not value.partial]:
        anchor = max(anchors, key=_last_vouched)
        credible = [value for value in credible if value is anchor or _succeeds(value, anchor)]
    for value in reversed(credible):
        lower = [rival for rival in credible if rival.value < value.value]
        if not _outvoted(value, lower) and not any(_overturns(kind, rival, value) for rival in lower):
            return value
    return None


def _sums(by_value: Mapping[int, list[Fact]]) -> set[int]:
    """What a post's toll and an earlier disaster's beside it add up to."""
    past = [given for given in by_value.values() if given[0].standing == Standing.PAST]
    return {
        given[0].value + fact.subject[0] for given in past for fact in given if fact.kind == Tag.DEAD and fact.subject
    }


def _doubted(given: list[Fact], reports: list[Fact]) -> bool:
    # A toll that a later post calls the earlier one was still true in its time.
    doubts = [fact for fact in given if fact not in reports]
    if vouched(doubts):
        return True
    return voices(doubts) * (1 if voices(doubts) == 1 and voices(reports) > 1 else 2) >= voices(reports)


def _leap(since: int, until: int) -> float:
    return 1 + max(until - since, 0) / LEAP_GROWS_IN


def _plausible(kind: Tag, value: Value, lower: list[Value]) -> bool:
    """A rise must be in proportion to its support, to the support of what it replaces, and to the time between."""
    backing = voices(value.backers)
    if all(fact.traits & UNSURE for fact in value.backers) and (backing < SEVERAL or kind != Tag.DEAD):
        return False
    if backing >= SEVERAL:
        return True
    crowded = value.reports[-1].traits & CROWDED
    if crowded and backing == 1 and value.reports[-1].traits & BREAKDOWN:
        return False
    authors, places = {fact.author for fact in value.backers}, {f.place for f in value.reports if f.place}
    anchors = [
        (each, others)
        for each in lower
        if each.value and (others := [fact for fact in each.reports if fact.author not in authors])
        if each.first <= value.first or len(each.backers) > 1
        if crowded or value.partial or not each.partial or 2 * sum(f.place in places for f in others) > len(others)
    ]
    if not anchors:
        firm = [f for f in value.backers if not f.traits & (UNSURE | PARTIAL) and f.standing < Standing.FEARED]
        return not crowded or (backing > 1 if kind == Tag.DEAD and not firm else bool(firm) and kind != Tag.TRAPPED)
    anchor, others = anchors[-1]
    if kind == Tag.INJURED and _in_step_with_the_dead(value, others):
        return True
    support = voices(fact for each, others in anchors if 2 * each.value >= anchor.value for fact in others)
    limit = (
        (CLOSE if support >= (MOST_VOICES if crowded else CONSENSUS) else LEAP.get(support, SMALL_LEAP))
        * backing**2
        * _leap(others[-1].time, value.first) ** (0.5 if crowded else 1)
    )
    # Evacuations grow by whole towns, and a toll of one or two says little about the next.
    return value.value <= max(anchor.value, 3) * limit * (10 if kind == Tag.EVACUATED else 1)


def _in_step_with_the_dead(value: Value, others: list[Fact]) -> bool:
    """Counts of the injured that never came with a death toll are of single sites, and a full report outranks them."""
    tolls = [fact.subject[0] for fact in value.reports if fact.subject and not fact.traits & PARTIAL]
    return not any(fact.subject for fact in others) and value.value <= INJURED_TO_DEAD * max(tolls, default=0)


def _only_a_fear(value: Value, values: Sequence[Value]) -> bool:
    counted = [each for each in values if not each.feared and not each.partial]
    return value.feared and bool(counted) and (voices(value.backers) < 2 or any(c.last >= value.first for c in counted))


def _last_vouched(value: Value) -> tuple[int, int]:
    return max(fact.time for fact in value.reports if fact.vouched), value.value


def _succeeds(value: Value, anchor: Value) -> bool:
    """What a trusted author or a person vouches for yields only to later reports by several."""
    since = _last_vouched(anchor)[0]
    later = [fact for fact in value.backers if fact.time > since and fact.value != anchor.value]
    within_reach = value.value <= anchor.value * SMALL_LEAP * _leap(since, value.last) ** 2
    return value.first > since and voices(later) >= SEVERAL and within_reach


def _outvoted(value: Value, lower: list[Value]) -> bool:
    """In a busy event a real rise soon spreads. One that most reports go on ignoring is an exaggeration."""
    if value.vouched or not value.reports[-1].traits & CROWDED:
        return False
    since = min(fact.time for fact in value.backers)
    rivals = (each for each in lower if not each.partial and each.value * CLOSE < value.value <= each.value * SEVERAL)
    against = voices(fact for each in rivals for fact in each.reports if fact.time > since)
    return against >= max(CONSENSUS, OUTVOTED * voices(value.backers))


def _overturns(kind: Tag, rival: Value, value: Value) -> bool:
    """Whether reports of a lower value, made since this one was first given, outweigh it."""
    if rival.last <= value.first:
        return False
    later = [fact for fact in rival.backers if fact.time > value.first and fact.value < value.value]
    corrects = any(fact.traits & CORRECTION for fact in later)
    if rival.partial and not (corrects and rival.reports[-1].place == value.reports[-1].place):
        return False
    if not (corrects or kind in HALF_LIFE or rival.value * CLOSE < value.value) or (rival.value == 1 and not corrects):
        return False
    if rival.value and not corrects and later[-1].traits & CROWDED and voices(later) == 1 < voices(value.backers):
        return False
    turn = min(fact.time for fact in later)
    backers = [fact for fact in value.backers if fact.value > rival.value and fact not in later]
    before, since = [f for f in backers if f.time <= turn], [f for f in backers if f.time > turn]
    weight = voices(later) * (1 if corrects or rival.first > value.first else ECHO_WEIGHT)
    if corrects:
        weight += CORRECTION_WEIGHT - 1
    elif not rival.value:
        weight *= 2
    elif rival.value * FRACTION < value.value:
        weight *= 0 if kind == Tag.EVACUATED else 1 / SEVERAL
    backing = float(min(voices(before), MOST_VOICES))
    guessed = any(fact.standing == Standing.FEARED for fact in value.reports)
    if half_life := HALF_LIFE.get(kind, GUESS_HALF_LIFE * guessed):
        backing *= 0.5 ** ((rival.last - max(fact.time for fact in before)) / half_life)
    return weight > backing + voices(since)
