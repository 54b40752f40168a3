"""What only a data folder can meet: readers that hold its files, damage, and no right to write. Posts are fictional."""

import os
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from crisiswire import Client, Post
from crisiswire_server.storage.store import Store
from crisiswire_server.storage.transfer import copy_streams
from serving import CRISISWIRE, in_process, run, wait_until
from storing import append, holds, new_stream, stored_texts


@pytest.fixture
def kind():
    return "sqlite"


def change(sql):
    def damage(file):
        with closing(sqlite3.connect(file)) as connection, connection:
            connection.execute(sql)

    return damage


DAMAGE = {
    "gone": lambda file: file.unlink(),
    "empty": lambda file: file.write_bytes(b""),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:40_000]),
    "overwritten": lambda file: file.write_bytes(b"x" * 100_000),
    "no totals": change("DELETE FROM logs"),
    "torn record": change("UPDATE records SET labels = substr(labels, 2)"),
    "newer": change("PRAGMA user_version = 99"),
}


def test_every_commit_is_synced_as_sqlite_asks_for_its_journal(store):
    with new_stream(store, "flood").view() as view, store.backend.catalog.writing() as catalog:
        assert [each.execute("PRAGMA synchronous").fetchone() for each in (catalog, view.session)] == [(3,), (3,)]


def test_an_erased_post_origin_or_entry_leaves_the_files(store, location):
    log = new_stream(store, "flood", ["Quarry Lane", "Roads closed"])
    log.put_entries([("case", "1", b"Call Imke")])
    assert all(holds(location, secret) for secret in ("Quarry Lane", "posts.example/0", "Call Imke"))
    log.delete([0])
    assert not holds(location, "Quarry Lane") and not holds(location, "posts.example/0")
    log.put_entries([("case", "1", None)])
    assert not holds(location, "Call Imke")


def test_what_a_reader_held_leaves_the_files_with_the_next_write(store, location):
    log = new_stream(store, "flood", ["Quarry Lane"])
    with log.view() as view:
        view.totals()
        log.delete([0])
        assert holds(location, "Quarry Lane")
    append(log, ["Roads closed"])
    assert not holds(location, "Quarry Lane")


def test_a_deletion_that_waits_for_a_reader_holds_up_no_ingest(store, location):
    with in_process(location) as server, Client(server.address) as client, ThreadPoolExecutor() as background:
        client.ingest("flood", [Post("Trapped at 4 Quarry Lane", "call")])
        with store.log(store.get("flood")).view() as view:
            view.totals()
            deleting = background.submit(client.delete_posts, "flood", ["call"])
            wait_until(lambda: not stored_texts(store, "flood"))
            assert client.ingest("flood", ["Roads closed"]).stored == 1
            assert not deleting.done()
        assert deleting.result() == 1
        assert not holds(location, "Quarry Lane")


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_stream_is_named_and_the_rest_are_copied(store, location, tmp_path, damage):
    for name in "abc":
        new_stream(store, name, [name] * 2000).close()
    DAMAGE[damage](location / "streams" / f"{store.get('b').key}.db")
    with closing(Store.from_location(tmp_path)) as target:
        assert [copy.name for copy in copy_streams(store, target) if copy.problem] == ["b"]
        assert {info.name: stored_texts(target, info.name) for info in target.streams()} == {
            name: [name] * 2000 for name in "ac"
        }


@pytest.mark.slow
def test_a_backup_without_a_damaged_stream_says_so_and_restores_though_read_only(store, location, tmp_path):
    for name in "fire", "flood":
        new_stream(store, name, [name]).close()
    DAMAGE["overwritten"](location / "streams" / f"{store.get('fire').key}.db")
    done = run("backup", backup := tmp_path / "backup", "--data-dir", location)
    assert done.returncode == 1
    assert "'fire' was left out" in done.stderr
    for path in backup, *backup.rglob("*"):
        path.chmod(0o500 if path.is_dir() else 0o400)
    obeying_modes = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    assert subprocess.run([*obeying_modes, "touch", backup / "file"], capture_output=True, check=False).returncode
    subprocess.run([*obeying_modes, CRISISWIRE, "restore", backup, "--data-dir", tmp_path / "restored"], check=True)
    with closing(Store.from_location(tmp_path / "restored")) as restored:
        assert stored_texts(restored, "flood") == ["flood"]
