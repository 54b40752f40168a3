"""The catalog, on both stores. Every post is fictional."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from grpc import StatusCode

from crisiswire_server.errors import ServiceError
from crisiswire_server.storage.log import Snapshot, StoredMark
from crisiswire_server.storage.schema import FORMAT_VERSION, LOG_TABLES
from crisiswire_server.storage.store import Store, StreamInfo
from storing import append, new_stream, stored_texts


def rows_left(store, location):
    if isinstance(location, Path):
        return len(list((location / "streams").iterdir()))
    with store.backend.catalog.reading() as session:
        return sum(session.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in LOG_TABLES)


def test_a_stream_is_the_same_after_reopening(store, location):
    info = StreamInfo(
        "flood", 2, "paper", {"a": "100% '?' 洪水 \0"}, retention=2**50, created=2**60, trusted=("应急", "a")
    )
    store.create(info)
    store.close()
    with closing(Store.from_location(location, create=False)) as reopened:
        assert reopened.streams() == [info]


def test_streams_are_listed_by_code_point(store):
    for name in "b", "B", "a-2", "a1":
        store.create(StreamInfo(name))
    assert [info.name for info in store.streams()] == ["B", "a-2", "a1", "b"]


def test_of_many_who_create_one_name_one_succeeds(store, location):
    def create(_):
        try:
            store.create(StreamInfo("flood"))
        except ServiceError as error:
            return error.reason
        return "created"

    with ThreadPoolExecutor(6) as threads:
        assert sorted(threads.map(create, range(6))) == ["STREAM_EXISTS"] * 5 + ["created"]
    store.delete("flood")
    assert rows_left(store, location) == 0


def test_a_stream_whose_filling_fails_never_appears(store, location):
    def fill(log):
        append(log.claim(), ["half"])
        assert not store.streams()
        raise OSError("cut short")

    with pytest.raises(OSError, match="cut short"):
        store.create(StreamInfo("flood"), fill)
    assert not store.streams()
    assert rows_left(store, location) == 0


def test_only_streams_with_a_retention_expire(store):
    for name in "kept", "brief":
        store.create(StreamInfo(name))
    store.set_retention("brief", 5)
    assert [(info.name, info.retention) for info in store.expiring()] == [("brief", 5)]


def test_trusted_authors_can_be_changed(store):
    store.create(StreamInfo("flood", trusted=("old",)))
    store.set_trusted("flood", ["police", "应急\0"])
    assert store.get("flood").trusted == ("police", "应急\0")


def test_a_missing_stream_is_not_found(store):
    for call in store.get, store.delete, lambda name: store.set_retention(name, 1):
        with pytest.raises(ServiceError) as refusal:
            call("missing")
        assert refusal.value.code == StatusCode.NOT_FOUND


def test_deleting_a_stream_frees_its_name_and_spares_the_others(store):
    new_stream(store, "flood", ["old"]).close()
    new_stream(store, "fire", ["spared"])
    store.delete("flood")
    new_stream(store, "flood")
    assert (stored_texts(store, "flood"), stored_texts(store, "fire")) == ([], ["spared"])


def test_a_deletion_that_a_crash_cut_short_is_finished(store, location):
    with closing(new_stream(store, "flood", ["old"])) as log:
        log.add_mark(StoredMark(1, 0, 1, 0, b"claim"))
        log.put_entries([("case", "1", b"note")])
        log.shelf["page"] = b"1"
        log.save_snapshot(Snapshot(1, "v", b"state"))
    with store.backend.catalog.writing() as session:
        session.execute("UPDATE streams SET name = NULL")
    assert not store.streams()
    assert rows_left(store, location) > 0
    store.finish_deletions()
    assert rows_left(store, location) == 0


def test_a_place_without_data_is_not_taken_for_an_empty_store(location):
    for _ in range(2):
        with pytest.raises(ValueError, match="Crisiswire data"):
            Store.from_location(location, create=False)


def test_a_newer_format_is_refused_and_left_alone(store, location):
    new_stream(store, "flood", ["kept"]).close()
    change = "PRAGMA user_version = {}" if isinstance(location, Path) else "UPDATE format SET version = {}"
    with store.backend.catalog.writing() as session:
        session.execute(change.format(FORMAT_VERSION + 1))
    for _ in range(2):
        with pytest.raises(ServiceError, match=f"format {FORMAT_VERSION + 1}.*upgrade"):
            Store.from_location(location)
    assert stored_texts(store, "flood") == ["kept"]
