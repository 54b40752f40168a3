"""Deciding what a caller may do. gRPC, the page and the metrics all ask here."""

import time
from dataclasses import dataclass

import structlog
from grpc import StatusCode

from crisiswire_server.errors import ServiceError
from crisiswire_server.security.tokens import Scope, Token, TokenFile, digest

__all__ = ["Caller", "Gate", "Scope"]

REREAD_SECONDS = 1
EVERYTHING = Token("", "", (Scope.ADMIN,))

logger = structlog.get_logger()


class Gate:
    """With no token file, which is allowed on loopback only, every caller may do everything."""

    def __init__(self, file: TokenFile | None = None) -> None:
        self._file, self._read_at = file, time.monotonic()
        self._tokens = {token.sha256: token for token in file.read()} if file else {}

    @property
    def needs_token(self) -> bool:
        return self._file is not None

    def admit(self, authorization: str) -> Caller:
        """Takes the value of an Authorization header."""
        scheme, _, secret = authorization.partition(" ")
        caller = Caller(self, digest(secret.strip()) if scheme.lower() == "bearer" else "")
        self.token(caller.sha256)
        return caller

    def token(self, sha256: str) -> Token:
        if not self._file:
            return EVERYTHING
        if time.monotonic() - self._read_at > REREAD_SECONDS:
            self._reread(self._file)
        if sha256 not in self._tokens:
            problem = "the token is not known, or was revoked" if sha256 else "this server needs a token"
            raise ServiceError(StatusCode.UNAUTHENTICATED, "UNAUTHENTICATED", problem)
        return self._tokens[sha256]

    def _reread(self, file: TokenFile) -> None:
        self._read_at = time.monotonic()
        try:
            self._tokens = {token.sha256: token for token in file.read()}
        except OSError, ValueError:
            self._tokens = {}
            logger.error("the token file cannot be read, so every caller is refused", path=str(file.path))


@dataclass(frozen=True)
class Caller:
    """Its token is looked up at each check, so revoking one also ends the calls that are open."""

    gate: Gate
    sha256: str

    @property
    def token(self) -> Token:
        return self.gate.token(self.sha256)

    def require(self, scope: Scope, stream: str | None = None) -> None:
        token = self.token
        if scope not in token.scopes and Scope.ADMIN not in token.scopes:
            raise _denied(f"this needs a token with the {scope} scope")
        if stream is not None and not self.may_see(stream):
            raise _denied(f"the token is not for stream {stream!r}")

    def require_all_streams(self, scope: Scope) -> None:
        self.require(scope)
        if self.token.streams:
            raise _denied("this needs a token that is not limited to some streams")

    def may_see(self, stream: str) -> bool:
        streams = self.token.streams
        return not streams or stream in streams


def _denied(message: str) -> ServiceError:
    return ServiceError(StatusCode.PERMISSION_DENIED, "PERMISSION_DENIED", message)
