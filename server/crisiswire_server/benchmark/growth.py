"""What changes as one stream grows tenfold, and as streams multiply."""

import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, count
from pathlib import Path

from crisiswire import Client, Post
from crisiswire.v1.ingest_pb2 import ClassifyAndIngestRequest
from crisiswire_server.benchmark.alerting import call_to_alert
from crisiswire_server.benchmark.corpus import Corpus
from crisiswire_server.benchmark.questions import Question, corrections, questions
from crisiswire_server.benchmark.rig import Rig, Row, command, paced, percentile_99, rig, seconds

STREAM = "long"
ARRIVALS_A_SECOND, REQUESTS_A_SECOND = 5000, 50
MOST_SAMPLES = 100


def long_stream(corpus: Corpus, size: int) -> Iterator[Row]:
    span = f"{size // 10:,} → {size:,} posts"
    with rig(corpus) as server, Client(server.address) as client:
        stream = _LongStream(corpus, server, client, size)
        small, large = (list(stream.grown_to(posts)) for posts in (size // 10, size))
    for row, later in zip(small, large, strict=True):
        table = f"milliseconds, {span}" if row.interface else f"one stream, {span}"
        yield row._replace(result=f"{row.result} → {later.result}", table=table)


class _LongStream:
    def __init__(self, corpus: Corpus, server: Rig, client: Client, size: int) -> None:
        self._corpus, self._server, self._client = corpus, server, client
        self._window, self._samples = size // 25, min(size // 400, MOST_SAMPLES)
        self._sent, self._call_numbers = 0, count()

    def grown_to(self, posts: int) -> Iterator[Row]:
        server, summarize = self._server, partial(self._server.summarize, STREAM)
        server.send(self._next(posts - self._window - self._sent))
        before, window = self._client.summary(STREAM), list(self._next(self._window))
        rate = server.rate(STREAM, self._window, partial(server.send, window), before.post_count)
        yield Row("Ingest", f"{rate:,.0f}/s")
        yield Row("Memory", f"{server.megabytes():,.0f} MB")
        yield Row("Unchanged summary, p99", percentile_99([seconds(summarize) for _ in range(self._samples)]))
        yield Row(f"Summary while {ARRIVALS_A_SECOND:,}/s arrive, p99", self._under_load())
        calls = [self._corpus.call(next(self._call_numbers), self._sent) for _ in range(self._samples)]
        yield Row("Call to alert, p99", call_to_alert(server, list(self._corpus.requests(STREAM, calls, 1))))
        yield from self._answers(before.cursor)
        with tempfile.TemporaryDirectory() as folder:
            taken = seconds(partial(command, "backup", Path(folder) / "backup", "--data-dir", server.folder))
        yield Row("Backup", f"{taken:.1f} s")
        server.kill()
        yield Row("Restart after SIGKILL, to a summary", f"{seconds(server.start) + seconds(summarize):.1f} s")

    def _next(self, posts: int, each: int = 500) -> Iterator[ClassifyAndIngestRequest]:
        start, self._sent = self._sent, self._sent + posts
        return self._corpus.requests(STREAM, self._corpus.posts(start, self._sent), each)

    def _under_load(self) -> str:
        requests = list(self._next(self._window, ARRIVALS_A_SECOND // REQUESTS_A_SECOND))
        with ThreadPoolExecutor() as background:
            feeding = background.submit(self._server.send, (each for _, each in paced(requests, REQUESTS_A_SECOND)))
            delays: list[float] = []
            while not delays or not feeding.done():
                time.sleep(0.05)
                delays.append(seconds(partial(self._server.summarize, STREAM)))
            feeding.result()
        return percentile_99(delays)

    def _answers(self, cursor: int) -> Iterator[Row]:
        server, client = self._server, self._client
        interfaces: dict[str, Callable[[Question], object]] = {
            "SDK": lambda question: question.sdk(),
            "HTTP": lambda question: server.over_http(question.method, question.body),
            "command": lambda question: command(*question.command, "--server", server.address),
        }

        def timed(interface: str, asked: dict[str, Question]) -> Iterable[Row]:
            for name, question in asked.items():
                server.send(self._next(1))  # So that no answer is one that the server remembers.
                yield Row(name, f"{1000 * seconds(partial(interfaces[interface], question)):,.0f}", interface)

        asked = questions(self._corpus, client, STREAM, self._sent, cursor)
        for interface in interfaces:
            yield from timed(interface, asked)
        for interface in interfaces:
            source = next(self._corpus.posts(self._sent, self._sent + 1))
            post = Post(source.text, f"corrected-{self._sent}", source.time, f"leaver-{self._sent}")
            server.send(self._corpus.requests(STREAM, [post]))
            yield from timed(interface, corrections(client, STREAM, post.id, post.author))


def many_streams(corpus: Corpus, size: int) -> Iterator[Row]:
    fewer, each, memory = max(size // 100_000, 1), 200, []
    with rig(corpus) as server:
        for numbers in range(fewer), range(fewer, 10 * fewer):
            feeds = (corpus.requests(f"stream-{i}", corpus.posts(i * each, (i + 1) * each)) for i in numbers)
            server.send(chain.from_iterable(feeds))
            for number in numbers:
                server.summarize(f"stream-{number}")
            memory.append(f"{server.megabytes():,.0f} MB")
    yield Row(f"Memory, {fewer:,} → {10 * fewer:,} summarized streams of {each} posts", " → ".join(memory))
