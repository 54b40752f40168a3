"""A server process under test, and the stopwatch."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import grpc

from crisiswire.v1.ingest_pb2 import ClassifyAndIngestRequest
from crisiswire.v1.ingest_pb2_grpc import IngestServiceStub
from crisiswire.v1.summary_pb2 import GetSummaryRequest
from crisiswire.v1.summary_pb2_grpc import SummaryServiceStub
from crisiswire_server.benchmark.corpus import Corpus

CRISISWIRE = (sys.executable, "-m", "crisiswire_server")
CHANNEL_OPTIONS = [
    ("grpc.enable_http_proxy", 0),
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 100),
]
START_SECONDS = 300
ROUNDS = 3
"""A rate is the median of this many, and rates that are compared take turns, as a shared machine's speed drifts."""


class Row(NamedTuple):
    measure: str
    result: str
    interface: str = ""
    table: str = "measure"


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def paced[Each](work: Iterable[Each], a_second: float) -> Iterator[tuple[float, Each]]:
    """Each when it is due, with that time."""
    started = time.perf_counter()
    for index, each in enumerate(work):
        due = started + index / a_second
        time.sleep(max(due - time.perf_counter(), 0))
        yield due, each


def percentile_99(durations: Sequence[float]) -> str:
    return f"{sorted(durations)[len(durations) * 99 // 100] * 1000:,.0f} ms"


def command(*arguments: object, **variables: str) -> None:
    words = list(map(str, arguments))
    done = subprocess.run([*CRISISWIRE, *words], check=False, capture_output=True, env=_environment() | variables)
    if done.returncode:
        raise ValueError(f"`crisiswire {' '.join(words)}` failed: {done.stderr.decode(errors='replace')[-500:]}")


def _environment() -> dict[str, str]:
    """Without the user's settings, which could name a real server, folder or database."""
    return {name: value for name, value in os.environ.items() if not name.startswith("CRISISWIRE_")}


def _free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


class Rig:
    def __init__(self, folder: Path, other_server: Sequence[str], workers: int) -> None:
        self.folder, self.address, self.web_address = folder, _free_address(), _free_address()
        options = f"--log-level error --web-listen {self.web_address} --workers {workers or 1}"
        ours = *CRISISWIRE, "serve", *options.split()
        self._command = [*(other_server or ours), "--listen", self.address, "--data-dir", str(folder)]
        self._cores = os.sched_getaffinity(0) if workers else {max(os.sched_getaffinity(0))}

    def start(self) -> None:
        self._process = subprocess.Popen(self._command, start_new_session=True, env=_environment())
        os.sched_setaffinity(self._process.pid, self._cores)
        self.channel = grpc.insecure_channel(self.address, CHANNEL_OPTIONS)
        ready, deadline = grpc.channel_ready_future(self.channel), time.monotonic() + START_SECONDS
        while not ready.done():
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise ValueError(f"the server did not start: {' '.join(self._command)}")
            time.sleep(0.01)

    def kill(self) -> None:
        self.channel.close()
        if self._process.poll() is None:
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def send(self, requests: Iterable[ClassifyAndIngestRequest]) -> None:
        for _ in IngestServiceStub(self.channel).ClassifyAndIngest(iter(requests)):
            pass

    def summarize(self, stream: str) -> int:
        (response,) = SummaryServiceStub(self.channel).GetSummary(GetSummaryRequest(stream=stream, max_items=20))
        return response.summary.post_count

    def over_http(self, method: str, body: dict[str, Any]) -> None:
        address, headers = f"http://{self.web_address}/api/{method}", {"Content-Type": "application/json"}
        request = urllib.request.Request(address, json.dumps(body).encode(), headers)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            last = response.read().splitlines()[-1]
        if last.startswith(b'{"error"'):
            raise ValueError(f"{method} failed: {last.decode()}")

    def rate(self, stream: str, count: int, send: Callable[[], object], before: int = 0) -> float:
        """Posts a second, from the first post sent to a summary that counts the last."""
        started = time.perf_counter()
        send()
        if (counted := self.summarize(stream)) != before + count:
            raise ValueError(f"the summary counts {counted:,} posts of {before + count:,}")
        return count / (time.perf_counter() - started)

    def megabytes(self) -> float:
        pages = int(Path(f"/proc/{self._process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


@contextmanager
def rig(corpus: Corpus, other_server: Sequence[str] = (), workers: int = 0) -> Iterator[Rig]:
    """A warm server, on one core unless `workers` is given."""
    with tempfile.TemporaryDirectory() as folder:
        server = Rig(Path(folder), other_server, workers)
        try:
            server.start()
            server.send(corpus.requests("warm-up", corpus.posts(10**8, 10**8 + 1000)))
            server.summarize("warm-up")
            yield server
        finally:
            server.kill()
