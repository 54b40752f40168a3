"""The methods that both clients have. A method's first parameter is filled in by the client."""

from collections.abc import Generator, Mapping, Sequence
from datetime import timedelta
from typing import Any

from crisiswire.arguments import Filter, enum_value, several
from crisiswire.calls import Caller, many_answers, one_answer
from crisiswire.connection import DEFAULT_ADDRESS, HEALTH_CHECK, Attempts, Connection, Tls
from crisiswire.errors import CrisiswireError, UnavailableError
from crisiswire.ingestion import Ingestion, OnBatch
from crisiswire.limits import MAX_PAGE_SIZE
from crisiswire.outbox import Outbox
from crisiswire.v1 import evidence_pb2, stream_pb2, summary_pb2
from crisiswire.v1.post_pb2 import Language, StoredPost, Verdict

NO_FILTER = Filter()
# HealthCheckResponse(status=SERVING). Its stubs would cost the SDK a third dependency.
_SERVING = b"\x08\x01"


def _summary_request(stream: str, filter: Filter, **limits: Any) -> summary_pb2.GetSummaryRequest:
    return summary_pb2.GetSummaryRequest(stream=stream, filter=filter.message(), **limits)


@one_answer
def summary(
    caller: Caller,
    stream: str,
    *,
    max_items: int = 0,
    max_words: int = 0,
    max_needs: int = 0,
    filter: Filter = NO_FILTER,
    since: int = 0,
) -> summary_pb2.Summary:
    """Counts every post acknowledged before the call. `since` is the `cursor` of an earlier summary."""
    request = _summary_request(
        stream, filter, max_items=max_items, max_words=max_words, max_needs=max_needs, since=since
    )
    response: summary_pb2.GetSummaryResponse = caller.ask(request)
    return response.summary


@many_answers
def follow(
    caller: Caller, /, stream: str, *, filter: Filter = NO_FILTER, **limits: int
) -> Generator[list[summary_pb2.Summary]]:
    """The summary, then each new one, with the limits of `summary`. If the server is lost, the last comes as stale."""
    return caller.follow(_summary_request(stream, filter, follow=True, **limits))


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
    **limits: int,
) -> summary_pb2.ExportBriefingResponse:
    """The briefing as markdown, html, json or csv, with the limits of `summary` and headings in `language`."""
    request = summary_pb2.ExportBriefingRequest(
        summary=_summary_request(stream, filter, **limits),
        format=enum_value(summary_pb2.ExportFormat, format),
        show_phones=show_phones,
        language=enum_value(Language, language),
    )
    response: summary_pb2.ExportBriefingResponse = caller.ask(request)
    return response


def _posts_request(stream: str, filter: Filter, behind: Sequence[str], size: int) -> evidence_pb2.ListPostsRequest:
    return evidence_pb2.ListPostsRequest(stream=stream, filter=filter.message(), behind=several(behind), page_size=size)


@many_answers
def posts(
    caller: Caller, stream: str, *, filter: Filter = NO_FILTER, behind: Sequence[str] = (), page_size: int = 500
) -> Generator[list[StoredPost]]:
    """The posts that match, the latest written first. `behind` takes the `post_ids` of a line, figure or need."""
    return caller.pages(_posts_request(stream, filter, behind, page_size), "posts")


@one_answer
def count_posts(caller: Caller, stream: str, *, filter: Filter = NO_FILTER, behind: Sequence[str] = ()) -> int:
    return int(caller.ask(_posts_request(stream, filter, behind, 1)).total_count)


@one_answer
def delete_posts(caller: Caller, stream: str, post_ids: Sequence[str] = (), *, author: str = "") -> int:
    """Erases these posts and all of the author's, for good. Returns how many there were."""
    ids, deleted = several(post_ids), 0
    for start in range(0, len(ids) or 1, MAX_PAGE_SIZE):
        chunk = ids[start : start + MAX_PAGE_SIZE]
        request = evidence_pb2.DeletePostsRequest(stream=stream, post_ids=chunk, author="" if start else author)
        deleted += caller.ask(request).deleted_count
    return deleted


@one_answer
def create_mark(caller: Caller, stream: str, post_id: str, verdict: str | int) -> evidence_pb2.Mark:
    """Marks a post's claim verified, false or resolved. For a line, give the first of its `post_ids`."""
    request = evidence_pb2.CreateMarkRequest(stream=stream, post_id=post_id, verdict=enum_value(Verdict, verdict))
    response: evidence_pb2.CreateMarkResponse = caller.ask(request)
    return response.mark


@many_answers
def marks(caller: Caller, stream: str) -> Generator[list[evidence_pb2.Mark]]:
    return caller.pages(evidence_pb2.ListMarksRequest(stream=stream), "marks")


@one_answer
def delete_mark(caller: Caller, stream: str, mark_id: int) -> None:
    caller.ask(evidence_pb2.DeleteMarkRequest(stream=stream, mark_id=mark_id))


@one_answer
def create_stream(
    caller: Caller,
    stream: str,
    *,
    language: str | int | None = None,
    preset: str = "",
    settings: Mapping[str, object] | None = None,
    retention: timedelta | None = None,
) -> stream_pb2.Stream:
    """Needed only to choose a preset, settings or retention: `ingest` creates a stream on first use."""
    wanted = stream_pb2.Stream(
        name=stream,
        language=enum_value(Language, language),
        preset=preset,
        settings={name: str(value) for name, value in (settings or {}).items()},
        retention=retention,  # type: ignore[arg-type]
    )
    response: stream_pb2.CreateStreamResponse = caller.ask(stream_pb2.CreateStreamRequest(stream=wanted))
    return response.stream


@one_answer
def get_stream(caller: Caller, stream: str) -> stream_pb2.Stream:
    response: stream_pb2.GetStreamResponse = caller.ask(stream_pb2.GetStreamRequest(stream=stream))
    return response.stream


@many_answers
def streams(caller: Caller) -> Generator[list[stream_pb2.Stream]]:
    return caller.pages(stream_pb2.ListStreamsRequest(), "streams")


@one_answer
def set_retention(caller: Caller, stream: str, retention: timedelta | None) -> stream_pb2.Stream:
    """Posts are deleted this long after they arrive. With None, nothing expires."""
    request = stream_pb2.SetRetentionRequest(stream=stream, retention=retention)  # type: ignore[arg-type]
    response: stream_pb2.SetRetentionResponse = caller.ask(request)
    return response.stream


@one_answer
def delete_stream(caller: Caller, stream: str) -> None:
    caller.ask(stream_pb2.DeleteStreamRequest(stream=stream))


@one_answer
def is_serving(caller: Caller) -> bool:
    """The standard gRPC health check, which needs no token."""
    return caller.attempts.answer(HEALTH_CHECK, b"", caller.timeout) == _SERVING


class Api:
    def __init__(
        self,
        address: str | Sequence[str] = DEFAULT_ADDRESS,
        *,
        token: str | None = None,
        tls: Tls | None = None,
        retry_seconds: float = 120,
        connect_seconds: float = 1,
        timeout: float | None = None,
    ) -> None:
        """`address` is HOST:PORT or unix:PATH, or several that serve the same streams.

        A call is tried again for `connect_seconds` until a server has been reached, and for `retry_seconds` from
        then on. `timeout` bounds each attempt, except of `ingest` and `follow`.
        """
        self._connection = Connection(several(address), (token or "").strip(), tls, retry_seconds, connect_seconds)
        self._timeout = timeout

    summary = summary
    follow = follow
    timeline = timeline
    export = export
    posts = posts
    count_posts = count_posts
    delete_posts = delete_posts
    create_mark = create_mark
    marks = marks
    delete_mark = delete_mark
    create_stream = create_stream
    get_stream = get_stream
    streams = streams
    set_retention = set_retention
    delete_stream = delete_stream
    is_serving = is_serving

    def _caller(self) -> Caller:
        return Caller(Attempts(self._connection), self._timeout)

    def _reach(self, attempts: Attempts) -> None:
        """Fails before a post is taken from the caller if nothing listens. Any answer shows that something does."""
        try:
            attempts.answer(HEALTH_CHECK, b"", self._timeout)
        except CrisiswireError as error:
            if isinstance(error, UnavailableError) or not self._connection.reached:
                raise

    def _ingestion(self, stream: str, language: str | int | None, on_batch: OnBatch | None) -> Ingestion:
        return Ingestion(Attempts(self._connection), Outbox(stream, enum_value(Language, language)), on_batch)
