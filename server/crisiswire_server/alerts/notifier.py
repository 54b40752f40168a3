"""Chat, mail and push, through Apprise."""

import asyncio
import logging
import re
import threading
from concurrent.futures import Future
from contextlib import suppress
from contextvars import ContextVar

from apprise import Apprise, AppriseAsset, NotifyBase, NotifyFormat, NotifyType, OverflowMode

from crisiswire.v1.alert_pb2 import AlertMessage
from crisiswire_server.alerts.destination import TIMED_OUT, TIMEOUT_SECONDS, Failure, refusal
from crisiswire_server.errors import invalid

_STATUS = re.compile(r"\b(?:error|status|code)\W{1,2}([345]\d\d)\b", re.IGNORECASE)
_warnings: ContextVar[list[str]] = ContextVar("warnings")


class _Kept(logging.Handler):
    """Apprise logs why it failed, with addresses and answers. That is read here, and goes no further."""

    def emit(self, record: logging.LogRecord) -> None:
        _warnings.get([]).append(record.getMessage())


logging.getLogger("apprise").addHandler(_Kept(logging.WARNING))
logging.getLogger("apprise").propagate = False


def service_of(address: str) -> str:
    return str(_plugin(address).service_name)


async def notify(address: str, message: AlertMessage) -> Failure | None:
    """On a thread of its own: in a pool, receivers that hang would hold up the others, and the server's exit."""
    done: Future[Failure | None] = Future()
    done.set_running_or_notify_cancel()
    threading.Thread(target=lambda: done.set_result(_notify(address, message)), daemon=True).start()
    try:
        return await asyncio.wait_for(asyncio.wrap_future(done), TIMEOUT_SECONDS)
    except TimeoutError:
        return TIMED_OUT


def _notify(address: str, message: AlertMessage) -> Failure | None:
    _warnings.set(warnings := list[str]())
    with suppress(Exception):
        if _plugin(address).notify(message.text, message.title, NotifyType.WARNING, body_format=NotifyFormat.TEXT):
            return None
    said = " ".join(warnings)
    if status := _STATUS.search(said):
        return Failure(refusal(int(status[1])))
    if "connection" in said.lower():
        return Failure("the service could not be reached, or refused the login or the message")
    return Failure("the service did not take the message; check the address")


def _plugin(address: str) -> NotifyBase:
    """It can read none of the server's files, as a template or a key would have it do."""
    asset = AppriseAsset(
        app_id="Crisiswire",
        app_desc="Crisiswire",
        app_url="",
        image_url_logo="",
        image_path_mask=False,
        image_url_mask="",
        http_redirects=False,
        allow_path=[],
        allow_url=[],
    )
    plugin = None
    with suppress(Exception):
        plugin = Apprise.instantiate(address, asset)
    if plugin is None:
        raise invalid(
            "the destination is neither an http or https address nor a whole Apprise address, "
            "such as ntfys://HOST/TOPIC or mailtos://USER:PASSWORD@HOST"
        )
    plugin.redirects = False
    if plugin.overflow_mode == OverflowMode.UPSTREAM:
        plugin.overflow_mode = OverflowMode.SPLIT
    return plugin
