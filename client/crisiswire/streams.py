"""The methods that manage streams, and that ask about the server."""

from collections.abc import Generator, Mapping, Sequence
from datetime import timedelta

from crisiswire.arguments import enum_value, several
from crisiswire.calls import Caller, many_answers, one_answer
from crisiswire.connection import HEALTH_CHECK
from crisiswire.v1 import stream_pb2
from crisiswire.v1.post_pb2 import Language

# HealthCheckResponse(status=SERVING). Its stubs would cost the SDK a third dependency.
_SERVING = b"\x08\x01"


@one_answer
def create_stream(
    caller: Caller,
    stream: str,
    *,
    language: str | int | None = None,
    preset: str = "",
    settings: Mapping[str, object] | None = None,
    retention: timedelta | None = None,
    trusted_authors: Sequence[str] = (),
) -> stream_pb2.Stream:
    """Needed only to choose more than a language: `ingest` creates a stream on first use."""
    wanted = stream_pb2.Stream(
        name=stream,
        language=enum_value(Language, language),
        preset=preset,
        settings={name: str(value) for name, value in (settings or {}).items()},
        retention=retention,  # type: ignore[arg-type]
        trusted_authors=several(trusted_authors),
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
def set_trusted_authors(caller: Caller, stream: str, authors: Sequence[str]) -> stream_pb2.Stream:
    """Replaces the authors whose reports outweigh the crowd's."""
    request = stream_pb2.SetTrustedAuthorsRequest(stream=stream, authors=several(authors))
    response: stream_pb2.SetTrustedAuthorsResponse = caller.ask(request)
    return response.stream


@one_answer
def who_am_i(caller: Caller) -> stream_pb2.GetCallerResponse:
    """The token's name, scopes and streams."""
    response: stream_pb2.GetCallerResponse = caller.ask(stream_pb2.GetCallerRequest())
    return response


@one_answer
def delete_stream(caller: Caller, stream: str) -> None:
    caller.ask(stream_pb2.DeleteStreamRequest(stream=stream))


@one_answer
def is_serving(caller: Caller) -> bool:
    """The standard gRPC health check, which needs no token."""
    return caller.attempts.answer(HEALTH_CHECK, b"", caller.timeout) == _SERVING


class StreamCalls:
    create_stream = create_stream
    get_stream = get_stream
    streams = streams
    set_retention = set_retention
    set_trusted_authors = set_trusted_authors
    delete_stream = delete_stream
    who_am_i = who_am_i
    is_serving = is_serving
