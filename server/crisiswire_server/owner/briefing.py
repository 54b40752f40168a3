"""A request for a summary as the engine's query, and the answer as a message."""

from crisiswire.v1.summary_pb2 import GetSummaryRequest, Summary
from crisiswire_engine.lane import Lanes
from crisiswire_engine.lang import BY_NUMBER
from crisiswire_engine.pipeline import Budget
from crisiswire_engine.report.briefing import DEFAULT_ITEMS, DEFAULT_NEEDS, Query, UnknownEventError
from crisiswire_engine.stream import Stream
from crisiswire_server.clock import from_timestamp
from crisiswire_server.errors import not_found
from crisiswire_server.owner.messages import Messages
from crisiswire_server.storage.log import Totals


def query_of(request: GetSummaryRequest) -> Query:
    return Query(
        Budget(request.max_items or (0 if request.max_words else DEFAULT_ITEMS), request.max_words),
        request.max_needs or DEFAULT_NEEDS,
        request.event,
        from_timestamp(request.filter.end_time) if request.filter.HasField("end_time") else None,
        first_new_seq(request),
        from_timestamp(request.since_time) if request.HasField("since_time") else None,
        BY_NUMBER[request.language].code if request.language in BY_NUMBER else "",
    )


def compose(
    request: GetSummaryRequest, stream: Stream, messages: Messages, totals: Totals, lanes: Lanes | None = None
) -> Summary:
    try:
        summary = messages.summary(stream.briefing(query_of(request), lanes))
    except UnknownEventError:
        raise not_found("event", request.event[:300]) from None
    summary.stream, summary.cursor = request.stream, totals.next_seq + 1
    summary.post_count, summary.situational_count = totals.posts, totals.situational
    summary.unreadable_count = totals.unreadable
    return summary


def first_new_seq(request: GetSummaryRequest) -> int:
    """A cursor is one more than the next sequence number, so that an empty stream's is not "unset"."""
    return max(request.since - 1, 0)
