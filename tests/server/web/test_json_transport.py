"""The API over HTTP, and the metrics."""

import http.client
import json
import ssl
import time
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import pytest
from google.protobuf.json_format import ParseDict

from crisiswire.v1.summary_pb2 import Summary
from crisiswire_server.security.access import Scope
from crisiswire_server.web import json_transport
from incident import FLOOD


@contextmanager
def answering(server, path, body=None, headers=(), trusting=None):
    host = urlsplit(server.web_url).netloc
    if trusting:
        context = ssl.create_default_context(cafile=trusting.certificate("ca"))
        connection = http.client.HTTPSConnection(host, context=context, timeout=60)
    else:
        connection = http.client.HTTPConnection(host, timeout=60)
    with closing(connection):
        sent = json.dumps(body) if isinstance(body, dict) else body
        all_headers = {"Content-Type": "application/json"} | dict(headers)
        connection.request("GET" if body is None else "POST", path, sent, all_headers)
        yield connection.getresponse()


def ask(*arguments, **options):
    with answering(*arguments, **options) as response:
        return response.status, response.read().decode()


def reason(*arguments, **options):
    status, text = ask(*arguments, **options)
    return status, json.loads(text)["error"]["reason"]


def test_gives_the_summary_that_grpc_gives(site, client, flood):
    _, text = ask(site, "/api/GetSummary", {"stream": flood})
    summary = ParseDict(json.loads(text)["summary"], Summary())
    assert summary.items and summary == client.summary(flood)


def test_a_follower_gets_heartbeats_and_then_its_error(site, client, flood, monkeypatch):
    monkeypatch.setattr(json_transport, "HEARTBEAT_SECONDS", 0.05)
    with answering(site, "/api/GetSummary", {"stream": flood, "follow": True}) as response:
        assert json.loads(next(line for line in response if line.strip()))["summary"]["postCount"] == str(len(FLOOD))
        assert response.readline() == b"\n"
        client.delete_stream(flood)
        assert json.loads(response.read())["error"]["reason"] == "STREAM_NOT_FOUND"


def test_errors_keep_their_reason(site):
    assert reason(site, "/api/GetStream", {"stream": "absent"}) == (404, "STREAM_NOT_FOUND")
    assert 'method="GetStream",reason="STREAM_NOT_FOUND"' in ask(site, "/metrics")[1]


BAD_BODIES = {
    "empty": b"",
    "list": b"[]",
    "cut off": b'{"stream": "a',
    "not UTF-8": b'{"stream": "\xff"}',
    "half a character": b'{"stream": "\\ud800"}',
    "unknown field": b'{"steam": "a"}',
    "wrong type": b'{"stream": "a", "filter": 3}',
    "huge number": b'{"stream": "a", "pageSize": 1e999}',
    "bad time": b'{"stream": "a", "filter": {"startTime": "noon"}}',
    "deep": b'{"filter": ' * 100_000,
}


@pytest.mark.parametrize("name", BAD_BODIES)
def test_a_bad_body_is_refused(site, name):
    assert reason(site, "/api/ListPosts", BAD_BODIES[name]) == (400, "INVALID_ARGUMENT")


def test_a_body_over_the_limit_is_refused(site):
    assert reason(site, "/api/GetStream", {"stream": "a" * json_transport.MAX_BODY_BYTES}) == (429, "LIMIT_EXCEEDED")


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({"Origin": "http://127.0.0.1:1"}, (403, "FOREIGN_ORIGIN")),
        ({"Origin": "null"}, (403, "FOREIGN_ORIGIN")),
        ({"Sec-Fetch-Site": "same-site"}, (403, "FOREIGN_ORIGIN")),
        ({"Content-Type": "text/plain"}, (400, "INVALID_ARGUMENT")),
        ({"Host": "rebound.test:80", "Origin": "http://rebound.test:80"}, (403, "FOREIGN_HOST")),
        ({"Host": "127.0.0.1.rebound.test"}, (403, "FOREIGN_HOST")),
    ],
)
def test_what_another_site_could_send_changes_nothing(site, client, flood, headers, expected):
    assert reason(site, "/api/DeleteStream", {"stream": flood}, headers) == expected
    assert client.get_stream(flood).post_count == len(FLOOD)


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:9000", "[::1]", "[::1]:9000"])
def test_any_loopback_name_and_forwarded_port_is_served(site, host):
    assert ask(site, "/api/ListStreams", {}, {"Host": host})[0] == 200


@pytest.mark.parametrize("path", ["/", "/main.js", "/metrics", "/absent"])
def test_every_answer_has_the_protective_headers(site, path):
    with answering(site, path) as response:
        assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]
        assert not [name for name in response.headers if name.startswith(("Access-Control", "Set-Cookie"))]


def test_tokens_guard_the_api_and_the_metrics(secured):
    server, folder, tokens = secured

    def status(path, body, token):
        return ask(server, path, body, {"Authorization": f"Bearer {token}"}, trusting=folder)[0]

    assert ask(server, "/", headers={"Host": "crisis.test"}, trusting=folder)[0] == 200
    assert reason(server, "/api/GetSummary", {"stream": "flood"}, trusting=folder) == (401, "UNAUTHENTICATED")
    assert [status("/metrics", None, token) for token in ("", tokens["collector"], tokens["viewer"])] == [401, 403, 200]
    assert status("/api/DeleteStream", {"stream": "flood"}, tokens["responder"]) == 403

    limited = folder.tokens.add("limited", [Scope.READ], ["flood"])
    while status("/api/GetStream", {"stream": "flood"}, limited) == 401:
        time.sleep(0.1)
    assert status("/metrics", None, limited) == 403
