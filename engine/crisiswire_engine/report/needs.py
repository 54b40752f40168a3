"""Turns cases back into the words of their posts. Only the few wordings that add something are read."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from crisiswire_engine.facts.calls.edits import Alert
from crisiswire_engine.facts.calls.queue import Queue
from crisiswire_engine.facts.calls.wordings import LOCAL_PART, LONGEST_ADDRESS
from crisiswire_engine.facts.events import Events
from crisiswire_engine.facts.scene import place_names
from crisiswire_engine.kernel import Ints
from crisiswire_engine.labels import Flag, Tag
from crisiswire_engine.places import Level, Place
from crisiswire_engine.posts import Doc
from crisiswire_engine.report.briefing import Named, Need, Query
from crisiswire_engine.report.evidence import Evidence
from crisiswire_engine.text.numbers import read_number
from crisiswire_engine.text.phones import find_phones

MOST_READ, MOST_CONTACTS, MOST_VULNERABLE = 8, 12, 8


def open_needs(query: Query, queue: Queue, events: Events, evidence: Evidence) -> tuple[list[Need], int]:
    """The most urgent of the open calls that the query asks for, and how many there are."""
    wanted, rows = queue.active.copy(), queue.rows
    if query.has_since:
        new = rows["born"] >= query.since_seq if query.since_time is None else rows["time"] > query.since_time
        wanted &= queue.holding(np.flatnonzero(new & ~(rows["passed_on"] & (rows["parent"] != np.arange(len(rows))))))
    if query.among is not None:
        wanted &= queue.holding(queue.rows_with(query.among))
    if query.event and (event := events.find(query.event)):
        wanted &= queue.of_event(event.id, events, evidence.gazetteer)
    wanted &= queue.first_row >= 0
    return list(filter(None, describe(queue, queue.ranked(wanted)[: query.needs], events, evidence))), int(wanted.sum())


def describe(queue: Queue, cases: Ints, events: Events, evidence: Evidence) -> list[Need | None]:
    """None for a case whose posts are all erased."""
    seqs, marks = queue.rows["seq"], {mark.id: mark for mark in queue.marks}
    telling = [seqs[_telling(queue, case)].tolist() for case in cases.tolist()]
    wordings = [seqs[queue.wordings(case)].tolist() for case in cases.tolist()]
    read = {doc.post.seq: doc for doc in evidence.archive.any_docs([seq for each in telling for seq in each])}
    ids = {seq: doc.post.id for seq, doc in read.items()}
    ids |= {post.seq: post.id for post in evidence.archive.fetch(sorted(set().union(*wordings) - ids.keys()))}

    def need(case: int, docs: list[Doc], all_seqs: list[int], event_id: str) -> Need:
        authors = [queue.rows["author"][queue.wordings(case)], queue.copies["author"][queue.copies_of(case)]]
        posts = np.concatenate(authors).tolist()
        said = replace(
            evidence.statement(docs[:1]),
            posts=len(posts),
            authors=len(set(posts)) if any(doc.post.author for doc in docs) else 0,
            mark=marks.get(int(queue.mark[case])),
        )
        address = queue.edits.addresses.get(case_id := int(queue.ids[case])) or _address(docs)
        return Need(
            case_id,
            Flag(int(queue.kinds[case])),
            said,
            tuple(dict.fromkeys(ids[seq] for seq in (docs[0].post.seq, *all_seqs))),
            address,
            _contacts(docs),
            float(queue.urgency[case]),
            next(filter(None, map(_people, docs)), 0),
            tuple(dict.fromkeys(words for doc in docs for words in _words(doc, Tag.VULNERABLE)))[:MOST_VULNERABLE],
            _position(queue, case, address, evidence),
            event_id,
        )

    each_case = zip(cases.tolist(), telling, wordings, queue.event_ids(cases, events, evidence.gazetteer), strict=True)
    return [
        need(case, [read[seq] for seq in told], every, event) if told else None
        for case, told, every, event in each_case
    ]


def _telling(queue: Queue, case: int) -> list[int]:
    """The fullest wording, or the fresh plea; then those that add an address, a contact or people."""
    at = queue.wordings(case)
    if len(at) < 2:
        return list(at.tolist())
    rows = queue.rows[at]
    plea = (at == queue.alert_row[case]) & (queue.alert[case] == Alert.FRESH_PLEA)
    order = np.lexsort((-rows["urgency"], rows["street"] == 0, rows["door"] == 0, rows["passed_on"], ~plea))
    told: set[object] = {0}
    chosen: list[int] = []
    for row, contacts, street, door, who in zip(
        at[order].tolist(), *(rows[name][order].tolist() for name in ("contacts", "street", "door", "who")), strict=True
    ):
        details = {*contacts, who, street and "street", door and "door"}
        if not chosen or (details - told and len(chosen) < MOST_READ):
            chosen.append(row)
            told |= details
    return chosen


def _words(doc: Doc, tag: Tag) -> list[str]:
    return [doc.cleaned[span.start : span.end] for span in doc.spans(tag)]


def _address(docs: Sequence[Doc]) -> str:
    """The fullest that any wording gives, or else the places that the first names outside its hashtags."""
    if written := [text for doc in docs if (text := _whole_address(doc))]:
        return max(written, key=lambda text: (any(map(str.isdecimal, text)), ";" not in text, len(text)))[
            :LONGEST_ADDRESS
        ]
    doc = next((doc for doc in docs if doc.spans(Tag.PLACE)), docs[0])
    spoken = [doc.cleaned[s.start : s.end] for s in doc.spans(Tag.PLACE) if doc.cleaned[s.start - 1 : s.start] != "#"]
    return ", ".join(list(dict.fromkeys(spoken or place_names(doc)))[:4])[:LONGEST_ADDRESS]


def _whole_address(doc: Doc) -> str:
    """Parts of an address, and the names that touch them, are joined as the post writes them."""
    runs: list[tuple[int, int, bool]] = []
    for span in doc.study.spans:
        if span.tag in {Tag.ADDRESS, Tag.PLACE}:
            start, end, address = span.start, span.end, span.tag == Tag.ADDRESS
            if runs and not doc.folded[runs[-1][1] : start].strip(" ,-·"):
                before = runs.pop()
                start, end, address = before[0], max(end, before[1]), address or before[2]
            runs.append((start, end, address))
    written = dict.fromkeys(" ".join(doc.cleaned[start:end].split()) for start, end, kept in runs if kept)
    return "; ".join(each for each in written if not any(each != other and each in other for other in written))


def _contacts(docs: Sequence[Doc]) -> tuple[str, ...]:
    found: dict[int, str] = {}
    for doc in docs:
        for phone in find_phones(doc.cleaned, eager=True):
            found.setdefault(int(phone.digits) % LOCAL_PART, doc.cleaned[phone.start : phone.end])
    return tuple(found.values())[:MOST_CONTACTS]


def _people(doc: Doc) -> int:
    """Counts that are joined, as in "2 adults and 3 kids", add up. Otherwise the largest holds the others."""
    most = total = end = 0
    for span in doc.spans(Tag.PEOPLE):
        count = read_number(doc.folded[span.start : span.end], doc.language.words) or 0
        total = count + (total if doc.language.words.more_people.fullmatch(doc.folded, end, span.start) else 0)
        most, end = max(most, total), span.end
    return min(most, 2**31 - 1)


def _position(queue: Queue, case: int, address: str, evidence: Evidence) -> Named | None:
    place = evidence.gazetteer.get(place_id) if (place_id := int(queue.place[case])) > 0 else None
    if queue.exact[case]:
        lineage = (*place.lineage, 0) if place else (0,)
        place = Place(0, "", Level.SITE, float(queue.lat[case]), float(queue.lon[case]), 0, 0, lineage)
    return Named(address, place) if place else None
