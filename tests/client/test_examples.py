"""The manual's examples and the Python collector, run against a real server. The posts are fictional."""

import re
import subprocess
import sys
from pathlib import Path

from crisiswire import DEFAULT_ADDRESS
from serving import in_process

ROOT = Path(__file__).parents[2]


def test_the_manuals_examples_print_what_it_says(tmp_path, capsys):
    code = "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/sdk.md").read_text(), re.DOTALL))
    assert code.count("Client(") == code.count(f'Client("{DEFAULT_ADDRESS}"')
    with in_process(tmp_path) as server:
        exec(code.replace(DEFAULT_ADDRESS, server.address), {})
    printed, promised = capsys.readouterr().out.splitlines(), re.findall(r"print\(.*\)  # (.*)", code)
    assert promised
    assert set(promised) <= set(printed)


def test_the_collector(server, stream):
    post = "The Copper Bridge has collapsed and the highway is closed"
    command = [sys.executable, ROOT / "examples/collector.py", server.address, stream]
    report, *lines = subprocess.check_output(command, input=f"{post}\n\n{post}\n", text=True).splitlines()
    assert "stored=1, already_stored=1, rejected=0" in report
    assert lines == [post]
