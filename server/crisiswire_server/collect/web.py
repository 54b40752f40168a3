"""Requests that keep to each host's rate limits."""

import asyncio
import ssl
import time
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from http.client import responses
from importlib.metadata import version
from typing import Any, NamedTuple

import aiohttp
from yarl import URL

from crisiswire_server.files.feeds import MAX_FEED_BYTES

from .source import SourceError

LONGEST_WAIT_SECONDS = 24 * 3600
_TIMEOUT = aiohttp.ClientTimeout(total=60, sock_connect=15)
_PING_SECONDS = 30


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes
    address: str


def address_of(text: str, *schemes: str) -> URL:
    with suppress(ValueError):
        if (url := URL(text)).scheme in schemes and url.host:
            return url
    raise ValueError(f"{text.partition('?')[0]!r} is not an address that starts with {' or '.join(schemes)}://")


def public_name(url: URL) -> str:
    """Without the password and the query, where keys are put."""
    return f"{url.host_port_subcomponent}{url.path.rstrip('/')}"


class Web:
    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session = session
        self._not_before: dict[URL, float] = {}

    def seconds_to_wait(self, url: URL) -> float:
        return max(0, self._not_before.get(url.origin(), 0) - time.monotonic())

    async def get(self, url: URL, headers: Mapping[str, str], *accepted: int) -> Answer:
        """Raises SourceError unless the status is 200 or one of `accepted`."""
        await self._wait_for_turn(url)
        with self._failures(url):
            async with self._session.get(url, headers=headers) as response:
                self._heed(url, response.headers)
                if response.status not in (200, *accepted):
                    raise self._refusal(url, response.status)
                body = bytearray()
                async for block in response.content.iter_any():
                    body += block
                    if len(body) > MAX_FEED_BYTES:
                        raise SourceError(f"the answer is larger than the limit of {MAX_FEED_BYTES >> 20} MiB")
                address = str(response.url.with_user(None).with_query(None))
                return Answer(response.status, response.headers, bytes(body), address)

    @asynccontextmanager
    async def socket(self, url: URL, *protocols: str) -> AsyncIterator[aiohttp.ClientWebSocketResponse[Any]]:
        await self._wait_for_turn(url)
        with self._failures(url):
            async with self._session.ws_connect(url, protocols=protocols, heartbeat=_PING_SECONDS) as socket:
                yield socket

    async def _wait_for_turn(self, url: URL) -> None:
        while seconds := self.seconds_to_wait(url):
            await asyncio.sleep(seconds)

    def _heed(self, url: URL, headers: Mapping[str, str]) -> None:
        is_spent = headers.get("X-RateLimit-Remaining") == "0"
        until = headers.get("Retry-After") or (headers.get("X-RateLimit-Reset") if is_spent else None)
        if until:
            seconds = min(seconds_until(until, headers.get("Date", "")), LONGEST_WAIT_SECONDS)
            self._not_before[url.origin()] = time.monotonic() + max(seconds, self.seconds_to_wait(url))

    def _refusal(self, url: URL, status: int) -> SourceError:
        wait = f", and asks for a pause of {seconds:.0f} s" if (seconds := self.seconds_to_wait(url)) else ""
        return SourceError(f"it answers HTTP {status} {responses.get(status, '')}".strip() + wait)

    @contextmanager
    def _failures(self, url: URL) -> Iterator[None]:
        """aiohttp's own messages quote the whole address."""
        try:
            yield
        except aiohttp.WSServerHandshakeError as error:
            self._heed(url, error.headers or {})
            raise self._refusal(url, error.status) from None
        except TimeoutError:
            raise SourceError("it does not answer in time") from None
        except aiohttp.ClientSSLError as error:
            raise SourceError(f"TLS fails ({_tls_reason(error)})") from None
        except aiohttp.ClientConnectorError as error:
            raise SourceError(f"it cannot be reached ({error.os_error.strerror})") from None
        except aiohttp.ClientError as error:
            raise SourceError(f"the exchange broke off ({type(error).__name__})") from None


@asynccontextmanager
async def open_web() -> AsyncIterator[Web]:
    headers = {"User-Agent": f"crisiswire/{version('crisiswire')}"}
    async with aiohttp.ClientSession(headers=headers, timeout=_TIMEOUT, trust_env=True) as session:
        yield Web(session)


def _tls_reason(error: aiohttp.ClientSSLError) -> str:
    cause = error.__cause__
    return cause.verify_message if isinstance(cause, ssl.SSLCertVerificationError) else type(cause).__name__


def seconds_until(until: str, date: str) -> float:
    """Seconds, or a moment by the host's own clock, which may differ from ours."""
    if until.isdecimal() and len(until) < 10:
        return int(until)
    return (_timestamp(until) or 0) - (_timestamp(date) or time.time())


def _timestamp(text: str) -> float | None:
    with suppress(ValueError, OverflowError):
        if text.isdecimal():
            return float(text)
        return (datetime.fromisoformat(text) if text[:1].isdigit() else parsedate_to_datetime(text)).timestamp()
    return None
