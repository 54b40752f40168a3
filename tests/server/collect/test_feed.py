"""Following a feed, and what all sources share. All posts are fictional."""

from email.utils import formatdate

import pytest
from aiohttp import web

from crisiswire_server.collect import collector
from crisiswire_server.collect.plan import Keywords
from services import answering, breaking_off


@pytest.fixture
def feeds(services):
    services.entries = {1: "A ferry is shut"}
    return [f"{services.url}/feed?key=secret"]


async def test_only_what_is_new_is_fetched_and_sent(desk, services, feeds):
    assert await desk.once(feeds=feeds)
    assert await desk.once(feeds=feeds)
    assert {"If-None-Match", "If-Modified-Since"} <= set(services.requests[-1][1].headers)
    services.entries[2] = "Boats are out"
    assert await desk.once(feeds=feeds)
    first, second = desk.posts()
    assert (first.id, first.author, first.create_time.seconds) == ("urn:entry:1", "Harbour", 1710410400)
    assert (second.text, second.link, second.point.latitude) == ("Boats are out", f"{services.url}/2", 51.5)
    assert (len(desk.said(": 1 stored")), len(desk.said("quiet")), desk.said("already"), desk.said("gap")) == (
        2,
        1,
        [],
        [],
    )


async def test_each_change_of_an_entry_is_a_post_and_its_deletion_erases_all(desk, services, feeds):
    services.entries[2] = "Boats are out"
    for text in ("A ferry is shut", "A ferry runs", "A ferry is shut"):
        services.entries[1] = text
        await desk.once(feeds=feeds)
    assert desk.texts() == ["A ferry is shut", "A ferry is shut", "A ferry runs", "Boats are out"]
    services.tombstones.append(1)
    await desk.once(feeds=feeds)
    assert desk.texts() == ["Boats are out"]


async def test_a_feed_that_has_moved_on_is_a_gap(desk, services, feeds):
    await desk.once(feeds=feeds)
    services.entries = {9: "Boats are out"}
    await desk.once(feeds=feeds)
    assert len(desk.said("gap")) == 1
    assert desk.texts() == ["A ferry is shut", "Boats are out"]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (answering(500), "HTTP 500"),
        (answering(200, "<html>Sign in</html>"), "not RSS or Atom"),
        (answering(200, "<feed><entry><title>A fer"), "cut short"),
        (answering(200, "<feed>" + " " * (33 << 20)), "limit"),
        (breaking_off, "broke off"),
    ],
)
async def test_a_fault_is_logged_once_and_waited_out(desk, services, feeds, fault, words):
    services.faults = [fault] * 2
    async with desk.following(feeds=feeds):
        await desk.until(desk.texts)
    assert desk.texts() == ["A ferry is shut"]
    [down] = desk.said("down:")
    assert words in down
    assert desk.said("up again")
    assert not desk.said("secret")


async def test_pauses_grow_while_a_source_is_down(desk, services, feeds):
    services.faults = [answering(503)] * 5
    async with desk.following(feeds=feeds):
        await desk.until(desk.texts)
    assert services.requests[5][0] - services.requests[4][0] >= 8 * collector.FIRST_PAUSE_SECONDS


@pytest.mark.slow
@pytest.mark.parametrize(
    "fault",
    [
        answering(429, Retry_After="1"),
        answering(503, Retry_After=formatdate(1e9 + 1, usegmt=True), Date=formatdate(1e9, usegmt=True)),
        answering(
            304,
            X_RateLimit_Remaining="0",
            X_RateLimit_Reset="2001-09-09T01:46:41.000Z",
            Date=formatdate(1e9, usegmt=True),
        ),
    ],
)
async def test_a_hosts_limit_is_kept(desk, services, feeds, fault):
    services.faults = [fault]
    async with desk.following(feeds=feeds):
        await desk.until(desk.texts)
    assert services.requests[1][0] - services.requests[0][0] >= 1


async def test_a_quiet_source_and_a_dead_one_both_keep_saying_so(desk, services, feeds, monkeypatch):
    monkeypatch.setattr(collector, "REPORT_SECONDS", 0.05)
    async with desk.following(feeds=[*feeds, f"{services.url}/gone"]):
        await desk.until(lambda: len(desk.said("/feed: quiet for")) > 1 and len(desk.said("/gone: down for")) > 1)
    assert desk.texts() == ["A ferry is shut"]


async def test_a_stream_that_was_deleted_is_filled_again(desk, feeds):
    await desk.once(feeds=feeds)
    desk.client.delete_stream(desk.stream)
    await desk.once(feeds=feeds)
    assert desk.texts() == ["A ferry is shut"]


async def test_two_collectors_cannot_share_a_position(desk, feeds):
    async with desk.following(feeds=feeds):
        await desk.until(desk.texts)
        with pytest.raises(ValueError, match="another collector"):
            await desk.once(feeds=feeds)


async def test_a_faulty_time_loses_no_post(desk, tmp_path):
    (path := tmp_path / "feed").write_text(
        "<rss><channel><item><title>Shut</title><pubDate>soon</pubDate></item></channel></rss>"
    )
    assert await desk.once(feeds=[str(path)])
    assert (desk.texts(), len(desk.said("'soon'"))) == (["Shut"], 1)


@pytest.mark.parametrize(
    ("text", "is_admitted"),
    [
        ("RAINING now", True),
        ("#SkarnRain", True),
        ("Ukraine", False),
        ("storm\nsurge", True),
        ("a storm", False),
        ("大暴雨了", True),
        ("下rain", True),
    ],
)
def test_keywords(text, is_admitted):
    assert Keywords(["rain, storm surge", "暴雨"]).admit(text) == is_admitted


@pytest.mark.parametrize(
    "piece",
    ["&#xD800;", "&#99999999999999;", "&#0;", "\0", "<![CDATA[", "<![x", "</title></entry>", "<a href='http://['>x</a>",
     "</title><link href='http://['/><title>", "</title><author/><content/><summary/><title>", "&#" + "9" * 5000 + ";",
     "</title><updated>99999-01-01T00:00:00Z</updated><title>", "<b>" * 2000],
    ids=range(13),
)  # fmt: skip
@pytest.mark.parametrize("charset", ["utf-8", "nonsense"])
async def test_no_document_stops_the_other_sources(desk, services, feeds, tmp_path, piece, charset):
    (path := tmp_path / "feed").write_text("<rss><channel><item><title>Shut</title></item></channel></rss>")
    odd = services.document().replace("ferry", f"ferry {piece}").encode()

    async def answer(_):
        return web.Response(body=odd, content_type="text/xml", charset=charset)

    services.faults = [answer]
    await desk.once(feeds=[*feeds, str(path)])
    assert "Shut" in desk.texts()
    assert len(desk.texts()) == 2 or desk.said("down:") or desk.said("gap")
