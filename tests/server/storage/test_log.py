"""A stream's log and its fence, on both stores. Every post is fictional."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crisiswire_server.errors import ServiceError
from crisiswire_server.storage.log import RECORD_POSTS, Snapshot, StoredMark
from crisiswire_server.storage.store import Store
from crisiswire_server.storage.view import PAGE_RECORDS
from storing import append, claim, new_stream, origin_of, stored_texts, texts_in

NUMBERS = itertools.count()
TEXTS = st.lists(st.text(st.characters(codec="utf-8"), min_size=1, max_size=20), min_size=1, max_size=4)
STEPS = st.one_of(
    st.tuples(st.just("append"), TEXTS, st.sampled_from([1, 1, 70, RECORD_POSTS + 1])),
    st.tuples(st.just("delete"), st.lists(st.integers(0, 5000), min_size=1, max_size=5)),
    st.tuples(st.just("claim")),
)
WRITES = {
    "append": lambda log: append(log, ["late"]),
    "delete": lambda log: log.delete([0]),
    "mark": lambda log: log.add_mark(StoredMark(2, 0, 2, 0, b"late")),
    "unmark": lambda log: log.remove_mark(1),
    "snapshot": lambda log: log.save_snapshot(Snapshot(1, "late", b"")),
    "entry": lambda log: log.put_entries([("case", "1", b"late")]),
    "shelf": lambda log: log.shelf.get("page"),
    "relabel": lambda log: log.relabel("newer", lambda record: replace(record, models="newer")),
    "check": lambda log: log.check_ownership(),
}


@pytest.fixture(scope="module")
def store(kind, new_location):
    with closing(Store.from_location(new_location(kind))) as store:
        yield store


def everything(log):
    with log.view() as view:
        return view.totals(), texts_in(view), view.marks(), view.entries("case"), view.snapshot()


@settings(derandomize=True, deadline=None, max_examples=30, database=None)
@given(st.lists(STEPS, max_size=10))
def test_the_log_holds_what_a_dictionary_would(store, steps):
    name, expected, next_seq = f"stream{next(NUMBERS)}", {}, 0
    log = new_stream(store, name)
    for step, *arguments in steps:
        if step == "append":
            append(log, texts := arguments[0] * arguments[1])
            expected |= dict(enumerate(texts, next_seq))
            next_seq += len(texts)
        elif step == "delete" and next_seq:
            log.delete(seqs := sorted({seq % next_seq for seq in arguments[0]}))
            expected = {seq: text for seq, text in expected.items() if seq not in seqs}
        elif step == "claim":
            log.close()
            log = claim(store, name)
    with closing(log), log.view() as view:
        assert texts_in(view) == expected
        assert view.totals() == log.totals == (next_seq, 1, len(expected), sum(seq % 2 == 0 for seq in expected), 0)
        assert [post.seq for post in view.posts(range(0, next_seq, 7))] == [seq for seq in expected if seq % 7 == 0]
        origins = {seq: origin for record in view.records() for seq, origin in record.origins().items()}
        assert origins == {seq: origin_of(seq) for seq in expected if any(origin_of(seq))}
        assert view.arrived_before(next_seq // 2, 1000) == [seq for seq in expected if seq < next_seq // 2]
        # A deleted post keeps its id's key, so that sending it again does not bring it back.
        keys = [key for record in view.records(texts=False) for key in record.rows["id_key"].tolist()]
        assert keys == list(range(1, next_seq + 1))


def test_records_are_found_by_sequence_and_time_across_pages(store, stream):
    count = 2 * PAGE_RECORDS + 1
    with new_stream(store, stream, ["post"] * (count * RECORD_POSTS)).view() as view:
        assert [record.first_seq // RECORD_POSTS for record in view.records(RECORD_POSTS + 1)] == list(range(1, count))
        between = view.records(times=(RECORD_POSTS - 1, 2 * RECORD_POSTS))
        assert [record.first_seq for record in between] == [0, RECORD_POSTS]


def test_a_view_sees_one_moment_and_holds_up_no_writer(store, stream):
    log = new_stream(store, stream, ["first"])
    with log.view() as view:
        assert view.totals().posts == 1
        append(log, ["second"])
        assert texts_in(view) == {0: "first"}
    assert stored_texts(store, stream) == ["first", "second"]


def test_a_post_keeps_its_earlier_marks_and_ids_are_not_used_again(store, stream):
    log = new_stream(store, stream, ["first", "second"])
    marks = [StoredMark(1, 0, 1, 5, b"\0a"), StoredMark(2, 0, 2, 6, b"b"), StoredMark(3, 1, 1, 7, b"c")]
    for mark in marks:
        log.add_mark(mark)
    assert [log.remove_mark(3), log.remove_mark(3)] == [True, False]
    totals, _, stored, *_ = everything(claim(store, stream))
    assert (totals.next_mark, stored) == (4, marks[:2])


KEYS = st.text("aB1é洪\0\U0001f30a", min_size=1, max_size=2)
CONTENTS = st.none() | st.binary(max_size=3)


@settings(derandomize=True, deadline=None, max_examples=15, database=None)
@given(st.lists(st.lists(st.tuples(st.sampled_from(["case", "rule"]), KEYS, CONTENTS), max_size=8), max_size=3), KEYS)
def test_entries_are_a_sorted_dictionary_for_each_kind(store, transactions, key):
    with closing(new_stream(store, f"stream{next(NUMBERS)}")) as log:
        for changes in transactions:
            log.put_entries(changes)
        last = {key: content for kind, key, content in itertools.chain(*transactions) if kind == "case"}
        expected = sorted((key, content) for key, content in last.items() if content is not None)
        with log.view() as view:
            assert view.entries("case") == expected
            assert view.entries("case", after=key, limit=2) == [each for each in expected if each[0] > key][:2]
            assert {key: view.entry("case", key) for key in last} == last


@settings(derandomize=True, deadline=None, max_examples=25, database=None)
@given(st.lists(st.tuples(KEYS, CONTENTS) | st.sampled_from(["save", "save", "crash", "clear"]), max_size=20))
def test_the_shelf_is_a_dictionary_that_goes_back_to_its_snapshot_after_a_crash(store, steps):
    name, held, saved = f"stream{next(NUMBERS)}", {}, {}
    log = new_stream(store, name)
    for step in steps:
        match step:
            case "save":
                log.save_snapshot(Snapshot(0, "v", b""))
                saved = held.copy()
                assert log.shelf.unsaved_bytes == 0
            case "crash":
                log.close()
                log, held = claim(store, name), saved.copy()
            case "clear":
                log.shelf.clear()
                held.clear()
            case key, None:
                assert log.shelf.pop(key, None) == held.pop(key, None)
            case key, content:
                log.shelf[key] = held[key] = content
                assert log.shelf.unsaved_bytes > len(content)
        assert dict(log.shelf) == held
    log.close()


def test_relabelling_keeps_the_totals_true_and_is_done_once(store, stream):
    def unreadable(record):
        rows = record.rows.copy()
        rows["language"] = rows["situational"] = 0
        return replace(record, rows=rows, models="newer")

    log = new_stream(store, stream, ["post"] * (PAGE_RECORDS * RECORD_POSTS + 5))
    log.delete([0])
    posts = log.totals.posts
    log.relabel("newer", unreadable)
    log.relabel("newer", pytest.fail)
    assert everything(log)[0] == log.totals == (posts + 1, 1, posts, 0, posts)


def test_a_snapshot_replaces_the_last_and_goes_with_a_deletion(store, stream):
    log = new_stream(store, stream, ["first"])
    for snapshot in Snapshot(0, "old", b""), Snapshot(1, "new", bytes(range(256)) * 8000):
        log.save_snapshot(snapshot)
        assert everything(log)[-1] == snapshot
    log.delete([0])
    assert everything(log)[-1] is None


@pytest.mark.parametrize("write", WRITES)
def test_an_owner_with_an_old_epoch_changes_nothing(store, stream, write):
    old = new_stream(store, stream, ["first"])
    old.add_mark(StoredMark(1, 0, 1, 0, b"claim"))
    new = claim(store, stream)
    append(new, ["second"])
    before = everything(new)
    with pytest.raises(ServiceError) as refusal:
        WRITES[write](old)
    assert refusal.value.reason == "OWNER_CHANGED"
    assert everything(new) == before


def test_rival_owners_lose_and_double_nothing(store, stream):
    def write(rival):
        log, acknowledged = claim(store, stream), []
        for number in range(25):
            try:
                append(log, [text := f"{rival} {number}"])
                acknowledged.append(text)
            except ServiceError as error:
                assert error.reason == "OWNER_CHANGED"
                log = claim(store, stream)
        return acknowledged

    new_stream(store, stream)
    with ThreadPoolExecutor(4) as threads:
        acknowledged = [text for each in threads.map(write, range(4)) for text in each]
    assert acknowledged
    assert sorted(stored_texts(store, stream)) == sorted(acknowledged)
