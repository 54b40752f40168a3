"""A summary laid out as a situation report, which each format then writes in its own way."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from google.protobuf.timestamp_pb2 import Timestamp

from crisiswire.v1 import summary_pb2 as pb
from crisiswire.v1.post_pb2 import Category
from crisiswire_server.export.entries import Entries, Entry
from crisiswire_server.export.wording import Words, words_in

# Line breaks, terminal controls, and the marks that reverse the text after them.
_NOT_SHOWN = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]+")
EARLIER_STEPS = 6


@dataclass(frozen=True)
class Section:
    name: str
    """The key of its title, the same in either language."""
    entries: list[Entry]
    when_empty: str = ""


@dataclass(frozen=True)
class Chapter:
    """An event's report, or with no title, what belongs to no single event."""

    sections: list[Section]
    title: str = ""
    dateline: str = ""
    opening: str = ""


@dataclass(frozen=True)
class Document:
    title: str
    notes: list[str]
    chapters: list[Chapter]
    words: Words

    @classmethod
    def exported(cls, summary: pb.Summary, request: pb.ExportBriefingRequest) -> Document:
        document = cls.of(summary, request.summary, Entries(words_in(request.language), _utc_time))
        words = document.words
        notes = [words["exported"].format(f"{datetime.now(UTC):%Y-%m-%d %H:%M}"), *document.notes]
        return replace(document, notes=notes + [words["masked"]] * (not request.show_phones))

    @classmethod
    def of(cls, summary: pb.Summary, request: pb.GetSummaryRequest, write: Entries) -> Document:
        """The calls of every event follow the first one's figures, so that none is buried."""
        words, events = write.words, list(summary.events) or [pb.Event(figures=summary.figures)]
        names = {event.id: event.name for event in events}
        calls = [write.need(need, names.get(need.event_id, ""), events[0].name) for need in summary.needs]
        chapters, needs = [], [Section("needs", calls, words["no needs"])]
        if _asks_what_is_new(request):
            changes = list(write.changes(summary.changes, names))
            chapters.append(Chapter([Section("changes", changes, words["no changes"])]))
        for event in events:
            items = [item for item in summary.items if item.event_id == event.id or len(events) == 1]
            chapters.append(_report(event, items, needs if event is events[0] else [], write))
        others = [write.line(item) for item in summary.items if len(events) > 1 and item.event_id not in names]
        chapters.append(Chapter([Section("other lines", others)]))
        notes = list(_notes(summary, request, write))
        return cls(words["title"].format(summary.stream), notes, _filled(chapters), words)

    def without_repeats(self) -> Document:
        """Less the lines whose post a call, a status, a rumour or a helpline already quotes."""
        quoted = {id for each in self.entries() if each.heading and each.value is None for id in each.post_ids[:1]}

        def shorter(section: Section) -> Section:
            kept = [each for each in section.entries if each.heading or quoted.isdisjoint(each.post_ids[:1])]
            return replace(section, entries=kept)

        chapters = [replace(each, sections=list(map(shorter, each.sections))) for each in self.chapters]
        return replace(self, chapters=_filled(chapters))

    def entries(self) -> Iterator[Entry]:
        return with_answers(each for chapter in self.chapters for part in chapter.sections for each in part.entries)

    def support(self, entry: Entry) -> str:
        words = self.words
        posts = words["by"].format(words.counted(entry.posts or 0, "post"), words.counted(entry.authors or 0, "author"))
        parts = (
            entry.mark.upper(),
            entry.time,
            posts if entry.authors else words.counted(entry.posts or 0, "post"),
            words["id"].format(entry.post_ids[0]) if entry.post_ids else "",
            words["edited"] * bool(entry.original),
        )
        return " · ".join(filter(None, parts))

    def history(self, entry: Entry) -> str:
        steps = [self.words["remarked"].format(step.heading, step.time) for step in entry.earlier]
        steps = ["…"] * (len(steps) > EARLIER_STEPS) + steps[-EARLIER_STEPS:]
        return self.words["pair"].format(self.words["before"], " → ".join(steps)) if steps else ""

    def original(self, entry: Entry) -> str:
        return entry.original and self.words["pair"].format(self.words["original"], entry.original)


def one_line(text: str) -> str:
    return _NOT_SHOWN.sub(" ", text).strip()


def with_answers(entries: Iterable[Entry]) -> Iterator[Entry]:
    return (each for entry in entries for each in (entry, entry.answer) if each)


def _filled(chapters: list[Chapter]) -> list[Chapter]:
    kept = (replace(c, sections=[each for each in c.sections if each.entries or each.when_empty]) for c in chapters)
    return [chapter for chapter in kept if chapter.sections or chapter.title]


def _report(event: pb.Event, items: Sequence[pb.SummaryItem], needs: list[Section], write: Entries) -> Chapter:
    words, board = write.words, dict[str, list[Entry]](statuses=[], helplines=[], SECTION_WARNINGS=[])
    for status in event.statuses:
        in_force = status.facility == pb.FACILITY_ORDER and status.state.up
        name = "SECTION_WARNINGS" if in_force else "helplines" if status.facility == pb.FACILITY_SHELTER else "statuses"
        board[name].append(write.status(status))
    lines = [
        Section(name, board.get(name, []) + [write.line(item) for item in items if (item.section or 1) == number])
        for name, number in pb.Section.items()[1:]
    ]
    sections = [
        Section("figures", list(map(write.figure, event.figures)), words["no figures"] * bool(needs)),
        Section("place figures", [write.figure(each, by_place=True) for each in event.place_figures]),
        *needs,
        Section("statuses", board["statuses"]),
        *(lines if items or board["SECTION_WARNINGS"] or not needs else [Section("lines", [], words["no lines"])]),
        Section("rumours", list(map(write.rumour, event.rumours))),
        Section("helplines", [*map(write.helpline, event.helplines), *board["helplines"]]),
    ]
    sections = [
        replace(s, entries=[replace(each, event=each.event or event.name) for each in s.entries]) for s in sections
    ]
    dateline = words["as of"].format(write.time(event.as_of_time), event.id) if event.id else ""
    return Chapter(sections, event.name, dateline, event.opening)


def _notes(summary: pb.Summary, request: pb.GetSummaryRequest, write: Entries) -> Iterator[str]:
    words = write.words
    if summary.stale:
        yield words["stale"]
    unreadable = words["unreadable"].format(summary.unreadable_count) * bool(summary.unreadable_count)
    yield words["counts"].format(summary.post_count, summary.situational_count, unreadable)
    if conditions := _conditions(request, words, write.time):
        yield words["narrowed"].format(summary.matched_count, "; ".join(conditions))
    if request.filter.HasField("end_time"):
        yield words["figures then"].format(write.time(request.filter.end_time))
    if summary.sampled:
        yield words["sampled"]
    if summary.need_count > len(summary.needs):
        yield words["needs shown"].format(len(summary.needs), summary.need_count)
    yield words["caution"]


def _conditions(request: pb.GetSummaryRequest, words: Words, time: Callable[[Timestamp], str]) -> list[str]:
    chosen, area = request.filter, request.filter.area
    values = {
        "new after": time(request.since_time) if request.HasField("since_time") else "",
        "from": time(chosen.start_time) if chosen.HasField("start_time") else "",
        "until": time(chosen.end_time) if chosen.HasField("end_time") else "",
        "category": ", ".join(words.name(Category, each) for each in chosen.categories),
        "place": chosen.place,
        "area": f"{area.south:g}, {area.west:g} – {area.north:g}, {area.east:g}" * chosen.HasField("area"),
        "words": chosen.words,
        "author": chosen.author,
    }
    conditions = [words["pair"].format(words[key], value) for key, value in values.items() if value]
    return [words["since"], *conditions] if request.since else conditions


def _asks_what_is_new(request: pb.GetSummaryRequest) -> bool:
    return bool(request.since) or request.HasField("since_time")


def _utc_time(time: Timestamp) -> str:
    return time.ToDatetime().isoformat(" ", "minutes")
