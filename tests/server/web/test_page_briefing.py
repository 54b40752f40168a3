"""Reading and filtering a briefing in Chromium. Every post here is fictional."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from browsing import DEAD, PHONE, call_row, downloaded, enter, go_to, press
from crisiswire import Post
from crisiswire.v1 import case_pb2, post_pb2, summary_pb2
from crisiswire_server.web.app import STATIC
from incident import NEWS, ROOF_CALL, new_toll, news, report

pytestmark = pytest.mark.slow


def test_the_first_screen_says_what_happened_how_bad_it_is_and_who_needs_help(open_page, site, client, flood):
    client.ingest(flood, news() + report())
    page = open_page(f"{site.web_url}#stream={flood}")
    expect(page.locator(".tile.FIGURE_KIND_INJURED")).to_contain_text(re.compile("One source.*25"))
    event = client.summary(flood, language="en").events[0]
    expect(page.locator("h1")).to_have_text(event.name)
    expect(page.locator(".opening")).to_have_text(event.opening)
    expect(page.locator(".tile.FIGURE_KIND_DEAD")).to_contain_text(re.compile("9.*Called confirmed.*was at least 4"))
    expect(page.locator(".tile.unknown")).to_contain_text(["Missing", "Evacuated"])
    expect(call_row(page, ROOF_CALL).locator(".contact")).to_have_text("555-010-7788")
    for part in ".opening", ".figures", ".call", ".lines li", ".board li":
        expect(page.locator(part).first).to_be_in_viewport(ratio=1)

    expect(page.locator(".SECTION_WARNINGS")).to_contain_text("Evacuation order")
    expect(page.locator(".places li", has_text="Keswick")).to_contain_text("Dead: 3")
    expect(page.locator(".rumours .claimed")).to_contain_text("a wave is heading")
    expect(page.locator(".rumours .denied")).to_contain_text("has not burst")
    expect(page.locator(".helplines")).to_contain_text(re.compile("555-010-9000.*Unverified"))
    bridge = page.locator(".board li", has_text="Tanner Bridge")
    expect(bridge).to_contain_text(re.compile("was closed.*Open"))
    bridge.get_by_role("button").click()
    expect(page.locator(".states .badge")).to_have_text(["Open", "Closed"])


def test_each_event_has_a_briefing_of_its_own(page, client, flood):
    texts = [
        "Strong earthquake hits Izmir in Turkey, buildings have collapsed",
        "Earthquake in Izmir, Turkey: 31 people killed, officials say",
        "31 dead after the Izmir earthquake, Turkey's government says",
        "Rescuers search the rubble in Izmir after the earthquake in Turkey",
        "Aftershocks shake Izmir as Turkey counts the earthquake's damage",
    ]
    client.ingest(flood, [Post(text, author=f"wire{number}") for number, text in enumerate(texts)])
    page.locator(".events a", has_text="Dead: 31").click()
    expect(page.locator(DEAD)).to_have_text("31")
    expect(page.locator(".columns")).not_to_contain_text("Carlisle")
    page.get_by_role("link", name="All events").click()
    expect(page.locator(DEAD)).to_have_text("9")


def test_a_figure_agrees_with_its_history_and_the_timeline(page, client, flood):
    def agree(shown, steps):
        expect(page.locator(DEAD)).to_have_text(shown)
        when = page.locator(".tile.FIGURE_KIND_DEAD time").get_attribute("datetime")
        page.locator(DEAD).click()
        expect(page.locator(".history li button")).to_have_text([shown, *steps])
        expect(page.locator(".history .latest")).to_have_text(shown)
        expect(page.locator(".history li time").first).to_have_attribute("datetime", when)
        press(page, "Close")

    rivals = "Carlisle floods leave 90 dead", "90 people killed in the Carlisle floods"
    agree("9", ["at least 4"])
    client.ingest(flood, new_toll(14))
    agree("14", ["9", "at least 4"])
    client.ingest(flood, [Post(text, author=text) for text in rivals])
    expect(page.locator(".conflict")).to_have_text("or 90")
    agree("14", ["9", "at least 4"])
    go_to(page, "Timeline")
    expect(page.locator(".timeline .FIGURE_KIND_DEAD h3")).to_have_text(["Dead: 14", "Dead: 9", "Dead: at least 4"])


def test_filters_narrow_the_briefing_and_the_export_and_survive_a_reload(page, flood):
    press(page, "Export")
    page.get_by_label("Format").select_option(label="CSV (Excel)")
    name, masked = downloaded(page)
    assert name == f"{flood}-briefing.csv" and ROOF_CALL in masked and "7788" not in masked
    press(page, "Export")
    page.get_by_label("Show phone numbers").check()
    assert "555-010-7788" in downloaded(page)[1]

    enter(page, "Place", "Keswick")
    expect(page.locator(".lines li")).to_have_text([re.compile("Power is out")])
    press(page, "Export")
    assert ROOF_CALL not in downloaded(page)[1]
    page.reload()
    expect(page.get_by_label("Place", exact=True)).to_have_value("Keswick")
    press(page, "Clear")
    expect(page.get_by_label("Place", exact=True)).to_have_value("")

    page.get_by_label("Period").select_option(label="Last hour")
    expect(page.locator(".narrowed")).to_contain_text("Filtered to 3 posts")
    expect(page.locator(".tile.FIGURE_KIND_DEAD")).to_contain_text("Changed")


def test_a_period_has_the_figures_of_its_end_and_means_the_same_in_every_zone(open_page, site, client, flood):
    end = datetime.now(UTC) - timedelta(minutes=165)

    def clock(zone, minutes=0):
        return f"{(end - timedelta(minutes=minutes)).astimezone(ZoneInfo(zone)):%Y-%m-%dT%H:%M}"

    page = open_page(f"{site.web_url}#stream={flood}", timezone_id="Asia/Kathmandu")
    page.get_by_label("Period").select_option(label="Between…")
    enter(page, "Until", clock("Asia/Kathmandu"))
    expect(page.locator(DEAD)).to_have_text("at least 4")
    enter(page, "From", clock("Asia/Kathmandu", 60))
    expect(page.locator(".narrowed")).to_contain_text("Filtered to 3 posts")

    client.ingest(flood, new_toll(14))
    abroad = open_page(page.url, timezone_id="Pacific/Honolulu")
    expect(abroad.locator(".narrowed")).to_contain_text("Filtered to 3 posts")
    expect(abroad.locator(DEAD)).to_have_text("at least 4")
    expect(abroad.get_by_label("Until")).to_have_value(clock("Pacific/Honolulu"))


def test_the_last_look_keeps_its_starting_point(page, client, flood):
    context, address = page.context, page.url
    page.close()
    client.ingest(flood, [NEWS[1], *new_toll(14)])
    page = context.new_page()
    page.goto(address)
    expect(page.locator(DEAD)).to_have_text("14")
    page.reload()
    page.get_by_label("Period").select_option(label="Since I last looked")
    expect(page.locator(".narrowed")).to_contain_text("3 new posts")
    expect(page.locator(".changes li", has_text="Dead: 14")).to_contain_text(re.compile("Changed.*was 9"))
    page.reload()
    expect(page.locator(".narrowed")).to_contain_text("3 new posts")
    enter(page, "Words", "tunnel")
    expect(page.locator(".narrowed")).to_contain_text("1 new post ")
    go_to(page, "Search")
    enter(page, "Words", "")
    go_to(page, "Briefing")
    expect(page.locator(".narrowed")).to_contain_text("3 new posts")
    press(page, "Mark as read")
    expect(page.locator(".narrowed")).to_contain_text("0 new posts")


def test_users_text_stays_text(open_page, site, client):
    markup = "<img src=x onerror=alert(1)><b>&amp; #{0}"
    text = f"Help, we are trapped on the roof at 9 Mill Lane and need rescue {markup}"
    client.ingest(markup, [Post(text, markup, author=markup, link="https://example.org/?<b>")])
    (case,) = client.cases(markup)
    client.update_case(markup, case, assignee=markup, note=markup, address=markup, actor=markup)
    page = open_page(f"{site.web_url}#view=search")
    page.get_by_label("Stream").select_option(markup)
    expect(page.locator(".results :is(.author, .id, .text)")).to_contain_text([markup] * 3)
    expect(page.get_by_role("link", name="Open the original")).to_have_attribute("rel", "noreferrer")
    go_to(page, "Briefing")
    expect(page.locator(".call :is(.place, .text, .state)")).to_contain_text([markup, case.call.text, markup])
    page.locator(".call .link").click()
    expect(page.locator(".log :is(.did, .text, bdi)")).to_contain_text([markup] * 3)
    expect(page.locator(":is(main, dialog) :is(img, b)")).to_have_count(0)


def test_chinese_on_a_phone_with_errors_in_chinese(open_page, site, client, stream):
    texts = [
        "【云溪县地震】记者从应急管理局获悉，云溪县地震已造成至少12人遇难，救援正在进行。",
        "求助！云溪县青石镇河湾村3名老人被困，急需救援，联系电话13800000000 " + "x" * 45,
    ]
    client.ingest(stream, texts)
    page = open_page(f"{site.web_url}#stream={stream}", locale="zh-CN", **PHONE)
    expect(page.locator(DEAD)).to_have_text("至少 12")
    expect(page.locator(".opening")).to_contain_text("地震")
    press(page, "筛选")
    page.get_by_label("时段").select_option("range")
    expect(page.get_by_label("从", exact=True)).to_be_visible()
    for view, part in (
        ("工单", ".call"),
        ("地图", ".map"),
        ("时间线", ".timeline"),
        ("搜索", ".results li"),
        ("简报", DEAD),
    ):
        go_to(page, view)
        expect(page.locator(part).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 360, view

    in_chinese = re.compile(r"^[^A-Za-z]*[\u4e00-\u9fff][^A-Za-z]*$")
    for mistake in "category=none", f"words={'词' * 5000}", "period=range&from=never", "area=1,2", "stream=none":
        page.goto(f"{site.web_url}#stream={stream}")
        expect(page.locator(".warning")).to_be_empty()
        page.goto(f"{site.web_url}#stream={stream}&{mistake}")
        expect(page.locator(".warning")).to_have_text(in_chinese)
    reasons = [None, {}, {"code": "DATA_LOSS", "reason": "NEW", "message": "in English"}, {"reason": "constructor"}]
    explained = page.evaluate("async all => all.map((await import('/words/words.js')).explain)", reasons)
    assert all(map(in_chinese.match, explained))

    press(page, "English")
    page.reload()
    expect(page.locator(".warning")).to_contain_text("no such stream")


def test_both_languages_have_every_phrase(page):
    phrases = dict(page.evaluate("async () => [...(await import('/words/words.js')).PHRASES]"))
    assert all(english and chinese and english != chinese for english, chinese in phrases.values())
    enums = [
        each for module in (post_pb2, summary_pb2, case_pb2) for each in module.DESCRIPTOR.enum_types_by_name.values()
    ]
    shown = [enum for enum in enums if enum.name not in {"Language", "ExportFormat"}]
    used = {key for file in STATIC.rglob("*.js") for key in re.findall(r'\bt\("([^"]+)"', file.read_text())}
    assert {value.name for enum in shown for value in enum.values if value.number} | used <= phrases.keys()
