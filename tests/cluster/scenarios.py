"""Faults in a real cluster under load. `test_cluster.py` runs these, in order, on one cluster. Posts are fictional."""

import json
import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from importlib.resources import files
from itertools import islice
from pathlib import Path
from urllib.request import Request, urlopen

import psutil
import psycopg
import pytest
from clustering import HEAD, Cluster, wait_until
from load import SHARDS, Load, fictional_posts, stream_on

import dispatching
from alerting import failing
from crisiswire import Client, CrisiswireError, Tls, UnavailableError
from crisiswire_server.cluster.actor import FROZEN_SECONDS
from crisiswire_server.security.folder import SecurityFolder
from crisiswire_server.security.setup import secure
from postgres import PASSWORD, Postgres
from serving import has_ended, in_process

OTHER_PATCH = """
import collections, sys
Version = collections.namedtuple("Version", "major minor micro releaselevel serial")
sys.version_info = Version(*sys.version_info)._replace(micro=99)
"""
ENGLISH_MODEL = files("crisiswire_engine.reader") / "models" / "en.npz"


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as postgres:
        yield postgres


@pytest.fixture(scope="module")
def cluster(postgres):
    with Cluster(postgres.new_database(), SHARDS) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def single(tmp_path_factory):
    """One server on SQLite, which is given the same posts and meets no fault."""
    with in_process(tmp_path_factory.mktemp("single")) as server, Client(server.address) as client:
        yield client


@contextmanager
def under_load(cluster, single):
    with Load(cluster.addresses) as load:
        yield load
    pause = max(writer.longest_pause for writer in load.writers)
    print(f"{sum(len(writer.sent) for writer in load.writers):,} posts; ingest paused for {pause:.1f} s at most")
    with Client(cluster.addresses) as client:
        for writer in load.writers:
            sent = [post.id for post in writer.sent]
            assert writer.acknowledged == sent
            assert [post.post.id for post in client.posts(writer.stream)] == sent[::-1]
            single.ingest(writer.stream, writer.sent)
            summary = client.summary(writer.stream)
            assert summary.items
            assert summary == single.summary(writer.stream)


def was_stale(summaries):
    return any(summary.stale for summary in summaries)


def shard_on_worker(cluster, owners):
    assert {owner.node for owner in owners} == {cluster.head.id, cluster.worker.id}
    return [owner.node for owner in owners].index(cluster.worker.id)


def test_any_front_end_serves_any_stream_and_the_page(cluster):
    for shard in range(SHARDS):
        stream = stream_on(shard)
        for count, address in enumerate(cluster.addresses, 1):
            with Client(address) as client:
                report = client.ingest(stream, islice(fictional_posts(), 10 * count))
                assert (report.stored, report.already_stored) == (10, 10 * count - 10)
        for front_end in cluster.front_ends:
            assert b"<html" in urlopen(front_end.web_url).read()
            body, headers = json.dumps({"stream": stream}).encode(), {"Content-Type": "application/json"}
            answer = urlopen(Request(f"{front_end.web_url}api/GetSummary", body, headers)).read()
            assert re.search(rb'"post_?[cC]ount": ?"?20\b', answer)


def test_a_front_end_has_tls_and_tokens_as_one_machine_does(cluster, tmp_path, stream):
    folder = SecurityFolder(tmp_path / "security")
    tokens, tls = secure(folder, []), Tls(folder.certificate("ca"))
    with cluster.front_end("--security-dir", folder.path) as front_end:
        with Client(front_end.address, token=tokens["collector"], tls=tls) as client:
            assert client.ingest(stream, islice(fictional_posts(), 3)).stored == 3
        for token, code in ("", "UNAUTHENTICATED"), (tokens["viewer"], "PERMISSION_DENIED"):
            with Client(front_end.address, token=token, tls=tls) as client, pytest.raises(CrisiswireError) as refusal:
                client.ingest(stream, islice(fictional_posts(), 3))
            assert refusal.value.code.name == code
        assert front_end.terminate() == 0


def test_a_process_that_does_not_belong_is_refused(cluster, postgres, tmp_path):
    (tmp_path / "token").write_text("x" * 64)
    same, other = ["--database-url", cluster.url], ["--database-url", postgres.new_database()]
    commands = {
        "refused the cluster token": ["cluster", "node", *same, "--cluster-token-file", tmp_path / "token"],
        "other models": ["cluster", "node", *same, "--model", ENGLISH_MODEL],
        "every interface": ["cluster", "node", *same, "--node-host", "127.0.0.2"],
        "another database": ["serve", "--cluster", HEAD, *other],
    }
    with ThreadPoolExecutor(2) as threads:
        for cause, done in zip(commands, threads.map(lambda each: cluster.run(*each), commands.values()), strict=True):
            assert done.returncode == 1
            assert cause in done.stderr.splitlines()[-1]


@pytest.mark.parametrize("command", [["cluster", "node"], ["serve"]])
def test_another_patch_version_of_python_is_refused(cluster, tmp_path, monkeypatch, command):
    (tmp_path / "sitecustomize.py").write_text(OTHER_PATCH)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    done = cluster.run(*command, "--cluster", HEAD, "--database-url", cluster.url)
    assert done.returncode == 1
    assert "same patch version of Python" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr


def test_a_front_end_is_killed(cluster, single):
    with under_load(cluster, single):
        cluster.front_ends[0].kill()
    cluster.front_ends[0].start()


def test_postgresql_crashes_and_restarts(cluster, single, postgres):
    with under_load(cluster, single) as load:
        postgres.stop()
        wait_until(lambda: all(map(was_stale, load.followed)))
        postgres.start()


def test_an_owner_is_frozen_while_another_is_only_slow(cluster, single):
    owners = cluster.owners()
    # Ray puts the frozen owner's successor on either node, so the one on the worker stays for the next scenario.
    slow = shard_on_worker(cluster, owners)
    slow_process, frozen_process = psutil.Process(owners[slow].pid), psutil.Process(owners[1 - slow].pid)
    with under_load(cluster, single) as load, psycopg.connect(cluster.url) as holder:
        sql = "SELECT 1 FROM crisiswire.logs JOIN crisiswire.streams USING (stream) WHERE name = %s FOR UPDATE OF logs"
        assert holder.execute(sql, [load.writers[slow].stream]).fetchone()
        wait_until(lambda: holder.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone())
        frozen_process.suspend()
        wait_until(lambda: has_ended(frozen_process))
        holder.rollback()
    assert was_stale(load.followed[1 - slow])
    assert not has_ended(slow_process)


def test_a_worker_node_is_killed(cluster, single, hook):
    lost = [owner.node == cluster.worker.id for owner in cluster.owners()]
    assert any(lost)
    stream = stream_on(lost.index(True))
    hook.answer_with(503)
    with Client(cluster.addresses) as client:
        client.create_stream(stream)
        client.set_alert_rule(stream, "desk", hook.url, triggers="call", max_age=timedelta(days=36_500))
        client.ingest(stream, dispatching.POSTS)
        unsent = failing(client, stream)[0]
        case = client.update_case(stream, client.case(stream, dispatching.ELM_ID), assignee="Ann", note="On the way")
    with under_load(cluster, single) as load:
        cluster.worker.kill()
    hook.answer_with(200)
    assert sorted(int(alert["call"]["caseId"]) for alert in hook.wait_for(3)) == [1, 2, 3]
    assert unsent.id in [message["id"] for message in hook.messages]
    with Client(cluster.addresses) as client:
        assert client.case(stream, case.id) == case
        client.delete_alert_rule(stream, "desk")
    assert list(map(was_stale, load.followed)) == lost


def test_an_owner_that_froze_with_its_node_does_no_harm_when_it_wakes(cluster, single):
    cluster.start_worker()
    owners = cluster.owners("respread")
    shard = shard_on_worker(cluster, owners)
    owner, spared = psutil.Process(owners[shard].pid), stream_on(shard)
    with Client(cluster.addresses[0], retry_seconds=0) as client:
        client.ingest(spared, islice(fictional_posts(), 5))
        with under_load(cluster, single) as load:
            processes = cluster.worker.signal_all(signal.SIGSTOP)
            frozen_at = time.monotonic()
            # This call is still in the frozen owner's socket when it wakes.
            with pytest.raises(UnavailableError):
                client.delete_stream(spared)
            load.wait_for_progress()
            wait_until(lambda: time.monotonic() - frozen_at > FROZEN_SECONDS)
            owner.resume()
            wait_until(lambda: has_ended(owner))
            cluster.worker.signal_all(signal.SIGCONT, processes)
            assert cluster.worker.process.wait(60) == 1
        assert client.summary(spared).post_count == 5


def test_ray_keeps_to_loopback_and_never_holds_the_password(cluster):
    listening = {each.laddr.ip for each in psutil.net_connections() if each.status == psutil.CONN_LISTEN}
    assert listening <= {"127.0.0.1", "::ffff:127.0.0.1"}
    # In this network, the kernel counts here every attempt to reach another machine.
    names, counts = (line.split() for line in Path("/proc/net/snmp").read_text().splitlines()[:2])
    assert counts[names.index("OutNoRoutes")] == "0"
    logs = [file for file in cluster.folder.rglob("*") if file.is_file()]
    assert any("gcs_server" in file.name for file in logs)
    assert not [file for file in logs if PASSWORD.encode() in file.read_bytes()]
    assert not [each for each in psutil.process_iter(["cmdline"]) if PASSWORD in " ".join(each.info["cmdline"] or [])]
    assert not any(PASSWORD in front_end.log for front_end in cluster.front_ends)


def test_the_whole_cluster_comes_back_from_postgresql_alone(cluster, postgres, stream):
    with Client(cluster.addresses) as client:
        client.ingest(stream, islice(fictional_posts(), 50))
        client.create_mark(stream, "p0", "false")
        before = {each.name: client.summary(each.name) for each in client.streams()}
    cluster.worker.kill()
    processes = cluster.head.processes()
    cluster.head.process.terminate()
    assert cluster.head.process.wait(60) == 0
    wait_until(lambda: all(map(has_ended, processes)))
    postgres.restart()
    # Nothing lasting depends on the number of shards, or on where the model is loaded from.
    cluster.env["CRISISWIRE_MODEL"] = str(ENGLISH_MODEL)
    old_front_ends, cluster.shards = cluster.front_ends, 1
    cluster.start()
    assert [front_end.process.wait(90) for front_end in old_front_ends] == [1, 1]
    with Client(cluster.addresses) as client, ThreadPoolExecutor(2) as threads:
        names = [each.name for each in client.streams()]
        assert dict(zip(names, threads.map(client.summary, names), strict=True)) == before
        assert [mark.post_id for mark in client.marks(stream)] == ["p0"]
        assert client.ingest(stream, islice(fictional_posts(), 60)).stored == 10
