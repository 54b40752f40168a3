"""The page holds still while people work on it and posts arrive. Every post here is fictional."""

import re

import pytest
from playwright.sync_api import expect

from browsing import DEAD, PHONE, call_row, case_of, go_to, middle, press
from crisiswire import CaseFilter
from incident import LOST_CALL, ROOF_CALL, calls_for_help, new_toll, news, report

pytestmark = pytest.mark.slow

PLACES = "all => all.map((each) => [each.getBoundingClientRect().x, each.getBoundingClientRect().y])"


def resolved(client, stream):
    return [case.id for case in client.cases(stream, filter=CaseFilter(statuses=["resolved"]))]


@pytest.mark.parametrize("device", [{}, PHONE], ids=["just opened", "scrolled on a phone"])
def test_no_row_moves_while_it_is_read_and_figures_stay_live(open_page, site, client, flood, device):
    page = open_page(f"{site.web_url}#stream={flood}", **device)
    line = page.locator(".lines li", has_text="Tanner Bridge")
    if device:
        line.evaluate("row => row.scrollIntoView({ block: 'center' })")
    expect(line).to_be_in_viewport()
    rows = page.evaluate_handle(
        """[...document.querySelectorAll('.rows > li')].filter((row) =>
            row.getBoundingClientRect().bottom > 0 && row.getBoundingClientRect().top < innerHeight)"""
    )
    before = rows.evaluate(PLACES)
    assert len(before) > 3
    expect(page.locator(".dropped:visible")).to_have_count(0)
    client.ingest(flood, calls_for_help(4) + news() + report() + new_toll(14))
    expect(page.locator(DEAD)).to_have_text("14")
    expect(page).to_have_title(re.compile("^4 more calls"))
    assert rows.evaluate(PLACES) == before
    expect(
        page.locator(".outdated", has_text="rises to 9").or_(page.locator(".outdated", has_text="9 dead")).first
    ).to_contain_text("No longer in the report", use_inner_text=True)

    if not device:
        expect(page.locator(".arrivals")).to_contain_text("14")
    press(page, "4 more calls · Show")
    expect(page.locator(".call").first).to_contain_text("newborn")
    expect(page.locator(".outdated, .arrivals, .pill")).to_have_count(0)


def test_a_pause_keeps_everything_and_counts_what_waits(page, client, flood):
    page.get_by_label("Words").fill("half a wo")
    client.ingest(flood, new_toll(14))
    expect(page.locator(DEAD)).to_have_text("14")
    expect(page.get_by_label("Words")).to_be_focused()
    expect(page.get_by_label("Words")).to_have_value("half a wo")

    press(page, "Pause")
    before = page.locator("main").inner_text()
    client.ingest(flood, new_toll(20))
    expect(page.locator(".pill")).to_contain_text("2 new posts")
    client.ingest(flood, calls_for_help(1))
    expect(page.locator(".pill")).to_contain_text("1 more call")
    expect(page.locator(".status")).to_have_text("Paused")
    assert page.locator("main").inner_text() == before
    press(page, "Resume")
    expect(page.locator(DEAD)).to_have_text("20")
    expect(page.locator(".call")).to_have_count(4)


def test_an_unattended_page_catches_up_and_refuses_a_press_meant_for_the_row_before(open_page, site, client, flood):
    page = open_page(None)
    page.clock.install()
    page.goto(f"{site.web_url}#stream={flood}")
    expect(page.locator(".call")).to_have_count(3)
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 3)
    aim = middle(page.locator(".call .resolve").first)
    client.ingest(flood, calls_for_help(1))
    expect(page.locator(".pill")).to_contain_text("1 more call")
    expect(page.locator(".call").last).to_contain_text("newborn")
    while page.locator(".pill").count():
        page.clock.run_for(500)
    expect(page.locator(".call").first).to_contain_text("newborn")
    page.mouse.click(aim[0], middle(page.locator(".call .resolve").first)[1])
    expect(page.locator("#notice")).to_contain_text("The list has just moved")
    assert not resolved(client, flood)


@pytest.mark.parametrize("view", ["Briefing", "Cases"])
def test_resolve_reaches_the_call_that_was_meant(page, client, flood, view):
    go_to(page, view)
    expect(page.locator(".queue" if view == "Cases" else ".needs")).to_contain_text(ROOF_CALL)
    aim = middle(call_row(page, ROOF_CALL).locator(".resolve"))
    page.mouse.move(*aim)
    client.ingest(flood, calls_for_help(3))
    expect(page.locator(".pill")).to_contain_text("3 more calls")
    page.mouse.dblclick(*aim)
    expect(call_row(page, ROOF_CALL)).to_contain_text("Resolved")
    expect(page.locator(".count", has_text=re.compile("^5 (open|of 5)"))).to_be_visible()
    page.mouse.click(*aim)
    press(page, "Undo")
    expect(page.locator("#notice")).to_contain_text("undone")
    assert not resolved(client, flood)
    assert len(case_of(client, flood, ROOF_CALL).history) == 1

    button = call_row(page, LOST_CALL).locator(".resolve")
    button.focus()
    client.ingest(flood, calls_for_help(2, first=3))
    expect(page.locator(".pill")).to_contain_text("5 more calls")
    for _ in range(3):
        page.keyboard.press("Enter")
    expect(call_row(page, LOST_CALL)).to_contain_text("Resolved")
    expect(button).to_be_focused()
    assert resolved(client, flood) == [case_of(client, flood, LOST_CALL).id]
