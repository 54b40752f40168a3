"""The built wheels work away from the checkout."""

import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


def unpacked(project, folder):
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--outdir", folder, project], check=True, capture_output=True
    )
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def python(site, code):
    """With -S no .pth file is read, so the editable install cannot stand in for the wheel. No warning may arise."""
    paths = [str(site), sysconfig.get_path("purelib")]
    return subprocess.check_output(
        [sys.executable, "-I", "-S", "-W", "error", "-c", f"import sys; sys.path += {paths}; {code}"], text=True
    )


def test_the_wheel_summarizes_both_languages_and_has_its_page(tmp_path):
    site = unpacked(ROOT, tmp_path)
    printed = python(site, "from crisiswire_server.cli import main; sys.argv[1:] = ['summarize', '--sample']; main()")
    assert all(text in printed for text in ("Dead: 17", "Dead: 23", "Copper Bridge", "山体滑坡"))
    assert (site / "crisiswire_server" / "web" / "static" / "index.html").exists()
    assert sum(path.stat().st_size for path in site.rglob("*.npz")) < 30e6


def test_the_sdk_works_alone(tmp_path, server, stream):
    site = unpacked(ROOT / "client", tmp_path)
    assert not (site / "crisiswire_engine").exists()
    code = f"import crisiswire; print(crisiswire.Client({server.address!r}).ingest({stream!r}, ['Road closed']).stored)"
    assert python(site, f"sys.modules['numpy'] = None; {code}") == "1\n"
