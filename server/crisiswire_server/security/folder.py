"""The security folder, as a server uses it: certificates and tokens."""

import ssl
from dataclasses import dataclass
from pathlib import Path

import grpc

from crisiswire_server.security.tokens import TokenFile

AUTHORITY, SERVER, CLIENT = "ca", "server", "client"


@dataclass(frozen=True)
class SecurityFolder:
    path: Path

    @property
    def tokens(self) -> TokenFile:
        return TokenFile(self.path / "tokens.json")

    def certificate(self, owner: str) -> Path:
        return self.path / f"{owner}.pem"

    def key(self, owner: str) -> Path:
        return self.path / f"{owner}.key"

    def check(self) -> None:
        for file in self.certificate(SERVER), self.key(SERVER), self.tokens.path:
            if not file.exists():
                raise ValueError(f"{file} is missing; `crisiswire secure` makes the whole folder")

    def grpc_credentials(self, *, mutual: bool) -> grpc.ServerCredentials:
        pair = self.key(SERVER).read_bytes(), self.certificate(SERVER).read_bytes()
        authority = self.certificate(AUTHORITY).read_bytes() if mutual else None
        return grpc.ssl_server_credentials([pair], authority, require_client_auth=mutual)

    def web_context(self, *, mutual: bool) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.certificate(SERVER), self.key(SERVER))
        if mutual:
            context.load_verify_locations(self.certificate(AUTHORITY))
            context.verify_mode = ssl.CERT_REQUIRED
        return context
