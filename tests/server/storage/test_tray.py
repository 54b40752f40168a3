"""Appends that share a commit. Every post is fictional."""

import itertools
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crisiswire_server.storage.log import OwnedLog, StoredMark
from crisiswire_server.storage.store import Store
from crisiswire_server.storage.transfer import copy_streams
from storing import append, claim, holds, new_stream, origin_of, record_of, stored_texts, texts_in

NUMBERS = itertools.count()


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with closing(Store.from_location(tmp_path_factory.mktemp("data"))) as store:
        yield store


def share(store, logs, texts):
    OwnedLog.append_together(store.tray, [(log, record_of(log.totals.next_seq, texts)) for log in logs])


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(st.lists(st.sampled_from(["share", "share", "append", "mark", "delete", "crash", "file"]), max_size=10))
def test_the_owner_and_other_readers_see_each_post_once_wherever_it_lies(store, steps):
    name, expected, next_seq = f"stream{next(NUMBERS)}", {}, 0
    log = new_stream(store, name)
    for number, step in enumerate(steps):
        if step in {"share", "append"}:
            texts = [f"post {number}"] * (1 + number % 3)
            share(store, [log], texts) if step == "share" else append(log, texts)
            expected |= dict(enumerate(texts, next_seq))
            next_seq += len(texts)
        elif step == "mark":
            log.add_mark(StoredMark(log.totals.next_mark, 0, 1, 0, b""))
        elif step == "delete" and expected:
            log.delete([expected.popitem()[0]])
        elif step == "crash":
            log.close()
            log = claim(store, name)
        elif step == "file":
            log.file()
        with closing(store.log(store.get(name))) as other:
            for reader in log, other:
                with reader.view() as view:
                    assert texts_in(view) == expected
                    assert view.totals() == log.totals
                    assert (log.totals.next_seq, log.totals.posts) == (next_seq, len(expected))
                    assert view.arrived_before(next_seq, 100) == list(expected)
                    assert [(post.link, post.point) for post in view.posts(range(next_seq))] == [
                        *map(origin_of, expected)
                    ]
    log.close()


def test_a_backup_has_the_posts_in_the_tray(tmp_path):
    with closing(Store.from_location(tmp_path / "a")) as store, closing(Store.from_location(tmp_path / "b")) as backup:
        share(store, [new_stream(store, "fire"), new_stream(store, "flood", ["filed"])], ["shared"])
        with closing(Store.from_location(tmp_path / "a", create=False)) as source:
            assert list(copy_streams(source, backup)) == [("fire", 1, ""), ("flood", 2, "")]
        assert stored_texts(backup, "flood") == ["filed", "shared"]


@pytest.mark.parametrize("filed", [False, True])
@pytest.mark.parametrize("whole_stream", [False, True])
def test_what_is_deleted_leaves_the_tray(tmp_path, filed, whole_stream):
    with closing(Store.from_location(tmp_path)) as store:
        log, other = new_stream(store, "flood"), new_stream(store, "fire")
        share(store, [log], ["Quarry Lane"])
        if filed:
            append(log, ["Roads closed"])
        share(store, [other], ["spared"])
        assert holds(tmp_path, "Quarry Lane")
        if whole_stream:
            log.close()
            store.delete("flood")
        else:
            log.delete([0])
        assert not holds(tmp_path, "Quarry Lane")
        assert stored_texts(store, "fire") == ["spared"]
