"""Channels to the servers, and trying again on the next when one fails."""

import ipaddress
import logging
import os
import random
import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import grpc

from crisiswire.errors import UNREACHABLE, UnavailableError, cancelled, from_rpc_error
from crisiswire.limits import KEEPALIVE_MS

DEFAULT_ADDRESS = "127.0.0.1:50051"
HEALTH_CHECK = "/grpc.health.v1.Health/Check"
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.05, 1.0

_OPTIONS = (
    ("grpc.enable_http_proxy", 0),
    ("grpc.max_receive_message_length", 256 * 1024 * 1024),
    ("grpc.keepalive_time_ms", KEEPALIVE_MS),
    ("grpc.keepalive_timeout_ms", KEEPALIVE_MS),
    ("grpc.http2.ping_timeout_ms", KEEPALIVE_MS),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
    # Despite its name, this is how long one attempt to connect may take.
    ("grpc.min_reconnect_backoff_ms", 5_000),
    # Otherwise a new client would inherit another's wait before it connects.
    ("grpc.use_local_subchannel_pool", 1),
)

logger = logging.getLogger("crisiswire")


@dataclass(frozen=True)
class Tls:
    """PEM files. With no `ca_file`, public authorities are trusted. `cert_file` and `key_file` are for mutual TLS."""

    ca_file: str | os.PathLike[str] | None = None
    cert_file: str | os.PathLike[str] | None = None
    key_file: str | os.PathLike[str] | None = None

    def credentials(self) -> grpc.ChannelCredentials:
        if bool(self.cert_file) != bool(self.key_file):
            raise ValueError("a client certificate and its key go together; give both files")
        files = self.ca_file, self.key_file, self.cert_file
        return grpc.ssl_channel_credentials(*(_read_pem(Path(file)) if file else None for file in files))


class Connection:
    """What the calls of one client share."""

    def __init__(
        self, addresses: Sequence[str], token: str, tls: Tls | None, retry_seconds: float, connect_seconds: float
    ) -> None:
        _check(addresses, token, tls)
        credentials = tls.credentials() if tls else None
        self.addresses, self.retry_seconds, self.connect_seconds = addresses, retry_seconds, connect_seconds
        self.channels = [
            grpc.secure_channel(each, credentials, _OPTIONS) if credentials else grpc.insecure_channel(each, _OPTIONS)
            for each in addresses
        ]
        self.metadata = (("authorization", f"Bearer {token}"),) if token else ()
        self.current = 0
        self.reached = self.closed = False

    def close(self) -> None:
        self.closed = True
        for channel in self.channels:
            channel.close()


class Attempts:
    """One call, made again for as long as the connection allows. Any thread may cancel it."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._cancelled = threading.Event()
        self._call: Any = None
        self._index = 0
        self.reset()

    def reset(self) -> None:
        """The next failure is the first."""
        self._failures, self._failing_since = 0, 0.0

    def cancel(self) -> None:
        self._cancelled.set()
        if self._call:
            self._call.cancel()

    def once(self, start: Callable[..., Any]) -> Generator[Any]:
        """The responses of one attempt. `start` takes a channel and metadata, and gives a streaming call."""
        connection = self._connection
        self._check_open()
        self._index = connection.current
        self._call = call = start(connection.channels[self._index], connection.metadata)
        try:
            self._check_open()
            for response in call:
                connection.reached = True
                self.reset()
                yield response
        except grpc.RpcError as error:
            self._check_open()
            failure = from_rpc_error(error)
            connection.reached |= failure.reason != UNREACHABLE
            raise failure from None
        finally:
            call.cancel()

    def responses(self, path: str, request: bytes, timeout: float | None) -> Generator[bytes]:
        """On the wire a unary call is a stream of one, so all are made alike and can be cancelled alike."""
        return self.once(lambda channel, metadata: channel.unary_stream(path)(request, timeout, metadata))

    def answer(self, path: str, request: bytes, timeout: float | None) -> bytes:
        while True:
            try:
                with closing(self.responses(path, request, timeout)) as responses:
                    return b"".join(responses)
            except UnavailableError as error:
                self.recover(error)

    def recover(self, error: UnavailableError) -> None:
        """Turn to the next server and wait for the next attempt, or raise if the time is up."""
        connection, now = self._connection, time.monotonic()
        count = len(connection.addresses)
        if connection.current == self._index:
            connection.current = (self._index + 1) % count
        if not self._failures:
            self._failing_since = now
            if connection.reached:
                logger.warning("%s is unavailable; trying again (%s)", connection.addresses[self._index], error)
        self._failures += 1
        rounds, untried = divmod(self._failures, count)
        if untried:
            return
        patience = connection.retry_seconds if connection.reached else connection.connect_seconds
        if (left := self._failing_since + patience - now) <= 0:
            raise self._giving_up(error) from None
        pause = min(FIRST_PAUSE_SECONDS * 2 ** min(rounds - 1, 10), LONGEST_PAUSE_SECONDS)
        self._cancelled.wait(min(pause * random.uniform(0.5, 1), left))

    def _giving_up(self, error: UnavailableError) -> UnavailableError:
        connection = self._connection
        where = " or ".join(connection.addresses)
        if connection.reached:
            problem = f"gave up on {where} after {connection.retry_seconds:g} s"
        else:
            problem = f"cannot reach a server at {where}; check that it runs there, and whether it uses TLS"
        return UnavailableError(f"{problem} ({error})", error.reason, error.code)

    def _check_open(self) -> None:
        if self._cancelled.is_set() or self._connection.closed:
            raise cancelled() from None


def _check(addresses: Sequence[str], token: str, tls: Tls | None) -> None:
    if not addresses:
        raise ValueError("give the address of at least one server")
    if not (token.isascii() and token.isprintable()):
        raise ValueError("the token has characters that no token has")
    for address in addresses:
        if not address or address.startswith(("http://", "https://")):
            raise ValueError(f"{address!r} is not HOST:PORT or unix:PATH, such as {DEFAULT_ADDRESS}")
        if token and not tls and not _is_local(address):
            raise ValueError(f"{address} is beyond loopback, so a token is sent only over TLS; give its CA file")


def _is_local(address: str) -> bool:
    if address.startswith("unix:"):
        return True
    host, _, port = address.rpartition(":")
    try:
        return port.isdecimal() and (host == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback)
    except ValueError:
        return False


def _read_pem(file: Path) -> bytes:
    if b"-----BEGIN " not in (content := file.read_bytes()):
        raise ValueError(f"{file} is not a PEM file")
    return content
