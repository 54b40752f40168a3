"""Following a Mastodon timeline. All posts are fictional."""

import pytest

from services import answering


@pytest.fixture
def mastodon(services):
    services.toot(1, "A ferry is shut #flood")
    services.toot(2, "Boats are out #flood")
    return [f"{services.url}/tags/flood"]


async def test_a_backlog_of_many_pages_is_read_whole(desk, services, mastodon):
    await desk.once(mastodon=mastodon)
    for number in range(3, 131):
        services.toot(number, f"House {number} is wet #flood")
    services.toot(131, "The key is under the mat #flood", visibility="direct")
    services.toot(132, "Nice weather")
    assert await desk.once(mastodon=mastodon, keywords=["no use for a hashtag"])
    posts = desk.posts()
    assert len(posts) == 130
    assert (posts[0].id, posts[0].author) == ("https://social.example/statuses/1", "ann@127.0.0.1")
    assert desk.said(": 128 stored, 1 skipped")


async def test_timelines_that_overlap_give_each_post_once(desk, services, mastodon):
    services.toot(3, "Nice weather")
    await desk.once(mastodon=[*mastodon, f"{services.url}/public/local"], keywords=["ferry"])
    assert desk.texts() == ["A ferry is shut #flood", "Boats are out #flood"]
    assert any(request.query.get("local") == "true" for _, request in services.requests)


@pytest.mark.parametrize("has_bulk_lookup", [True, False])
async def test_deletions_and_edits_are_found(desk, services, mastodon, has_bulk_lookup):
    services.has_bulk_lookup = has_bulk_lookup
    await desk.once(mastodon=mastodon)
    del services.statuses[1]
    services.toot(2, "Boats are back #flood", edited_at="2024-03-14T11:00:00.000Z")
    assert await desk.once(mastodon=mastodon)
    assert [(post.text, post.create_time.seconds) for post in desk.posts()] == [
        ("Boats are back #flood", 1710414000),
        ("Boats are out #flood", 1710410400),
    ]


async def test_a_proxys_not_found_erases_nothing(desk, services, mastodon):
    await desk.once(mastodon=mastodon)
    services.faults = [services.timeline, *[answering(404, "<html>No</html>")] * 2]
    assert not await desk.once(mastodon=mastodon)
    assert len(desk.texts()) == 2


async def test_a_token_goes_only_to_its_own_host(desk, services, mastodon):
    services.token = "t0ken"
    assert not await desk.once(mastodon=mastodon, tokens={"other.example": "t0ken"})
    assert desk.said("needs a valid token")
    assert await desk.once(mastodon=mastodon, tokens={services.host: "t0ken"})
    assert len(desk.texts()) == 2
