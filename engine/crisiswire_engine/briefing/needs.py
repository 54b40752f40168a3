"""The open calls for help of a stream, ranked, with repeats merged."""

from dataclasses import dataclass
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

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
        held = [call for book in self._parts.values() for call in book.calls.values()]
        scores = _scores(held)
        ranked = np.argsort(-scores, kind="stable")
        merger, read = Merger(), 0
        while read < len(ranked) and (len(merger.groups) < limit or not read):
            following = ranked[read : read + max(limit - len(merger.groups), READ_AHEAD)].tolist()
            calls = [(float(scores[index]), held[index]) for index in following]
            read += len(calls)
            for opened in _open(calls, archive, marks):
                merger.add(*opened)
        needs = [_need(group, archive, marks) for group in merger.groups[:limit]]
        return NeedReport(needs, len(merger.groups) + len(ranked) - read)


def _scores(calls: list[HeldCall]) -> NDArray[np.float64]:
    """Urgency, with a bonus that fades from the time of a call's first post."""
    firsts = [call.sightings.samples[0] for call in calls]
    times, seqs = (np.fromiter(map(itemgetter(column), firsts), np.int64, len(calls)) for column in (0, 1))
    now, timed = times.max(initial=NO_TIME), times != NO_TIME
    ages = (seqs.max(initial=0) - seqs) / HALF_LIFE_POSTS
    ages[timed] = (now - times[timed]) / HALF_LIFE_MICROSECONDS
    return np.asarray(np.array([call.urgency for call in calls]) + FRESHNESS_SHARE * np.exp2(-ages))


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
