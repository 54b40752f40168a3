"""Data folders that releases wrote must open whole. The archives are never remade, and their posts are fictional."""

import sqlite3
import tarfile
from contextlib import closing
from itertools import chain
from pathlib import Path

import pytest

import fiction
from crisiswire import Client, Post
from crisiswire_server.storage.schema import CATALOG_STEPS, FORMAT_VERSION, LOG_STEPS
from crisiswire_server.storage.store import Store
from crisiswire_server.storage.transfer import copy_streams
from serving import in_process


def as_database(folder, version, url):
    """The same rows in PostgreSQL, in the tables of that format."""
    import psycopg

    from crisiswire_server.storage.postgres import OWN_STEPS

    with psycopg.connect(url) as database:
        database.execute("CREATE SCHEMA crisiswire; SET search_path = crisiswire")
        for step in range(version):
            for statement in chain(CATALOG_STEPS[step], LOG_STEPS[step], OWN_STEPS[step]):
                database.execute(statement)
        database.execute("UPDATE format SET version = %s", [version])
        for file in folder / "catalog.db", *folder.glob("streams/*.db"):
            with closing(sqlite3.connect(file)) as rows:
                for (table,) in rows.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
                    for row in rows.execute(f"SELECT * FROM {table}"):
                        database.execute(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(row))})", row)
    return url


def format_of(location):
    with closing(Store.from_location(location, create=False)) as store, store.log(store.get("洪水")).view() as view:
        return view.format


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
@pytest.mark.parametrize("copied_to", [None, "sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", ["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def test_each_format_opens_whole_in_place_and_from_a_backup(request, tmp_path, version, kind, copied_to):
    def new_database():
        return request.getfixturevalue("postgres").new_database()

    with tarfile.open(Path(__file__).with_name(f"format-{version}.tar.xz")) as archive:
        archive.extractall(location := tmp_path / "old", filter="data")
    if kind == "postgres":
        location = as_database(location, version, new_database())
    if copied_to:
        backup, location = location, tmp_path / "new" if copied_to == "sqlite" else new_database()
        with closing(Store.from_location(backup, create=False)) as old, closing(Store.from_location(location)) as new:
            assert list(copy_streams(old, new)) == [("洪水", 7, "")]
        assert format_of(backup) == version
    with in_process(location) as server, Client(server.address) as client:
        if version >= 2:
            check_format_2(client)
        check_whole(client)
    assert format_of(location) == FORMAT_VERSION


def labels(client, stream):
    read = {
        each.post.id: (each.language, each.model, each.category, each.situational_score)
        for each in client.posts(stream)
    }
    return read, client.summary(stream).situational_count


def check_whole(client):
    (stream,) = client.streams()
    assert (stream.name, stream.preset, dict(stream.settings)) == ("洪水", "paper", {"dcbrts.clusters": "7"})
    assert (stream.post_count, stream.retention.ToTimedelta().days) == (7, 36_500)
    posts = {each.post.id: each.post for each in client.posts("洪水")}
    assert (posts["call"].text, posts["call"].author) == (fiction.CALL, "mill")
    assert posts["bridge"].create_time.seconds == fiction.at(3).timestamp()
    client.ingest("new", [Post(post.text, post.id) for post in posts.values()])
    assert labels(client, "洪水") == labels(client, "new")
    again = [*fiction.tolls(7, 1), Post("To be erased", "erased"), "http://x.example"]
    assert client.ingest("洪水", again).already_stored == 5
    client.ingest("洪水", ["RT @desk: Alderby dam has burst, the town is being evacuated"])
    summary = client.summary("洪水")
    assert (summary.figures[0].value, summary.needs[0].post_ids) == (7, ["call"])
    assert "青岚大桥" in summary.items[-1].text
    assert "dam has burst" not in str(summary)


def check_format_2(client):
    (case,) = client.cases("洪水")
    assert case.assignee == "boat 2"
    assert "On the way" in str(client.case("洪水", case.id))
    assert client.get_stream("洪水").trusted_authors == ["desk0"]
    (post,) = [each.post for each in client.posts("洪水") if each.post.link]
    assert (post.link, post.point.latitude, post.point.longitude) == ("https://posts.example/call", 54.5, -3.25)
