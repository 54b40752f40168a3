"""Cluster mode. Ray runs only in a network that has nothing but loopback, so its scenarios are a pytest run apart."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from serving import run

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent


@pytest.mark.timeout(900)
def test_the_scenarios_pass_in_an_isolated_network(tmp_path):
    pytest.importorskip("ray")
    if not shutil.which("unshare") or subprocess.run([HERE / "isolated", "true"], check=False).returncode:
        pytest.skip("this user cannot make a network namespace")
    command = [HERE / "isolated", sys.executable, "-m", "pytest", HERE / "scenarios.py", "-xv", "-rP", "--durations=0"]
    # With CI set, a scenario that is skipped fails.
    done = subprocess.run([*command, f"--basetemp={tmp_path}"], env=os.environ | {"CI": "true"}, check=False)
    assert done.returncode == 0, "a scenario failed; see the captured output"


def test_one_machine_imports_neither_ray_nor_psycopg(tmp_path):
    program = """
import sys, pathlib, crisiswire, serving, crisiswire_server.cli.serve
with serving.in_process(pathlib.Path(sys.argv[1])) as server, crisiswire.Client(server.address) as client:
    assert client.ingest("flood", ["A fictional bridge has collapsed"]).stored == 1
assert not {"ray", "psycopg"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program, tmp_path], cwd=HERE.parent, check=True)


@pytest.mark.parametrize(
    ("options", "remedy"), [([], "give --database-url"), (["--database-url", "dbname=x", "--workers", 2], "--shards")]
)
def test_a_front_end_refuses_the_options_of_one_machine(tmp_path, options, remedy):
    done = run("serve", "--cluster", "127.0.0.1:1", *options, cwd=tmp_path)
    assert done.returncode == 1
    assert remedy in done.stderr
    assert not list(tmp_path.iterdir())
