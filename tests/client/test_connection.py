"""Lost servers, fail-over and security, through both clients. The posts are fictional."""

import asyncio
import itertools
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from crisiswire import (
    AsyncClient,
    Client,
    DeadlineExceededError,
    PermissionDeniedError,
    Post,
    Tls,
    UnauthenticatedError,
    UnavailableError,
    connection,
)
from crisiswire.limits import KEEPALIVE_MS
from crisiswire.outbox import BATCH_POSTS, WINDOW_BATCHES
from crisiswire_server.security.folder import SecurityFolder
from crisiswire_server.security.setup import secure
from serving import ServerProcess, in_process

COUNT = 4000


def feed(halfway=lambda: None):
    for number in range(COUNT):
        if number == COUNT // 2:
            halfway()
        yield Post(f"Road {number} is closed by the flood", str(number))


def assert_stored_once_in_order(client, stream, report):
    assert (report.stored + report.already_stored, report.rejected) == (COUNT, 0)
    # These posts have no time of their own, so they are listed by arrival, the latest first.
    assert [int(each.post.id) for each in client.posts(stream)] == list(reversed(range(COUNT)))


def test_a_killed_server_loses_doubles_and_reorders_nothing(tmp_path):
    with ServerProcess(tmp_path) as server, Client(server.address) as client, ThreadPoolExecutor() as pool:
        halfway = threading.Barrier(2, server.kill, timeout=60)

        async def ingest():
            async with AsyncClient(server.address) as other:
                return await other.ingest("async", feed(halfway.wait))

        reports = {
            "sync": pool.submit(client.ingest, "sync", feed(halfway.wait)),
            "async": pool.submit(asyncio.run, ingest()),
        }
        server.process.wait(60)
        server.start()
        for stream, report in reports.items():
            assert_stored_once_in_order(client, stream, report.result())


def test_ingest_fails_over_past_a_vacant_address_and_from_a_lost_one(connect, server, relay, vacant, stream):
    client, seen = connect([vacant, relay.address, server.address]), []
    report = client.ingest(stream, feed(relay.stop), on_result=lambda post, result: seen.append(int(result.post_id)))
    assert seen == list(range(COUNT))
    assert_stored_once_in_order(client, stream, report)


def test_keepalive_finds_a_frozen_server(connect, server, relay, stream, monkeypatch):
    quicker = [(name, 500 if value == KEEPALIVE_MS else value) for name, value in connection._OPTIONS]
    monkeypatch.setattr(connection, "_OPTIONS", quicker)
    client = connect([relay.address, server.address])
    report = client.ingest(stream, feed(lambda: setattr(relay, "frozen", True)))
    assert_stored_once_in_order(client, stream, report)


def test_a_timeout_ends_a_call_to_a_frozen_server(connect, relay):
    relay.frozen = True
    with pytest.raises(DeadlineExceededError, match="did not answer in time"):
        connect(relay.address, timeout=0.1).is_serving()


def test_follow_marks_the_last_summary_stale_and_reconnects(connect, relay, stream):
    client = connect(relay.address)
    client.ingest(stream, ["The ferry is cancelled"])
    following = client.follow(stream)
    assert not next(following).stale
    relay.cut()
    assert [next(following).stale, next(following).stale] == [True, False]
    client.ingest(stream, ["The school is closed"])
    assert next(following).post_count == 2


def test_with_no_server_no_post_is_taken(connect, vacant, stream):
    posts = iter(["The ferry is cancelled"])
    with pytest.raises(UnavailableError, match=f"cannot reach a server at {vacant}") as raised:
        connect(vacant, connect_seconds=0.1).ingest(stream, posts)
    assert (raised.value.reason, list(posts)) == ("UNREACHABLE", ["The ferry is cancelled"])


def test_a_lost_server_bounds_what_is_taken_and_is_given_up_in_the_end(connect, relay, stream):
    client = connect(relay.address, retry_seconds=0.5)
    assert client.is_serving()
    relay.stop()
    with pytest.raises(UnavailableError, match=r"gave up .* after 0.5 s") as raised:
        client.ingest(stream, map(str, itertools.count()))
    assert 0 < len(raised.value.unacknowledged) <= WINDOW_BATCHES * BATCH_POSTS + 1


def test_a_proxy_in_the_environment_is_ignored_and_numpy_is_not_needed(server, vacant):
    proxied = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    proxied |= dict.fromkeys(["http_proxy", "https_proxy", "grpc_proxy"], f"http://{vacant}")
    program = "import sys, crisiswire; print(crisiswire.Client(sys.argv[1]).is_serving(), 'numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program, server.address], env=proxied) == b"True False\n"


@pytest.mark.parametrize("address", ["crisis.invalid:1", "localhost.invalid:1", "127.0.0.1.invalid:1", "localhost:/x"])
def test_a_token_is_never_sent_in_the_clear_beyond_loopback(address, vacant):
    with pytest.raises(ValueError, match="only over TLS"):
        Client([vacant, address], token="secret")


def test_a_unix_socket_counts_as_loopback(connect, tmp_path_factory):
    folder = tmp_path_factory.mktemp("s")
    with in_process(folder, listen=folder / "s") as server:
        assert connect(server.address, token="secret").ingest("a", ["The ferry is cancelled"]).stored == 1


def test_mutual_tls_and_tokens(connect, tmp_path):
    folder = SecurityFolder(tmp_path / "security")
    tokens = secure(folder, [])
    tls = Tls(folder.certificate("ca"), folder.certificate("client"), folder.key("client"))
    with in_process(tmp_path, security=folder, mutual_tls=True) as server:
        assert connect(server.address, tls=tls, token=tokens["collector"]).ingest("a", feed()).stored == COUNT
        with pytest.raises(PermissionDeniedError):
            connect(server.address, tls=tls, token=tokens["viewer"]).ingest("a", feed())
        with pytest.raises(UnauthenticatedError):
            connect(server.address, tls=tls).summary("a")
        with pytest.raises(UnavailableError):
            connect(server.address, tls=Tls(tls.ca_file), connect_seconds=0).is_serving()
    with pytest.raises(ValueError, match="both files"):
        Tls(cert_file=tls.cert_file).credentials()
    with pytest.raises(ValueError, match="not a PEM file"):
        Tls(folder.tokens.path).credentials()
