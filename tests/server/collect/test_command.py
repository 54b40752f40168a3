"""`crisiswire collect`, and deletions in `ingest`. All posts are fictional."""

import asyncio
import json
import subprocess

import pytest
from click.testing import CliRunner

from crisiswire import Client, PermissionDeniedError
from crisiswire_server.cli import commands
from serving import CRISISWIRE, ServerProcess, run


@pytest.mark.slow
async def test_nothing_is_lost_or_doubled_when_either_side_is_killed(desk, services, tmp_path):
    def add(number):
        services.entries[number] = f"Flood entry {number}"
        services.toot(number, f"Flood toot {number}")
        services.skeet(number, f"Flood skeet {number}")

    def logged(words):
        return words in (tmp_path / "log").read_text()

    def start():
        line = [CRISISWIRE, "collect", plan, "--server", server.address, "--retry-seconds", "0"]
        with (tmp_path / "log").open("a") as log:
            return subprocess.Popen(line, stderr=log)

    (plan := tmp_path / "collect.toml").write_text(
        f'stream = "{desk.stream}"\nkeywords = ["flood"]\nevery = 0.1\nfeeds = ["{services.url}/feed"]\n'
        f'mastodon = ["{services.url}/public"]\nbluesky = "ws://{services.host}"\n'
    )
    with ServerProcess(tmp_path / "data") as server, Client(server.address) as desk.client:
        collector = start()
        try:
            await desk.until(lambda: services.sockets)
            add(1)
            await desk.until(lambda: len(desk.texts()) == 3)
            server.kill()
            add(2)
            await desk.until(lambda: logged("waiting for the server"))
            collector.kill()
            collector.wait()
            add(3)
            services.skeet(1)
            del services.statuses[1]
            collector = start()
            await asyncio.to_thread(server.start)
            expected = [f"Flood {kind} {number}" for kind in ("entry", "skeet", "toot") for number in (1, 2, 3)]
            await desk.until(lambda: desk.texts() == [each for each in expected if each[-3:] != "t 1"])
            collector.terminate()
            assert await asyncio.to_thread(collector.wait, 30) == 0
        finally:
            collector.kill()
    assert not logged("Traceback")
    assert not logged("gap")


async def test_a_deletion_waits_for_a_token_that_may_erase(desk, services, monkeypatch):
    def refuse(*_):
        raise PermissionDeniedError("the token lacks the scope")

    services.entries, feeds = {1: "A", 2: "B"}, [f"{services.url}/feed"]
    await desk.once(feeds=feeds)
    services.tombstones.append(1)
    with monkeypatch.context() as patch:
        patch.setattr(desk.client, "delete_posts", refuse)
        assert await desk.once(feeds=feeds)
    assert (desk.texts(), len(desk.said("admin token"))) == (["A", "B"], 1)
    await desk.once(feeds=feeds)
    assert desk.texts() == ["B"]


@pytest.mark.parametrize(
    ("arguments", "toml", "words"),
    [
        (["--stream", "s"], "", "give a source"),
        (["--stream", "s", "--jetstream", "ws://127.0.0.1"], "", "--keyword"),
        (["--feed", "gone.xml"], "", "--stream"),
        (["--feed", "gone.xml"], 'stream = "s"', "neither a file"),
        (["--feed", "ftp://feeds.example/a"], 'stream = "s"', "starts with https"),
        (["--mastodon", "social.example/@ann"], 'stream = "s"', "not a timeline"),
        ([], 'feed = ["a"]', "unknown field `feed`"),
    ],
)
def test_a_faulty_plan_names_its_fault(server, tmp_path, arguments, toml, words):
    (plan := tmp_path / "collect.toml").write_text(toml)
    result = CliRunner().invoke(commands, ["collect", str(plan), "--server", server.address, *arguments])
    assert result.exit_code == 1
    assert words in result.stderr


@pytest.mark.slow
def test_ingest_erases_what_a_file_says_was_deleted(desk, server):
    def event(key, operation):
        commit = {"collection": "app.bsky.feed.post", "rkey": key, "operation": operation, "record": {"text": key}}
        return json.dumps({"did": "did:plc:ann", "kind": "commit", "commit": commit}) + "\n"

    events = event("A", "create") + event("B", "create") + event("A", "delete") + event("C", "delete")
    result = run("ingest", "-", "--server", server.address, "--stream", desk.stream, input=events)
    assert "2 stored, 0 already stored, 0 rejected, 2 skipped, 1 erased" in result.stdout
    assert desk.texts() == ["B"]
