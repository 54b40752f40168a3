"""The benchmark runs every part. What it measures is never asserted."""

import re

from crisiswire_server.samples import SAMPLES
from serving import run


def test_every_part_prints_a_figure():
    result = run("benchmark", "--size", 4000, "--english", SAMPLES["en"])
    assert result.returncode == 0, result.stderr
    _, _, *rows = result.stdout.splitlines()
    assert len(rows) > 30
    assert all(re.search(r"\| [\d.,]+(/s| ms| s| MB)", row) for row in rows)
