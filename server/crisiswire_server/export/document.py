"""A summary laid out for reading, which each format then writes in its own way."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from google.protobuf.timestamp_pb2 import Timestamp

from crisiswire.v1 import summary_pb2 as pb
from crisiswire.v1.post_pb2 import Category, Verdict
from crisiswire_server.export.wording import words_in

Words = dict[str, str]

# Line breaks, terminal controls, and the marks that reverse the text after them.
_NOT_SHOWN = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]+")


@dataclass(frozen=True)
class Entry:
    kind: str
    time: str
    post_ids: Sequence[str]
    text: str = ""
    value: int | None = None
    qualifier: str = ""
    place: str = ""
    contacts: str = ""
    original: str = ""
    posts: int | None = None
    authors: int | None = None
    mark: str = ""
    earlier: Sequence[Entry] = ()

    @property
    def amount(self) -> str:
        return "" if self.value is None else f"{self.qualifier} {self.value:,}".strip()


@dataclass(frozen=True)
class Section:
    title: str
    entries: list[Entry]
    when_empty: str


@dataclass(frozen=True)
class Document:
    title: str
    notes: list[str]
    sections: list[Section]
    words: Words

    @classmethod
    def of(cls, summary: pb.Summary, request: pb.ExportBriefingRequest) -> Document:
        words = words_in(request.language)
        sections = [
            Section(words["figures"], [_figure(figure, words) for figure in summary.figures], words["no figures"]),
            Section(words["needs"], [_need(need, words) for need in summary.needs], words["no needs"]),
            Section(words["lines"], [_line(item, words) for item in summary.items], words["no lines"]),
        ]
        return cls(words["title"].format(summary.stream), list(_notes(summary, request, words)), sections, words)

    def heading(self, entry: Entry) -> str:
        return self.words["pair"].format(entry.kind, entry.amount) if entry.amount else entry.kind

    def details(self, entry: Entry) -> list[str]:
        """What stands under an entry's text, a line each."""

        def labelled(**values: object) -> list[str]:
            return [self.words["pair"].format(self.words[key], value) for key, value in values.items() if value]

        earlier = ", ".join(f"{step.amount} ({step.time})" for step in entry.earlier)
        support = labelled(posts=entry.posts, authors=entry.authors, mark=entry.mark)
        return [
            *labelled(place=entry.place, contacts=entry.contacts, original=entry.original),
            " · ".join([entry.time, *support]),
            *labelled(earlier=earlier),
        ]


def one_line(text: str) -> str:
    return _NOT_SHOWN.sub(" ", text).strip()


def _notes(summary: pb.Summary, request: pb.ExportBriefingRequest, words: Words) -> Iterator[str]:
    yield words["exported"].format(f"{datetime.now(UTC):%Y-%m-%d %H:%M}")
    yield words["counts"].format(summary.post_count, summary.situational_count)
    if conditions := _conditions(request.summary, words):
        yield words["narrowed"].format(summary.matched_count, "; ".join(conditions))
    if request.summary.filter.HasField("end_time"):
        yield words["figures then"].format(_time(request.summary.filter.end_time))
    if summary.sampled:
        yield words["sampled"]
    if summary.need_count > len(summary.needs):
        yield words["needs shown"].format(len(summary.needs), summary.need_count)
    yield words["caution"]
    if not request.show_phones:
        yield words["masked"]


def _conditions(request: pb.GetSummaryRequest, words: Words) -> list[str]:
    chosen = request.filter
    known = (Category.Name(each) for each in chosen.categories if each in Category.DESCRIPTOR.values_by_number)
    values = {
        "from": _time(chosen.start_time) if chosen.HasField("start_time") else "",
        "until": _time(chosen.end_time) if chosen.HasField("end_time") else "",
        "category": ", ".join(words[name] for name in known),
        "place": chosen.place,
        "words": chosen.words,
        "author": chosen.author,
    }
    conditions = [words["pair"].format(words[key], value) for key, value in values.items() if value]
    return [words["since"], *conditions] if request.since else conditions


def _figure(figure: pb.Figure, words: Words) -> Entry:
    kind = words[pb.FigureKind.Name(figure.kind)]

    def qualifier(report: pb.Figure | pb.FigureStep) -> str:
        return words.get(report.qualifier, report.qualifier)

    return _supported(
        figure,
        words,
        words["conflicting"].format(kind) if figure.conflicting else kind,
        value=figure.value,
        qualifier=qualifier(figure),
        earlier=[
            Entry(kind, _time(step.create_time), [step.post_id], value=step.value, qualifier=qualifier(step))
            for step in figure.history[:-1]
        ],
    )


def _need(need: pb.Need, words: Words) -> Entry:
    kinds = ", ".join(words[pb.NeedKind.Name(kind)] for kind in need.kinds)
    return _supported(need, words, kinds or words["call"], place=need.place, contacts=" / ".join(need.contacts))


def _line(item: pb.SummaryItem, words: Words) -> Entry:
    return _supported(item, words, words[Category.Name(item.category)], original=item.original_text * item.edited)


def _supported(claim: pb.Figure | pb.Need | pb.SummaryItem, words: Words, kind: str, **particulars: Any) -> Entry:
    return Entry(
        kind,
        _time(claim.create_time),
        claim.post_ids,
        claim.text,
        posts=claim.post_count,
        authors=claim.author_count,
        mark=words[Verdict.Name(claim.verdict)],
        **particulars,
    )


def _time(time: Timestamp) -> str:
    return time.ToDatetime().isoformat(" ", "minutes")
