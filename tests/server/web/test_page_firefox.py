"""The main path in Firefox. Every post here is fictional."""

import shutil
import subprocess

import pytest
from marionette_driver import By, Wait, errors
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from mozprofile import FirefoxProfile

from browsing import DEAD, case_of
from incident import ROOF_CALL, calls_for_help, new_toll
from serving import wait_until


@pytest.fixture
def firefox(tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not on PATH")
    preferences = {"marionette.port": 0, "network.dns.disabled": True, "intl.accept_languages": "en-GB"}
    profile = FirefoxProfile(str(tmp_path), preferences=preferences)
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile.profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            announced = tmp_path / "MarionetteActivePort"
            driver = Marionette("127.0.0.1", int(wait_until(lambda: announced.exists() and announced.read_text())))
            driver.start_session()
            driver.set_window_rect(width=1366, height=800)
            yield driver
            driver.delete_session()
        finally:
            process.terminate()


@pytest.mark.slow
def test_reads_dispatches_and_maps_while_posts_arrive(firefox, site, client, flood):
    def find(selector, words=""):
        def found(_):
            return next((each for each in firefox.find_elements(By.CSS_SELECTOR, selector) if words in each.text), None)

        return Wait(firefox, 60, ignored_exceptions=errors.StaleElementException).until(
            found, message=f"{selector} {words}"
        )

    firefox.navigate(f"{site.web_url}#stream={flood}")
    find(DEAD, "9")
    row = find(".call", ROOF_CALL)
    firefox.actions.sequence("pointer", "mouse").pointer_move(0, 0, origin=row).perform()
    before = row.rect
    client.ingest(flood, calls_for_help(2) + new_toll(14))
    find(DEAD, "14")
    find(".pill", "2 more calls")
    assert row.rect == pytest.approx(before, abs=0.5)

    row.find_element(By.CSS_SELECTOR, ".link").click()
    find("#sheet [name=assignee]").send_keys("Boat 2", Keys.ENTER)
    find(".log", "Assigned to Boat 2")
    find("#sheet header button", "Close").click()
    find(".tabs a", "Cases").click()
    find(".queue .call", "Boat 2").find_element(By.CSS_SELECTOR, ".resolve").click()
    find(".queues a", "Resolved\n1")
    assert len(case_of(client, flood, ROOF_CALL).history) == 2
    find("#notice button", "Undo").click()
    find("#notice", "undone")

    find(".tabs a", "Map").click()
    find(".pin").click()
    find(".chosen", ROOF_CALL)
    wait_until(lambda: find(".own img").get_property("naturalWidth"))
    find(".tools button", "Use this view").click()
    find(".tools a").click()
    find(".narrowed", "area chosen on the map")
    find(".language").click()
    find(".needs h2", "求助")
