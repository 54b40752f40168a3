"""Events as a journal and the marks give them, in order. Stops on the way spare most of a refold."""

from collections.abc import Callable, Iterable
from compression import zstd
from itertools import batched

import msgspec
from msgspec import field, structs

from crisiswire_engine.archive import Archive
from crisiswire_engine.facts.events import Events
from crisiswire_engine.facts.findings import Finding
from crisiswire_engine.facts.journal import Journal, Shelf
from crisiswire_engine.facts.marks import Marks
from crisiswire_engine.facts.records import Record
from crisiswire_engine.labels import Verdict
from crisiswire_engine.posts import Doc

LEG_FINDINGS = 1024
NEVER = 2**62
TELLING = Verdict.FALSE, Verdict.VERIFIED


class Leg(Record):
    """Some findings in a row. The events as they stood before it are on the shelf."""

    first_seq: int = 0
    findings: int = 0
    earliest: int = NEVER
    latest: int = -NEVER


class Folded(Record):
    events: Events = field(default_factory=Events)
    legs: list[Leg] = field(default_factory=lambda: [Leg()])
    next_seq: int = 0
    wrong_from: int = NEVER
    """The first post whose findings or verdict have changed since it was folded."""
    behind: bool = False
    marks: dict[int, Verdict] = field(default_factory=dict)
    version: int = 0
    verdicts: dict[int, Verdict] = field(default_factory=dict)
    """Of the posts that were folded as false or verified."""


class Folding:
    def __init__(self, journal: Journal, archive: Archive, shelf: Shelf, folded: Folded) -> None:
        self._journal, self._archive, self._shelf, self.folded = journal, archive, shelf, folded

    def add(self, findings: list[Finding], doc: Doc, marks: Marks) -> None:
        """They are the journal's last. After a change they wait, so that ingest never does."""
        folded = self.folded
        if not folded.next_seq and not folded.behind:
            self._take(marks)
        folded.behind |= folded.wrong_from < NEVER or folded.version != marks.version
        if not folded.behind:
            self._fold(findings, marks, lambda _: doc)

    def changed(self, seq: int) -> None:
        self.folded.wrong_from = min(self.folded.wrong_from, seq)

    def current(self, marks: Marks) -> Events:
        folded, earlier = self.folded, self.folded.events
        if folded.version != marks.version:
            self._take(marks)
        if folded.wrong_from < folded.next_seq:
            while (leg := folded.legs.pop()).first_seq > folded.wrong_from:
                del self._shelf[_key(leg)]
            folded.legs.append(Leg(leg.first_seq))
            folded.events, folded.next_seq = self._before(leg), leg.first_seq
            folded.verdicts = {seq: verdict for seq, verdict in folded.verdicts.items() if seq < leg.first_seq}
        if folded.behind or folded.wrong_from < NEVER:
            self._fold(self._journal.between(folded.next_seq, NEVER), marks, self._archive.doc)
            folded.wrong_from, folded.behind = NEVER, False
        if folded.events is not earlier:
            folded.events.inherit(earlier)
        return folded.events

    def until(self, time: int, marks: Marks) -> Events:
        """With only the posts written before this time."""
        current, legs = self.current(marks), self.folded.legs
        if (first := next((at for at, leg in enumerate(legs) if leg.latest >= time), None)) is None:
            return current
        events, ends = self._before(legs[first]), [*(leg.first_seq for leg in legs[1:]), NEVER]
        for leg, end in zip(legs[first:], ends[first:], strict=True):
            for finding in self._journal.between(leg.first_seq, end) if leg.earliest < time else ():
                if finding.time < time:
                    _add(events, finding, self.folded.verdicts.get(finding.seq))
        events.inherit(current)
        return events

    def _take(self, marks: Marks) -> None:
        """Find the first post that these marks treat otherwise than the last ones did."""
        folded = self.folded
        new = Marks(mark for mark in marks if mark.verdict in TELLING and mark.verdict != folded.marks.get(mark.id))
        findings = self._journal.between(0, min(folded.next_seq, folded.wrong_from)) if new else ()
        batches = batched(findings, LEG_FINDINGS, strict=False)
        doubtful = {some[at].seq for some in batches for at in new.reachable([finding.terms for finding in some])}
        for doc in self._archive.docs(sorted(doubtful | folded.verdicts.keys())):
            verdict = marks.verdict(doc)
            if (verdict if verdict in TELLING else None) != folded.verdicts.get(doc.post.seq):
                self.changed(doc.post.seq)
        folded.marks, folded.version = {mark.id: mark.verdict for mark in marks}, marks.version

    def _fold(self, findings: Iterable[Finding], marks: Marks, doc_of: Callable[[int], Doc]) -> None:
        folded = self.folded
        for finding in findings:
            if folded.legs[-1].findings >= LEG_FINDINGS and finding.seq >= folded.next_seq:
                folded.legs.append(Leg(finding.seq))
                self._shelf[_key(folded.legs[-1])] = zstd.compress(msgspec.msgpack.encode(folded.events), 1)
            leg, folded.next_seq = folded.legs[-1], finding.seq + 1
            leg.findings += 1
            leg.earliest, leg.latest = min(leg.earliest, finding.time), max(leg.latest, finding.time)
            if marks.may_reach(finding.terms) and (verdict := marks.verdict(doc_of(finding.seq))) in TELLING:
                folded.verdicts[finding.seq] = verdict
            _add(folded.events, finding, folded.verdicts.get(finding.seq))

    def _before(self, leg: Leg) -> Events:
        return (
            msgspec.msgpack.decode(zstd.decompress(self._shelf[_key(leg)]), type=Events) if leg.first_seq else Events()
        )


def _key(leg: Leg) -> str:
    return f"events/{leg.first_seq}"


def _add(events: Events, finding: Finding, verdict: Verdict | None) -> None:
    if verdict == Verdict.VERIFIED:
        events.add(finding, [(tracker, structs.replace(fact, verified=True)) for tracker, fact in finding.facts])
    elif verdict != Verdict.FALSE:
        events.add(finding, finding.facts)
