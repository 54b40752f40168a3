"""Copies between every pair of stores, and the commands that make them. Every post is fictional."""

from contextlib import closing
from dataclasses import replace

import pytest

from crisiswire import Client
from crisiswire_server.storage.log import OwnedLog, Snapshot, StoredMark
from crisiswire_server.storage.store import Store
from crisiswire_server.storage.transfer import copy_streams
from serving import in_process, run
from storing import append, claim, new_stream, stored_texts, texts_in


@pytest.fixture(params=["sqlite", "postgres"])
def target(request, new_location):
    with closing(Store.from_location(new_location(request.param))) as target:
        yield target


def contents(store):
    for info in store.streams():
        with store.log(info).view() as view:
            yield (
                replace(info, key=""),
                view.totals(),
                texts_in(view),
                view.marks(),
                view.entries("case"),
                view.snapshot(),
                list(view.shelf_pages()),
                view.posts(range(min(9, view.totals().next_seq))),
            )


def test_a_copy_has_everything_and_can_be_written_to(store, target):
    new_stream(store, "empty")
    log = new_stream(
        store, "flood", [f"洪水 {n}" for n in range(1200)], settings={"a": "1"}, retention=9, trusted=("police",)
    )
    log.delete([3, 700])
    log.add_mark(StoredMark(1, 5, 2, 0, b"claim"))
    log.shelf.update({str(number): b"page" for number in range(1100)})
    log.save_snapshot(Snapshot(1200, "v", b"state"))
    log.put_entries([("case", "1", b"note"), ("rule", "1", b"")])
    assert list(copy_streams(store, target)) == [("empty", 0, ""), ("flood", 1198, "")]
    assert list(contents(target)) == list(contents(store))
    assert len(claim(target, "flood").shelf) == 1100
    append(claim(target, "flood"), ["later"])
    assert stored_texts(target, "flood") == [*stored_texts(store, "flood"), "later"]


def test_nothing_is_copied_if_a_name_is_taken(store, target):
    for name in "fire", "flood":
        new_stream(store, name, ["theirs"])
    new_stream(target, "flood", ["ours"])
    before = list(contents(target))
    with pytest.raises(ValueError, match="already has a stream 'flood'"):
        list(copy_streams(store, target))
    assert list(contents(target)) == before


def test_a_copy_that_differs_is_not_kept(store, target, monkeypatch):
    new_stream(store, "flood", ["3 dead"])
    put = OwnedLog._put
    monkeypatch.setattr(OwnedLog, "_put", lambda log, to, record: put(log, to, replace(record, texts=b"8 dead")))
    assert "differs" in next(copy_streams(store, target)).problem
    assert not target.streams()


@pytest.mark.slow
def test_a_summary_survives_migrate_backup_and_restore(postgres, tmp_path):
    def summary(location, posts=()):
        with in_process(location) as server, Client(server.address) as client:
            client.ingest("flood", posts)
            return client.summary("flood")

    folder, first, second = tmp_path / "data", postgres.new_database(), postgres.new_database()
    original = summary(folder, [f"At least {n} dead after a bridge collapsed, police say" for n in range(2, 9)])
    assert original.items
    for arguments in (
        ["migrate", "--data-dir", folder, "--database-url", first],
        ["backup", tmp_path / "backup", "--database-url", first],
        ["restore", tmp_path / "backup", "--database-url", second],
    ):
        done = run(*arguments, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        assert "7 posts" in done.stdout
    assert summary(first) == summary(second) == original
