"""The commands that call a server, against a real one. The posts are fictional."""

import gzip
import json
import signal
import socket
import subprocess
import sys
import unicodedata
from contextlib import contextmanager

import pytest
from click.testing import CliRunner

from crisiswire import Client
from crisiswire_server.cli import commands
from crisiswire_server.samples import SAMPLES
from crisiswire_server.security.folder import SecurityFolder
from crisiswire_server.security.setup import secure
from serving import CRISISWIRE, in_process


@pytest.fixture
def cli(server, monkeypatch):
    monkeypatch.setenv("CRISISWIRE_SERVER", server.address)

    def cli(*arguments, status=0):
        result = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return cli


@pytest.fixture
def flood(cli, stream):
    cli("ingest", SAMPLES["en"], "--stream", stream)
    return stream


@contextmanager
def started(server, *arguments):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([CRISISWIRE, *arguments, "--server", server.address], text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def objects(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_ingest_accounts_for_every_row(cli, stream, tmp_path):
    rows = [{"id": "1", "text": "Road closed"}, {"id": "1", "text": "Other words"}, {"text": "x" * 40_000}]
    lines = [*map(json.dumps, [rows[0], *rows]), "{broken", '{"limit": {"track": 5}}']
    (file := tmp_path / f"{stream}.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    result = cli("ingest", file, status=3)
    assert result.stdout == f"{stream}: 1 stored, 1 already stored, 3 rejected, 1 skipped\n"
    assert sorted(line.split(": ")[1] for line in result.stderr.splitlines()) == ["line 3", "line 4", "line 5"]


def test_a_file_that_fails_midway_still_gets_its_count(cli, stream, tmp_path):
    whole = gzip.compress("".join(f"Road {number} is closed\n" for number in range(2000)).encode())
    (file := tmp_path / "cut.txt.gz").write_bytes(whole[: len(whole) // 2])
    result = cli("ingest", file, "--stream", stream, "--format", "json", status=1)
    assert "cut short" in result.stderr
    stored = int(objects(cli("streams", "show", stream, "--format", "json"))[0]["postCount"])
    assert 0 < stored == objects(result)[0]["stored"]


def test_a_live_feed_is_followed_post_by_post_and_counted_on_sigterm(server, stream):
    with Client(server.address) as client:
        client.create_stream(stream)
    with (
        started(server, "ingest", "-", "--stream", stream) as ingest,
        started(server, "summary", stream, "--follow") as follow,
    ):
        for post in "The Copper Bridge has collapsed", "Power is out for 18,000 homes after the substation flooded":
            print(post, file=ingest.stdin, flush=True)
            assert any(post in line for line in follow.stdout)
        ingest.terminate()
        follow.send_signal(signal.SIGINT)
        assert (ingest.wait(30), follow.wait(30)) == (130, 0)
        assert ingest.stdout.read() == f"{stream}: 2 stored, 0 already stored, 0 rejected, 0 skipped\n"


def test_a_quiet_feed_does_not_hide_a_refusal(server):
    with started(server, "ingest", "-", "--stream", " padded ") as ingest:
        print("The Copper Bridge has collapsed", file=ingest.stdin, flush=True)
        assert ingest.wait(30) == 1
        assert ingest.stdout.read().endswith("1 not acknowledged\n")
        assert len(ingest.stderr.readlines()) == 1


def test_summary_takes_limits_filters_and_its_own_cursor(cli, flood):
    def summary(*options):
        return objects(cli("summary", flood, "--format", "json", *options))[0]

    short = summary("--max-items", 2, "--max-needs", 1)
    assert (len(short["items"]), len(short["needs"]), short["figures"][0]["value"]) == (2, 1, "17")
    assert summary("--until", "2024-03-14T15:00+08:00")["figures"][0]["value"] == "3"
    assert summary("--place", "Copper Bridge", "--words", "shaking")["matchedCount"] == "1"
    assert summary("--from", "2h")["matchedCount"] == "0"
    assert {item["category"] for item in summary("--category", "aid")["items"]} == {"CATEGORY_AID"}
    assert summary(*cli("summary", flood).stdout.split()[-2:])["items"] == []
    assert summary("--area", "-41.94,147.43,-41.93,147.44")["needs"][0]["postIds"][0] == "fictional-en-16"
    assert [each["id"] for each in summary("--event", short["events"][0]["id"])["events"]] == [short["events"][0]["id"]]
    assert "变动 · " in cli("summary", flood, "--since", "2024-03-14T10:00Z", "--language", "zh").stdout
    assert "SOUTH,WEST" in cli("summary", flood, "--area", "1,2", status=2).stderr
    assert "is not a time" in cli("summary", flood, "--from", "noonish", status=2).stderr


def test_timeline_and_export(cli, flood, tmp_path):
    tolls = [line.split("Dead: ")[1] for line in cli("timeline", flood).stdout.splitlines() if "Dead: " in line]
    assert tolls == ["3", "7", "at least 12", "17"]
    cli("export", flood, "-o", page := tmp_path / "briefing.html")
    assert "<html" in page.read_text()
    assert "555-555-0101" not in page.read_text()
    assert "555-555-0101" in cli("export", flood, "--show-phones").stdout
    cli("export", flood, "-o", points := tmp_path / "briefing.geojson")
    assert [147.4386, -41.9371] in [
        (f["geometry"] or {}).get("coordinates") for f in json.loads(points.read_text())["features"]
    ]
    assert "--format" in cli("export", flood, "-o", tmp_path / "briefing.pdf", status=2).stderr


def test_posts_are_searched_and_erased(cli, flood):
    def ids(*options):
        return [each["post"]["id"] for each in objects(cli("posts", flood, "--format", "json", *options))]

    assert ids("bathtub") == ["fictional-en-49"]
    assert ids("--behind", "fictional-en-16") == ["fictional-en-17", "fictional-en-16"]
    dead = objects(cli("summary", flood, "--format", "json"))[0]["figures"][0]["postIds"]
    assert len(dead) > 1
    assert set(dead) <= set(ids("--behind", dead[0]))
    assert len(ids("--limit", 0)) == 86
    assert "latest 50 of 86 posts" in cli("posts", flood).stderr
    assert "--yes" in cli("delete-posts", flood, "fictional-en-49", status=1).stderr
    assert cli("delete-posts", flood, "--author", "toast_and_tea", "--yes").stdout == "Erased 2 posts.\n"
    assert ids("bathtub") == []
    assert cli("delete-posts", flood, "fictional-en-3", "--yes").stdout == "Erased 1 post. Still stored: 2 reposts.\n"


def test_marks_are_added_listed_and_undone(cli, flood):
    mark = objects(cli("marks", "add", flood, "fictional-en-16", "verified", "--format", "json"))[0]
    assert "Tanners Row" in cli("marks", flood).stdout
    assert "VERIFIED" in cli("summary", flood).stdout
    cli("marks", "undo", flood, mark["id"])
    assert cli("marks", "list", flood).stdout == ""


def test_streams_are_managed(cli, stream):
    made = cli("streams", "create", stream, "--language", "zh", "--set", "dcbrts.clusters=60", "--retention", "30d")
    assert all(part in made.stdout for part in ("Chinese", "dcbrts.clusters=60", "kept for 30 days"))
    assert made.stdout in cli("streams").stdout
    assert stream in [each["name"] for each in objects(cli("streams", "--format", "json"))]
    assert "kept" not in cli("streams", "retention", stream, "off").stdout
    assert "trusts police, radio" in cli("streams", "trust", stream, "radio", "police").stdout
    assert cli("streams", "trust", stream, "radio", "--remove").stdout.endswith("trusts police\n")
    cli("streams", "delete", stream, status=1)
    cli("streams", "delete", stream, "--yes")
    assert cli("summary", stream, status=1).stderr == f"Error: there is no stream '{stream}'\n"


@pytest.mark.parametrize("style", ["text", "json"])
def test_posts_stay_text_in_a_terminal(cli, stream, tmp_path, style):
    hostile = "\x1b]0;title\x07\x9b2J\u202e\u2067\u200f\r\x08"
    post = {
        "id": f"a{hostile}b",
        "author": f"a{hostile}b",
        "text": f"Flood kills 5 people, 9 are trapped {hostile} in Alderby",
    }
    (file := tmp_path / "posts.jsonl").write_text(json.dumps(post))
    cli("ingest", file, "--stream", stream)
    cli("marks", "add", stream, post["id"], "verified")
    for command in "summary", "timeline", "posts", "marks":
        printed = cli(command, stream, "--format", style).stdout
        assert "trapped" in printed
        assert {each for each in printed if unicodedata.category(each) in ("Cc", "Cf")} == {"\n"}
    assert objects(cli("posts", stream, "--format", "json"))[0]["post"]["text"] == post["text"]


def test_health_and_fail_over(cli, server):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        vacant = f"127.0.0.1:{held.getsockname()[1]}"
        assert f"cannot reach a server at {vacant}" in cli("health", "--server", vacant, status=1).stderr
        assert cli("health", "--server", f"{vacant},{server.address}").stdout == "serving\n"


def test_tls_and_tokens_come_from_the_environment(cli, tmp_path, monkeypatch):
    folder = SecurityFolder(tmp_path / "security")
    token = secure(folder, [])["collector"]
    files = {"CA": folder.certificate("ca"), "CERT": folder.certificate("client"), "KEY": folder.key("client")}
    for name, file in files.items():
        monkeypatch.setenv(f"CRISISWIRE_{name}_FILE", str(file))
    with in_process(tmp_path, security=folder, mutual_tls=True) as server:
        monkeypatch.setenv("CRISISWIRE_SERVER", server.address)
        cli("health")
        cli("ingest", SAMPLES["en"], status=1)
        monkeypatch.setenv("CRISISWIRE_TOKEN", token)
        assert "86 stored" in cli("ingest", SAMPLES["en"]).stdout


def test_client_commands_do_not_import_the_engine():
    modules = ", ".join(f"crisiswire_server.cli.{name}" for name in "ingest summary evidence streams health".split())
    program = f"import sys, {modules}; print({{'crisiswire_engine', 'numpy'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
