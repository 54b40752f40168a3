"""The manual's shell examples, run as a user would type them."""

import os
import re
import shutil
import signal
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.request import urlopen

import psutil
import pytest

from receivers import free_port
from serving import CRISISWIRE, wait_until

ROOT = Path(__file__).parents[2]


class Terminals:
    """Shells in one folder, whose servers use free ports."""

    def __init__(self, folder, stack):
        self._folder, self._stack, self._output = folder, stack, folder / "output"
        address, self.web = (f"127.0.0.1:{free_port()}" for _ in range(2))
        self._environment = os.environ | {
            "PATH": f"{Path(CRISISWIRE).parent}:{os.environ['PATH']}",
            "CRISISWIRE_LISTEN": address,
            "CRISISWIRE_SERVER": address,
            "CRISISWIRE_WEB_LISTEN": self.web,
        }

    def start(self, script):
        with self._output.open("a") as output:
            options = {"cwd": self._folder, "env": self._environment, "stdout": output, "stderr": output}
            shell = subprocess.Popen(["bash", "-ec", script], start_new_session=True, **options)
        self._stack.callback(_end, shell)
        return shell

    def run(self, script):
        before = len(self.printed)
        assert self.start(script).wait(200) == 0, self.printed
        return self.printed[before:]

    @property
    def printed(self):
        return self._output.read_text(errors="replace") if self._output.exists() else ""


def _end(shell):
    with suppress(ProcessLookupError):
        os.killpg(shell.pid, signal.SIGKILL)
    shell.wait()


@pytest.fixture
def terminals(tmp_path):
    with ExitStack() as stack:
        yield Terminals(tmp_path, stack)


def blocks(page, language="sh"):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


@pytest.mark.slow
@pytest.mark.manual
def test_three_commands_lead_from_a_feed_to_a_live_page_and_an_alert(terminals, tmp_path):
    (feed := tmp_path / "examples" / "feed.rss").parent.mkdir()
    shutil.copy(ROOT / "examples" / "feed.rss", feed)
    first, correcting, alone = blocks("getting-started.md")
    assert len(first.splitlines()) == 3
    shell = terminals.start(first)

    def wait_for(text):
        wait_until(lambda: text in terminals.printed or shell.poll() is not None, 200)
        assert text in terminals.printed

    for line in blocks("getting-started.md", "text")[0].splitlines():
        wait_for(line.removeprefix("[town]").strip())
    toll = "<item><guid>more</guid><title>Alderby flood: the death toll rises to 8, police say</title></item>"
    feed.write_text(feed.read_text().replace("</channel>", f"{toll}</channel>"))
    wait_for("Dead: 8")
    with urlopen(f"http://{terminals.web}/") as page:
        assert page.headers.get_content_type() == "text/html"

    printed = terminals.run(correcting)
    assert all(text in printed for text in ("Dead: 8", "14 Mill Road", "dam has burst")), printed
    exported = (tmp_path / "briefing.html").read_text()
    assert ("14 Mill Road" in exported, "dam has burst" in exported) == (True, False)
    assert "Dead: 8" in terminals.run(alone)

    [listener] = [each for each in psutil.Process(shell.pid).children() if "listen" in each.cmdline()] or [shell]
    listener.send_signal(signal.SIGINT)
    assert shell.wait(60) == 0
    assert "has no rules" in terminals.run("crisiswire alerts town")


@pytest.mark.slow
@pytest.mark.manual
def test_the_deployment_examples_work(terminals):
    printed = terminals.run("".join(blocks("deployment.md")))
    assert all(text in printed for text in ("1 stored", "Copied and checked 1 streams with 1 posts.")), printed


def test_the_readmes_collector_is_the_example_that_is_tested():
    assert (ROOT / "examples" / "collector.py").read_text() in (ROOT / "README.md").read_text()


def test_links_lead_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    links = [page.parent / link for page in pages for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())]
    assert links
    assert [link for link in links if not link.exists()] == []
