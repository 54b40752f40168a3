"""Where a rule's messages go. No error here quotes an address or an answer, since either may hold a secret."""

import base64
import re
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urlsplit

from crisiswire.limits import MAX_LINK_BYTES
from crisiswire_server.errors import invalid, over_limit

TIMEOUT_SECONDS = 15
SECRET = re.compile(r"whsec_([A-Za-z0-9+/]{32,86})={0,2}")
CHAT_HOSTS = {"hooks.slack.com", "discord.com", "discordapp.com", "ntfy.sh"}
"""They hand out https addresses, but take only their own format, which Apprise writes."""


class Failure(NamedTuple):
    error: str
    wait_seconds: float = 0
    """How long the receiver asked to be left alone."""


TIMED_OUT = Failure(f"no answer in {TIMEOUT_SECONDS} seconds")


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


def refusal(status: int) -> str:
    return f"HTTP {status}" + ", a redirect, which is not followed" * (300 <= status < 400)


@dataclass(frozen=True)
class Destination:
    service: str
    address: str = field(repr=False)
    secret: str = field(default="", repr=False)
    """Only a webhook has one."""

    @classmethod
    def from_request(cls, address: str, secret: str) -> Destination:
        if (size := len(address.encode())) > MAX_LINK_BYTES:
            raise over_limit(f"the destination has {size:,} bytes; the limit is {MAX_LINK_BYTES:,}")
        if not address.isprintable():
            raise invalid("the destination has a line break or a control character")
        if (host := _web_host(address)) and host not in CHAT_HOSTS:
            return cls(f"webhook to {host}", address, new_secret()).signed_with(secret)
        from crisiswire_server.alerts.notifier import service_of

        return cls(service_of(address), address).signed_with(secret)

    def signed_with(self, secret: str) -> Destination:
        if not (secret := secret.strip()):
            return self
        if not self.secret:
            raise invalid("only a webhook is signed, so this destination takes no secret")
        if not (found := SECRET.fullmatch(secret)) or len(found[1]) % 4 == 1:
            raise invalid('a secret is "whsec_" followed by 24 to 64 bytes in base64; leave it out to have one made')
        return Destination(self.service, self.address, secret)


def _web_host(address: str) -> str:
    if not address.lower().startswith(("http://", "https://")):
        return ""
    with suppress(ValueError):
        if (url := urlsplit(address)).hostname and url.port != 0 and " " not in address:
            return url.hostname
    raise invalid("the destination is not a whole http or https address")
