"""A summary or a timeline as lines of text for a duty officer."""

from collections.abc import Iterator
from dataclasses import replace

from crisiswire.v1.summary_pb2 import GetSummaryRequest, Summary, TimelineEntry
from crisiswire_server.cli.terminal import joined, local_time
from crisiswire_server.export.document import Document, Section, with_answers
from crisiswire_server.export.entries import Entries, Entry
from crisiswire_server.export.wording import words_in

QUOTED_CHARACTERS = 200
INDENT = " " * 6


def document_of(summary: Summary, request: GetSummaryRequest) -> Document:
    return Document.of(summary, request, Entries(words_in(request.language), local_time))


def briefing(document: Document) -> Iterator[str]:
    yield from (document.title, *document.notes)
    for chapter in document.without_repeats().chapters:
        if chapter.title:
            yield from ("", f"══ {chapter.title} ══", chapter.dateline, chapter.opening)
        for section in chapter.sections:
            yield from ("", document.words[section.name].upper())
            yield from _section(document, section) if section.entries else [f"  {section.when_empty}"]


def gist(summary: Summary) -> object:
    """What a summary says, leaving out how many posts say it, and which."""
    entries = document_of(summary, GetSummaryRequest()).entries()
    said = {(e.event, e.kind, e.value, e.state, e.mark, e.text if e.value is None else e.heading) for e in entries}
    return summary.stale, summary.need_count, said


def timeline_entry(entry: TimelineEntry, language: int) -> Iterator[str]:
    write = Entries(words_in(language), local_time)
    if entry.HasField("figure"):
        figure = write.figure(entry.figure)
        yield f"{local_time(entry.time)}  {figure.heading}"
        yield INDENT + joined(_quoted(figure), *map(write.words["id"].format, figure.post_ids))
    else:
        yield f"{local_time(entry.time)}  {entry.topic.text}"
        yield INDENT + Document("", [], [], write.words).support(replace(write.line(entry.topic), time=""))


def _section(document: Document, section: Section) -> Iterator[str]:
    for entry in with_answers(section.entries):
        if entry.heading:
            yield f"  {joined(entry.heading, *entry.remarks)}"
            yield INDENT + (entry.text if entry.value is None else _quoted(entry))
        else:
            yield f"  • {entry.text}"
        yield from (INDENT + each for each in (document.support(entry), document.history(entry)) if each)


def _quoted(entry: Entry) -> str:
    return f"“{entry.text[:QUOTED_CHARACTERS]}{'…' * (len(entry.text) > QUOTED_CHARACTERS)}”"
