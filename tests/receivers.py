"""Real receivers of alerts on loopback: webhooks, mail and ntfy."""

import email.policy
import json
import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.request import urlopen

import pytest
from aiosmtpd.controller import Controller

from serving import wait_until


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@dataclass
class Request:
    path: str
    headers: dict
    body: bytes
    status: int = 0

    @property
    def event(self):
        return json.loads(self.body)

    @property
    def data(self):
        return self.event["data"]


class Hook:
    """`answer` gives each request's status and headers. While `open` is clear, requests hang."""

    def __init__(self):
        self.requests, self.answer, self.open = [], lambda _: (200, {}), threading.Event()
        self.open.set()
        hook = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                hook.requests.append(request := Request(self.path, dict(self.headers), body))
                hook.open.wait()
                request.status, headers = hook.answer(request)
                with suppress(ConnectionError):
                    self.send_response(request.status)
                    for name, value in ({"Content-Length": "0"} | headers).items():
                        self.send_header(name, value)
                    self.end_headers()

            do_GET = do_POST

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.host}/hook"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def answer_with(self, status, **headers):
        self.answer = lambda _: (status, {name.replace("_", "-"): value for name, value in headers.items()})

    @property
    def messages(self):
        """Those that it took, once each."""
        return list({each.data["id"]: each.data for each in self.requests[:] if each.status == 200}.values())

    def alerts(self, trigger=""):
        found = [alert for message in self.messages for alert in message["alerts"]]
        return [alert for alert in found if alert["trigger"].startswith(f"TRIGGER_{trigger}")]

    def wait_for(self, count, trigger=""):
        wait_until(lambda: len(self.alerts(trigger)) >= count, 60)
        return self.alerts(trigger)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.open.set()
        self._server.shutdown()
        self._server.server_close()


@contextmanager
def mail_server():
    """Gives its address, and a list that fills with each mail's recipients and message."""
    mails = []

    class Handler:
        async def handle_DATA(self, _server, _session, envelope):
            mails.append((envelope.rcpt_tos, email.message_from_bytes(envelope.content, policy=email.policy.default)))
            return "250 OK"

    controller = Controller(Handler(), "127.0.0.1", free_port(), server_hostname="localhost", ready_timeout=60)
    controller.start()
    try:
        yield f"127.0.0.1:{controller.port}", mails
    finally:
        controller.stop()


@contextmanager
def ntfy_server(folder):
    """Gives its address, and a function that fetches a topic's messages."""
    if not shutil.which("ntfy"):
        pytest.skip("ntfy is not installed")
    host = f"127.0.0.1:{free_port()}"

    def fetch(topic):
        with suppress(OSError), urlopen(f"http://{host}/{topic}/json?poll=1") as answer:
            return list(map(json.loads, answer))

    (config := folder / "ntfy.yml").write_text(f'listen-http: "{host}"\nvisitor-request-limit-burst: 100000\n')
    with subprocess.Popen(["ntfy", "serve", "--config", config], stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: fetch("ready") is not None)
            yield host, fetch
        finally:
            process.terminate()
