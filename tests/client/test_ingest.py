"""Ingest through both clients, against a real server. The posts are fictional."""

import asyncio
import itertools
import threading
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crisiswire import AsyncClient, Client, FailedPreconditionError, InvalidArgumentError, Post, UnavailableError
from crisiswire.limits import MAX_TEXT_BYTES
from crisiswire.outbox import BATCH_POSTS, WINDOW_BATCHES, Outbox
from crisiswire.v1 import post_pb2
from crisiswire.v1.ingest_pb2 import OUTCOME_REJECTED, OUTCOME_STORED


def test_every_kind_of_post_is_stored_whole_and_once(client, stream):
    time = datetime(2024, 3, 14, 18, 0, 1, 250, timezone(timedelta(hours=8)))
    posts = [
        "The ferry is cancelled",
        Post("云岚公路中断", "own", time, "desk"),
        Post("The school is open as a shelter", 7, author=None),
        post_pb2.Post(id="proto", text="Power is out", author="grid", create_time={"seconds": 1_700_000_000}),
    ]
    first, again = client.ingest(stream, posts), client.ingest(stream, iter(posts))
    assert (first.stored, first.already_stored, again.stored, again.already_stored) == (4, 0, 0, 4)
    stored = {each.post.id: each.post for each in client.posts(stream)}
    own = stored["own"]
    assert (own.text, own.author, own.create_time.ToDatetime(UTC)) == ("云岚公路中断", "desk", time)
    assert stored["proto"] == posts[3]
    assert stored["7"].author == ""


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (Post("x" * 20_000_000), "the text has 20,000,000 bytes"),
        (Post("震" * (MAX_TEXT_BYTES // 3 + 1)), "the limit is 32,768"),
        (Post("text", "i" * 20_000_000), "the id has"),
        (Post("half an emoji \ud83d"), "surrogate"),
        (Post("text", "\ud83d"), "surrogate"),
        (Post(5), "must be a string"),
        (Post(None), "empty"),
    ],
    ids=range(7),
)
def test_a_bad_post_is_rejected_in_its_place_and_the_rest_go_in(client, stream, bad, reason):
    posts, seen = ["Before the bad one", bad, "After the bad one"], []
    report = client.ingest(stream, posts, on_result=lambda post, result: seen.append((post, result.outcome)))
    assert seen == list(zip(posts, [OUTCOME_STORED, OUTCOME_REJECTED, OUTCOME_STORED], strict=True))
    assert (report.stored, report.rejected, client.get_stream(stream).post_count) == (2, 1, 2)
    assert reason in report.rejections[0].reason
    assert client.ingest(stream, [bad]).rejected == 1


def test_long_posts_are_batched_below_the_message_limit(client, stream):
    posts = (Post(" " * (MAX_TEXT_BYTES - 4) + "road", str(number)) for number in range(600))
    assert client.ingest(stream, posts).stored == 600


def test_a_lone_post_is_acknowledged_before_the_next_comes(client, stream):
    acknowledged = threading.Semaphore(0)

    def feed():
        for number in range(5):
            yield f"Road {number} is closed"
            assert acknowledged.acquire(timeout=60)

    assert client.ingest(stream, feed(), on_result=lambda *_: acknowledged.release()).stored == 5


def test_the_feeds_exception_comes_after_what_it_gave_is_stored(client, stream):
    def feed():
        yield from (f"Road {number} is closed" for number in range(1500))
        raise KeyError("the feed broke")

    with pytest.raises(KeyError, match="the feed broke"):
        client.ingest(stream, feed())
    assert client.get_stream(stream).post_count == 1500


@pytest.mark.parametrize("kind", [KeyError, UnavailableError])
def test_a_callbacks_exception_ends_an_endless_ingest(client, stream, kind):
    def fail(post, result):
        raise kind("the callback broke")

    with pytest.raises(kind, match="the callback broke"):
        client.ingest(stream, itertools.repeat("The ferry is cancelled"), on_result=fail)


def test_a_refusal_is_typed_and_hands_back_every_post_taken(client, stream):
    client.create_stream(stream, language="en")
    numbers = itertools.count()
    with pytest.raises(FailedPreconditionError) as raised:
        client.ingest(stream, map(str, numbers), language="zh")
    assert raised.value.reason == "LANGUAGE_MISMATCH"
    assert raised.value.unacknowledged == list(map(str, range(next(numbers))))


def test_mistakes_in_the_call_are_named(client, stream):
    with pytest.raises(TypeError, match="in a list"):
        client.ingest(stream, "one post")
    with pytest.raises(TypeError, match="not dict"):
        client.ingest(stream, [{"text": "a post"}])
    with pytest.raises(ValueError, match="english, chinese"):
        client.ingest(stream, [], language="fr")
    with pytest.raises(ValueError, match="with a zone"):
        Post("a post", time=datetime(2024, 3, 14))


def test_threads_may_send_through_one_ingestion(server, stream):
    with Client(server.address) as client, client.ingestion(stream) as ingestion:
        feeds = [[f"Road {each} of town {town} is closed" for each in range(700)] for town in range(3)]
        threads = [threading.Thread(target=ingestion.send_all, args=(feed,)) for feed in feeds]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    assert ingestion.report.stored == 2100
    with pytest.raises(ValueError, match="has ended"):
        ingestion.send("too late")


async def test_an_async_feed_is_not_held_back_and_its_exception_arrives(server, stream):
    acknowledged = asyncio.Queue()

    async def feed():
        yield "The ferry is cancelled"
        assert await acknowledged.get() == "The ferry is cancelled"
        for number in range(2500):
            yield f"Road {number} is closed"
        raise KeyError("the feed broke")

    async with AsyncClient(server.address) as client:
        with pytest.raises(KeyError, match="the feed broke"):
            await client.ingest(stream, feed(), on_result=lambda post, _: acknowledged.put(post))
        assert (await client.get_stream(stream)).post_count == 2501


async def test_a_quiet_async_feed_hides_neither_a_refusal_nor_a_cancellation(server, stream):
    async def feed():
        yield "The ferry is cancelled"
        await asyncio.Event().wait()

    async with AsyncClient(server.address) as client:
        with pytest.raises(InvalidArgumentError):
            await client.ingest("", feed())
        acknowledged = asyncio.Event()
        task = asyncio.create_task(client.ingest(stream, feed(), on_result=lambda *_: acknowledged.set()))
        await acknowledged.wait()
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.sampled_from(["send", "answer", "rewind"]) | st.integers(1, 3 * BATCH_POSTS), max_size=25))
def test_the_outbox_is_bounded_and_keeps_order_through_any_resending(steps):
    outbox, numbers, in_flight, answered = Outbox("stream", 0), itertools.count(), [], []
    for step in steps:
        if step == "send" and (request := outbox.next_request()):
            in_flight.append(request)
        elif step == "answer" and in_flight:
            answered += (post.text for post in in_flight.pop(0).posts)
            outbox.drop_oldest()
        elif step == "rewind":
            in_flight.clear()
            outbox.rewind()
        elif isinstance(step, int):
            for _ in range(step):
                if not outbox.is_full:
                    outbox.add(str(next(numbers)))
        assert len(outbox.posts()) <= WINDOW_BATCHES * BATCH_POSTS
    assert answered + outbox.posts() == list(map(str, range(next(numbers))))
