"""Each run is a new process, as after an upgrade."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

FILES = {
    "constants.py": """
from typing import NamedTuple
import numpy as np
STEP = 1
OFFSET = 10
TABLE = np.array([100])
class Pair(NamedTuple):
    left: int; right: int
""",
    "inner.py": """
from crisiswire_engine.kernel import kernel
from constants import STEP
@kernel
def inner(value): return value + STEP
""",
    "outer.py": """
import constants
from constants import TABLE, Pair
from crisiswire_engine.kernel import kernel
from inner import inner
@kernel
def outer(pair): return inner(pair.left) + constants.OFFSET + TABLE[0]
print(outer(Pair(1000, 2000)), "loaded" if outer.stats.cache_hits else "compiled")
""",
}


def run(folder, cache, files=FILES):
    folder.mkdir(exist_ok=True)
    for name, source in files.items():
        (folder / name).write_text(source)
    environment = os.environ | {"XDG_CACHE_HOME": str(cache)}
    done = subprocess.run([sys.executable, "-B", folder / "outer.py"], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def test_a_change_in_anything_that_a_kernel_reaches_compiles_it_again(tmp_path):
    cache = tmp_path / "cache"
    assert run(tmp_path / "first", cache) == "1111 compiled"
    assert run(tmp_path / "another folder", cache) == "1111 loaded"
    for old, new, result in [
        ("value + STEP", "value - STEP", 1109),
        ("STEP = 1", "STEP = 2", 1112),
        ("OFFSET = 10", "OFFSET = 20", 1121),
        ("[100]", "[200]", 1211),
        ("left: int; right: int", "right: int; left: int", 2111),
    ]:
        upgraded = {name: source.replace(old, new) for name, source in FILES.items()}
        assert run(tmp_path / "first", cache, upgraded) == f"{result} compiled"


def test_a_cache_that_is_damaged_or_cannot_be_written_only_costs_time(tmp_path):
    run(tmp_path, tmp_path / "cache")
    for path in (tmp_path / "cache").glob("*/kernels/*/*"):
        path.write_bytes(path.read_bytes()[:-100])
    assert run(tmp_path, tmp_path / "cache") == "1111 compiled"
    assert run(tmp_path, tmp_path / "outer.py" / "not a folder") == "1111 compiled"
