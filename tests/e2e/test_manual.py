"""The manual's shell examples, run as a user would type them."""

import os
import re
import signal
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from serving import CRISISWIRE

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
@pytest.mark.manual
@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("getting-started.md", ["Dead: 3", "4 stored", "14 Mill Road"]),
        ("deployment.md", ["1 stored", "Copied and checked 1 streams with 1 posts."]),
    ],
)
def test_a_pages_examples_work(page, expected, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    script = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL))
    environment = os.environ | {
        "PATH": f"{Path(CRISISWIRE).parent}:{os.environ['PATH']}",
        "CRISISWIRE_LISTEN": address,
        "CRISISWIRE_SERVER": address,
        "CRISISWIRE_WEB_LISTEN": "127.0.0.1:0",
    }
    with (tmp_path / "output").open("w+") as output:
        options = {"cwd": tmp_path, "env": environment, "stdout": output, "stderr": output, "start_new_session": True}
        shell = subprocess.Popen(["bash", "-ec", script], **options)
        try:
            status = shell.wait(200)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
    printed = (tmp_path / "output").read_text()
    assert status == 0, printed
    assert all(text in printed for text in expected), printed


def test_the_readmes_collector_is_the_example_that_is_tested():
    assert (ROOT / "examples" / "collector.py").read_text() in (ROOT / "README.md").read_text()


def test_links_lead_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    links = [page.parent / link for page in pages for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())]
    assert links
    assert [link for link in links if not link.exists()] == []
