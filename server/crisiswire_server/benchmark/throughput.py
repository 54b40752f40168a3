"""How fast posts go in, through each interface."""

import asyncio
import json
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from queue import SimpleQueue
from xml.sax.saxutils import escape

import grpc
import numpy as np

from crisiswire import AsyncClient, Client, Post
from crisiswire.v1.ingest_pb2 import ClassifyAndIngestRequest
from crisiswire.v1.ingest_pb2_grpc import IngestServiceStub
from crisiswire_server.benchmark.corpus import Corpus
from crisiswire_server.benchmark.rig import CHANNEL_OPTIONS, ROUNDS, Row, command, paced, percentile_99, rig, seconds

COLLECTORS = 10, 100
SINGLES_A_SECOND = 200


def as_fields(post: Post) -> dict[str, str]:
    return {"id": post.id, "text": post.text, "time": post.time.isoformat() if post.time else "", "author": post.author}


def json_lines(rows: Sequence[dict[str, str]]) -> bytes:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def one_core(corpus: Corpus, size: int, baseline: Sequence[str]) -> Iterator[Row]:
    kinds = {"short": (corpus.spliced, 20), "long": (corpus.long, 50), "shuffled": (corpus.shuffled, 40)}
    with ExitStack() as stack:
        servers = [stack.enter_context(rig(corpus, each)) for each in ([(), baseline] if baseline else [()])]
        for name, (make, share) in kinds.items():
            count, rounds = size // share, []
            for turn in range(ROUNDS):
                stream = f"{name}-{turn}"
                sent = list(corpus.requests(stream, corpus.posts(turn * count, (turn + 1) * count, make)))
                rounds.append([server.rate(stream, count, partial(server.send, sent)) for server in servers])
            ours, *theirs = np.median(rounds, axis=0)
            beside = f", {ours / theirs[0]:.2f} × the baseline's {theirs[0]:,.0f}" if theirs else ""
            yield Row(f"Ingest, {name} posts", f"{ours:,.0f}/s{beside}")


def interfaces(corpus: Corpus, size: int) -> Iterator[Row]:
    counts = size // 200, size // 20
    with rig(corpus) as server, Client(server.address) as client:
        lines, feed = server.folder / "posts.jsonl", server.folder / "posts.rss"
        flags = "--server", server.address, "--language", corpus.language

        async def through_async_client(stream: str) -> None:
            async with AsyncClient(server.address) as async_client:
                await async_client.ingest(stream, posts, language=corpus.language)

        ways: dict[str, Callable[[str], object]] = {
            "raw stubs": lambda stream: server.send(corpus.requests(stream, posts)),
            "the sync SDK": lambda stream: client.ingest(stream, posts, language=corpus.language),
            "the async SDK": lambda stream: asyncio.run(through_async_client(stream)),
            "`ingest`": lambda stream: command("ingest", lines, "--stream", stream, *flags),
            "`collect`": lambda stream: command(
                "collect", "--feed", feed, "--once", "--stream", stream, "--state-dir", server.folder / stream, *flags
            ),
        }
        rates: dict[str, list[str]] = {name: [] for name in ways}
        for turn, count in enumerate(counts):
            for number, (name, way) in enumerate(ways.items(), turn * len(ways)):
                # A feed is short, and each way gets posts that the server has not seen.
                start, many = number * size, count // 10 if name == "`collect`" else count
                posts = list(corpus.posts(start, start + many))
                lines.write_bytes(json_lines([as_fields(post) for post in posts]))
                feed.write_text(_rss(posts), "utf-8")
                rates[name].append(f"{server.rate(str(start), many, partial(way, str(start))):,.0f}/s")
    for name, both in rates.items():
        small, large = (count // 10 if name == "`collect`" else count for count in counts)
        yield Row(f"Through {name}, {small:,} → {large:,} posts", " → ".join(both))


def _rss(posts: Sequence[Post]) -> str:
    texts = (escape(escape("".join(filter(str.isprintable, post.text)))) for post in posts)
    items = (
        f"<item><guid isPermaLink='false'>{post.id}</guid><description>{text}</description></item>"
        for post, text in zip(posts, texts, strict=True)
    )
    return f"<rss version='2.0'><channel><title>Load</title>{''.join(items)}</channel></rss>"


def single_posts(corpus: Corpus, size: int) -> Iterator[Row]:
    with rig(corpus) as server:
        outbox: SimpleQueue[ClassifyAndIngestRequest | None] = SimpleQueue()
        responses = IngestServiceStub(server.channel).ClassifyAndIngest(iter(outbox.get, None))
        delays = []
        for due, request in paced(corpus.requests("singles", corpus.posts(0, size // 1000), 1), SINGLES_A_SECOND):
            outbox.put(request)
            next(responses)
            # From when it was due, so that a stall counts against the posts that it held up.
            delays.append(time.perf_counter() - due)
        outbox.put(None)
        yield Row(f"Acknowledging {SINGLES_A_SECOND} single posts a second, p99", percentile_99(delays))
        for where, shared in ("one stream", True), ("a stream each", False):
            rates = []
            for collectors in COLLECTORS:
                each = max(size // 20_000, 1)
                names = [f"{where}-{collectors}-{0 if shared else index}" for index in range(collectors)]
                feeds = [
                    list(corpus.requests(name, corpus.posts(i * each, (i + 1) * each), 1))
                    for i, name in enumerate(names)
                ]
                for name in set(names):
                    server.send(corpus.requests(name, corpus.posts(10**8, 10**8 + 1)))
                taken = seconds(partial(asyncio.run, _collect(server.address, feeds)))
                rates.append(f"{collectors * each / taken:,.0f}/s")
            yield Row(f"{COLLECTORS[0]} → {COLLECTORS[1]} collectors of single posts, {where}", " → ".join(rates))


async def _collect(address: str, feeds: list[list[ClassifyAndIngestRequest]]) -> None:
    async def collector(requests: list[ClassifyAndIngestRequest]) -> None:
        async with grpc.aio.insecure_channel(address, CHANNEL_OPTIONS) as channel:
            call = IngestServiceStub(channel).ClassifyAndIngest()
            for request in requests:
                await call.write(request)
                await call.read()

    await asyncio.gather(*map(collector, feeds))


def several_cores(corpus: Corpus, size: int, cores: int) -> Iterator[Row]:
    count, names = size // 100, [f"stream-{index}" for index in range(2 * cores)]
    feeds = [list(corpus.requests(name, corpus.posts(i * count, (i + 1) * count))) for i, name in enumerate(names)]
    for workers in sorted({0, cores}):
        with rig(corpus, workers=workers) as server, ThreadPoolExecutor(len(names)) as collectors:
            sends = [partial(server.send, feed) for feed in feeds]
            started = time.perf_counter()
            list(collectors.map(server.rate, names, [count] * len(names), sends))
            rate = count * len(names) / (time.perf_counter() - started)
        yield Row(f"{len(names)} streams at once, {f'{workers} workers' if workers else 'one core'}", f"{rate:,.0f}/s")
