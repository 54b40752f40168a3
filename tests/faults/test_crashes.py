"""Servers that are killed or stopped under load. The posts are fictional.

CRISISWIRE_KILLS sets how many times the server is killed.
"""

import os
import random
import signal
import threading

import grpc
import psutil
import pytest

import fiction
from crisiswire import Client
from crisiswire.v1.ingest_pb2 import OUTCOME_ALREADY_STORED, OUTCOME_STORED, ClassifyAndIngestRequest
from crisiswire.v1.ingest_pb2_grpc import IngestServiceStub
from crisiswire.v1.post_pb2 import Post
from serving import ServerProcess, has_ended, wait_until

pytestmark = pytest.mark.slow

KILLS = int(os.environ.get("CRISISWIRE_KILLS", "3"))


def requests_of(posts, size):
    messages = [Post(id=post.id, text=post.text, author=post.author, create_time=post.time) for post in posts]
    return [ClassifyAndIngestRequest(stream="s", posts=messages[at : at + size]) for at in range(0, len(posts), size)]


def send(address, requests, on_first_answer=lambda: None):
    """The results that arrive before the call ends, and its status."""
    with grpc.insecure_channel(address, [("grpc.use_local_subchannel_pool", 1)]) as channel:
        call, results = IngestServiceStub(channel).ClassifyAndIngest(iter(requests)), []
        try:
            for response in call:
                if not results:
                    on_first_answer()
                results += response.results
        except grpc.RpcError:
            pass
        return results, call.code()


@pytest.mark.timeout(120 + 30 * KILLS)
def test_sigkill_at_random_moments_loses_and_doubles_nothing(tmp_path, server, stream):
    chance, posts = random.Random(0), fiction.mixed(6000 * (KILLS + 1))
    acknowledged, stored = 0, []
    with ServerProcess(tmp_path) as victim:
        for _ in range(KILLS):
            resend_from = max(acknowledged - 300, 0)
            requests = requests_of(posts[resend_from : acknowledged + 6000], chance.choice([7, 50, 333]))
            killer = threading.Timer(chance.uniform(0, 0.25), victim.kill)
            results, _ = send(victim.address, requests, killer.start)
            killer.join()
            assert all(result.outcome == OUTCOME_ALREADY_STORED for result in results[: acknowledged - resend_from])
            stored += [result.post_id for result in results if result.outcome == OUTCOME_STORED]
            acknowledged = max(acknowledged, resend_from + len(results))
            victim.start()
        assert len(stored) == len(set(stored)) > 0
        with Client(victim.address) as client, Client(server.address) as calm:
            survived = client.summary("s")
            assert survived.post_count >= acknowledged
            assert client.ingest("s", posts[: survived.post_count]).already_stored == survived.post_count
            calm.ingest(stream, posts[: survived.post_count])
            survived.stream = stream
            assert survived == calm.summary(stream)


def test_sigterm_answers_all_that_it_stored_and_tells_followers(tmp_path):
    with ServerProcess(tmp_path) as server, Client(server.address, retry_seconds=60) as client:
        client.create_stream("s")
        updates = iter(client.follow("s"))
        next(updates)
        results, status = send(server.address, requests_of(fiction.mixed(30_000), 100), server.process.terminate)
        assert (status, server.process.wait(30)) == (grpc.StatusCode.UNAVAILABLE, 0)
        assert next(summary for summary in updates if summary.stale)
        server.start()
        assert client.summary("s").post_count == len(results) < 30_000


def test_a_worker_that_dies_is_replaced_and_none_outlives_its_server(tmp_path):
    def workers():
        return [
            child for child in psutil.Process(server.process.pid).children() if "spawn_main" in str(child.cmdline())
        ]

    names, posts = "abcdef", fiction.mixed(200)
    with ServerProcess(tmp_path, "--workers", 2) as server, Client(server.address) as client:
        before = [(client.ingest(name, posts), client.summary(name)) for name in names]
        assert len(workers()) == 2
        for worker in workers():
            worker.kill()
        assert [client.summary(name) for name in names] == [summary for _, summary in before]
        assert server.terminate() == 0
        server.start()
        left = workers()
        os.kill(server.process.pid, signal.SIGKILL)
        wait_until(lambda: all(map(has_ended, left)))
