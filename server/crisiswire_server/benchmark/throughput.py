"""How fast posts go in, through each interface."""

import asyncio
import json
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from queue import SimpleQueue

import grpc
import numpy as np

from crisiswire import AsyncClient, Client, Post
from crisiswire.v1.ingest_pb2 import ClassifyAndIngestRequest
from crisiswire.v1.ingest_pb2_grpc import IngestServiceStub
from crisiswire_server.benchmark.corpus import Corpus
from crisiswire_server.benchmark.rig import CHANNEL_OPTIONS, ROUNDS, Row, command, percentile_99, rig, seconds

COLLECTORS = 100
SINGLES_A_SECOND = 200


def as_fields(post: Post) -> dict[str, str]:
    return {"id": post.id, "text": post.text, "time": post.time.isoformat() if post.time else "", "author": post.author}


def one_core(corpus: Corpus, size: int, baseline: Sequence[str]) -> Iterator[Row]:
    kinds = (
        ("short", corpus.spliced, size // 10),
        ("long", corpus.long, size // 50),
        ("shuffled", corpus.shuffled, size // 20),
    )
    batches = {name: (count, list(corpus.requests(name, corpus.posts(0, count, make)))) for name, make, count in kinds}

    def rates(other_server: Sequence[str]) -> list[float]:
        with rig(corpus, other_server) as server:
            return [server.rate(name, count, partial(server.send, sent)) for name, (count, sent) in batches.items()]

    servers = [(), baseline] if baseline else [()]
    medians = np.median([[rates(server) for server in servers] for _ in range(ROUNDS)], axis=0)
    for name, (ours, *theirs) in zip(batches, medians.T, strict=True):
        beside = f", {ours / theirs[0]:.2f} × the baseline's {theirs[0]:,.0f}" if theirs else ""
        yield Row(f"Ingest on one core, {name} posts", f"{ours:,.0f}/s{beside}")


def interfaces(corpus: Corpus, size: int) -> Iterator[Row]:
    posts = list(corpus.posts(0, size // 5))
    with rig(corpus) as server, Client(server.address) as client:
        file = server.folder / "posts.jsonl"
        file.write_text("".join(json.dumps(as_fields(post), ensure_ascii=False) + "\n" for post in posts), "utf-8")

        async def through_async_client(stream: str) -> None:
            async with AsyncClient(server.address) as async_client:
                await async_client.ingest(stream, posts, language=corpus.language)

        ways: dict[str, Callable[[str], object]] = {
            "raw stubs": lambda stream: server.send(corpus.requests(stream, posts)),
            "the sync SDK": lambda stream: client.ingest(stream, posts, language=corpus.language),
            "the async SDK": lambda stream: asyncio.run(through_async_client(stream)),
            "`crisiswire ingest`": lambda stream: command(
                "ingest", file, "--stream", stream, "--server", server.address, "--language", corpus.language
            ),
        }
        rounds = [
            [server.rate(f"{name} {turn}", len(posts), partial(way, f"{name} {turn}")) for name, way in ways.items()]
            for turn in range(ROUNDS)
        ]
    rates = dict(zip(ways, np.median(rounds, axis=0), strict=True))
    for name, rate in rates.items():
        yield Row(f"Ingest through {name}", f"{rate:,.0f}/s, {rate / rates['raw stubs']:.0%}")


def single_posts(corpus: Corpus, size: int) -> Iterator[Row]:
    with rig(corpus) as server:
        outbox: SimpleQueue[ClassifyAndIngestRequest | None] = SimpleQueue()
        responses = IngestServiceStub(server.channel).ClassifyAndIngest(iter(outbox.get, None))
        started, delays = time.perf_counter(), []
        for index, request in enumerate(corpus.requests("singles", corpus.posts(0, size // 500), 1)):
            due = started + index / SINGLES_A_SECOND
            time.sleep(max(due - time.perf_counter(), 0))
            outbox.put(request)
            next(responses)
            # From when it was due, so that a stall counts against the posts that it held up.
            delays.append(time.perf_counter() - due)
        outbox.put(None)
        yield Row(f"Acknowledgement of single posts at {SINGLES_A_SECOND}/s, p99", percentile_99(delays))
        for streams in 1, COLLECTORS:
            each = max(size // 100 // COLLECTORS, 1)
            names = [f"collected-{streams}-{index % streams}" for index in range(COLLECTORS)]
            feeds = [
                list(corpus.requests(name, corpus.posts(i * each, (i + 1) * each), 1)) for i, name in enumerate(names)
            ]
            for name in set(names):
                server.send(corpus.requests(name, corpus.posts(10**8, 10**8 + 1)))
            taken = seconds(partial(asyncio.run, _collect(server.address, feeds)))
            where = "into one stream" if streams == 1 else "each into its own stream"
            yield Row(f"{COLLECTORS} collectors, one post a request, {where}", f"{COLLECTORS * each / taken:,.0f}/s")


async def _collect(address: str, feeds: list[list[ClassifyAndIngestRequest]]) -> None:
    async def collector(requests: list[ClassifyAndIngestRequest]) -> None:
        async with grpc.aio.insecure_channel(address, CHANNEL_OPTIONS) as channel:
            call = IngestServiceStub(channel).ClassifyAndIngest()
            for request in requests:
                await call.write(request)
                await call.read()

    await asyncio.gather(*map(collector, feeds))


def several_cores(corpus: Corpus, size: int, cores: int) -> Iterator[Row]:
    count, names = size // 40, [f"stream-{index}" for index in range(4 * cores)]
    feeds = [list(corpus.requests(name, corpus.posts(i * count, (i + 1) * count))) for i, name in enumerate(names)]
    for workers in sorted({0, cores}):
        with rig(corpus, workers=workers) as server, ThreadPoolExecutor(len(names)) as collectors:
            sends = [partial(server.send, feed) for feed in feeds]
            started = time.perf_counter()
            list(collectors.map(server.rate, names, [count] * len(names), sends))
            rate = count * len(names) / (time.perf_counter() - started)
        yield Row(f"{len(names)} streams at once, {f'{workers} workers' if workers else 'one core'}", f"{rate:,.0f}/s")
