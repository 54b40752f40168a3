"""Real servers for tests: in this process, or as processes of their own."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from crisiswire_server.embedded import embedded
from crisiswire_server.owner.host import HostConfig
from crisiswire_server.server import ServerConfig

CRISISWIRE = str(Path(sys.executable).with_name("crisiswire"))


def in_process(location, **config):
    return embedded(ServerConfig(HostConfig(location, warm_up=False), **config))


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.02)
    return result


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def run(*arguments, **options):
    """Run the command line as a user would."""
    return subprocess.run([CRISISWIRE, *map(str, arguments)], capture_output=True, text=True, check=False, **options)


class ServerProcess:
    """`crisiswire serve`, started at once. `start` starts it again on the same port."""

    def __init__(self, data_dir, *options, prefix=(), env=None):
        self._command = [*prefix, CRISISWIRE, "serve", "--data-dir", str(data_dir), "--web-listen", "127.0.0.1:0"]
        self._command += map(str, options)
        self._env = os.environ | (env or {})
        self._log = tempfile.NamedTemporaryFile("a")  # noqa: SIM115
        self.address = "127.0.0.1:0"
        self.start()

    def start(self):
        starts = len(self.events("serving"))
        command = [*self._command, "--listen", self.address]
        self.process = subprocess.Popen(command, stderr=self._log, env=self._env, start_new_session=True)
        while len(self.events("serving")) == starts:
            assert self.process.poll() is None, self.log
            time.sleep(0.02)
        self.address, self.web_url = (self.events("serving")[-1][key] for key in ("grpc", "web"))

    @property
    def log(self):
        return Path(self._log.name).read_text()

    def events(self, name):
        lines = (json.loads(line) for line in self.log.splitlines() if line.startswith("{") and line.endswith("}"))
        return [line for line in lines if line["event"] == name]

    def terminate(self):
        self.process.terminate()
        return self.process.wait(30)

    def kill(self):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self._log.close()
