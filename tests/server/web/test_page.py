"""Reading and correcting a briefing in Chromium. Every post here is fictional."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

from playwright.sync_api import expect

from crisiswire import Post
from crisiswire.v1 import post_pb2, summary_pb2

DEAD = ".tile.FIGURE_KIND_DEAD .value"
ROOF_CALL = "12 Alder Street"


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def go_to(page, view):
    page.get_by_role("link", name=view, exact=True).click()


def calls_for_help(count):
    text = "Please help! {0} people trapped at {0} {1} Road, need rescue now. Call 555-01{0}-44{0}"
    streets = "Ash Birch Cedar Dale Elm Fir Gorse Hazel Ivy Juniper Kiln Larch Maple Nettle".split()
    return [text.format(number + 11, street) for number, street in enumerate(streets[:count])]


def new_toll(value):
    texts = f"Death toll rises to {value} in Marlow Valley floods", f"Officials confirm {value} dead in the floods"
    return [Post(text, author=f"desk{number}") for number, text in enumerate(texts)]


def test_shows_figures_needs_lines_and_the_timeline(page, flood):
    expect(page.locator(DEAD)).to_have_text("9")
    expect(page.locator(".tile.FIGURE_KIND_DEAD")).to_contain_text("was at least 4")
    expect(page.locator(".tile.unknown")).to_contain_text(["Injured", "Missing", "Evacuated"])
    expect(page.locator(".chart circle")).to_have_count(2)
    expect(page.locator(".needs li", has_text=ROOF_CALL).locator(".contact")).to_have_text("555-010-7788")
    expect(page.locator(".lines")).to_contain_text("Tanner Bridge")
    expect(page.locator(".streams [aria-current]")).to_have_text(f"{flood}8")
    go_to(page, "Timeline")
    expect(page.locator(".timeline .FIGURE_KIND_DEAD h3")).to_have_text(["Dead: 9", "Dead: at least 4"])


def test_shows_conflicting_reports(page, client, flood):
    client.ingest(flood, [Post("Marlow Valley floods leave 25 dead", author="radio")])
    expect(page.locator(".conflict")).to_have_text("Conflicting 25 (1 author)")
    expect(page.locator(DEAD)).to_have_text("9")


def test_a_live_update_keeps_focus_typing_and_scroll(page, client, flood):
    page.set_viewport_size({"width": 1200, "height": 400})
    page.get_by_label("Words").fill("half a wo")
    client.ingest(flood, new_toll(14))
    expect(page.locator(DEAD)).to_have_text("14")
    expect(page.get_by_label("Words")).to_be_focused()
    expect(page.get_by_label("Words")).to_have_value("half a wo")

    evidence = page.locator(".needs li", has_text=ROOF_CALL).locator(".link")
    evidence.focus()
    evidence.evaluate("link => link.closest('li').scrollIntoView()")
    height = evidence.bounding_box()["y"]
    client.ingest(flood, calls_for_help(5))
    expect(page.locator(".needs li")).to_have_count(7)
    expect(evidence).to_be_focused()
    assert abs(evidence.bounding_box()["y"] - height) < 2


def test_more_needs_can_be_shown(page, client, flood):
    client.ingest(flood, calls_for_help(14))
    expect(page.locator(".needs .count")).to_have_text("10 of 16")
    press(page, "Show more needs")
    expect(page.locator(".needs li")).to_have_count(16)


def test_evidence_opens_by_keyboard_and_is_paged(page, client, flood, flood_posts):
    client.ingest(flood, [Post(flood_posts[4].text, f"copy{number}", author=f"a{number}") for number in range(30)])
    link = page.locator(".needs li", has_text=ROOF_CALL).locator(".link")
    expect(link).to_contain_text("31 posts")
    link.press("Enter")
    expect(page.locator(".sources li")).to_have_count(25)
    page.get_by_role("button", name="Show more", exact=True).press("Enter")
    expect(page.locator(".sources li")).to_have_count(31)
    page.keyboard.press("Escape")
    expect(page.locator("#evidence")).to_be_hidden()
    expect(link).to_be_focused()


def test_filters_narrow_the_briefing_and_survive_a_reload(page):
    page.get_by_label("Place").fill("Eastwick")
    page.keyboard.press("Enter")
    expect(page.locator(".lines li")).to_have_text([re.compile("Tanner Bridge")])
    page.reload()
    expect(page.get_by_label("Place")).to_have_value("Eastwick")
    press(page, "Clear")
    expect(page.get_by_label("Place")).to_have_value("")

    page.get_by_label("Period").select_option(label="Last hour")
    expect(page.locator(".narrowed")).to_contain_text("Filtered to 3 posts")
    expect(page.locator(".tile.FIGURE_KIND_DEAD")).to_contain_text("Changed")

    page.get_by_label("Period").select_option(label="Between…")
    page.get_by_label("Until").fill(f"{datetime.now(UTC) - timedelta(hours=2):%Y-%m-%dT%H:%M}")
    press(page, "Apply")
    expect(page.locator(DEAD)).to_have_text("at least 4")

    page.get_by_label("Category").select_option(label="Infrastructure")
    expect(page.locator(".narrowed")).to_contain_text("Filtered to 2 posts")


def test_shows_what_is_new_since_the_last_look(page, client, flood):
    address = page.url
    page.goto("about:blank")
    client.ingest(flood, ["The Harbour Road tunnel is flooded and closed to all traffic"])
    page.goto(address)
    page.get_by_label("Period").select_option(label="Since I last looked")
    expect(page.locator(".lines li")).to_have_text([re.compile("Harbour Road")])
    press(page, "Mark as read")
    expect(page.locator(".narrowed")).to_contain_text("0 new posts")


def test_marks_take_effect_and_can_be_undone(page):
    call = page.locator(".needs li", has_text=ROOF_CALL)
    press(call, "Mark resolved")
    expect(call).to_have_count(0)
    expect(page.locator(".needs")).to_be_focused()
    press(page, "Undo")
    expect(call).to_have_count(1)

    bridge = page.locator(".lines li", has_text="Tanner Bridge")
    bridge.locator(".link").click()
    press(page.locator(".claim"), "Mark verified")
    expect(bridge).to_contain_text("Verified")
    press(page.locator(".claim"), "Undo mark")
    press(page.locator(".claim"), "Mark false")
    expect(bridge).to_have_count(0)
    press(page, "Close")

    go_to(page, "Marks")
    expect(page.locator(".marks li")).to_have_text([re.compile("Tanner Bridge.*False")])
    press(page, "Undo mark")
    expect(page.locator(".marks")).to_contain_text("Nothing is marked")
    go_to(page, "Briefing")
    expect(bridge).to_have_count(1)


def test_deleting_needs_confirmation(page, client, flood):
    client.ingest(flood, [Post("Sandbags are at the Millbrook depot", author="author2")])
    go_to(page, "Search")
    page.get_by_label("Words").fill("bridge")
    press(page, "Search")
    expect(page.locator(".results li")).to_have_count(1)
    press(page, "Delete author’s posts")
    page.keyboard.press("Enter")
    expect(page.locator("#question")).to_be_hidden()
    assert client.count_posts(flood) == 9
    press(page, "Delete author’s posts")
    press(page, "Delete")
    expect(page.locator("#notice")).to_contain_text("Deleted 2 posts")
    expect(page.locator(".results")).to_contain_text("No posts match")

    press(page, "Clear")
    go_to(page, "Briefing")
    page.locator(".needs li", has_text=ROOF_CALL).locator(".link").click()
    press(page, "Delete post")
    press(page, "Delete")
    expect(page.locator("#notice")).to_have_text(re.compile("Deleted 1 post"))
    expect(page.locator("body")).not_to_contain_text(ROOF_CALL)


def test_exports_what_is_shown(page, flood):
    def exported(*ticks):
        press(page, "Export")
        page.locator("#question select").select_option(label="CSV (Excel)")
        for tick in ticks:
            page.get_by_label(tick).check()
        with page.expect_download() as download:
            press(page, "Download")
        assert download.value.suggested_filename == f"{flood}-briefing.csv"
        return Path(download.value.path()).read_text("utf-8-sig")

    masked = exported()
    assert ROOF_CALL in masked and "7788" not in masked
    assert "555-010-7788" in exported("Show phone numbers")


def test_posts_authors_and_stream_names_stay_text(open_page, site, client):
    markup = "<img src=x onerror=alert(1)><b>&amp; #{0}"
    client.ingest(markup, [Post(f"Help, we are trapped and need rescue {markup}", markup, author=markup)])
    page = open_page(f"{site.web_url}#view=search")
    page.locator(".streams a", has_text=markup).click()
    expect(page.locator("h1")).to_have_text(markup)
    expect(page.locator(".results :is(.author, .id, .text)")).to_contain_text([markup] * 3)
    go_to(page, "Briefing")
    expect(page.locator(".needs li")).to_have_count(1)
    expect(page.locator("main :is(img, b)")).to_have_count(0)


def test_chinese_on_a_phone(open_page, site, client, stream):
    texts = [
        "【云溪县地震】记者从应急管理局获悉，云溪县地震已造成至少12人遇难，救援正在进行。",
        "求助！云溪县青石镇河湾村3名老人被困，急需救援，联系电话13800000000 " + "x" * 45,
    ]
    client.ingest(stream, texts)
    phone = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}
    page = open_page(f"{site.web_url}#stream={stream}", locale="zh-CN", **phone)
    expect(page.locator(DEAD)).to_have_text("至少 12")
    press(page, "筛选")
    page.get_by_label("时段").select_option("range")
    expect(page.get_by_label("从")).to_be_visible()
    expect(page.locator(".needs li")).to_have_count(1)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    go_to(page, "搜索")
    page.get_by_label("关键词").fill("被困")
    press(page, "搜索")
    expect(page.locator(".results li")).to_have_text([re.compile("河湾村")])
    press(page, "English")
    page.reload()
    expect(page.locator(".status")).to_have_text("Live")


def test_both_languages_have_every_phrase(page):
    english, chinese = (
        page.evaluate("async name => Object.values(await import(`/${name}.js`))[0]", name)
        for name in ("english", "chinese")
    )
    assert english.keys() == chinese.keys()
    enums = post_pb2.Category, post_pb2.Verdict, summary_pb2.FigureKind, summary_pb2.NeedKind
    assert {value.name for enum in enums for value in enum.DESCRIPTOR.values if value.number} <= english.keys()
