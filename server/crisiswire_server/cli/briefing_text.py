"""A summary or a timeline as lines of text for a duty officer."""

from collections.abc import Iterator

from crisiswire.v1.post_pb2 import Verdict
from crisiswire.v1.summary_pb2 import (
    Figure,
    FigureKind,
    FigureStep,
    Need,
    NeedKind,
    Summary,
    SummaryItem,
    TimelineEntry,
)
from crisiswire_server.cli.terminal import counted, joined, label, local_time

EARLIER_STEPS = 6
QUOTED_CHARACTERS = 200
INDENT = " " * 6


def briefing(summary: Summary, *, narrowed: bool = False) -> Iterator[str]:
    yield heading(summary)
    if summary.stale:
        yield "OUT OF DATE: the stream cannot be reached, and this is the last summary known."
    if narrowed:
        yield f"Needs and lines are from {counted(summary.matched_count, 'matching post')}."
        yield "Figures are the whole event's, as they stood at the end of any time range."
    if summary.sampled:
        yield "Too many posts matched to read them all, so the most urgent and an even spread were read."
    yield "Drawn from posts, and unverified unless marked."
    yield from _section("FIGURES", [line for each in summary.figures for line in _figure(each)], "None reported.")
    shown = f" ({len(summary.needs):,} of {summary.need_count:,})" if summary.need_count > len(summary.needs) else ""
    needs = [line for number, need in enumerate(summary.needs, 1) for line in _need(number, need)]
    yield from _section(f"URGENT NEEDS{shown}", needs, "No open calls for help.")
    items = [line for number, item in enumerate(summary.items, 1) for line in _item(number, item)]
    yield from _section("SUMMARY", items, "Nothing to report.")


def heading(summary: Summary) -> str:
    unreadable = f", {summary.unreadable_count:,} with no words that can be read" if summary.unreadable_count else ""
    posts = counted(summary.post_count, "post")
    return f"{summary.stream}: {posts}, {summary.situational_count:,} about the situation{unreadable}"


def gist(summary: Summary) -> object:
    """What a summary says, leaving out how many posts say it."""
    return (
        summary.stale,
        summary.need_count,
        [(each.kind, each.value, each.qualifier, each.conflicting, each.verdict) for each in summary.figures],
        {(each.text, each.verdict) for each in summary.needs},
        {(each.text, each.verdict) for each in summary.items},
    )


def timeline_entry(entry: TimelineEntry) -> Iterator[str]:
    if entry.HasField("figure"):
        figure = entry.figure
        yield f"{local_time(entry.time)}  {label(FigureKind, figure.kind).capitalize()}: {_amount(figure)}"
        yield INDENT + joined(_quoted(figure.text), _source(figure))
    else:
        yield f"{local_time(entry.time)}  {entry.topic.text}"
        yield INDENT + joined(_support(entry.topic), _source(entry.topic), "edited" * entry.topic.edited)


def _section(title: str, lines: list[str], when_empty: str) -> list[str]:
    return ["", title, *(lines or [f"  {when_empty}"])]


def _figure(figure: Figure) -> Iterator[str]:
    kind = label(FigureKind, figure.kind).capitalize()
    remark = "  (CONFLICTING REPORT)" if figure.conflicting else "  (changed)" if figure.changed else ""
    yield f"  {kind}: {_amount(figure)}{remark}"
    yield INDENT + _quoted(figure.text)
    yield INDENT + _evidence(figure)
    if earlier := [_amount(step) for step in figure.history[:-1]]:
        steps = ["…"] * (len(earlier) > EARLIER_STEPS) + earlier[-EARLIER_STEPS:]
        yield f"{INDENT}earlier: {' → '.join(steps)}"


def _need(number: int, need: Need) -> Iterator[str]:
    kinds = ", ".join(label(NeedKind, kind).replace("water", "water or food") for kind in need.kinds) or "help"
    place, contacts = need.place and f"place: {need.place}", " / ".join(need.contacts)
    yield f"{number:4}. {joined(kinds.capitalize(), place, contacts and f'contact: {contacts}')}"
    yield INDENT + need.text
    yield INDENT + _evidence(need)


def _item(number: int, item: SummaryItem) -> Iterator[str]:
    yield f"{number:4}. {item.text}"
    yield INDENT + joined(_evidence(item), "edited" * item.edited)


def _evidence(claim: Figure | Need | SummaryItem) -> str:
    mark = label(Verdict, claim.verdict).upper()
    return joined(mark, local_time(claim.create_time), _support(claim), _source(claim))


def _support(claim: Figure | Need | SummaryItem) -> str:
    return f"{counted(claim.post_count, 'post')} by {counted(claim.author_count, 'author')}"


def _source(claim: Figure | Need | SummaryItem) -> str:
    return f"id {claim.post_ids[0]}" if claim.post_ids else ""


def _amount(report: Figure | FigureStep) -> str:
    if report.qualifier == "feared":
        return f"{report.value:,} feared"
    return f"{report.qualifier} {report.value:,}".strip()


def _quoted(text: str) -> str:
    return f"“{text[:QUOTED_CHARACTERS]}{'…' * (len(text) > QUOTED_CHARACTERS)}”"
