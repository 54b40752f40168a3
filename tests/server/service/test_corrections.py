"""Evidence, marks, deletion, retention and streams. The posts are fictional."""

from datetime import timedelta
from pathlib import Path

import pytest

import fiction
from crisiswire import AlreadyExistsError, Client, Filter, InvalidArgumentError, NotFoundError, Post
from crisiswire.v1.post_pb2 import VERDICT_VERIFIED
from fiction import CALL, at, tolls
from serving import in_process

RUMOUR = "Dam above Norhaven has burst and the whole town is under water, residents must evacuate"


def shown(client, stream):
    return str(client.summary(stream))


def on_disk(folder, text):
    return any(text.encode() in path.read_bytes() for path in folder.rglob("*.db*"))


def test_pages_give_every_match_once_and_the_latest_first(client, stream):
    posts = [Post(post.text, post.id, at(index % 7), post.author) for index, post in enumerate(fiction.mixed(1200))]
    client.ingest(stream, posts)
    for wanted, matches in [
        (Filter(), posts),
        (Filter(words="alderby FLOOD"), [p for p in posts if "Alderby" in p.text and "flood" in p.text.lower()]),
        (Filter(words="紅十字會"), [p for p in posts if "红十字会" in p.text]),
        (Filter(author="user3", end_time=at(4)), [p for p in posts if p.author == "user3" and p.time < at(4)]),
    ]:
        found = [each.post.id for each in client.posts(stream, filter=wanted, page_size=37)]
        assert found == [post.id for post in sorted(matches, key=lambda post: post.time)[::-1]] != []


def test_stored_labels_name_their_model(client, stream):
    client.ingest(stream, fiction.mixed(2))
    assert sorted(each.model[:3] for each in client.posts(stream)) == ["en-", "zh-"]


def test_marks_hold_for_reposts_and_through_a_restart_until_undone(new_location):
    location = new_location()
    with in_process(location) as server, Client(server.address) as client:
        client.ingest("s", [Post(RUMOUR, "rumour"), Post(CALL, "call"), *tolls(7, 1)])
        false = client.create_mark("s", "rumour", "false")
        client.create_mark("s", "call", "resolved")
        client.create_mark("s", "toll-7-0", "verified")
    with in_process(location) as server, Client(server.address) as client:
        new_call = "Urgent: my father needs insulin at 92 Weir Street, Corvale, please help, call 555-010-0123"
        client.ingest("s", [f"RT @x: {RUMOUR}", f"Wow. {RUMOUR}", f"RT @y: {CALL}", Post(new_call, "new")])
        summary = client.summary("s")
        assert "Norhaven" not in str(summary)
        assert [need.post_ids for need in summary.needs] == [["new"]]
        assert summary.figures[0].verdict == VERDICT_VERIFIED
        assert [mark.post_id for mark in client.marks("s")] == ["toll-7-0", "call", "rumour"]
        client.delete_mark("s", false.id)
        assert "Norhaven" in shown(client, "s")
        with pytest.raises(NotFoundError, match="no mark"):
            client.delete_mark("s", false.id)
        with pytest.raises(NotFoundError, match="no post"):
            client.create_mark("s", "nothing", "false")


def test_a_deleted_post_leaves_everything_and_a_resend_does_not_bring_it_back(new_location):
    location, private = new_location(), [Post(CALL, "private-id", at(1), "private-author"), *tolls(7, 2)]
    secrets = "Mill Road", "private-id", "private-author", "coroner"
    with in_process(location) as server, Client(server.address) as client:
        client.ingest("s", [*fiction.posts("en", 700), *private, *fiction.posts("zh", 700)])
        assert "Mill Road" in shown(client, "s")
        assert not isinstance(location, Path) or all(on_disk(location, secret) for secret in secrets)
        assert client.delete_posts("s", [post.id for post in private[1:]], author="private-author") == 4
        after = client.summary("s")
        assert (after.post_count, list(after.needs), list(after.figures)) == (1400, [], [])
        assert not any(
            secret in str(after) or client.count_posts("s", filter=Filter(words=secret)) for secret in secrets
        )
        assert not isinstance(location, Path) or not any(on_disk(location, secret) for secret in secrets)
    with in_process(location) as server, Client(server.address) as client:
        assert client.ingest("s", private).already_stored == 4
        assert client.summary("s") == after
        assert len(list(client.posts("s"))) == 1400


def test_a_line_outlasts_its_first_post_if_others_said_it_too(client, stream):
    client.ingest(stream, [Post(RUMOUR, "first", author="a"), Post(f"RT @b: {RUMOUR}", "second", author="c")])
    client.delete_posts(stream, ["first"])
    (item,) = client.summary(stream).items
    assert (item.post_ids, item.post_count) == (["second"], 1)


def test_retention_goes_by_arrival_and_is_off_by_default(client, stream):
    for name in stream, f"{stream}-kept", f"{stream}-brief":
        client.ingest(name, fiction.mixed(50))
    client.set_retention(stream, timedelta(hours=1))
    client.set_retention(f"{stream}-brief", timedelta(seconds=1))
    emptied = next(summary for summary in client.follow(f"{stream}-brief") if not summary.post_count)
    assert client.summary(stream).post_count == 50
    assert not emptied.items
    assert client.summary(f"{stream}-kept").post_count == 50


def test_streams_keep_their_settings_and_their_names_are_not_paths(new_location):
    location, names = new_location(), sorted(["../../escape", "洪水 2020", *(f"s{i}" for i in range(52))])
    with in_process(location) as server, Client(server.address) as client:
        for name in names:
            client.create_stream(name, language="en", preset="paper", settings={"dcbrts.clusters": 2})
        with pytest.raises(AlreadyExistsError):
            client.create_stream("s1")
        with pytest.raises(InvalidArgumentError, match=r"dcbrts\.bound"):
            client.create_stream("bad", settings={"dcbrts.bound": "wide"})
    with in_process(location) as server, Client(server.address) as client:
        assert [stream.name for stream in client.streams()] == names
        client.ingest(names[0], [*fiction.posts("en", 100), RUMOUR])
        stream = client.get_stream(names[0])
        assert (stream.preset, dict(stream.settings), stream.post_count) == ("paper", {"dcbrts.clusters": "2"}, 101)
        assert len({item.topic_id for item in client.summary(names[0]).items}) == 2
        client.delete_stream(names[0])
        assert not isinstance(location, Path) or not (on_disk(location, "Norhaven") or on_disk(location, "escape"))
        assert client.ingest(names[0], [RUMOUR]).stored == 1


def test_a_mark_says_how_many_it_reaches_and_a_hashtag_reaches_only_itself(client, stream):
    copies = [f"RT @x: {RUMOUR}", f"Wow. {RUMOUR}", f"RT @x: {RUMOUR[:68]}…"]
    others = [f"This is not true: {RUMOUR}", Post(f"#NorhavenFlood {CALL}", "call"), "RT @y: #NorhavenFlood"]
    client.ingest(stream, [Post(RUMOUR, "rumour"), Post("#NorhavenFlood", "tag"), *copies, *others])
    assert client.create_mark(stream, "tag", "false").reached_count == 2
    assert client.create_mark(stream, "rumour", "false", wordings=["rumour"]).reached_count == 4
    assert sum(bool(post.verdict) for post in client.posts(stream)) == 6
    assert [mark.reached_count for mark in client.marks(stream)] == [4, 2]
    assert client.summary(stream).need_count == 1


def test_a_mark_on_a_merged_line_or_call_covers_all_its_wordings(client, stream):
    reworded = "Family trapped on a roof at 14 Mill Road, Corvale, please send a rescue boat, phone 555-010-0199"
    retold = "Residents must evacuate now: the whole town of Norhaven is under water since the dam above it burst"
    client.ingest(stream, [CALL, reworded, RUMOUR, retold])
    before = client.summary(stream)
    (need,), (line,) = before.needs, [item for item in before.items if "Norhaven" in item.text]
    assert (len(need.post_ids), len(line.post_ids)) == (2, 2)
    assert client.create_mark(stream, need.post_ids[0], "resolved").reached_count == 2
    client.create_mark(stream, line.post_ids[0], "false")
    after = client.summary(stream)
    assert (after.need_count, "Norhaven" in str(after)) == (0, False)


def test_undoing_a_mark_brings_back_the_one_before(client, stream):
    client.ingest(stream, [Post(RUMOUR, "rumour")])
    client.create_mark(stream, "rumour", "verified")
    client.delete_mark(stream, client.create_mark(stream, "rumour", "false").id)
    assert client.summary(stream).items[0].verdict == VERDICT_VERIFIED


def test_a_mark_outlasts_its_post_and_keeps_none_of_its_words(new_location):
    location = new_location()
    with in_process(location) as server, Client(server.address) as client:
        client.ingest("s", [Post(RUMOUR, "rumour")])
        client.create_mark("s", "rumour", "false")
        client.delete_posts("s", ["rumour"])
        assert not isinstance(location, Path) or not any(on_disk(location, word) for word in ("orhaven", "evacuate"))
    with in_process(location) as server, Client(server.address) as client:
        client.ingest("s", [f"Wow RT @x: {RUMOUR}"])
        assert "Norhaven" not in shown(client, "s")
        assert [(mark.post_id, mark.text) for mark in client.marks("s")] == [("", "")]


def test_a_deletion_says_how_many_copies_remain(client, stream):
    copies = [f"RT @a: {RUMOUR}", f"RT @a: {RUMOUR[:68]}…"]
    client.ingest(stream, [Post(RUMOUR, author="a"), Post(CALL, author="a"), *copies, *fiction.posts("en", 9)])
    deleted = client.delete_posts(stream, author="a")
    assert (deleted, deleted.remaining_copies) == (2, 2)


def test_a_trusted_author_is_believed_at_once_and_until_no_longer_trusted(client, stream):
    client.ingest(stream, tolls(7, 1)[:1])
    assert not client.summary(stream).figures[0].trusted
    assert client.set_trusted_authors(stream, ["desk0", "desk0"]).trusted_authors == ["desk0"]
    assert client.summary(stream).figures[0].trusted
    client.set_trusted_authors(stream, [])
    assert not client.summary(stream).figures[0].trusted
    with pytest.raises(InvalidArgumentError, match="trusted author"):
        client.set_trusted_authors(stream, [""])
