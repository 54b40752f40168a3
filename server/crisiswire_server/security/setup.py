"""Making a security folder: a private certificate authority, two certificates, and the first tokens."""

import ipaddress
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from crisiswire_server.security.folder import AUTHORITY, CLIENT, SERVER, SecurityFolder
from crisiswire_server.security.tokens import Scope

LIFETIME = timedelta(days=825)
"""The longest that Apple's systems accept."""
LOOPBACK_NAMES = "localhost", "127.0.0.1", "::1"
FIRST_TOKENS = {
    "admin": [Scope.ADMIN],
    "collector": [Scope.WRITE],
    "responder": [Scope.READ, Scope.WRITE],
    "viewer": [Scope.READ],
}


def secure(folder: SecurityFolder, hosts: Sequence[str]) -> dict[str, str]:
    """Write new certificates. Returns the secrets of the first tokens, or none if the folder already has tokens."""
    names = x509.SubjectAlternativeName([_alternative_name(host) for host in dict.fromkeys([*hosts, *LOOPBACK_NAMES])])
    folder.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.path.mkdir(mode=0o700, exist_ok=True)
    # The authority's key is never saved: nothing can be signed with it again.
    authority = ec.generate_private_key(ec.SECP256R1())
    signing = x509.KeyUsage(False, False, False, False, False, True, True, False, False)
    _write(folder.certificate(AUTHORITY), _certificate(AUTHORITY, authority, authority, signing))
    for owner, extensions in (
        (SERVER, (x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), names)),
        (CLIENT, (x509.ExtendedKeyUsage([ExtendedKeyUsageOID.CLIENT_AUTH]),)),
    ):
        key = ec.generate_private_key(ec.SECP256R1())
        private = key.private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        _write(folder.key(owner), private)
        _write(folder.certificate(owner), _certificate(owner, key, authority, *extensions))
    if folder.tokens.path.exists():
        return {}
    return {name: folder.tokens.add(name, scopes) for name, scopes in FIRST_TOKENS.items()}


def _certificate(
    owner: str, key: ec.EllipticCurvePrivateKey, authority: ec.EllipticCurvePrivateKey, *extensions: x509.ExtensionType
) -> bytes:
    start = datetime.now(UTC) - timedelta(days=1)
    builder = (
        x509.CertificateBuilder(
            _name(AUTHORITY), _name(owner), key.public_key(), x509.random_serial_number(), start, start + LIFETIME
        )
        .add_extension(x509.BasicConstraints(ca=key is authority, path_length=None), critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(authority.public_key()), critical=False)
    )
    for extension in extensions:
        builder = builder.add_extension(extension, critical=isinstance(extension, x509.KeyUsage))
    return builder.sign(authority, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


def _name(owner: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, f"Crisiswire {owner}")])


def _alternative_name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host.encode("idna").decode())


def _write(path: Path, content: bytes) -> None:
    path.touch(mode=0o600)
    path.write_bytes(content)
