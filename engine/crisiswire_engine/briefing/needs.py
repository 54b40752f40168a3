"""The open calls for help of a stream, ranked, with repeats merged."""

from dataclasses import dataclass
from operator import itemgetter

from crisiswire_engine.briefing.by_language import ByLanguage
from crisiswire_engine.briefing.call_book import CLASSIFIER_SHARE, WORDS_SHARE, CallBook, HeldCall
from crisiswire_engine.briefing.call_cues import NeedKind
from crisiswire_engine.briefing.marks import Marks
from crisiswire_engine.briefing.merging import Merger, Repeats
from crisiswire_engine.briefing.particulars import contacts_of, place_of
from crisiswire_engine.labels import Verdict
from crisiswire_engine.posts import NO_TIME
from crisiswire_engine.sources import Archive, Source

FRESHNESS_SHARE = 1 - WORDS_SHARE - CLASSIFIER_SHARE
HALF_LIFE_MICROSECONDS, HALF_LIFE_POSTS = 12 * 3600 * 10**6, 20_000
READ_AHEAD = 100
SOURCES = 5


@dataclass(frozen=True)
class Need:
    kinds: tuple[NeedKind, ...]
    sources: tuple[Source, ...]
    """A few, best first."""
    place: str
    contacts: tuple[str, ...]
    urgency: float
    """From 0 to 1."""
    posts: int
    authors: int
    verdict: Verdict


@dataclass(frozen=True)
class NeedReport:
    needs: list[Need]
    total: int
    """Calls far below the limit are not read, so each counts here even if it repeats another or is marked."""


class NeedTracker(ByLanguage[CallBook]):
    def __init__(self) -> None:
        super().__init__(lambda language: CallBook())

    def report(self, archive: Archive, marks: Marks, limit: int) -> NeedReport:
        ranked = _ranked([call for book in self._parts.values() for call in book.calls.values()])
        merger, read = Merger(), 0
        while read < len(ranked) and (len(merger.groups) < limit or not read):
            calls = ranked[read : read + max(limit - len(merger.groups), READ_AHEAD)]
            read += len(calls)
            for opened in _open(calls, archive, marks):
                merger.add(*opened)
        needs = [_need(group, archive, marks) for group in merger.groups[:limit]]
        return NeedReport(needs, len(merger.groups) + len(ranked) - read)


def _ranked(calls: list[HeldCall]) -> list[tuple[float, HeldCall]]:
    """By urgency, with a bonus that fades from the time of a call's first post."""
    firsts = [call.sightings.samples[0] for call in calls]
    now, last = max((first[0] for first in firsts), default=0), max((first[1] for first in firsts), default=0)
    ages = [
        (last - seq) / HALF_LIFE_POSTS if time == NO_TIME else (now - time) / HALF_LIFE_MICROSECONDS
        for time, seq, _ in firsts
    ]
    scores = [call.urgency + FRESHNESS_SHARE * 0.5**age for call, age in zip(calls, ages, strict=True)]
    return sorted(zip(scores, calls, strict=True), key=itemgetter(0), reverse=True)


def _open(calls: list[tuple[float, HeldCall]], archive: Archive, marks: Marks) -> list[tuple[float, HeldCall, Source]]:
    """Each call with its first post that was not deleted, less those marked false or resolved."""
    firsts = {source.post.seq: source for source in archive.sources(call.sightings.samples[0][1] for _, call in calls)}
    found = []
    for urgency, call in calls:
        seqs = call.sightings.seqs
        sources = [firsts[seqs[0]]] if seqs[0] in firsts else archive.sources(seqs[1:])
        if sources and marks.verdict(sources[0]) not in (Verdict.FALSE, Verdict.RESOLVED):
            found.append((urgency, call, sources[0]))
    return found


def _need(group: Repeats, archive: Archive, marks: Marks) -> Need:
    def fault(member: tuple[HeldCall, Source]) -> tuple[int, ...]:
        call, source = member
        unverified, lacking = marks.verdict(source) != Verdict.VERIFIED, call.kinds != group.kinds
        return unverified, source.cut_off, lacking, -len(contacts_of(source)), source.post.seq

    sources = [source for _, source in sorted(group.members, key=fault)[:SOURCES]]
    sightings = [call.sightings for call, _ in group.members]
    shown = {source.post.seq for source in sources}
    copies = [seq for some in sightings for seq in some.seqs if seq not in shown][: SOURCES - len(sources)]
    sources += [source for source in archive.sources(copies) if marks.verdict(source) != Verdict.FALSE]
    return Need(
        kinds=tuple(kind for kind in NeedKind if group.kinds >> kind & 1),
        sources=tuple(sources),
        place=next(filter(None, map(place_of, sources)), ""),
        contacts=next(filter(None, map(contacts_of, sources)), ()),
        urgency=group.urgency,
        posts=sum(some.posts for some in sightings),
        authors=len(set().union(*(some.by_author for some in sightings))) + sum(some.strangers for some in sightings),
        verdict=marks.verdict(sources[0]),
    )
