"""`crisiswire demo`, run as a user runs it. Every post here is fictional."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from crisiswire_server.samples import SAMPLES
from serving import CRISISWIRE, run


@contextmanager
def demo(tmp_path, *arguments):
    """Its browser is a script that writes the address to `opened`."""
    browser = tmp_path / "browser"
    browser.write_text(f"#!{sys.executable}\nimport sys\nopen({str(tmp_path / 'opened')!r}, 'w').write(sys.argv[1])\n")
    browser.chmod(0o700)
    # A socket's path is short, and pytest's folders have long names.
    with tempfile.TemporaryDirectory() as temporary:
        env = os.environ | {"BROWSER": str(browser), "TMPDIR": temporary}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen([CRISISWIRE, "demo", *map(str, arguments)], env=env, **pipes) as process:
            try:
                yield process, process.stdout.readline().strip()
            finally:
                process.send_signal(signal.SIGTERM)
            assert process.wait(30) == 0
        assert not list(Path(temporary).glob("crisiswire-*"))


def counts(url):
    with closing(HTTPConnection(urlsplit(url).netloc)) as connection:
        connection.request("POST", "/api/ListStreams", "{}", {"Content-Type": "application/json"})
        return {each["name"]: int(each["postCount"]) for each in json.load(connection.getresponse())["streams"]}


def notes_until(process, phrase):
    notes = ""
    while phrase not in notes:
        notes += (line := process.stderr.readline())
        assert line, notes
    return notes


def test_replays_the_samples_opens_the_page_and_keeps_nothing(tmp_path):
    with demo(tmp_path, "--speed", "inf") as (process, url):
        assert "fictional" in notes_until(process, "The replay is over")
        assert counts(url) == {file.stem: len(file.read_text().splitlines()) for file in SAMPLES.values()}
        while not (tmp_path / "opened").exists() or not (tmp_path / "opened").read_text():
            time.sleep(0.05)
        assert (tmp_path / "opened").read_text() == url


def test_replays_a_file_at_the_chosen_speed_and_stops_midway(tmp_path):
    file = tmp_path / "river rising.csv"
    file.write_text("id,body\n1,\n2,The bridge is closed\n3,The school is open as a shelter\n")
    with demo(tmp_path, file, "--text-column", "body", "--speed", "0.01", "--no-browser") as (process, url):
        assert url.endswith("#stream=river+rising")
        notes_until(process, "line 2: has no text")
        while counts(url) == {"river rising": 0}:
            time.sleep(0.05)
        assert counts(url) == {"river rising": 1}
    assert not (tmp_path / "opened").exists()


@pytest.mark.parametrize(
    ("options", "problem"), [((), "has no posts"), (("--web-listen", "0.0.0.0:0"), "beyond loopback")]
)
def test_refuses_before_it_starts(tmp_path, options, problem):
    (file := tmp_path / "empty.jsonl").write_text('{"text": ""}\n')
    result = run("demo", file, "--no-browser", *options)
    assert result.returncode == 1 and problem in result.stderr and "Starting" not in result.stderr
