"""The page in Chromium when the server is lost or wants a token, and beside other tabs and sites."""

import signal
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from browsing import DEAD, enter, go_to, press
from crisiswire import Client
from crisiswire_server.errors import unavailable
from crisiswire_server.owner.host import Host
from incident import FLOOD, flood_posts, new_toll
from serving import ServerProcess

pytestmark = pytest.mark.slow


def test_says_when_the_server_is_frozen_or_dead_and_recovers(open_page, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with ServerProcess(tmp_path, "--web-listen", f"127.0.0.1:{port}") as server, Client(server.address) as client:
        page = open_page(server.web_url)
        expect(page.locator("h1")).to_have_text("No streams yet")
        client.ingest("flood", flood_posts())
        expect(page.locator(".story")).to_contain_text("Tanner Bridge")

        server.process.send_signal(signal.SIGSTOP)
        expect(page.get_by_role("alert")).to_contain_text("The server is not answering")
        server.process.send_signal(signal.SIGCONT)
        expect(page.locator(".status")).to_have_text("Live")

        server.kill()
        expect(page.locator(".status")).to_have_text("Disconnected")
        enter(page, "Words", "power")
        page.get_by_label("Period").select_option(label="Last 24 hours")
        expect(page.get_by_role("alert")).to_contain_text("this is the last answer")
        expect(page.locator(".story")).to_contain_text("Tanner Bridge")
        expect(page.locator(".narrowed")).to_have_count(0)
        page.locator(".resolve").first.click()
        expect(page.locator("#notice")).to_contain_text("did not answer")
        server.start()
        client.ingest("flood", new_toll(14))
        expect(page.locator(DEAD)).to_have_text("14")
        expect(page.locator(".narrowed")).to_contain_text("Filtered to 1 post.")
        expect(page.locator(".warning")).to_be_empty()


def test_says_when_the_summary_is_stale_or_the_stream_is_gone(page, client, flood, monkeypatch):
    def unreachable(*_):
        raise unavailable("OWNER_LOST", "the owner is away")

    with monkeypatch.context() as patch:
        patch.setattr(Host, "version", unreachable)
        expect(page.get_by_role("alert")).to_contain_text("last summary known")
    expect(page.locator(".status")).to_have_text("Live")
    client.delete_stream(flood)
    expect(page.get_by_role("alert")).to_contain_text("no such stream")
    expect(page.locator(".lines")).to_have_count(0)


def test_more_tabs_than_connections_all_stay_live(page, client, flood):
    for _ in range(6):
        tab = page.context.new_page()
        tab.goto(page.url)
        expect(tab.locator(DEAD)).to_have_text("9")
    client.ingest(flood, new_toll(14))
    for tab in page.context.pages:
        expect(tab.locator(DEAD)).to_have_text("14")


def test_asks_for_a_token_and_obeys_its_scopes(open_page, secured):
    server, folder, tokens = secured
    page = open_page(server.web_url, ignore_https_errors=True)
    for token, problem in ("wrong", "not known"), (tokens["collector"], "may not read"), (tokens["viewer"], None):
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        if problem:
            expect(page.locator("#question")).to_contain_text(problem)
    expect(page.locator(".call")).to_have_count(3)
    expect(page.locator(".resolve")).to_have_count(0)
    page.locator(".call .link").first.click()
    expect(page.locator("#sheet :is(button, input)")).to_have_text(["Close", "1 post"])
    press(page, "Close")
    go_to(page, "Search")
    page.reload()
    expect(page.locator(".results li")).to_have_count(len(FLOOD))
    expect(page.locator(".results button")).to_have_count(0)
    assert not page.context.cookies()
    assert tokens["viewer"] not in page.url + page.evaluate("JSON.stringify(localStorage)")

    folder.tokens.revoke("viewer")
    expect(page.locator("#question")).to_contain_text("revoked")
    expect(page.locator("body")).not_to_contain_text("Alder Street")
    enter(page, "Token", tokens["responder"])
    allowed = ["Mark verified", "Mark false", "Open a case"]
    expect(page.locator(".results li").first.locator("button")).to_have_text(allowed)


@pytest.fixture
def other_site(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{other.server_port}/"
        other.shutdown()


TRY_CALLS = """async ([site, stream]) => {
  const post = { method: "POST", body: JSON.stringify({ stream }) };
  const json = { ...post, headers: { "Content-Type": "application/json" } };
  const calls = [["metrics"], ["api/GetSummary", json], ["api/DeleteStream", json], ["api/DeleteStream", post],
    ["api/DeleteStream", { ...json, mode: "no-cors" }]];
  return Promise.all(calls.map(([path, how]) => fetch(site + path, how).then((answer) => answer.text(), () => "")));
}"""
TRY_FRAME = """site => new Promise((onload) =>
  document.body.append(Object.assign(document.createElement("iframe"), { src: site, onload: () => onload() })))"""


def test_another_site_can_neither_read_nor_change_nor_frame(open_page, other_site, site, client, flood):
    page = open_page(None)
    page.goto(other_site)
    assert page.evaluate(TRY_CALLS, [site.web_url, flood]) == [""] * 5
    assert client.get_stream(flood).post_count == len(FLOOD)
    page.evaluate(TRY_FRAME, site.web_url)
    assert page.frames[1].locator("#app").count() == 0
