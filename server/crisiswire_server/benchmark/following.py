"""What followers cost the stream that they follow."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import aclosing
from functools import partial

import aiohttp
import grpc

from crisiswire.v1.summary_pb2 import GetSummaryRequest
from crisiswire_server.benchmark.corpus import Corpus
from crisiswire_server.benchmark.rig import CHANNEL_OPTIONS, ROUNDS, Rig, Row, rig, seconds

STREAM = "followed"
AUDIENCES = 20, 200
FOLLOW = "/crisiswire.v1.SummaryService/GetSummary"

type Follower = Callable[[Rig], AsyncGenerator[object]]


async def _over_grpc(server: Rig) -> AsyncGenerator[object]:
    async with grpc.aio.insecure_channel(server.address, CHANNEL_OPTIONS) as channel:
        unparsed: grpc.aio.UnaryStreamMultiCallable[bytes, bytes] = channel.unary_stream(FOLLOW)
        async for summary in unparsed(GetSummaryRequest(stream=STREAM, follow=True).SerializeToString()):
            yield summary


async def _over_http(server: Rig) -> AsyncGenerator[object]:
    address, body = f"http://{server.web_address}/api/GetSummary", {"stream": STREAM, "follow": True}
    async with aiohttp.ClientSession(raise_for_status=True) as session, session.post(address, json=body) as response:
        async for chunk in response.content.iter_any():
            if chunk.endswith(b"}\n"):
                yield chunk


WAYS: dict[str, Follower] = {"gRPC": _over_grpc, "HTTP": _over_http}


def followers(corpus: Corpus, size: int) -> Iterator[Row]:
    """Equal runs of posts go to one stream, with each audience in turn and with none."""
    count, taken = size // 25, defaultdict[tuple[str, int], float](float)
    audiences = [("gRPC", 0), *((way, number) for way in WAYS for number in AUDIENCES)]
    with rig(corpus) as server:
        server.send(corpus.requests(STREAM, corpus.posts(0, count)))
        for turn, (way, number) in enumerate(audiences * ROUNDS, 1):
            requests = list(corpus.requests(STREAM, corpus.posts(turn * count, (turn + 1) * count)))
            server.summarize(STREAM)
            followed = [WAYS[way](server) for _ in range(number)]
            taken[way, number] += asyncio.run(_watched(followed, partial(server.send, requests)))
    for way in WAYS:
        shares = " → ".join(f"{taken['gRPC', 0] / taken[way, number]:.0%}" for number in AUDIENCES)
        yield Row(f"Ingest with {AUDIENCES[0]} → {AUDIENCES[1]} followers over {way}, against none", shares)


async def _watched(followers: list[AsyncGenerator[object]], work: Callable[[], object]) -> float:
    async def keep_reading(follower: AsyncGenerator[object]) -> None:
        async with aclosing(follower):
            async for _ in follower:
                pass
        raise ValueError("the server let go of a follower")

    await asyncio.gather(*map(anext, followers))
    async with asyncio.TaskGroup() as group:
        readers = [group.create_task(keep_reading(follower)) for follower in followers]
        taken = await asyncio.to_thread(seconds, work)
        for reader in readers:
            reader.cancel()
    return taken
