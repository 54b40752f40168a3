"""`crisiswire alerts listen`: a receiver of webhooks, with a rule that lasts as long as it does."""

import asyncio
import signal
import socket
from collections import deque
from contextlib import suppress
from typing import Any

from aiohttp import web
from standardwebhooks import Webhook, WebhookVerificationError

from crisiswire import AlreadyExistsError, Client, CrisiswireError, NotFoundError
from crisiswire_server.alerts.destination import new_secret
from crisiswire_server.cli.terminal import note, show

LEAVING_SECONDS = 3


async def print_alerts(client: Client, stream: str, options: dict[str, Any]) -> None:
    secret, seen, stop = new_secret(), deque[str](maxlen=100), asyncio.Event()

    async def receive(request: web.BaseRequest) -> web.Response:
        try:
            event = Webhook(secret).verify(await request.content.read(), dict(request.headers))
        except WebhookVerificationError:
            return web.Response(status=401)
        if (message := event["data"])["id"] not in seen and event["type"] != "alert.test":
            seen.append(message["id"])
            show(message["title"], *(f"    {line}" for line in message["text"].split("\n") if line), "")
        return web.Response(status=204)

    listener = socket.create_server(("127.0.0.1", 0))
    port, runner = listener.getsockname()[1], web.ServerRunner(web.Server(receive, access_log=None))
    await runner.setup()
    await web.SockSite(runner, listener).start()
    name = f"listen-{port}"
    with suppress(AlreadyExistsError):
        client.create_stream(stream)
        note(f"Created the stream {stream}.")
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    try:
        await asyncio.to_thread(
            client.set_alert_rule, stream, name, f"http://127.0.0.1:{port}/", secret=secret, catch_up=True, **options
        )
        if error := await asyncio.to_thread(client.test_alert_rule, stream, name):
            raise ValueError(f"the server cannot reach this command ({error}); run it on the server's machine")
        note(f"Listening for the alerts of {stream}. Stop with Ctrl-C.")
        await stop.wait()
    finally:
        await _remove(client, stream, name)
        await runner.cleanup()


async def _remove(client: Client, stream: str, name: str) -> None:
    try:
        await asyncio.wait_for(asyncio.to_thread(client.delete_alert_rule, stream, name), LEAVING_SECONDS)
    except (CrisiswireError, TimeoutError) as error:
        if not isinstance(error, NotFoundError):
            note(f"The rule {name} is left behind; `crisiswire alerts delete` erases it.")
        client.close()
