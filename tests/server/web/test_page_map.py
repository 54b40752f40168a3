"""The map in Chromium, and its tiles. Every post here is fictional."""

import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.error import HTTPError
from urllib.request import urlopen
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from playwright.sync_api import expect

from browsing import middle, press
from crisiswire import Client, Post
from crisiswire_server.addresses import Address
from crisiswire_server.tile_server import TileServer
from crisiswire_server.web.outlines import outlines, projected
from incident import LOST_CALL, ROOF_CALL, TOWN_CALL, calls_for_help, flood_posts
from serving import in_process

LOADED = "selector => [...document.querySelectorAll(selector)].some((tile) => tile.naturalWidth > 0)"


@pytest.mark.slow
def test_shows_how_exact_each_position_is_and_an_area_filters_the_report(open_page, site, client, flood):
    page, asked = open_page(None), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{site.web_url}#stream={flood}&view=map")
    page.wait_for_function(LOADED, arg=".own img")
    pin, town = page.locator(".pin"), page.locator(".label", has_text=TOWN_CALL)
    expect(pin).to_have_count(1)
    expect(page.locator(".unplaced .call")).to_have_text([re.compile(LOST_CALL)])
    expect(town).to_contain_text(f"Somewhere in {TOWN_CALL}")
    town.press("Enter")
    expect(page.locator(".chosen")).to_contain_text(re.compile(f"Somewhere in {TOWN_CALL} \\(town\\).*insulin"))
    pin.click()
    expect(page.locator(".chosen")).to_contain_text(re.compile(f"Exact spot: 54.899.*{ROOF_CALL}"))

    x, y = middle(pin)
    client.ingest(flood, [Post(calls_for_help(1)[0].text, point=(51.5, -0.1)), *calls_for_help(1, first=1)])
    expect(page.locator(".unplaced .call")).to_have_count(2)
    assert middle(pin) == (x, y)
    expect(page.get_by_role("button", name="Show all (1 outside)")).to_be_visible()
    page.locator(".map").press("ArrowRight")
    assert middle(pin) == pytest.approx((x - 100, y), abs=1)

    press(page, "Draw an area")
    page.mouse.move(x - 150, y + 30)
    page.mouse.down()
    page.mouse.move(x - 50, y - 30, steps=2)
    page.mouse.up()
    page.get_by_role("link", name="Briefing for this area").click()
    expect(page.locator(".needs .call")).to_have_text([re.compile(ROOF_CALL)])
    expect(page.locator(".story")).not_to_contain_text("Keswick")
    press(page, "Clear the area")
    expect(page.locator(".needs .call")).to_have_count(5)
    assert all(url.startswith(site.web_url) for url in asked)


@pytest.mark.slow
def test_an_area_can_cross_the_antimeridian(open_page, site, client, stream):
    points = (-16.8, 179.9), (-16.9, -179.9)
    client.ingest(stream, [Post(call.text, point=point) for call, point in zip(calls_for_help(2), points, strict=True)])
    page = open_page(f"{site.web_url}#stream={stream}&view=map")
    expect(page.locator(".pin")).to_have_count(2)
    client.ingest(stream, [Post(calls_for_help(1, first=2)[0].text, point=(-16.85, 0))])
    press(page, "Use this view")
    page.get_by_role("link", name="Briefing for this area").click()
    expect(page.locator(".narrowed")).to_contain_text("Filtered to 2 posts")


@pytest.fixture
def tile_server():
    asked = []

    class Tiles(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append((self.path, self.headers["Referer"]))
            self.send_response(200)
            self.send_header("Content-Type", "image/svg+xml")
            self.end_headers()
            self.wfile.write(b'<svg xmlns="http://www.w3.org/2000/svg" width="256" height="256"/>')

    with ThreadingHTTPServer(("127.0.0.1", 0), Tiles) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


@pytest.mark.slow
def test_uses_the_operators_tiles_and_tells_them_only_its_origin(open_page, tile_server, tmp_path):
    origin, asked = tile_server
    tiles = TileServer(origin + "/t/{z}/{x}/{y}.svg", "© The survey")
    with in_process(tmp_path, web=Address("127.0.0.1", 0), map_tiles=tiles) as server, Client(server.address) as client:
        client.ingest("flood", flood_posts())
        page = open_page(f"{server.web_url}#stream=flood&view=map")
        page.wait_for_function(LOADED, arg=".other img")
        expect(page.locator(".legend")).to_contain_text("© The survey")
        assert all(re.fullmatch(r"/t/\d+/\d+/\d+\.svg", path) and referer == server.web_url for path, referer in asked)
        with urlopen(server.web_url) as response:
            assert f"img-src 'self' {origin}; connect-src 'self';" in response.headers["Content-Security-Policy"]
        page.close()


@pytest.mark.parametrize(
    "address",
    [
        "tiles.example/{z}/{x}/{y}.png",
        "https://tiles.example/{z}/{x}.png",
        "https://{s}.tiles.example/{z}/{x}/{y}.png",
        "https://tiles.example/{z}/{x}/{y}{r}.png",
        "https://tiles.example; script-src */{z}/{x}/{y}",
    ],
)
def test_a_tile_address_that_cannot_work_is_refused(address):
    with pytest.raises(ValueError, match="--map-tiles"):
        TileServer(address)


@pytest.mark.parametrize(
    ("longitude", "latitude", "expected"),
    [(2.35, 48.86, "land"), (-30, 40, "sea"), (33, -1, "lake"), (178, -17.8, "land"), (-179, 67, "land")],
)
def test_outlines_put_land_sea_and_lakes_where_they_are(longitude, latitude, expected):
    tree, lakes = outlines("gshhs", "i")
    point = shapely.points(projected(np.array([[longitude, latitude]], float)))[0]
    rows = tree.query(point, "within")
    assert ("sea" if not len(rows) else "lake" if lakes[rows.max()] else "land") == expected


def test_tiles_name_towns_in_each_language_and_end_with_the_world(site):
    def names(path):
        with urlopen(f"{site.web_url}map/{path}.svg") as response:
            return {each.text for each in ElementTree.parse(response).findall("{*}text")}

    assert "Chengdu" in names("en/6/50/26")
    assert "成都市" in names("zh/6/50/26")
    for path in "en/1/2/0", "en/19/0/0", "fr/0/0/0":
        with pytest.raises(HTTPError, match="404"):
            names(path)
