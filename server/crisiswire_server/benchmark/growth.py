"""What changes as one stream grows tenfold, and as streams multiply."""

import tempfile
import time
import urllib.request
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import median

from crisiswire import Client, Filter
from crisiswire.v1.ingest_pb2 import ClassifyAndIngestRequest
from crisiswire_server.benchmark.corpus import PIECE, Corpus
from crisiswire_server.benchmark.rig import ROUNDS, Rig, Row, command, percentile_99, rig, seconds

STREAM = "long"
ARRIVALS_A_SECOND = 5000


def long_stream(corpus: Corpus, size: int) -> Iterator[Row]:
    tenth, readings = size // 10, []
    with rig(corpus) as server, Client(server.address) as client:
        for start, stop in (0, tenth), (tenth, size):
            server.send(corpus.requests(STREAM, corpus.posts(start, stop)))
            server.summarize(STREAM)
            reading = {"Memory": f"{server.megabytes():.0f} MB"}
            timed = _questions(corpus, server, client, stop)
            readings.append(reading | {name: f"{seconds(question):.2f} s" for name, question in timed.items()})
        for name in readings[0]:
            yield Row(f"{name}, at {tenth:,} posts → at {size:,}", f"{readings[0][name]} → {readings[1][name]}")
        yield Row(
            f"GetSummary at {size:,} while {ARRIVALS_A_SECOND:,}/s arrive, p99", _under_load(corpus, server, size)
        )
        server.kill()
        restart = seconds(server.start) + seconds(lambda: server.summarize(STREAM))
        yield Row(f"Restart after SIGKILL to first summary, at {size:,}", f"{restart:.2f} s")
        yield Row(f"Ingest rate, from {tenth:,} posts → from {size:,}", _rates_young_and_old(corpus, server, size))


def _rates_young_and_old(corpus: Corpus, old: Rig, size: int) -> str:
    """The same further posts go to the long stream and, by turns, to a short one on a fresh server."""
    tenth, rounds = size // 10, []
    for turn in range(ROUNDS):
        start = 2 * size + turn * tenth
        window = list(corpus.requests(STREAM, corpus.posts(start, start + tenth)))
        with rig(corpus) as young:
            young.send(corpus.requests(STREAM, corpus.posts(0, tenth)))
            rounds.append([s.rate(STREAM, tenth, partial(s.send, window), s.summarize(STREAM)) for s in (young, old)])
    return " → ".join(f"{median(rates):,.0f}/s" for rates in zip(*rounds, strict=True))


def _questions(corpus: Corpus, server: Rig, client: Client, posts: int) -> dict[str, Callable[[], object]]:
    pieces = Counter(piece.strip() for text in corpus.texts[:2000] for piece in PIECE.findall(text))
    word = next(piece for piece, _ in pieces.most_common() if piece.isalpha() and len(piece.encode()) > 5)
    half = Filter(start_time=corpus.time_of(posts // 4), end_time=corpus.time_of(3 * posts // 4))

    def back_up() -> None:
        with tempfile.TemporaryDirectory() as folder:
            command("backup", Path(folder) / "backup", "--data-dir", server.folder)

    return {
        "Summary of a category": lambda: client.summary(STREAM, filter=Filter(categories=["infrastructure"])),
        "Summary of half the time": lambda: client.summary(STREAM, filter=half),
        "Summary of a common word": lambda: client.summary(STREAM, filter=Filter(words=word)),
        "Search": lambda: client.count_posts(STREAM, filter=Filter(words=word)),
        "Timeline": lambda: client.timeline(STREAM),
        "The page and its briefing": lambda: _load_page(server.web_address),
        "Export as HTML": lambda: client.export(STREAM, "html"),
        "Deleting an author": lambda: client.delete_posts(STREAM, [str(posts // 2)], author=f"author{posts // 20}"),
        "Backup": back_up,
    }


def _load_page(address: str) -> None:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    opener.open(f"http://{address}/").read()
    body, headers = f'{{"stream": "{STREAM}"}}'.encode(), {"Content-Type": "application/json"}
    opener.open(urllib.request.Request(f"http://{address}/api/GetSummary", body, headers)).read()


def _under_load(corpus: Corpus, server: Rig, size: int) -> str:
    requests = list(corpus.requests(STREAM, corpus.posts(size, size + size // 10), ARRIVALS_A_SECOND // 50))

    def paced() -> Iterator[ClassifyAndIngestRequest]:
        started = time.perf_counter()
        for index, request in enumerate(requests):
            time.sleep(max(started + index / 50 - time.perf_counter(), 0))
            yield request

    server.summarize(STREAM)
    with ThreadPoolExecutor() as background:
        feeding = background.submit(server.send, paced())
        delays: list[float] = []
        while not delays or not feeding.done():
            time.sleep(0.05)
            delays.append(seconds(lambda: server.summarize(STREAM)))
        feeding.result()
    return percentile_99(delays)


def many_streams(corpus: Corpus, size: int) -> Iterator[Row]:
    names, each = [f"stream-{index}" for index in range(max(size // 1000, 1))], 200
    with rig(corpus) as server:
        feeds = (corpus.requests(name, corpus.posts(i * each, (i + 1) * each)) for i, name in enumerate(names))
        server.send(chain.from_iterable(feeds))
        for name in names:
            server.summarize(name)
        yield Row(
            f"Memory with {len(names):,} streams of {each} posts, each summarized", f"{server.megabytes():,.0f} MB"
        )
