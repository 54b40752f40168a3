"""A real cluster on this machine: a head, a second node and two front ends. Use it under `isolated`."""

import os
import re
import signal
import socket
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from serving import CRISISWIRE, ServerProcess, run, wait_until

HEAD = "127.0.0.1:6380"


class Owner(NamedTuple):
    node: str
    pid: int


class Node:
    def __init__(self, log, arguments, env):
        self._log = log
        with log.open("w") as file:
            command = [CRISISWIRE, "cluster", *map(str, arguments)]
            self.process = subprocess.Popen(command, stdout=file, stderr=file, env=env, start_new_session=True)
        self.wait_for("node started")
        self.id = re.search(r'"node": "(\w{8})', self.log)[1]

    @property
    def log(self):
        return self._log.read_text()

    def wait_for(self, event):
        wait_until(lambda: event in self.log or self.process.poll() is not None, seconds=240)
        assert event in self.log, self.log

    def processes(self):
        root = psutil.Process(self.process.pid)
        return [root, *root.children(recursive=True)]

    def signal_all(self, number, processes=None):
        processes = processes or self.processes()
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)
        return processes

    def kill(self):
        """As a power cut would: no process sees another die."""
        if self.process.poll() is None:
            self.signal_all(signal.SIGKILL, self.signal_all(signal.SIGSTOP))
        self.process.wait()


class Cluster:
    def __init__(self, url, shards=2):
        assert [name for _, name in socket.if_nameindex()] == ["lo"], "run this under tests/cluster/isolated"
        self.url, self.shards = url, shards
        # A short path, since Ray's sockets go in it.
        self._scratch = tempfile.TemporaryDirectory(prefix="c")
        self.folder = Path(self._scratch.name)
        self.token_file = self.folder / "token"
        self.env = {"TMPDIR": str(self.folder), "CRISISWIRE_CLUSTER_TOKEN_FILE": str(self.token_file)}
        self.head = self.worker = None
        self.front_ends = []

    def start(self):
        self.head = self._node("head", "--nodes", 2, "--shards", self.shards)
        self.start_worker()
        with ThreadPoolExecutor() as threads:
            self.front_ends = list(threads.map(lambda _: self.front_end(), range(2)))

    def start_worker(self):
        self.worker = self._node("node")

    def front_end(self, *options):
        return ServerProcess(
            self.folder / "unused", "--cluster", HEAD, "--database-url", self.url, *options, env=self.env
        )

    @property
    def addresses(self):
        return [front_end.address for front_end in self.front_ends]

    def run(self, *arguments):
        return run(*arguments, env=os.environ | self.env, timeout=120)

    def owners(self, command="status"):
        done = self.run("cluster", command)
        assert done.returncode == 0, done.stderr
        return [Owner(node, int(pid)) for node, pid in re.findall(r"node (\w+)  pid (\d+)", done.stdout)]

    def _node(self, kind, *options):
        return Node(self.folder / f"{kind}.log", [kind, "--database-url", self.url, *options], os.environ | self.env)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        for log in self.folder.rglob("worker-*.err"):
            print(*re.findall(r'.*"level": "error".*', log.read_text(errors="replace")), sep="\n", end="")
        for part in *self.front_ends, self.worker, self.head:
            part.kill()
        self._scratch.cleanup()
