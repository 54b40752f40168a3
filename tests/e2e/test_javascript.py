"""The JavaScript collector against a real server. The posts are fictional."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from crisiswire import Client

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
POSTS = ["The Copper Bridge has collapsed and the highway is closed", "岚溪县山体滑坡，云岚公路双向中断。"]


@pytest.fixture(scope="module")
def collect(tmp_path_factory, server):
    if not (shutil.which("node") and shutil.which("npm")):
        pytest.skip("node and npm are not installed")
    copy = tmp_path_factory.mktemp("javascript")
    for folder in "proto", "examples/javascript":
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("node_modules"))
    folder = copy / "examples/javascript"
    install = ["npm", "install", "--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts", "--prefer-offline"]
    subprocess.run([*install, "--engine-strict"], cwd=folder, check=True)

    def collect(stream, lines):
        command = ["node", folder / "collector.js", server.address, stream]
        return subprocess.run(command, input="\n".join(lines), capture_output=True, text=True, timeout=60)

    return collect


def test_it_stores_posts_and_prints_the_summary(collect, server, stream):
    done = collect(stream, [*POSTS, "", POSTS[0], "x" * 40_000])
    assert done.returncode == 0, done.stderr
    outcomes, *lines = done.stdout.splitlines()
    assert json.loads(outcomes) == {"OUTCOME_STORED": 2, "OUTCOME_ALREADY_STORED": 1, "OUTCOME_REJECTED": 1}
    assert POSTS[0] in lines
    with Client(server.address) as client:
        assert {each.post.text for each in client.posts(stream)} == set(POSTS)


def test_it_reports_a_refusal(collect):
    done = collect(" padded ", POSTS)
    assert done.returncode == 1
    assert "INVALID_ARGUMENT" in done.stderr
