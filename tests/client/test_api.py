"""The other methods through both clients, against a real server. The posts are fictional."""

import asyncio
import json
from contextlib import aclosing
from datetime import UTC, datetime, timedelta

import pytest

from crisiswire import (
    AlreadyExistsError,
    AsyncClient,
    CrisiswireError,
    Filter,
    NotFoundError,
    Post,
    ResourceExhaustedError,
)
from crisiswire.v1.post_pb2 import LANGUAGE_CHINESE, VERDICT_FALSE

NOON = datetime(2024, 3, 14, 12, tzinfo=UTC)
POSTS = [
    Post("Police say 5 people are dead after the flood in Kelmsford", "toll", NOON, "radio"),
    Post("The Copper Bridge has collapsed and the highway is closed", "bridge", NOON + timedelta(hours=1), "roads"),
    Post(
        "Please help, we are trapped on the roof at 14 Tanners Row and need rescue, call 555-555-0101",
        "call",
        NOON + timedelta(hours=2),
        "row",
    ),
]


def sources(summary):
    return {item.post_ids[0] for item in summary.items}


def test_summaries_take_limits_filters_and_cursors(client, stream):
    client.ingest(stream, POSTS[:2])
    first = client.summary(stream)
    assert (sources(first), first.figures[0].value) == ({"toll", "bridge"}, 5)
    assert len(client.summary(stream, max_items=1).items) == 1
    assert sources(client.summary(stream, filter=Filter(end_time=POSTS[1].time))) == {"toll"}
    assert sources(client.summary(stream, filter=Filter(categories="infrastructure"))) == {"bridge"}
    client.ingest(stream, POSTS[2:])
    news = client.summary(stream, since=first.cursor)
    assert (sources(news), [need.post_ids for need in news.needs]) == (set(), [["call"]])
    assert [each.figure.value for each in client.timeline(stream) if each.HasField("figure")] == [5]


def test_an_export_masks_phones_unless_asked(client, stream):
    client.ingest(stream, POSTS)
    assert b"555-555-0101" not in client.export(stream).content
    assert json.loads(client.export(stream, "json", show_phones=True).content)["needs"][0]["contacts"]


def test_pages_are_hidden_and_deletion_takes_any_number_of_ids(client, stream):
    client.ingest(stream, POSTS)
    assert [each.post.id for each in client.posts(stream, page_size=1)] == ["call", "bridge", "toll"]
    assert [each.post.id for each in client.posts(stream, behind="bridge")] == ["bridge"]
    assert client.count_posts(stream, filter=Filter(words="kelmsford")) == 1
    assert client.delete_posts(stream, [*map(str, range(1500)), "call"], author="radio") == 2
    assert client.count_posts(stream) == 1


def test_a_mark_is_made_listed_and_undone(client, stream):
    client.ingest(stream, POSTS)
    mark = client.create_mark(stream, "bridge", "false")
    assert (mark.verdict, list(client.marks(stream))) == (VERDICT_FALSE, [mark])
    client.delete_mark(stream, mark.id)
    assert not list(client.marks(stream))


def test_a_streams_life_and_its_errors(client, stream):
    made = client.create_stream(stream, language="zh", preset="paper", settings={"dcbrts.clusters": 60})
    assert (made.language, made.preset, made.settings) == (LANGUAGE_CHINESE, "paper", {"dcbrts.clusters": "60"})
    assert made in list(client.streams())
    assert client.set_retention(stream, timedelta(days=1)).retention.seconds == 86_400
    assert not client.set_retention(stream, None).HasField("retention")
    with pytest.raises(AlreadyExistsError):
        client.create_stream(stream)
    with pytest.raises(ResourceExhaustedError):
        client.summary(stream, max_items=10_000)
    client.delete_stream(stream)
    for call in client.get_stream, client.summary, lambda name: next(client.follow(name)):
        with pytest.raises(NotFoundError) as raised:
            call(stream)
        assert raised.value.reason == "STREAM_NOT_FOUND"


def test_closing_the_client_ends_a_follower(client, stream):
    client.ingest(stream, POSTS)
    following = client.follow(stream)
    assert next(following).post_count == 3
    client.close()
    with pytest.raises(CrisiswireError, match="closed"):
        next(following)


async def test_many_async_followers_starve_nothing(server, stream):
    async def count_after_change(following):
        async with aclosing(following):
            return (await anext(following)).post_count

    async with AsyncClient(server.address) as client:
        await client.ingest(stream, POSTS[:1])
        followers = [client.follow(stream, max_items=1) for _ in range(40)]
        await asyncio.gather(*map(anext, followers))
        waiting = asyncio.gather(*map(count_after_change, followers))
        await client.ingest(stream, POSTS[1:2])
        assert await waiting == [2] * 40
