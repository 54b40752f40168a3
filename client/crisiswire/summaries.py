"""The methods that read a stream's picture."""

from collections.abc import Generator
from contextlib import closing
from datetime import datetime
from typing import Any

from crisiswire.arguments import NO_FILTER, Filter, enum_value, timestamp
from crisiswire.calls import Caller, many_answers, one_answer
from crisiswire.errors import UnavailableError, unreachable
from crisiswire.v1 import summary_pb2
from crisiswire.v1.post_pb2 import Language


def summary_request(
    stream: str,
    filter: Filter = NO_FILTER,
    since: int | datetime = 0,
    language: str | int | None = None,
    **options: Any,
) -> summary_pb2.GetSummaryRequest:
    options |= {"since_time": timestamp(since)} if isinstance(since, datetime) else {"since": since}
    return summary_pb2.GetSummaryRequest(
        stream=stream, filter=filter.message(), language=enum_value(Language, language), **options
    )


@one_answer
def summary(
    caller: Caller,
    stream: str,
    *,
    max_items: int = 0,
    max_words: int = 0,
    max_needs: int = 0,
    filter: Filter = NO_FILTER,
    since: int | datetime = 0,
    event: str = "",
    language: str | int | None = None,
) -> summary_pb2.Summary:
    """Counts every post acknowledged before the call.

    `since` is a time, or the `cursor` of an earlier summary. `language` is that of events' names and openings.
    """
    request = summary_request(
        stream, filter, since, language, max_items=max_items, max_words=max_words, max_needs=max_needs, event=event
    )
    response: summary_pb2.GetSummaryResponse = caller.ask(request)
    return response.summary


@many_answers
def follow(
    caller: Caller, /, stream: str, *, filter: Filter = NO_FILTER, **options: Any
) -> Generator[list[summary_pb2.Summary]]:
    """The summary, then each new one, with the options of `summary`. If the server is lost, the last comes stale."""
    request, stale = summary_request(stream, filter, follow=True, **options), None
    while True:
        try:
            with closing(caller.responses(request)) as responses:
                for response in responses:
                    stale = None if response.summary.stale else summary_pb2.Summary(stale=True)
                    if stale:
                        stale.MergeFrom(response.summary)
                    yield [response.summary]
            raise unreachable("the server ended the call")
        except UnavailableError as error:
            if stale:
                yield [stale]
                stale = None
            caller.attempts.recover(error)


@one_answer
def timeline(
    caller: Caller, stream: str, *, filter: Filter = NO_FILTER, max_topics: int = 0
) -> list[summary_pb2.TimelineEntry]:
    """When topics appeared and figures changed, the oldest first."""
    request = summary_pb2.GetTimelineRequest(stream=stream, filter=filter.message(), max_topics=max_topics)
    return list(caller.ask(request).entries)


@one_answer
def export(
    caller: Caller,
    /,
    stream: str,
    format: str | int = "markdown",
    *,
    show_phones: bool = False,
    language: str | int | None = None,
    filter: Filter = NO_FILTER,
    **options: Any,
) -> summary_pb2.ExportBriefingResponse:
    """The briefing as markdown, html, json, csv or geojson, with the options of `summary`."""
    request = summary_pb2.ExportBriefingRequest(
        summary=summary_request(stream, filter, language=language, **options),
        format=enum_value(summary_pb2.ExportFormat, format),
        show_phones=show_phones,
        language=enum_value(Language, language),
    )
    response: summary_pb2.ExportBriefingResponse = caller.ask(request)
    return response


class SummaryCalls:
    summary = summary
    follow = follow
    timeline = timeline
    export = export
