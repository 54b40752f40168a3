"""Summaries: live, followed, filtered and of the past. The posts are fictional."""

import pytest

import fiction
from crisiswire import Filter, InvalidArgumentError, NotFoundError, Post, ResourceExhaustedError
from crisiswire.v1.post_pb2 import CATEGORY_INFRASTRUCTURE
from crisiswire.v1.summary_pb2 import FIGURE_KIND_DEAD
from crisiswire_engine.selection import count_words
from fiction import CALL, at, tolls

DAM = "Dam above Norhaven has cracked and residents are told to evacuate to high ground"


def dead(summary):
    return next((figure for figure in summary.figures if figure.kind == FIGURE_KIND_DEAD), None)


def text_of(summary):
    return "\n".join(item.text for item in summary.items)


def test_an_unknown_stream_is_not_found(client):
    with pytest.raises(NotFoundError, match="no stream 'nowhere'"):
        client.summary("nowhere")


def test_items_carry_their_evidence(client, stream):
    copies = [Post(f"RT @desk: {DAM}", f"copy-{i}", at(9), f"fan{i % 3}") for i in range(6)]
    client.ingest(stream, [Post(f"{DAM} http://x.example", "dam", at(8), "desk"), *copies, *fiction.posts("en", 200)])
    (item,) = [item for item in client.summary(stream).items if "Norhaven" in item.text]
    assert (item.text, item.original_text, item.edited) == (DAM, f"{DAM} http://x.example", False)
    assert (item.post_ids[0], item.post_count, item.author_count) == ("dam", 7, 4)
    assert item.create_time.ToDatetime(at(0).tzinfo) == at(8)
    assert item.topic_id
    assert item.topic_words
    assert client.count_posts(stream, behind=item.post_ids) == 7


def test_a_post_that_mixes_fact_and_sentiment_is_shown_as_an_edit(client, stream):
    fact = "The flood has destroyed 40 homes and closed the main road in Alderby."
    client.ingest(stream, [f"{fact} My thoughts and prayers are with you all, God bless!"])
    (item,) = client.summary(stream).items
    assert (item.text, item.edited) == (fact, True)


def test_limits(client, stream):
    client.ingest(stream, fiction.mixed(600))
    assert len(client.summary(stream).items) == 20
    assert len(client.summary(stream, max_items=3).items) == 3
    assert 40 < count_words(text_of(client.summary(stream, max_words=60))) <= 60
    assert len(client.summary(stream, max_words=2000).items) > 20
    with pytest.raises(ResourceExhaustedError, match="the limit is 500"):
        client.summary(stream, max_items=501)
    with pytest.raises(InvalidArgumentError, match="negative"):
        client.summary(stream, max_words=-1)


def test_a_follower_sees_posts_marks_and_the_end_of_the_stream(client, stream):
    client.create_stream(stream)
    updates = iter(client.follow(stream))
    assert next(updates).post_count == 0
    client.ingest(stream, [Post(DAM, "dam")])
    assert text_of(next(updates)) == DAM
    client.create_mark(stream, "dam", "false")
    assert text_of(next(updates)) == ""
    client.delete_stream(stream)
    with pytest.raises(NotFoundError):
        next(updates)


def test_a_superseded_toll_leaves_the_lines_and_stays_in_the_past(client, stream):
    # The later reports arrive first.
    client.ingest(stream, [*tolls(19, 120), *tolls(12, 60), *tolls(7, 10)])
    now, then = client.summary(stream), client.summary(stream, filter=Filter(end_time=at(30)))
    assert [step.value for step in dead(now).history] == [7, 12, 19]
    assert all("19" in item.text for item in now.items)
    assert (dead(then).value, then.matched_count) == (7, 3)
    assert all(" 7" in item.text for item in then.items)
    assert now.items
    assert then.items


def test_filters_narrow_the_lines_but_not_the_figures(client, stream):
    client.ingest(stream, [*fiction.mixed(400), *tolls(7, 10)])
    for wanted, holds in [
        (Filter(place="corvale"), lambda item: "Corvale" in item.text),
        (Filter(words="變電站"), lambda item: "变电站" in item.original_text),
        (Filter(categories=["infrastructure"]), lambda item: item.category == CATEGORY_INFRASTRUCTURE),
        (Filter(start_time=at(1), end_time=at(2)), lambda item: 60 <= int(item.post_ids[0][3:]) < 120),
    ]:
        summary = client.summary(stream, filter=wanted)
        assert summary.items
        assert all(map(holds, summary.items))
        assert wanted.end_time or dead(summary).value == 7
    assert not client.summary(stream, filter=Filter(words="volcano")).items
    with pytest.raises(InvalidArgumentError, match="before end_time"):
        client.summary(stream, filter=Filter(start_time=at(2), end_time=at(1)))


def test_what_is_new_leaves_out_what_goes_round_again(client, stream):
    old = [*fiction.posts("en", 100), *tolls(7, 10)]
    client.ingest(stream, old)
    cursor = client.summary(stream).cursor
    assert not client.summary(stream, since=cursor).items
    assert not dead(client.summary(stream, since=cursor)).changed
    client.ingest(stream, [*(f"RT @desk: {post.text}" for post in old), DAM, *tolls(12, 60)])
    news = client.summary(stream, since=cursor)
    assert all(item.text == DAM or "12" in item.text for item in news.items)
    assert DAM in text_of(news)
    assert (dead(news).value, dead(news).changed) == (12, True)
    with pytest.raises(InvalidArgumentError, match="cursor"):
        client.summary(stream, since=10**6)


def test_the_timeline_puts_late_posts_at_their_own_time(client, stream):
    client.ingest(stream, [*tolls(12, 60), Post(DAM, "dam", at(30)), *tolls(7, 10)])
    entries = [each for each in client.timeline(stream) if each.HasField("figure") or each.topic.text == DAM]
    assert [each.figure.value or each.topic.post_ids[0] for each in entries] == [7, "dam", 12]


def test_a_summary_can_be_of_one_event_since_a_time_and_in_either_language(client, stream):
    client.ingest(stream, [*tolls(7, 10), *tolls(12, 60)])
    (event,) = client.summary(stream).events
    news = client.summary(stream, event=event.id, since=at(30), language="zh")
    assert [(change.earlier_value, change.figure.value) for change in news.changes] == [(7, 12)]
    assert (news.matched_count, "12人死亡" in news.events[0].opening) == (3, True)
    with pytest.raises(NotFoundError, match="no event"):
        client.summary(stream, event="nothing")


def test_followers_who_join_at_any_time_all_see_the_latest(client, stream):
    followers = []
    for count in range(1, 4):
        client.ingest(stream, [f"{DAM}, notice {count}"])
        followers += [client.follow(stream), client.follow(stream, filter=Filter(words="dam"))]
        assert [next(each).post_count for each in followers] == [count] * len(followers)


@pytest.mark.slow
def test_a_call_posted_once_outlasts_20_000_posts(client, stream):
    client.ingest(stream, [Post(CALL, "call", at(0)), *fiction.posts("en", 20_000)])
    (need,) = client.summary(stream).needs
    assert (need.post_ids, need.contacts) == (["call"], ["555-010-0199"])
    past = client.summary(stream, filter=Filter(start_time=at(0)))
    assert (past.sampled, past.matched_count, past.needs[0].post_ids) == (True, 20_001, ["call"])
