"""The README's grpcurl examples, through reflection alone."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

README = Path(__file__).parents[2] / "README.md"


def test_the_readmes_examples_drive_both_rpcs(server):
    if not shutil.which("grpcurl"):
        pytest.skip("grpcurl is not installed")
    (block,) = re.findall(r"```sh\n(grpcurl.*?)```", README.read_text(), re.DOTALL)
    commands = block.replace("\\\n", "").replace("127.0.0.1:50051", server.address).splitlines()
    listing, ingest, summary, health = (subprocess.check_output(line, shell=True, text=True) for line in commands)
    assert {"crisiswire.v1.IngestService", "crisiswire.v1.SummaryService"} <= set(listing.split())
    assert json.loads(ingest)["results"][0]["outcome"] == "OUTCOME_STORED"
    assert json.loads(summary)["summary"]["items"][0]["text"] == "Flood closes Alderby bridge, 3 injured"
    assert json.loads(health) == {"status": "SERVING"}
