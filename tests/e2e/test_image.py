"""The Dockerfile's steps, run without Docker: its folders are under a temporary one, and its user is ours.

Left untested: the base image, downloading the libraries, the image's user, the volume and the published ports.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from crisiswire import Client, Filter, Tls
from crisiswire_server.files import read_posts
from crisiswire_server.samples import SAMPLES
from crisiswire_server.security import setup
from crisiswire_server.security.folder import SecurityFolder
from serving import ServerProcess

ROOT = Path(__file__).parents[2]
AS_OUR_USER = 'useradd() { :; }; install() { mkdir -p "${@: -1}"; }; set -e; '


def instructions(root):
    text = (ROOT / "Dockerfile").read_text().replace("\\\n", " ")
    text = re.sub(r"/(source|data|home|usr)\b", lambda found: f"{root}{found[0]}", text)
    return [line.split(" ", 1) for line in text.splitlines() if line and not line.startswith("#")]


def build(root):
    """The image's variables, and its health check."""
    python = root / "usr" / "local"
    subprocess.run([sys.executable, "-m", "venv", python], check=True)
    libraries = {str(Path(sys.modules[name].__file__).parents[1]) for name in ("pytest", "numba")}
    (Path(sysconfig.get_path("purelib", vars={"base": python})) / "libraries.pth").write_text("\n".join(libraries))
    (root / "home" / "crisiswire").mkdir(parents=True)
    (root / "source").mkdir()
    variables = {"PATH": f"{python / 'bin'}:{os.defpath}"}
    allowed = re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    for verb, rest in instructions(root):
        if verb == "COPY":
            *sources, target = rest.split()
            assert set(sources) <= set(allowed)
            subprocess.run(["cp", "-r", *sources, target], cwd=ROOT, check=True)
        elif verb == "ENV":
            variables |= dict(pair.split("=", 1) for pair in rest.split())
        elif verb == "RUN":
            subprocess.run(["bash", "-c", AS_OUR_USER + rest], env=os.environ | variables, cwd=root, check=True)
        elif verb == "HEALTHCHECK":
            check = json.loads(rest[rest.index("[") :])
    return variables, check


def test_the_image_has_the_projects_python():
    assert instructions("")[0] == ["FROM", f"python:{(ROOT / '.python-version').read_text().strip()}-slim"]


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_the_image_compiles_nothing_later_and_is_healthy_with_ones_own_certificate(tmp_path, monkeypatch):
    variables, check = build(tmp_path)
    data, cache = Path(variables["CRISISWIRE_DATA_DIR"]), Path(variables["XDG_CACHE_HOME"])
    built = set(cache.rglob("*"))
    assert list(cache.glob("*/kernels/*/*"))
    tokens, own = setup.secure(SecurityFolder(data / "security"), []), SecurityFolder(tmp_path / "own")
    setup.secure(own, [])
    for name in "ca.pem", "server.pem", "server.key":
        shutil.copy(own.path / name, data / "security")
    monkeypatch.setattr("serving.CRISISWIRE", shutil.which("crisiswire", path=variables["PATH"]))
    assert subprocess.run(check, capture_output=True, check=False).returncode == 1
    tls = Tls(own.certificate("ca"), own.certificate("client"), own.key("client"))
    with (
        ServerProcess(data, "--mutual-tls", env=variables) as server,
        Client(server.address, token=tokens["admin"], tls=tls) as client,
    ):
        assert subprocess.check_output(check, env=os.environ | {"CRISISWIRE_TLS": "true"}, text=True) == "serving\n"
        for code, sample in SAMPLES.items():
            use(client, code, [post.text for post in read_posts(sample)])
        assert not [line for line in server.log.splitlines() if not line.startswith("{")]
    assert sorted(path.name for path in set(cache.rglob("*")) - built if "kernels" in path.parts) == []


def use(client, stream, texts):
    client.ingest(stream, [f"{text} x{turn}y{number}" for turn in range(20) for number, text in enumerate(texts)])
    summary = client.summary(stream)
    for narrowed in Filter(words="bridge"), Filter(words="公路"), Filter(place="Nepal"):
        client.summary(stream, filter=narrowed)
        list(client.posts(stream, filter=narrowed))
    client.create_mark(stream, summary.items[0].post_ids[0], "false")
    assert client.delete_posts(stream, summary.items[1].post_ids)
    assert client.timeline(stream) and client.export(stream, "html").content
