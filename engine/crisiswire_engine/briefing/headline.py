"""Decides which of the reported values is current, by going through the reports in time order."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from crisiswire_engine.briefing.ledger import Wording
from crisiswire_engine.briefing.sightings import Sample
from crisiswire_engine.briefing.toll_cues import DENIED, OFFICIAL, REVISED, RISING, ROUGH, TOTAL

FADING = 0.9
"""What a report keeps of its weight each time that a newer one comes."""
VERIFIED_WEIGHT = 6.0
OFFICIAL_WEIGHT = 1.5
LEAST_TWO = 1.7
"""Two reports a few turns apart weigh this much, and one unofficial report with few copies does not."""
CORROBORATED = 2.0
ESTABLISHED = 3.0
STEP, LEAP, WILD = 1.5, 2.5, 10.0
"""Ratios to the current value, after adding SMALL_TOLL to both: small tolls multiply easily."""
SMALL_TOLL = 3
BOUNDS = ("at least", "more than", "about")


class Report(NamedTuple):
    """A wording, dated by its first post: copies that come later are not news."""

    first: Sample
    value: int
    wording: Wording
    local: bool
    """It may count only one place, so it is a floor for the total and nothing more."""
    verified: bool = False

    @property
    def qualifier(self) -> str:
        return self.wording.qualifier or "at least" * self.local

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
    tones: int = 0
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
            if voice not in heard and not self._is_elsewhere(report):
                heard.add(voice)
                self._hear(report)

    def _is_elsewhere(self, report: Report) -> bool:
        if not report.local or report.verified or not self.steps or self.steps[-1].local:
            return False
        return not 1 <= ratio(report.value, self.steps[-1].value) <= LEAP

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
        standing.tones |= tone
        if not self.steps:
            self.steps.append(report)
            return
        value = self.steps[-1].value
        current = self.standings[value]
        if report.value > value and self._rises(report, standing, current):
            self._replace(report, current)
        elif report.value < value and self._falls(report, standing, current):
            # A higher value that faded away with little support was a rumour, and no step of the toll.
            while self.steps and not standing.revised and self._was_rumour(self.steps[-1].value, report.value):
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

    def _was_rumour(self, value: int, now: int) -> bool:
        return value > now and self.standings[value].total < (CORROBORATED if self._falling else 2 * ESTABLISHED)

    def _around(self, value: int) -> list[Standing]:
        """A toll that grows fast is seldom reported twice alike, so values of the same order back one another."""
        return [standing for other, standing in self.standings.items() if 1 / LEAP < ratio(other, value) < LEAP]

    def _rises(self, report: Report, new: Standing, current: Standing) -> bool:
        value, tone = self.steps[-1].value, report.wording.tone
        if report.verified:
            return not (new.replaced and current.verified and not tone & RISING)
        if new.replaced:
            corrected = self.steps[-1].wording.tone & REVISED
            if corrected and not (tone & RISING and ratio(report.value, value) <= STEP):
                return False
            return new.recent >= max(CORROBORATED, self._recent(current))
        leap = ratio(report.value, value)
        if leap > LEAP:
            backing = sum(standing.total for standing in self._around(value))
            support = sum(
                self._recent(standing)
                for other, standing in self.standings.items()
                if ratio(other, value) > LEAP and 1 / LEAP < ratio(other, report.value) < LEAP
            )
            if leap > WILD:
                return support >= min(ESTABLISHED, max(backing, LEAST_TWO))
            if tone & RISING:
                return support >= LEAST_TWO or backing < CORROBORATED
            return support >= min(backing + 0.1, max(LEAST_TWO, backing / 4), ESTABLISHED)
        if current.total < ESTABLISHED or (tone & RISING and leap <= STEP):
            return new.recent >= min(1, current.total)
        return new.recent >= max(OFFICIAL_WEIGHT, 0 if tone & RISING else self._recent(current) / 3)

    def _falls(self, report: Report, new: Standing, current: Standing) -> bool:
        value = self.steps[-1].value
        if report.local:
            return False
        if report.wording.tone & REVISED:
            return new.revised >= min(ESTABLISHED if current.verified else OFFICIAL_WEIGHT, current.total)
        if self.steps[-1].local and current.total < ESTABLISHED and ratio(value, report.value) > LEAP:
            return True
        lone = current.total < LEAST_TWO and not current.tones & RISING
        if report.verified:
            return lone or not new.replaced
        if current.verified:
            return False
        if report.wording.qualifier in BOUNDS and report.value >= 0.75 * value and not lone:
            return False
        if lone and (ratio(value, report.value) < LEAP or len(self._around(value)) == 1):
            return new.recent > current.total * (CORROBORATED if new.replaced else 1)
        if new.replaced and (current.tones & RISING or new.recent < 2 * current.total):
            return False
        if self._falling and not new.replaced:
            return new.recent >= max(min(OFFICIAL_WEIGHT, current.total), self._recent(current) / 2)
        # A count far below the toll is mostly that of one incident, however many report it.
        if report.value == 1 or (ratio(value, report.value) > STEP and not new.tones & (OFFICIAL | TOTAL)):
            return False
        return new.recent >= max(ESTABLISHED, 2 * self._recent(current))

    def rivals(self) -> list[int]:
        """Other values that are still being reported and that the headline does not explain, strongest first."""
        headline = self.steps[-1].value
        current = self.standings[headline]
        bounds = {report.value for report in self.reports if report.qualifier in BOUNDS}
        passed = max((step.value for step in self.steps if step.value < headline), default=0)

        def disagrees(value: int, standing: Standing) -> bool:
            if standing.revised and standing.turn > current.since and value > passed:
                return True
            if standing.replaced or self._recent(standing) < self._recent(current) / 10:
                return False
            if value > headline:
                return not self.is_wild(value) and standing.turn >= current.since
            comparable = standing.total >= min(LEAST_TWO, current.total) and ratio(headline, value) <= WILD
            near = ratio(headline, value) <= LEAP or standing.total >= current.total / 2
            return comparable and near and value > passed and standing.turn >= current.since and value not in bounds

        rivals = [
            value for value, standing in self.standings.items() if value != headline and disagrees(value, standing)
        ]
        return sorted(rivals, key=lambda value: -self._recent(self.standings[value]))

    def outdates(self, value: int, qualifier: str) -> bool:
        """A round figure just under the headline is still true, and a higher one may be news until it fades."""
        headline, standing = self.steps[-1].value, self.standings.get(value, Standing(turn=self._turn))
        if standing.replaced or value in self.refuted or self.is_wild(value):
            return True
        if value < headline:
            return not (qualifier in BOUNDS and value >= 0.9 * headline)
        return standing.turn < self.standings[headline].turn

    def is_wild(self, value: int) -> bool:
        headline = self.steps[-1].value
        return ratio(value, headline) > WILD and sum(s.total for s in self._around(headline)) >= CORROBORATED


def _refuted(reports: list[Report]) -> set[int]:
    """The values that are denied at least as strongly as they are stated."""
    stated, denied = defaultdict[int, dict[int, float]](dict), defaultdict[int, dict[int, float]](dict)
    disputed = {report.value for report in reports if report.wording.tone & DENIED}
    for report in reports:
        if report.value in disputed:
            (denied if report.wording.tone & DENIED else stated)[report.value][report.first[2]] = report.weight
    return {
        value
        for value, denials in denied.items()
        if sum(denials.values()) >= max(OFFICIAL_WEIGHT, sum(stated[value].values()))
    }
