"""Working the queue in Chromium. Every post here is fictional."""

import csv
import re

import pytest
from playwright.sync_api import expect

from browsing import call_row, case_of, downloaded, enter, go_to, press
from crisiswire import Post
from incident import LOST_CALL, ROOF_CALL, TOWN_CALL, calls_for_help

pytestmark = pytest.mark.slow


@pytest.fixture
def queue(open_page, site, flood):
    page = open_page(f"{site.web_url}#stream={flood}&view=cases")
    expect(page.locator(".call")).to_have_count(3)
    return page


def open_case(page, words):
    call_row(page, words).locator(".link").click()
    expect(page.locator("#sheet .claim")).to_contain_text(words)
    return page.locator("#sheet")


def test_a_case_is_assigned_noted_placed_and_each_change_undone(queue, client, flood):
    enter(queue, "Your name", "Desk 1")
    sheet = open_case(queue, LOST_CALL)
    expect(sheet.locator(".position")).to_have_text("No position")
    enter(sheet, "Assignee", "Boat 2")
    enter(sheet, "Note", "Rang them")
    expect(sheet.locator(".log li")).to_have_text([re.compile("Rang them.*Desk 1"), re.compile("Assigned to Boat 2")])
    expect(sheet.get_by_label("Note", exact=True)).to_have_value("")
    expect(sheet.get_by_role("button", pressed=True)).to_have_text("Assigned")

    press(sheet, "Correct the place")
    enter(queue, "Latitude, longitude", "254.9, -2.9")
    expect(queue.locator("#question input:invalid")).to_have_count(1)
    enter(queue, "Latitude, longitude", "54.9，-2.9")
    expect(sheet.locator(".position")).to_have_text("Exact spot: 54.90000, -2.90000")

    press(sheet.locator(".log li", has_text="Boat 2"), "Undo")
    expect(sheet.locator(".log .undone")).to_contain_text(re.compile("Boat 2.*Undone \\(Desk 1\\)"))
    press(sheet, "Not a call")
    expect(sheet.get_by_role("button", pressed=True)).to_have_text("Not a call")
    press(sheet, "Close")
    queue.get_by_role("link", name="Not a call 1").click()
    expect(queue.locator(".call")).to_have_text([re.compile(f"{LOST_CALL}.*1 note")])
    assert case_of(client, flood, LOST_CALL).assignee == ""


def test_the_second_of_two_people_is_told_and_overwrites_nothing(queue, client, flood):
    sheet = open_case(queue, ROOF_CALL)
    client.update_case(flood, case_of(client, flood, ROOF_CALL), assignee="Boat 1", actor="Desk 2")
    enter(sheet, "Assignee", "Boat 7")
    expect(sheet.get_by_role("alert")).to_contain_text(re.compile("Not saved. Desk 2 .* Assigned to Boat 1"))
    expect(sheet.get_by_label("Assignee")).to_have_value("Boat 7")
    assert case_of(client, flood, ROOF_CALL).assignee == "Boat 1"
    press(sheet, "Assign")
    expect(sheet.locator(".claim .state")).to_have_text("Boat 7")
    press(sheet, "Close")

    press(queue, "Pause")
    client.update_case(flood, case_of(client, flood, LOST_CALL), note="Still there", actor="Desk 2")
    press(call_row(queue, LOST_CALL), "Resolve")
    expect(queue.locator("#notice")).to_contain_text("Not saved. Desk 2")
    assert len(case_of(client, flood, LOST_CALL).history) == 1


def test_cases_are_merged_split_and_opened_from_a_post(queue, client, flood):
    other = case_of(client, flood, LOST_CALL).id
    sheet = open_case(queue, ROOF_CALL)
    press(sheet, "Merge")
    queue.locator("#question input").fill(str(other))
    press(queue, "Next")
    expect(queue.locator("#question")).to_contain_text(LOST_CALL)
    press(queue.locator("#question"), "Merge")
    expect(sheet.locator(".wordings li")).to_have_count(2)
    expect(queue.locator(".call")).to_have_count(2)
    press(sheet, "Split")
    queue.get_by_label(LOST_CALL).check()
    press(queue.locator("#question"), "Split")
    expect(sheet.locator(".wordings li")).to_have_count(1)
    expect(queue.locator(".call")).to_have_count(3)
    press(sheet, "Close")

    go_to(queue, "Search")
    press(queue.locator(".results li", has_text="Power is out"), "Open a case")
    queue.get_by_label("Shelter").check()
    press(queue.locator("#question"), "Open a case")
    expect(sheet.locator(".claim")).to_contain_text(re.compile("Shelter.*Power is out"))
    assert client.count_cases(flood) == 4
    press(sheet.locator(".log"), "Undo")
    expect(sheet).to_be_hidden()
    assert client.count_cases(flood) == 3


def test_a_later_post_flags_a_case_for_a_person_to_close(queue, client, flood):
    client.ingest(flood, [Post(f"Update: the family at {ROOF_CALL} has been rescued and all are safe", author="aunt")])
    expect(call_row(queue, ROOF_CALL)).to_contain_text("Reported safe")
    queue.get_by_role("link", name="Flagged 1").click()
    expect(queue.locator(".call")).to_have_count(1)
    sheet = open_case(queue, ROOF_CALL)
    expect(sheet.locator(".flagged")).to_contain_text("has been rescued")
    press(sheet, "Dismiss the flag")
    expect(sheet.locator(".flagged")).to_have_count(0)
    expect(sheet.get_by_role("button", pressed=True)).to_have_text("Open")


def test_the_queue_is_filtered_paged_and_exported(queue, client, flood):
    client.update_case(flood, case_of(client, flood, TOWN_CALL), assignee="Clinic")
    queue.get_by_label("Assignee").select_option(label="Clinic")
    expect(queue.locator(".call")).to_have_text([re.compile(TOWN_CALL)])
    queue.get_by_label("Assignee").select_option(label="Unassigned")
    queue.get_by_label("Age").select_option(label="Older than 1 hour")
    expect(queue.locator(".call")).to_have_text([re.compile(ROOF_CALL)])
    press(queue, "Export")
    name, text = downloaded(queue)
    assert name == f"{flood}-cases.csv" and "7788" not in text
    assert [ROOF_CALL in " ".join(row) for row in csv.reader(text.splitlines())] == [False, True]

    client.ingest(flood, calls_for_help(60))
    press(queue, "Clear")
    expect(queue.locator(".queue .count")).to_have_text("50 of 63")
    press(queue, "Show more")
    expect(queue.locator(".call")).to_have_count(63)
    go_to(queue, "Briefing")
    press(queue, "Show more calls")
    expect(queue.locator(".needs .call")).to_have_count(20)
