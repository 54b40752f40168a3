"""The benchmark runs every part. What it measures is never asserted."""

import re

import pytest

from crisiswire_server.samples import SAMPLES
from serving import run

FIGURE = r"[\d.,]+(/s| ms| s| MB|%)?"


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_every_part_prints_a_figure_in_every_cell():
    result = run("benchmark", "--size", 2000, "--english", SAMPLES["en"])
    assert result.returncode == 0, result.stderr
    general, growth, answers = (table.splitlines() for table in result.stdout.split("\n\n"))
    assert answers[0] == "| milliseconds, 200 → 2,000 posts | en SDK | en HTTP | en command |"
    for table, least in (general, 20), (growth, 7), (answers, 20):
        assert len(table[2:]) >= least
        for row in table[2:]:
            assert re.fullmatch(rf"\|[^|]+\|( {FIGURE}( → {FIGURE})? \|)+", row)
