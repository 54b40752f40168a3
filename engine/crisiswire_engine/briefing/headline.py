"""Decides which of the reported values is current, by going through the reports in time order."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from crisiswire_engine.briefing.ledger import Wording
from crisiswire_engine.briefing.sightings import Sample
from crisiswire_engine.briefing.toll_grammar import Tone

FADING = 0.9
"""What a report keeps of its weight each time that a newer one comes."""
VERIFIED_WEIGHT = 6.0
OFFICIAL_WEIGHT = 1.5
CORROBORATED = 2.0
ESTABLISHED = 3.0
LEAP, WILD = 2.5, 10.0
"""Ratios to the current value, after adding SMALL_TOLL to both: small tolls multiply easily."""
SMALL_TOLL = 3
BOUNDS = ("at least", "more than", "about")
DENIED, REVISED, RISING, OFFICIAL, ROUGH = (tone.value for tone in Tone)


class Report(NamedTuple):
    """A wording, dated by its first post: copies that come later are not news."""

    first: Sample
    value: int
    wording: Wording
    verified: bool

    @property
    def weight(self) -> float:
        if self.verified:
            return VERIFIED_WEIGHT
        tone = self.wording.tone
        passed_on = min(math.log2(max(self.wording.sightings.authors, 1)) / 3, 1)
        return ((OFFICIAL_WEIGHT if tone & OFFICIAL else 1) + passed_on) * (0.6 if tone & ROUGH else 1)


@dataclass
class Standing:
    total: float = 0
    recent: float = 0
    revised: float = 0
    turn: int = 0
    """When `recent` was brought up to date."""
    since: int = 0
    """The turn of its first report."""
    verified: bool = False
    rising: bool = False
    replaced: bool = False


def ratio(value: int, other: int) -> float:
    return (value + SMALL_TOLL) / (other + SMALL_TOLL)


class Contest:
    """Tolls mostly rise. So a higher value needs little support unless it leaps, and a lower one needs a stated
    correction, or else clearly more support of late and never to have been replaced before."""

    def __init__(self, reports: list[Report], *, falling: bool) -> None:
        """`falling` is for counts that go down as people are found."""
        self._falling = falling
        self.steps: list[Report] = []
        self.standings: defaultdict[int, Standing] = defaultdict(Standing)
        self._turn = 0
        self.refuted = _refuted(reports)
        self.reports = [r for r in reports if r.value not in self.refuted and not r.wording.tone & DENIED]
        self.reports.sort(key=lambda report: (report.first, report.value))
        heard = set()
        for report in self.reports:
            voice = report.value, report.first[2], report.wording.tone & REVISED, report.verified
            if voice not in heard:
                heard.add(voice)
                self._hear(report)

    def _recent(self, standing: Standing) -> float:
        return standing.recent * FADING ** (self._turn - standing.turn)

    def _hear(self, report: Report) -> None:
        self._turn += 1
        standing, weight, tone = self.standings[report.value], report.weight, report.wording.tone
        standing.recent, standing.turn = self._recent(standing) + weight, self._turn
        standing.since = standing.since or self._turn
        standing.total += weight
        standing.revised += weight * bool(tone & REVISED)
        standing.verified |= report.verified
        standing.rising |= bool(tone & RISING)
        if not self.steps:
            self.steps.append(report)
            return
        value = self.steps[-1].value
        current = self.standings[value]
        if report.value > value and self._rises(report, standing, current):
            self._replace(report, current)
        elif report.value < value and self._falls(report, standing, current):
            if current.total < CORROBORATED and not standing.revised:
                self.steps.pop()
            for higher, other in self.standings.items():
                if higher > report.value:
                    other.recent, other.replaced = 0, bool(standing.revised) or other.replaced
            self._replace(report, current)

    def _replace(self, report: Report, current: Standing) -> None:
        current.replaced, current.recent = True, 0
        new = self.standings[report.value]
        new.replaced, new.revised = False, 0
        if not self.steps or self.steps[-1].value != report.value:
            self.steps.append(report)

    def _rises(self, report: Report, new: Standing, current: Standing) -> bool:
        if report.verified:
            return not (new.replaced and current.verified and not report.wording.tone & RISING)
        leap = ratio(report.value, self.steps[-1].value)
        if new.replaced:
            corrected = self.steps[-1].wording.tone & REVISED
            return not corrected and new.recent >= max(CORROBORATED, self._recent(current))
        if leap > WILD:
            return new.recent >= max(min(ESTABLISHED, current.total), CORROBORATED)
        if leap > LEAP:
            needed = min(CORROBORATED - 0.3, current.total + 0.1)
            return new.recent >= needed or (new.rising and current.total < CORROBORATED)
        if report.wording.tone & RISING or current.total < ESTABLISHED:
            return new.recent >= min(1, current.total)
        return new.recent >= max(OFFICIAL_WEIGHT, self._recent(current) / 3)

    def _falls(self, report: Report, new: Standing, current: Standing) -> bool:
        if report.wording.tone & REVISED:
            return new.revised >= min(ESTABLISHED if current.verified else OFFICIAL_WEIGHT, current.total)
        if report.verified:
            return not new.replaced or (current.total < CORROBORATED and not current.rising)
        if current.verified:
            return False
        if current.total < CORROBORATED and not current.rising:
            return new.recent > current.total * (CORROBORATED if new.replaced else 1)
        rounded = report.wording.qualifier in BOUNDS and report.value >= 0.75 * self.steps[-1].value
        if rounded or (new.replaced and (current.rising or current.total >= 2 * ESTABLISHED)):
            return False
        if self._falling and not new.replaced:
            return new.recent >= max(min(OFFICIAL_WEIGHT, current.total), self._recent(current) / 2)
        return new.recent >= max(ESTABLISHED, 2 * self._recent(current))

    def rivals(self) -> list[int]:
        """Other values that are still being reported and that the headline does not explain, strongest first."""
        headline = self.steps[-1].value
        current = self.standings[headline]
        bounds = {report.value for report in self.reports if report.wording.qualifier in BOUNDS}
        rivals = [
            value
            for value, standing in self.standings.items()
            if value != headline
            and not standing.replaced
            and not self.is_wild(value)
            and (standing.turn >= current.since or standing.total >= current.total)
            and self._recent(standing) >= self._recent(current) / 10
            and (value > headline or standing.revised or (standing.turn >= current.since and value not in bounds))
        ]
        return sorted(rivals, key=lambda value: -self._recent(self.standings[value]))

    def is_wild(self, value: int) -> bool:
        headline = self.steps[-1].value
        return ratio(value, headline) > WILD and self.standings[headline].total >= CORROBORATED


def _refuted(reports: list[Report]) -> set[int]:
    """The values that are denied at least as strongly as they are stated."""
    stated, denied = defaultdict[int, dict[int, float]](dict), defaultdict[int, dict[int, float]](dict)
    for report in reports:
        (denied if report.wording.tone & DENIED else stated)[report.value][report.first[2]] = report.weight
    return {
        value
        for value, denials in denied.items()
        if sum(denials.values()) >= max(OFFICIAL_WEIGHT, sum(stated[value].values()))
    }
