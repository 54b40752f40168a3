"""The errors that the SDK raises."""

from collections.abc import Sequence
from typing import Any

import grpc

from crisiswire.limits import REASON_METADATA


class CrisiswireError(Exception):
    """`reason` is stable, such as STREAM_NOT_FOUND, and `code` is the gRPC status."""

    unacknowledged: Sequence[Any] = ()
    """After an ingest, the posts that were taken from the caller and may not be stored."""

    def __init__(self, message: str, reason: str = "", code: grpc.StatusCode = grpc.StatusCode.UNKNOWN) -> None:
        super().__init__(message)
        self.reason, self.code = reason or code.name, code


class InvalidArgumentError(CrisiswireError):
    """The request is malformed."""


class NotFoundError(CrisiswireError):
    """There is no such stream, post, mark or case."""


class AlreadyExistsError(CrisiswireError):
    """The stream's name is in use, or the post is in a case."""


class ConflictError(CrisiswireError):
    """Somebody has changed the case since it was read, so nothing was changed."""


class FailedPreconditionError(CrisiswireError):
    """The request does not fit the stream, as with a language other than the stream's."""


class ResourceExhaustedError(CrisiswireError):
    """A limit is passed, or the server's disk is full."""


class UnauthenticatedError(CrisiswireError):
    """The token is missing, unknown or revoked."""


class PermissionDeniedError(CrisiswireError):
    """The token lacks the scope, or is for other streams."""


class DeadlineExceededError(CrisiswireError):
    """The client's `timeout` passed."""


class UnavailableError(CrisiswireError):
    """No server could answer for as long as the client kept trying."""


_TYPES = {
    grpc.StatusCode.INVALID_ARGUMENT: InvalidArgumentError,
    grpc.StatusCode.NOT_FOUND: NotFoundError,
    grpc.StatusCode.ALREADY_EXISTS: AlreadyExistsError,
    grpc.StatusCode.ABORTED: ConflictError,
    grpc.StatusCode.FAILED_PRECONDITION: FailedPreconditionError,
    grpc.StatusCode.RESOURCE_EXHAUSTED: ResourceExhaustedError,
    grpc.StatusCode.UNAUTHENTICATED: UnauthenticatedError,
    grpc.StatusCode.PERMISSION_DENIED: PermissionDeniedError,
    grpc.StatusCode.DEADLINE_EXCEEDED: DeadlineExceededError,
    grpc.StatusCode.UNAVAILABLE: UnavailableError,
}
# What gRPC or a proxy reports when a connection breaks. The server's own errors always carry a reason.
_BROKEN = grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED, grpc.StatusCode.INTERNAL, grpc.StatusCode.UNKNOWN
UNREACHABLE = "UNREACHABLE"


def unreachable(message: str) -> UnavailableError:
    return UnavailableError(message, UNREACHABLE, grpc.StatusCode.UNAVAILABLE)


def cancelled() -> CrisiswireError:
    return CrisiswireError("the call was cancelled, or its client was closed", code=grpc.StatusCode.CANCELLED)


def from_rpc_error(error: grpc.RpcError) -> CrisiswireError:
    code, message = error.code(), error.details() or error.code().name
    metadata: dict[str, str] = dict(error.trailing_metadata() or ())  # type: ignore[arg-type]
    reason = metadata.get(REASON_METADATA, "")
    if code in _BROKEN and not reason:
        return unreachable(message.rpartition("last error: ")[2].removeprefix("UNKNOWN: "))
    if code == grpc.StatusCode.DEADLINE_EXCEEDED and not reason:
        message = "the server did not answer in time"
    return _TYPES.get(code, CrisiswireError)(message, reason, code)
