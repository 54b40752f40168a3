"""Following Jetstream. All posts are fictional."""

import time

import pytest

from services import answering


@pytest.fixture(params=["/subscribe", ""], ids=["version 1", "version 2"])
def plan(request, services):
    return {"bluesky": f"ws://{services.host}{request.param}", "keywords": ["flood"]}


async def test_posts_are_filtered_and_deletions_erase(desk, services, plan):
    async with desk.following(**plan):
        await desk.until(lambda: services.sockets)
        for key, text in enumerate(["Flood A", "Nice weather", "Flood B"]):
            services.skeet(key, text)
        services.skeet(0, "Flood C", did="did:plc:bo")
        await desk.until(lambda: len(desk.texts()) == 3)
        services.skeet(0)
        services.event("account", active=False, status="deactivated")
        services.event("account", did="did:plc:bo", active=False, status="deleted")
        await desk.until(lambda: len(desk.texts()) == 1)
    [post] = desk.posts()
    assert (post.text, post.link) == ("Flood B", "https://bsky.app/profile/did:plc:ann/post/2")
    assert post.create_time.seconds == services.events[2][0] // 10**6


async def test_a_broken_connection_loses_and_doubles_nothing(desk, services, plan):
    async with desk.following(**plan):
        await desk.until(lambda: services.sockets)
        await services.sockets[0].send_str("not JSON")
        services.skeet(1, "Flood A")
        await desk.until(desk.texts)
        services.faults = [answering(503)]
        await services.sockets[0].send_json({"$type": "error", "error": "ConsumerTooSlow"})
        services.skeet(2, "Flood B")
        await desk.until(lambda: len(desk.texts()) == 2)
        await services.sockets[1].close()
        services.skeet(3, "Flood C")
        await desk.until(lambda: len(desk.texts()) == 3)
    assert all(map(desk.said, ["ConsumerTooSlow", "HTTP 503", "was closed"]))
    assert not desk.said("gap") + desk.said("already")


async def test_what_the_service_no_longer_has_is_a_gap(desk, services, plan):
    async with desk.following(**plan):
        await desk.until(lambda: services.sockets)
        services.skeet(1, "Flood A", ago=7200)
        await desk.until(desk.texts)
        # A later batch shows that the position of the first is saved.
        services.skeet(1, ago=7200)
        await desk.until(lambda: not desk.texts())
    services.skeet(2, "Flood B", ago=3600)
    services.skeet(3, "Flood C", ago=-30)
    services.oldest_kept = 3
    assert await desk.once(**plan)
    assert desk.texts() == ["Flood C"]
    [gap] = desk.said("gap")
    assert time.strftime("from %Y-%m-%d %H:%M:%S", time.gmtime(services.events[1][0] // 10**6)) in gap
