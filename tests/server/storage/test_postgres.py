"""What only PostgreSQL can meet: restarts, frozen clients and passwords. Every post is fictional."""

import os
import socket
import struct
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest
from grpc import StatusCode

from crisiswire import Client
from crisiswire_server.errors import ServiceError
from crisiswire_server.storage.postgres import PostgresBackend
from crisiswire_server.storage.store import Store
from postgres import PASSWORD
from serving import in_process, wait_until
from storing import append, claim, new_stream, stored_texts


@pytest.fixture
def kind():
    return "postgres"


def test_servers_can_start_together_on_an_empty_database(location, postgres):
    def identity(url):
        with closing(PostgresBackend.from_url(url, create=True)) as backend:
            return backend.identity()

    with ThreadPoolExecutor(4) as threads:
        (shared,) = set(threads.map(identity, [location] * 4))
    assert identity(postgres.new_database()) != shared


def test_a_crash_loses_nothing_though_the_database_prefers_asynchronous_commits(location, postgres):
    postgres.administer(f"ALTER DATABASE {location.rpartition('/')[2]} SET synchronous_commit = off")
    with closing(Store.from_location(location)) as store:
        log = new_stream(store, "flood", ["first"])
        with log.view() as view:
            assert view.session.execute("SHOW synchronous_commit").fetchone() == ("on",)
        postgres.restart()
        append(log, ["second"])
        assert stored_texts(store, "flood") == ["first", "second"]


def test_a_database_that_is_down_is_unavailable_until_it_is_back(store, postgres):
    log = new_stream(store, "flood", ["first"])
    postgres.stop()
    try:
        with pytest.raises(ServiceError) as refusal:
            append(log, ["refused"])
    finally:
        postgres.start()
    assert refusal.value.code == StatusCode.UNAVAILABLE
    append(log, ["second"])
    assert stored_texts(store, "flood") == ["first", "second"]


@pytest.mark.slow
@pytest.mark.parametrize("halfway_through_a_statement", [False, True])
def test_a_frozen_writer_does_not_block_its_successor(store, halfway_through_a_statement):
    new_stream(store, "flood", ["first"])
    with pytest.raises(ServiceError) as refusal, store.backend.catalog.writing() as frozen:
        frozen.execute("UPDATE logs SET next_seq = 99")
        if halfway_through_a_statement:
            # A whole Parse message, and then the start of a long Bind.
            parse = b"\0SELECT 1\0\0\0"
            with socket.socket(fileno=os.dup(frozen._connection.fileno())) as wire:
                wire.sendall(b"P" + struct.pack("!I", len(parse) + 4) + parse + b"B" + struct.pack("!I", 5000))
        append(claim(store, "flood"), ["second"])
    assert refusal.value.code == StatusCode.UNAVAILABLE
    with claim(store, "flood").view() as view:
        assert view.totals().next_seq == 2


@pytest.mark.slow
def test_a_wait_for_a_lock_outlasts_another_program_and_ends_no_other_streams_write(store, location, monkeypatch):
    asked, ask = threading.Event(), store.backend.catalog._end_frozen_blockers
    monkeypatch.setattr(store.backend.catalog, "_end_frozen_blockers", lambda pid: (ask(pid), asked.set()))
    log, _ = new_stream(store, "flood"), new_stream(store, "fire")
    with ThreadPoolExecutor() as threads, psycopg.connect(location) as other, store.backend.catalog.writing() as slow:
        slow.execute("UPDATE logs SET next_mark = 7 WHERE stream = ?", [store.get("fire").key])
        other.execute("UPDATE crisiswire.logs SET epoch = epoch WHERE stream = %s", [store.get("flood").key])
        appending = threads.submit(append, log, ["first"])
        assert asked.wait(60)
        other.commit()
        appending.result()
    assert stored_texts(store, "flood") == ["first"]
    assert claim(store, "fire").totals.next_mark == 7


@pytest.mark.slow
def test_health_follows_the_database(location, postgres):
    with in_process(location) as server, Client(server.address) as client:
        assert client.is_serving()
        postgres.stop()
        try:
            wait_until(lambda: not client.is_serving())
        finally:
            postgres.start()
        wait_until(client.is_serving)


@pytest.mark.parametrize(
    ("condition", "reason"),
    [
        ("disk_full", "STORAGE_FULL"),
        ("read_only_sql_transaction", "STORAGE_UNAVAILABLE"),
        ("data_corrupted", "STORAGE_DAMAGED"),
        ("insufficient_privilege", "STORAGE_FAILED"),
    ],
)
def test_a_write_that_the_database_refuses_leaves_no_trace(store, location, condition, reason):
    log = new_stream(store, "flood", ["first"])
    with psycopg.connect(location, autocommit=True) as connection:
        connection.execute(f"""
            CREATE FUNCTION crisiswire.fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE {condition}; END';
            CREATE TRIGGER fail BEFORE INSERT ON crisiswire.records EXECUTE FUNCTION crisiswire.fail()""")
        with pytest.raises(ServiceError) as refusal:
            append(log, ["refused"])
        connection.execute("DROP TRIGGER fail ON crisiswire.records")
    assert refusal.value.reason == reason
    append(log, ["second"])
    assert stored_texts(store, "flood") == ["first", "second"]


@pytest.mark.parametrize("password", ["hidden", "hid@den", "hid/den", "hid%zzden", "hid den", "hid/den?x"])
def test_no_error_quotes_the_password(location, password):
    with pytest.raises((ValueError, ServiceError), match=r"password") as refusal:
        Store.from_location(location.replace(PASSWORD, password))
    told = "".join(traceback.format_exception(refusal.value, limit=0))
    assert "hid" not in told
    assert "den" not in told


def test_the_documented_statements_erase_a_deleted_post_from_the_tables_files(store, location, postgres):
    def files_with_post():
        postgres.administer("CHECKPOINT")
        with psycopg.connect(location) as connection:
            (oid,) = connection.execute("SELECT oid FROM pg_database WHERE datname = current_database()").fetchone()
        return [file for file in (postgres.data / "base" / str(oid)).iterdir() if b"Quarry Lane" in file.read_bytes()]

    log = new_stream(store, "flood", ["Trapped at 4 Quarry Lane", "Roads closed"])
    log.delete([0])
    log.scrub()
    assert files_with_post()
    with psycopg.connect(location, autocommit=True) as connection:
        connection.execute("VACUUM FULL")
    assert not files_with_post()
