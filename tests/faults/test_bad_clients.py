"""Clients that stall, idle or send the worst posts that the limits allow. The posts are fictional."""

import itertools
import socket
import threading
from contextlib import contextmanager, suppress

import grpc
import psutil
import pytest

import fiction
from crisiswire import Client, Filter, ResourceExhaustedError, connection, limits
from crisiswire.v1.ingest_pb2 import ClassifyAndIngestRequest
from crisiswire.v1.ingest_pb2_grpc import IngestServiceStub
from crisiswire.v1.post_pb2 import Post
from crisiswire.v1.summary_pb2 import GetSummaryRequest
from crisiswire.v1.summary_pb2_grpc import SummaryServiceStub
from crisiswire_server.api import following, grpc_transport
from serving import ServerProcess, in_process, run, wait_until

pytestmark = pytest.mark.slow

PING = b"\0\0\x08\x06\0\0\0\0\0"
SMALL_WINDOW = [("grpc.http2.bdp_probe", 0), ("grpc.use_local_subchannel_pool", 1)]
UNITS = [
    *'a1 .…#@(【["!？龘死万-,',
    "1,",
    "1 dead ",
    "#tag",
    "#话题#",
    "RT @a: ",
    "//@某人:",
    "3人死亡，",
    "help trapped ",
    "a. ",
    "&amp;",
    "via @a ",
    "http://",
    "A ",
    "求救被困",
    "1月",
]


@pytest.fixture(scope="module")
def process(tmp_path_factory):
    with ServerProcess(tmp_path_factory.mktemp("data")) as server:
        yield server


def test_a_client_that_never_reads_is_held_back_and_holds_up_no_other(process, stream):
    sent, memory = itertools.count(), psutil.Process(process.process.pid).memory_info().rss
    requests = (
        ClassifyAndIngestRequest(
            stream=stream, posts=[Post(id=f"{batch}-{i}" * 9, text="Road closed") for i in range(500)]
        )
        for batch in itertools.islice(sent, 5000)
    )
    with grpc.insecure_channel(process.address, SMALL_WINDOW) as channel, Client(process.address) as client:
        call = IngestServiceStub(channel).ClassifyAndIngest(requests)
        client.ingest(stream, ["Bridge closed"])
        counts = [-1, client.summary(stream).post_count]
        while counts[-1] != counts[-2]:
            for turn in range(20):
                client.ingest(f"{stream}-other", [f"Road {len(counts)}-{turn} closed"])
            counts.append(client.summary(stream).post_count)
        assert 1 < counts[-1] < 100_000
        assert next(sent) < 2500
        assert psutil.Process(process.process.pid).memory_info().rss - memory < 200e6
        assert len(next(call).results) == 500
        call.cancel()


def test_a_follower_that_stalls_skips_to_the_latest(process, stream):
    with grpc.insecure_channel(process.address, SMALL_WINDOW) as channel, Client(process.address) as client:
        client.ingest(stream, (f"{text} {'x' * 3000}" for text in fiction.texts("en", 100)))
        stalled = SummaryServiceStub(channel).GetSummary(GetSummaryRequest(stream=stream, follow=True, max_items=100))
        lively, counts = iter(client.follow(stream)), [next(stalled).summary.post_count]
        for index in range(12):
            client.ingest(stream, [f"Road {index} closed"])
            latest = client.summary(stream).post_count
            next(summary for summary in lively if summary.post_count == latest)
        while counts[-1] < latest:
            counts.append(next(stalled).summary.post_count)
        assert len(counts) < 8


def test_followers_are_limited(server, stream, monkeypatch):
    monkeypatch.setattr(following, "MAX_FOLLOWERS", 0)
    with Client(server.address) as client, pytest.raises(ResourceExhaustedError, match="followers"):
        next(iter(client.follow(stream)))


def test_calls_that_idle_through_several_keepalives_stay_open(tmp_path, monkeypatch):
    """Three pings that came too soon would make the server end the connection with `too_many_pings`."""

    def hastened(options):
        return [(name, value // 25 if name.endswith(("_time_ms", "_data_ms")) else value) for name, value in options]

    def slow_feed():
        yield "Bridge closed by the flood"
        next(summary for summary in updates if summary.post_count)
        before = sent.count(PING)
        wait_until(lambda: sent.count(PING) > before + 6)
        yield "Road closed by the flood"

    monkeypatch.setattr(connection, "_OPTIONS", hastened(connection._OPTIONS))
    monkeypatch.setattr(grpc_transport, "OPTIONS", hastened(grpc_transport.OPTIONS))
    with (
        in_process(tmp_path) as server,
        tapped(server.address) as (address, sent),
        Client(address, retry_seconds=0) as client,
    ):
        client.create_stream("s")
        updates = iter(client.follow("s"))
        assert client.ingest("s", slow_feed()).stored == 2
        assert not next(summary for summary in updates if summary.stale or summary.post_count == 2).stale


@contextmanager
def tapped(address):
    """An address that passes one connection on to this one, and the bytes that its client has sent."""

    def pass_on(source, sink, seen):
        with suppress(OSError):
            while chunk := source.recv(65536):
                seen += chunk
                sink.sendall(chunk)

    def serve():
        with listener.accept()[0] as client, socket.create_connection(address.rsplit(":", 1)) as server:
            threading.Thread(target=pass_on, args=(server, client, bytearray()), daemon=True).start()
            pass_on(client, server, sent)

    sent = bytearray()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield f"127.0.0.1:{listener.getsockname()[1]}", sent


def test_a_proxy_in_the_environment_is_not_used(process, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        url = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        (tmp_path / "posts.txt").write_text("Bridge closed by the flood\n")
        environment = {"http_proxy": url, "https_proxy": url, "grpc_proxy": url}
        assert (
            run("ingest", tmp_path / "posts.txt", "--server", process.address, env=environment, timeout=60).returncode
            == 0
        )
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()


@pytest.mark.parametrize(
    "lead", ["Flood: 12 dead, help, roads closed ", "洪水已致12人死亡，道路中断，求救"], ids=["en", "zh"]
)
def test_no_post_under_the_limits_stalls_the_engine(process, stream, lead):
    """A pattern that backtracks takes hours on posts this long, so the suite's time limit catches it."""
    room = limits.MAX_TEXT_BYTES - 100
    with Client(process.address) as client:
        for index, unit in enumerate(UNITS):
            name, body = f"{stream}-{index}", unit * (room // len(unit.encode()))
            assert client.ingest(name, [lead + body, body + lead]).stored == 2
            assert client.summary(name).post_count == 2
            assert client.count_posts(name, filter=Filter(words=unit.strip() * 40 + "z")) == 0
            assert client.export(name, "html").content
