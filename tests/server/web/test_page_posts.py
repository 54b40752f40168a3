"""Evidence, search, marks and deletion in Chromium. Every post here is fictional."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from browsing import enter, go_to, press
from crisiswire import Post
from incident import FLOOD, ROOF_CALL

pytestmark = pytest.mark.slow


def test_marks_can_be_undone_one_by_one_by_keyboard(page):
    line = page.locator(".lines li", has_text="Hundreds of homes")
    claim = page.locator(".claim")
    line.locator(".link").press("Enter")
    claim.get_by_role("button", name="Mark verified").press("Enter")
    expect(line).to_contain_text("Verified")
    claim.get_by_role("button", name="Mark false").press("Enter")
    expect(line).to_have_count(0)
    expect(claim.locator(".badge")).to_have_text("False")
    claim.get_by_role("button", name="Undo mark").press("Enter")
    expect(claim.locator(".badge")).to_have_text("Verified")
    expect(page.locator(".sources .badge")).to_have_text("Verified")
    expect(line).to_contain_text("Verified")
    page.keyboard.press("Escape")
    expect(page.locator("#sheet")).to_be_hidden()

    line.locator(".link").press("Enter")
    expect(claim.locator(".badge")).to_have_text("Verified")
    page.keyboard.press("Escape")
    expect(line.locator(".link")).to_be_focused()
    go_to(page, "Marks")
    expect(page.locator(".marks li")).to_have_text([re.compile("Hundreds of homes.*Verified")])
    press(page, "Undo mark")
    expect(page.locator(".marks")).to_contain_text("Nothing is marked")


def test_a_search_gives_each_match_once_while_posts_arrive(page, client, flood):
    def sandbags(name, count):
        now = datetime.now(UTC)
        return [
            Post(f"Sandbags, shovels at depot {name}{n}", f"{name}{n}", now - timedelta(minutes=n), "depot desk")
            for n in range(count)
        ]

    client.ingest(flood, sandbags("a", 60))
    go_to(page, "Search")
    enter(page, "Words", "shovels, sandbags")
    expect(page.locator(".results .count")).to_have_text("60 posts")
    press(page.locator(".results li").nth(3), "Mark verified")
    for name, shown in ("b", 50), ("c", 60):
        client.ingest(flood, sandbags(name, 55))
        press(page, "Show more")
        expect(page.locator(".results li")).to_have_count(shown)
    expect(page.locator(".results li").nth(3)).to_contain_text("Verified")
    expect(page.locator(".results .id")).to_have_text([f"a{n}" for n in range(60)])
    expect(page.locator(".results .count")).to_have_text("60 posts")

    page.get_by_role("link", name="depot desk").first.click()
    expect(page.locator(".results .count")).to_have_text("170 posts")
    enter(page, "Author", "author2")
    expect(page.locator(".results li")).to_have_text([re.compile("Tanner Bridge")])


def test_deleting_asks_first_and_tells_how_many_went_and_that_retweets_remain(page, client, flood):
    retweets = [Post(f"RT @author2: {FLOOD[2][1]}", author=f"fan{number}") for number in range(3)]
    client.ingest(flood, [Post("Sandbags are at the depot", author="author2"), *retweets])
    go_to(page, "Search")
    enter(page, "Author", "author2")
    expect(page.locator(".results li")).to_have_count(2)
    first = page.locator(".results li").first
    press(first, "Delete author’s posts")
    expect(page.locator("#question")).to_contain_text("retweets and copies remain")
    page.keyboard.press("Enter")
    expect(page.locator("#question")).to_be_hidden()
    assert client.count_posts(flood) == len(FLOOD) + 4
    press(first, "Delete author’s posts")
    press(page, "Delete")
    expect(page.locator("#notice")).to_contain_text("Deleted 2 posts. Retweets and copies that remain: 3.")
    expect(page.locator(".results")).to_contain_text("No posts match")

    press(page, "Clear")
    go_to(page, "Briefing")
    page.locator(".call", has_text=ROOF_CALL).locator(".link").click()
    page.locator(".wordings .link").click()
    press(page, "Delete post")
    press(page, "Delete")
    expect(page.locator("#notice")).to_contain_text("Deleted 1 post. No retweets")
    expect(page.locator("body")).not_to_contain_text(ROOF_CALL)
