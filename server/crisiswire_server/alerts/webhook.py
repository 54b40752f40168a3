"""Signed webhooks, by the Standard Webhooks specification."""

import json
from datetime import UTC, datetime

import aiohttp
from google.protobuf.json_format import MessageToDict
from standardwebhooks import Webhook

from crisiswire.v1.alert_pb2 import AlertMessage, Trigger
from crisiswire_server.alerts.destination import TIMED_OUT, TIMEOUT_SECONDS, Destination, Failure, refusal
from crisiswire_server.collect.web import seconds_until

LONGEST_WAIT_SECONDS = 3600


def new_session() -> aiohttp.ClientSession:
    """With no limit on connections, which slow receivers could use up. A rule has one request in flight."""
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0),
        timeout=aiohttp.ClientTimeout(total=TIMEOUT_SECONDS),
        cookie_jar=aiohttp.DummyCookieJar(),
        headers={"User-Agent": "Crisiswire", "Content-Type": "application/json"},
        trust_env=True,
    )


async def post(session: aiohttp.ClientSession, to: Destination, message: AlertMessage) -> Failure | None:
    data, now = MessageToDict(message, always_print_fields_with_no_presence=True), datetime.now(UTC)
    body = json.dumps({"type": f"alert.{_type_of(message)}", "timestamp": data["createTime"], "data": data}).encode()
    headers = {
        "webhook-id": message.id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(to.secret).sign(message.id, now, body),
    }
    try:
        async with session.post(to.address, data=body, headers=headers, allow_redirects=False) as response:
            status, answer = response.status, response.headers
    except TimeoutError:
        return TIMED_OUT
    except aiohttp.ClientSSLError:
        return Failure("TLS failed, or the certificate is not trusted")
    except aiohttp.ClientConnectorDNSError:
        return Failure("the host's name is not known")
    except aiohttp.ClientConnectorError:
        return Failure("no connection could be made")
    except aiohttp.ClientError, ValueError:
        return Failure("the connection broke, or the answer was not HTTP")
    if 200 <= status < 300:
        return None
    wait = seconds_until(answer.get("Retry-After", "0"), answer.get("Date", ""))
    return Failure(refusal(status), min(max(wait, 0), LONGEST_WAIT_SECONDS))


def _type_of(message: AlertMessage) -> str:
    if len(message.alerts) + message.unlisted_count > 1:
        return "digest"
    trigger = message.alerts[0].trigger
    return Trigger.Name(trigger).removeprefix("TRIGGER_").lower() if trigger else "test"
