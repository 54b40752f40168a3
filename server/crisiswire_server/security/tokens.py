"""The file of tokens. It holds their hashes, so reading it gives no access."""

import hashlib
import secrets
import tempfile
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path

import msgspec
from filelock import FileLock


class Scope(StrEnum):
    READ = "read"
    WRITE = "write"
    ADMIN = "admin"
    """Includes the other two."""


class Token(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    sha256: str
    scopes: tuple[Scope, ...]
    streams: tuple[str, ...] = ()
    """None named means all."""


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class TokenFile:
    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self) -> list[Token]:
        try:
            return msgspec.json.decode(self.path.read_bytes(), type=list[Token])
        except msgspec.DecodeError as error:
            raise ValueError(f"{self.path} is damaged: {error}") from error

    def add(self, name: str, scopes: Iterable[Scope], streams: Iterable[str] = ()) -> str:
        """Returns the secret, which is kept nowhere."""
        secret = "cw_" + secrets.token_urlsafe(32)
        with FileLock(f"{self.path}.lock", mode=0o600):
            tokens = self.read() if self.path.exists() else []
            if any(token.name == name for token in tokens):
                raise ValueError(f"there is already a token named {name!r}")
            self._write([*tokens, Token(name, digest(secret), tuple(scopes), tuple(streams))])
        return secret

    def revoke(self, name: str) -> None:
        with FileLock(f"{self.path}.lock", mode=0o600):
            tokens = self.read()
            if all(token.name != name for token in tokens):
                raise ValueError(f"there is no token named {name!r}")
            self._write([token for token in tokens if token.name != name])

    def _write(self, tokens: list[Token]) -> None:
        with tempfile.NamedTemporaryFile(dir=self.path.parent, delete=False) as draft:
            draft.write(msgspec.json.format(msgspec.json.encode(tokens)))
        Path(draft.name).replace(self.path)
