"""The current casualty figures of a stream, with their sources and history."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from crisiswire_engine.briefing.by_language import ByLanguage
from crisiswire_engine.briefing.headline import ESTABLISHED, Contest, Report
from crisiswire_engine.briefing.ledger import Ledger
from crisiswire_engine.briefing.main_event import MainEvent
from crisiswire_engine.briefing.marks import Marks
from crisiswire_engine.briefing.mentions import Mention, mention_reader
from crisiswire_engine.briefing.subjects import Subject
from crisiswire_engine.briefing.toll_cues import DENIED, OFFICIAL, PASSING_KINDS, TOTAL, FigureKind
from crisiswire_engine.labels import Verdict
from crisiswire_engine.lang import LANGUAGES
from crisiswire_engine.sources import Archive, Source
from crisiswire_engine.text.tokens import tokenize

SOURCES = 16
CONFLICTS = 3
BUSY = 500
"""A stream is busy once its commonest word has been used this often."""

_mentions: WeakKeyDictionary[Source, list[Mention]] = WeakKeyDictionary()


@dataclass(frozen=True)
class FigureStep:
    value: int
    qualifier: str
    source: Source


@dataclass(frozen=True)
class Figure:
    kind: FigureKind
    value: int
    qualifier: str
    """One of "at least", "more than", "about", "up to" and "feared", or empty."""
    sources: tuple[Source, ...]
    """A few, best first."""
    posts: int
    authors: int
    """Those who put it in words of their own: a retweet or a copy adds none."""
    conflicting: bool
    """True for a report that disagrees with the headline before it."""
    verdict: Verdict
    history: tuple[FigureStep, ...]
    """In time order, ending at the headline. Empty for a conflicting report."""


@dataclass(frozen=True)
class FigureReport:
    figures: list[Figure]
    """The first of each kind is the headline, and conflicting reports follow it."""
    not_superseded: Callable[[list[Source]], list[Source]]
    """Leaves out the posts that present an outdated or wild figure of the stream's main event as current."""


class FigureTracker(ByLanguage[Ledger]):
    def __init__(self) -> None:
        super().__init__(Ledger)

    def report(self, archive: Archive, marks: Marks) -> FigureReport:
        events = {code: _main_event(ledger) for code, ledger in self._parts.items()}
        figures: list[Figure] = []
        contests: dict[FigureKind, Contest] = {}
        current: dict[FigureKind, set[int]] = {}
        for kind in FigureKind:
            contest, shown = self._decide(kind, events, archive, marks)
            if shown:
                figures += shown
                contests[kind], current[kind] = contest, {figure.value for figure in shown}

        def outdated(mention: Mention, event: MainEvent) -> bool:
            if mention.value in current[mention.kind] or not event.has(mention.subject):
                return False
            return not event.is_local(mention.subject) and contests[mention.kind].outdates(
                mention.value, mention.qualifier
            )

        def supersedes(source: Source, mentions: list[Mention]) -> bool:
            stated = [m for m in mentions if m.kind in contests and not m.tone & DENIED]
            if not stated or (event := events.get(source.language.code)) is None:
                return False
            # A post that gives the current value may recall an earlier one, and its other figures are as new.
            up_to_date = {mention.kind for mention in stated if mention.value in current[mention.kind]}
            if FigureKind.DEAD in up_to_date:
                return any(contests[mention.kind].is_wild(mention.value) for mention in stated)
            return any(mention.kind not in up_to_date and outdated(mention, event) for mention in stated)

        def not_superseded(sources: list[Source]) -> list[Source]:
            return [each for each, said in _with_mentions(sources) if not (said and supersedes(each, said))]

        return FigureReport(figures, not_superseded)

    def _decide(
        self, kind: FigureKind, events: dict[str, MainEvent], archive: Archive, marks: Marks
    ) -> tuple[Contest, list[Figure]]:
        reports = list(self._reports(kind, events, MainEvent.has))
        if not reports:
            reports = _well_attested(list(self._reports(kind, events, MainEvent.may_have)))
        checked: dict[int, list[Source]] = {}
        while True:
            contest = Contest(reports, falling=kind in PASSING_KINDS)
            if not contest.steps:
                return contest, []
            values = [contest.steps[-1].value, *contest.rivals()[:CONFLICTS]]
            best = {value: _best([r for r in contest.reports if r.value == value]) for value in values}
            # A mark can be on any report. Without marks, only those that are shown need to be read.
            wanted = reports if marks else [*contest.steps, *(r for ranked in best.values() for r in ranked[:SOURCES])]
            read = _read([report for report in wanted if id(report.wording) not in checked], archive, marks)
            checked |= read
            revised = [r for report in reports if (r := _revise(report, read, marks))]
            if len(revised) == len(reports) and all(new is old for new, old in zip(revised, reports, strict=True)):
                break
            reports = revised
        if kind not in (FigureKind.DEAD, FigureKind.MISSING) and self._is_anecdote(best[values[0]]):
            return contest, []
        history = tuple(FigureStep(s.value, s.qualifier, checked[id(s.wording)][0]) for s in contest.steps)
        return contest, [
            self._figure(kind, ranked, checked, history if value == values[0] else ()) for value, ranked in best.items()
        ]

    def _is_anecdote(self, reports: list[Report]) -> bool:
        """A busy stream repeats a real total. What one person alone counts there is one street or one rescue."""
        vouched_for = any(report.verified or report.wording.tone & (OFFICIAL | TOTAL) for report in reports)
        busy = any(ledger.words.counts[0].max() >= BUSY for ledger in self._parts.values())
        return busy and not vouched_for and sum(report.wording.sightings.posts for report in reports) == 1

    def _reports(
        self, kind: FigureKind, events: dict[str, MainEvent], fits: Callable[[MainEvent, Subject], bool]
    ) -> Iterator[Report]:
        for code, ledger in self._parts.items():
            for value, tally in ledger.tallies[kind].items():
                for wording in tally.wordings.values():
                    if fits(events[code], wording.subject):
                        yield Report(
                            wording.sightings.samples[0], value, wording, events[code].is_local(wording.subject)
                        )

    def _figure(
        self, kind: FigureKind, ranked: list[Report], checked: dict[int, list[Source]], history: tuple[FigureStep, ...]
    ) -> Figure:
        value, qualifier = ranked[0].value, ranked[0].qualifier
        tallies = [tally for ledger in self._parts.values() if (tally := ledger.tallies[kind].get(value))]
        authors = {report.first[2] for report in ranked}.union(*(tally.former.values() for tally in tallies))
        posts = sum(report.wording.sightings.posts for report in ranked) + sum(tally.former_posts for tally in tallies)
        read = [checked[id(report.wording)] for report in ranked[:SOURCES]]
        sources = [*(posts[0] for posts in read), *(source for posts in read for source in posts[1:])][:SOURCES]
        verdict = Verdict.VERIFIED if ranked[0].verified else Verdict.UNMARKED
        return Figure(kind, value, qualifier, tuple(sources), posts, len(authors), not history, verdict, history)


def _with_mentions(sources: list[Source]) -> list[tuple[Source, list[Mention]]]:
    """Those beside an earlier year too: it may be part of a name, and the figure an old toll of this event."""
    for language in LANGUAGES.values():
        if unread := [source for source in sources if source.language is language and source not in _mentions]:
            found: list[list[Mention]] = [[] for _ in unread]
            tokens = tokenize([source.post.text for source in unread], language)
            for post, mention in mention_reader(language.code).read(tokens, times=None):
                found[post].append(mention)
            _mentions.update(zip(unread, found, strict=True))
    return [(source, _mentions[source]) for source in sources]


def _main_event(ledger: Ledger) -> MainEvent:
    tallies = [tally for tallies in ledger.tallies.values() for tally in tallies.values()]
    return MainEvent(ledger.words, [(w.subject, w.context) for tally in tallies for w in tally.wordings.values()])


def _well_attested(reports: list[Report]) -> list[Report]:
    """Where no figure names the stream's event, many voices must make up for that."""
    return reports if len({report.first[2] for report in reports}) >= ESTABLISHED else []


def _best(reports: list[Report]) -> list[Report]:
    """Verified reports first, then those with the qualifier that most give."""
    uses = Counter(report.qualifier for report in reports if not report.local)
    return sorted(reports, key=lambda r: (not r.verified, r.local, -uses[r.qualifier], -r.weight, r.first))


def _read(reports: list[Report], archive: Archive, marks: Marks) -> dict[int, list[Source]]:
    """For each wording, its first post; or if that is deleted or false, those of the others that are not."""
    found: dict[int, list[Source]] = {id(report.wording): [] for report in reports}
    for depth in (1, None):
        seqs = {id(r.wording): r.wording.sightings.seqs[:depth] for r in reports if not found[id(r.wording)]}
        sources = {source.post.seq: source for source in archive.sources(seq for some in seqs.values() for seq in some)}
        for key, some in seqs.items():
            found[key] = [sources[s] for s in some if s in sources and marks.verdict(sources[s]) != Verdict.FALSE]
    return found


def _revise(report: Report, read: dict[int, list[Source]], marks: Marks) -> Report | None:
    sources = read.get(id(report.wording))
    if sources is None:
        return report
    if not sources:
        return None
    return report._replace(verified=True) if marks.verdict(sources[0]) == Verdict.VERIFIED else report
