"""Full disks, damaged files, newer formats, second servers and backups. The posts are fictional."""

import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import fiction
from crisiswire import Client, CrisiswireError, ResourceExhaustedError
from crisiswire.v1.ingest_pb2 import OUTCOME_STORED
from serving import ServerProcess, in_process, run

pytestmark = pytest.mark.slow

PRIVATE_MOUNTS = ["unshare", "--user", "--map-root-user", "--mount"]


def change(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(sql).rowcount


def filled(folder, count=1500):
    with in_process(folder) as server, Client(server.address) as client:
        client.ingest("s", fiction.mixed(count))
        return client.summary("s")


def test_a_full_disk_is_named_acknowledges_nothing_falsely_and_recovers(tmp_path):
    if subprocess.run(["sh", "-c", f"{' '.join(PRIVATE_MOUNTS)} true"], check=False).returncode:
        pytest.skip("this system cannot make a private mount")
    mount = [*PRIVATE_MOUNTS, "sh", "-c", 'mount -t tmpfs -o size=40m small "$0" && exec "$@"', str(tmp_path)]
    posts, acknowledged = fiction.mixed(30_000), []
    with ServerProcess(tmp_path / "data", prefix=mount) as server, Client(server.address) as client:
        ballast = Path(f"/proc/{server.process.pid}/root{tmp_path}/ballast")
        ballast.write_bytes(bytes(38 << 20))
        with pytest.raises(ResourceExhaustedError, match="disk is full"):
            client.ingest("s", posts, on_result=lambda post, result: acknowledged.append(result.outcome))
        assert set(acknowledged) == {OUTCOME_STORED}
        assert client.summary("s").post_count == client.count_posts("s") == len(acknowledged)
        with ballast.open("ab", buffering=0) as file, pytest.raises(OSError, match="No space"):
            for _ in range(10_000):
                file.write(bytes(4096))
        with pytest.raises(ResourceExhaustedError, match="disk is full"):
            client.ingest("another", posts[:1])
        ballast.unlink()
        report = client.ingest("s", posts)
        assert (report.already_stored, report.stored) == (len(acknowledged), len(posts) - len(acknowledged))
        client.ingest("another", posts)
        assert client.summary("s").items == client.summary("another").items


@pytest.mark.parametrize("damage", ["content = substr(content, 1, 5000)", "content = zeroblob(9)", "version = 'older'"])
def test_a_damaged_or_stale_snapshot_is_rebuilt(tmp_path, damage):
    before = filled(tmp_path)
    assert change(next(tmp_path.glob("streams/*.db")), f"UPDATE snapshots SET {damage}") == 1
    with ServerProcess(tmp_path) as server, Client(server.address) as client:
        assert client.summary("s") == before
        assert bool(server.events("snapshot damaged; rebuilding from the log")) == damage.startswith("content")


def test_a_newer_format_is_refused_untouched(tmp_path):
    filled(tmp_path, 10)
    change(tmp_path / "catalog.db", "PRAGMA user_version = 99")
    files = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    result = run("serve", "--data-dir", tmp_path, "--listen", "127.0.0.1:0", timeout=60)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "format 99" in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == files


def test_a_lost_stream_file_is_an_error_and_never_an_empty_stream(tmp_path):
    filled(tmp_path, 10)
    next(tmp_path.glob("streams/*.db")).unlink()
    with in_process(tmp_path) as server, Client(server.address) as client:
        with pytest.raises(CrisiswireError, match="restore a backup"):
            client.summary("s")
        assert [stream.name for stream in client.streams()] == ["s"]
        assert client.ingest("other", ["Road closed"]).stored == 1


def test_a_second_server_on_the_same_folder_or_port_is_refused(tmp_path):
    with in_process(tmp_path / "first") as first:
        for folder, address, cause in ("first", "127.0.0.1:0", "is using"), ("second", first.address, "is in use"):
            result = run("serve", "--data-dir", tmp_path / folder, "--listen", address, timeout=60)
            assert (result.returncode, result.stderr.count("\n")) == (1, 1)
            assert cause in result.stderr


def test_a_backup_of_a_busy_server_restores_to_the_same_summaries(tmp_path):
    data, backup, restored = (tmp_path / name for name in ("data", "backup", "restored"))
    with in_process(data) as server, Client(server.address) as client, ThreadPoolExecutor() as background:
        client.ingest("quiet", fiction.mixed(1500))
        client.create_mark("quiet", client.summary("quiet").items[0].post_ids[0], "false")
        client.delete_posts("quiet", author="user3")
        quiet, posts = client.summary("quiet"), fiction.mixed(20_000)
        client.ingest("busy", posts[:10])
        copying = background.submit(run, "backup", backup, "--data-dir", data)
        client.ingest("busy", (post for post in posts if not copying.done()))
        assert "Copied and checked 2 streams" in copying.result().stdout
    assert run("restore", backup, "--data-dir", restored).returncode == 0
    assert "already has a stream" in run("restore", backup, "--data-dir", restored).stderr
    with in_process(restored) as server, Client(server.address) as client:
        assert client.summary("quiet") == quiet
        busy = client.summary("busy")
        client.ingest("again", posts[: busy.post_count])
        assert client.summary("again").items == busy.items
