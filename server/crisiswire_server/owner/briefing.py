"""A request for a summary or a timeline as the engine's query, and the answer as a message."""

from dataclasses import replace

import numpy as np

from crisiswire.v1.summary_pb2 import GetSummaryRequest, GetTimelineResponse, TimelineEntry
from crisiswire_engine.facts.ledger import Ledger
from crisiswire_engine.lang import BY_NUMBER
from crisiswire_engine.pipeline import Budget
from crisiswire_engine.report.briefing import DEFAULT_ITEMS, DEFAULT_NEEDS, Briefing, Query
from crisiswire_server.clock import to_timestamp
from crisiswire_server.errors import invalid
from crisiswire_server.owner import scan
from crisiswire_server.owner.messages import Messages
from crisiswire_server.owner.region import Region
from crisiswire_server.owner.review import Reviewed

DEFAULT_TOPICS = 30


def query_of(request: GetSummaryRequest) -> Query:
    return Query(
        Budget(request.max_items or (0 if request.max_words else DEFAULT_ITEMS), request.max_words),
        request.max_needs or DEFAULT_NEEDS,
        request.event,
        scan.time_in(request.filter, "end_time"),
        first_new_seq(request),
        scan.time_in(request, "since_time"),
        BY_NUMBER[request.language].code if request.language in BY_NUMBER else "",
    )


def filtered(request: GetSummaryRequest, region: Region | None, found: Reviewed, ledger: Ledger) -> Query:
    query, among = query_of(request), found.matches
    if region:
        # A call goes by its position if a person has corrected that, or if too many posts had to be read.
        queue = ledger.calls.queue(ledger.marks, query.until)
        inside, matching = region.holding(queue.place, queue.lat, queue.lon), queue.holding(queue.rows_with(among))
        matching |= inside & queue.holding(queue.rows_with(found.unread))
        only_region = all(field.name in {"place", "area"} for field, _ in request.filter.ListFields())
        among = queue.of(queue.first_row[np.where(queue.moved, inside & (matching | only_region), matching)], "seq", -1)
    return replace(query, among=among if request.filter.ByteSize() else None, located=region.holds if region else None)


def narrowed(posts: scan.Query, request: GetSummaryRequest) -> scan.Query:
    """To those that the reader does not know."""
    if first_new_seq(request) > posts.seqs.stop:
        raise invalid("`since` is not the cursor of a summary of this stream")
    known = scan.time_in(request, "since_time")
    start = posts.start if known is None else max(posts.start, known + 1)
    return replace(posts, start=start, seqs=posts.seqs[first_new_seq(request) :])


def first_new_seq(request: GetSummaryRequest) -> int:
    """A cursor is one more than the next sequence number, so that an empty stream's is not "unset"."""
    return max(request.since - 1, 0)


def timeline(found: Briefing, posts: scan.Query, messages: Messages) -> GetTimelineResponse:
    entries = []
    for item in found.items:
        first = min(doc.post.time for doc in item.statement.docs if doc not in item.line.borrowed)
        entries.append(TimelineEntry(time=to_timestamp(first), topic=messages.item(item)))
    entries += [
        TimelineEntry(time=to_timestamp(step.doc.post.time), figure=messages.step(figure, step))
        for figure in found.figures
        for step in figure.history
        if posts.start <= step.doc.post.time < posts.end
    ]
    return GetTimelineResponse(entries=sorted(entries, key=lambda entry: entry.time.ToMicroseconds()))
