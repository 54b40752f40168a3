"""Searches, and filters by place. The posts are fictional, though some of their towns are real."""

import pytest

import fiction
from crisiswire import Filter, InvalidArgumentError, Post
from crisiswire.v1.evidence_pb2 import ListPostsRequest
from crisiswire.v1.evidence_pb2_grpc import EvidenceServiceStub
from crisiswire_server.owner import evidence, review
from fiction import at

PLACED = [
    Post("Flood water has closed the main bridge in Houston, Texas", "both", at(1)),
    Post("Power is out for 900 homes in San Antonio after the flood", "town", at(2)),
    Post("Flood warning issued for Portland, Oregon tonight", "far", at(3)),
    Post("The best friend of my post office is a dog", "common words", at(4)),
    Post(
        "Road closed by a landslide above Norhaven", "unknown", at(5), point=(29.7, -95.4), link="https://a.example/1"
    ),
    Post("泸定县磨西镇道路中断，救援队正在抢通。", "county", at(6)),
    Post("Please help, we are trapped on the roof at 14 Mill Road in Houston, call 555-010-0199", "call", at(7)),
    Post("Please help, we are trapped in the attic at 9 Oak Lane in Portland, call 555-010-0123", "far call", at(8)),
]


def ids(client, stream, page_size=50, **wanted):
    return [each.post.id for each in client.posts(stream, filter=Filter(**wanted), page_size=page_size)][::-1]


def test_a_place_holds_the_places_inside_it_and_an_area_the_points_too(client, stream):
    client.ingest(stream, PLACED)
    assert ids(client, stream, place="Texas") == ids(client, stream, 1, place="Texas") == ["both", "town", "call"]
    assert ids(client, stream, place="四川") == ["county"]
    assert ids(client, stream, place="norhaven") == ["unknown"]
    assert ids(client, stream, area=(29, -96, 30.5, -95)) == ["both", "unknown", "call"]
    summary = client.summary(stream, filter=Filter(place="Texas"))
    assert (summary.matched_count, [need.post_ids for need in summary.needs]) == (3, [["call"]])
    assert "Portland" not in str([summary.items, [event.statuses for event in summary.events]])
    with pytest.raises(InvalidArgumentError, match="south"):
        ids(client, stream, area=(31, -96, 29, -95))


def test_a_place_that_too_many_posts_name_keeps_its_calls_and_its_pages(client, stream, monkeypatch):
    for name in "ALL_READ", "SPREAD_POSTS", "LATEST_POSTS", "URGENT_POSTS":
        monkeypatch.setattr(review, name, 1)
    monkeypatch.setattr(evidence, "CLOSELY_READ", 3)
    many = [Post(f"Route {n} is closed by flood water in Houston, Texas", f"road-{n}", at(n)) for n in range(10, 30)]
    client.ingest(stream, [*PLACED, *many])
    summary = client.summary(stream, filter=Filter(place="Texas"))
    assert (summary.sampled, [need.post_ids for need in summary.needs]) == (True, [["call"]])
    assert ids(client, stream, place="Texas") == ["both", "town", "call", *(post.id for post in many)]


def test_a_post_keeps_its_link_and_point(client, stream):
    assert client.ingest(stream, [*PLACED, Post("Road closed", point=("north", 2))]).rejected == 1
    (found,) = client.posts(stream, filter=Filter(words="Norhaven"))
    assert (found.post.link, found.post.point.latitude, found.post.point.longitude) == (PLACED[4].link, 29.7, -95.4)


def test_commas_are_ignored_and_a_word_may_be_an_author(client, stream):
    client.ingest(stream, [Post("Bridge closed by flood", "a", author="@desk"), Post("Bridge open", "b", author="fan")])
    assert ids(client, stream, words="flood, bridge") == ids(client, stream, words="desk") == ["a"]
    assert ids(client, stream, words="@fan bridge") == ["b"]


def test_pages_hold_still_while_posts_arrive(client, channel, stream):
    client.ingest(stream, first := fiction.posts("en", 90))
    request, found, totals = ListPostsRequest(stream=stream, page_size=20), [], set()
    while not found or request.page_token:
        page = EvidenceServiceStub(channel).ListPosts(request)
        found += [each.post.id for each in page.posts]
        totals.add(page.total_count)
        request.page_token = page.next_page_token
        client.ingest(stream, [Post(f"Late news {len(found)}", time=at(minute)) for minute in (-5, 0, 5)])
    assert (found[::-1], totals) == ([post.id for post in first], {90})
