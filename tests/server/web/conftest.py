"""Servers with a page, and a real Chromium. Every post here is fictional."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from crisiswire import Client, Tls
from crisiswire_server.addresses import Address
from crisiswire_server.security.folder import SecurityFolder
from crisiswire_server.security.setup import secure
from incident import flood_posts
from serving import in_process

ANY_PORT = Address("127.0.0.1", 0)
PATIENCE_MS = 45_000
LAPTOP = {"locale": "en-GB", "timezone_id": "UTC", "viewport": {"width": 1366, "height": 700}}
OFFLINE = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    with in_process(tmp_path_factory.mktemp("site"), web=ANY_PORT) as running:
        yield running


@pytest.fixture(scope="session")
def client(site):
    with Client(site.address) as connected:
        yield connected


@pytest.fixture
def flood(client, stream):
    client.ingest(stream, flood_posts())
    return stream


@pytest.fixture
def secured(tmp_path):
    """A server that wants tokens, its security folder, and the first tokens. It has the stream `flood`."""
    folder = SecurityFolder(tmp_path / "security")
    tokens = secure(folder, [])
    with in_process(tmp_path / "data", web=ANY_PORT, security=folder) as running:
        with Client(running.address, token=tokens["admin"], tls=Tls(folder.certificate("ca"))) as admin:
            admin.ingest("flood", flood_posts())
        yield running, folder, tokens


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running on this thread, so it must stop before other modules' tests begin."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE.split())


@pytest.fixture
def open_page(browser):
    """Opens a page in a profile of its own. A script error or a breach of the page's policy fails the test."""
    contexts, faults = [], []

    def opened(url, **options):
        contexts.append(context := browser.new_context(**LAPTOP | options))
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda fault: faults.append(fault.error))
        page = context.new_page()
        if url:
            page.on("console", lambda line: faults.append(line.text) if "Security Policy" in line.text else None)
            page.goto(url)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(open_page, site, flood):
    opened = open_page(f"{site.web_url}#stream={flood}")
    expect(opened.locator(".lines li").first).to_be_visible()
    return opened
