"""The open calls for help of a stream, ranked, with repeats merged."""

from collections import defaultdict
from dataclasses import dataclass, field

import msgspec

from crisiswire_engine.briefing.by_language import ByLanguage
from crisiswire_engine.briefing.call_cues import NeedKind
from crisiswire_engine.briefing.calls import FoundCall, find_calls
from crisiswire_engine.briefing.contacts import find_phones
from crisiswire_engine.briefing.marks import Marks
from crisiswire_engine.briefing.memo import per_source
from crisiswire_engine.briefing.places import place_of, place_span
from crisiswire_engine.briefing.reposts import Originals, gist_of
from crisiswire_engine.briefing.sightings import Sightings, pack, unpack
from crisiswire_engine.labels import Verdict
from crisiswire_engine.posts import NO_TIME, Batch
from crisiswire_engine.sources import Archive, Source
from crisiswire_engine.state import State

HELD_CALLS = 4000
SPARE_ROOM = 1000
CLASSIFIER_SHARE = 0.3
FRESH_BONUS = 0.15
HALF_LIFE_MICROSECONDS, HALF_LIFE_POSTS = 12 * 3600 * 10**6, 20_000
READ_AHEAD = 100
SOURCES = 5
SAME_CONTACT_OVERLAP = 0.6
SAME_CONTACT_CALLS = 8


@dataclass(frozen=True)
class Need:
    kinds: tuple[NeedKind, ...]
    sources: tuple[Source, ...]
    """A few, best first."""
    place: str
    contacts: tuple[str, ...]
    urgency: float
    posts: int
    authors: int
    verdict: Verdict


@dataclass(frozen=True)
class NeedReport:
    needs: list[Need]
    total: int
    """Calls far below the limit are not read, so each counts here even if it repeats another or is marked."""


class HeldCall(msgspec.Struct, array_like=True, gc=False):
    kinds: int
    urgency: float
    phone: int
    sightings: Sightings


class CallBook:
    """The calls of one language."""

    def __init__(self, language: str) -> None:
        self._language = language
        self.calls: dict[int, HeldCall] = {}

    def update(self, batch: Batch) -> None:
        if not (found := list(find_calls(batch.tokens, self._language))):
            return
        samples = list(zip(batch.times.tolist(), batch.seqs.tolist(), batch.authors.tolist(), strict=True))
        scores, calls = batch.labels.urgency.tolist(), self.calls
        for post, kinds, pressure, key, (tail, head, middle), phone in found:
            if held := calls.get(key) or calls.get(tail) or calls.get(head) or calls.get(middle):
                held.sightings.add(samples[post])
                continue
            urgency = (1 - CLASSIFIER_SHARE) * pressure + CLASSIFIER_SHARE * scores[post]
            calls[key] = HeldCall(kinds, urgency, phone, Sightings.of(samples[post]))
            if len(calls) >= HELD_CALLS + SPARE_ROOM:
                for least in sorted(calls, key=lambda key: calls[key].urgency)[:SPARE_ROOM]:
                    del calls[least]

    def evict(self, batch: Batch) -> None:
        for call in find_calls(batch.tokens, self._language):
            seq, keys = int(batch.seqs[call.post]), self._keys(call)
            if keys:
                key = next((key for key in keys if seq in self.calls[key].sightings.seqs), keys[0])
                self.calls[key].sightings.remove(seq, int(batch.authors[call.post]))
                if not self.calls[key].sightings.samples:
                    del self.calls[key]

    def _keys(self, call: FoundCall) -> list[int]:
        return [key for key in (call.key, *call.quoted) if key in self.calls]

    def state(self) -> State:
        return {"calls": pack(self.calls)}

    def restore(self, state: State) -> None:
        self.calls = unpack(state["calls"], dict[int, HeldCall])


@dataclass
class _Group:
    calls: list[HeldCall] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)

    def covers(self, call: HeldCall, source: Source) -> bool:
        """Showing this group's first post in place of that one loses no need, number to ring or place."""
        first, text = self.calls[0], self.sources[0].folded
        return (
            call.kinds | first.kinds == first.kinds
            and (not first.phone or source.cut_off or all(phone in text for phone in _contacts(source)))
            and source.folded[place_span(source)].strip() in text
        )


class _Merger:
    """Joins calls that repeat one another's words, or that share a phone number, a place and most of their words."""

    def __init__(self) -> None:
        self.groups: list[_Group] = []
        self._originals = Originals()
        self._by_phone: defaultdict[int, list[_Group]] = defaultdict(list)

    def add(self, call: HeldCall, source: Source) -> None:
        gist = gist_of(source)
        near = [self.groups[index] for index in self._originals.repeated_by(gist)]
        for group in self._by_phone[call.phone][-SAME_CONTACT_CALLS:] if call.phone else ():
            words = gist_of(group.sources[0]).words
            if len(words & gist.words) >= SAME_CONTACT_OVERLAP * min(len(words), len(gist.words)):
                near.append(group)
        group = next((group for group in near if group.covers(call, source)), _Group())
        if not group.calls:
            self.groups.append(group)
            self._originals.add(gist)
            self._by_phone[call.phone].append(group)
        group.calls.append(call)
        group.sources.append(source)


class NeedTracker(ByLanguage[CallBook]):
    def __init__(self) -> None:
        super().__init__(CallBook)

    def report(self, archive: Archive, marks: Marks, limit: int) -> NeedReport:
        ranked = _ranked([call for book in self._parts.values() for call in book.calls.values()])
        merger, read = _Merger(), 0
        while read < len(ranked) and (len(merger.groups) < limit or not read):
            calls = ranked[read : read + max(limit - len(merger.groups), READ_AHEAD)]
            read += len(calls)
            for call, source in _open(calls, archive, marks):
                merger.add(call, source)
        needs = [_need(group, archive, marks) for group in merger.groups[:limit]]
        return NeedReport(needs, len(merger.groups) + len(ranked) - read)


def _ranked(calls: list[HeldCall]) -> list[HeldCall]:
    """By urgency, with a bonus that fades from the time of a call's first post."""
    firsts = [call.sightings.samples[0] for call in calls]
    now, last = max((first[0] for first in firsts), default=0), max((first[1] for first in firsts), default=0)
    ages = [
        (last - seq) / HALF_LIFE_POSTS if time == NO_TIME else (now - time) / HALF_LIFE_MICROSECONDS
        for time, seq, _ in firsts
    ]
    scores = [call.urgency + FRESH_BONUS * 0.5**age for call, age in zip(calls, ages, strict=True)]
    return [calls[index] for index in sorted(range(len(calls)), key=scores.__getitem__, reverse=True)]


def _open(calls: list[HeldCall], archive: Archive, marks: Marks) -> list[tuple[HeldCall, Source]]:
    """Each call with its first post that was not deleted, less those marked false or resolved."""
    firsts = {source.post.seq: source for source in archive.sources(call.sightings.samples[0][1] for call in calls)}
    found = []
    for call in calls:
        seqs = call.sightings.seqs
        sources = [firsts[seqs[0]]] if seqs[0] in firsts else archive.sources(seqs[1:])
        if sources and marks.verdict(sources[0]) not in (Verdict.FALSE, Verdict.RESOLVED):
            found.append((call, sources[0]))
    return found


def _need(group: _Group, archive: Archive, marks: Marks) -> Need:
    sources = sorted(group.sources, key=lambda source: (marks.verdict(source) != Verdict.VERIFIED, source.cut_off))
    copies = [seq for call in group.calls for seq in call.sightings.seqs if seq not in {s.post.seq for s in sources}]
    sources = [*sources, *archive.sources(copies[: max(SOURCES - len(sources), 0)])][:SOURCES]
    sightings = [call.sightings for call in group.calls]
    return Need(
        kinds=tuple(kind for kind in NeedKind if any(call.kinds >> kind & 1 for call in group.calls)),
        sources=tuple(sources),
        place=next(filter(None, map(place_of, sources)), ""),
        contacts=next(filter(None, (_contacts(source) for source in sources)), ()),
        urgency=max(call.urgency for call in group.calls),
        posts=sum(some.posts for some in sightings),
        authors=len(set().union(*(some.by_author for some in sightings))) + sum(some.strangers for some in sightings),
        verdict=marks.verdict(sources[0]),
    )


@per_source
def _contacts(source: Source) -> tuple[str, ...]:
    """A number that the platform cut short would ring a stranger."""
    phones = find_phones(source.cleaned)
    if phones and source.cut_off and source.cleaned.rstrip(" .…").endswith(phones[-1]):
        phones.pop()
    return tuple(phones)
