"""Streams that share commits end as they would have alone. Every post is fictional."""

import asyncio
import random
from contextlib import closing

import pytest

import fiction
from crisiswire import AsyncClient, Client
from crisiswire.v1.ingest_pb2 import ClassifyAndIngestRequest
from crisiswire.v1.post_pb2 import LANGUAGE_CHINESE, LANGUAGE_ENGLISH, Post
from crisiswire.v1.summary_pb2 import GetSummaryRequest
from crisiswire_server.owner import together
from crisiswire_server.owner.host import Host, HostConfig
from serving import ServerProcess

LANGUAGES = {"any": 0, "also any": 0, "english": LANGUAGE_ENGLISH, "chinese": LANGUAGE_CHINESE}


def host_at(folder):
    return Host.from_config(HostConfig(folder, warm_up=False))


def test_shared_commits_give_the_answers_and_summaries_of_separate_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(together, "MOST_UNFILED", 12)
    chance, shared = random.Random(1), 0
    posts = [
        Post(id=post.id, text=post.text, author=post.author, create_time=post.time, link=f"https://x.example/{post.id}")
        for post in fiction.mixed(200)
    ]
    posts += [Post(text=" ")] * 20
    with closing(host_at(tmp_path / "alone")) as alone, closing(host_at(tmp_path / "together")) as host:
        for turn in range(25):
            runs = [
                [ClassifyAndIngestRequest(stream=name, language=language, posts=chance.choices(posts, k=2))]
                for name, language in LANGUAGES.items()
            ]
            for requests, answer in zip(runs, host.ingest_together(runs), strict=True):
                shared += answer is not None
                assert (answer or host.ingest(requests)) == alone.ingest(requests)
            if turn == 12:
                assert host.summary(GetSummaryRequest(stream="any")) == alone.summary(GetSummaryRequest(stream="any"))
        assert 30 < shared < 90
        with closing(host_at(tmp_path / "together")) as after_a_crash:
            for name in LANGUAGES:
                request = GetSummaryRequest(stream=name)
                assert host.summary(request) == after_a_crash.summary(request) == alone.summary(request)


def test_a_request_in_the_wrong_language_is_left_to_be_refused(tmp_path):
    with closing(host_at(tmp_path)) as host:
        host.ingest([ClassifyAndIngestRequest(stream="s", language=LANGUAGE_ENGLISH)])
        request = ClassifyAndIngestRequest(stream="s", language=LANGUAGE_CHINESE, posts=[Post(text="Road closed")])
        assert host.ingest_together([[request]]) == [None]


@pytest.mark.slow
async def test_what_many_collectors_were_told_is_stored_outlasts_sigkill(tmp_path):
    async def collect(client, name):
        for number in range(20):
            await client.ingest(name, [f"Road {number} to {name} is closed"])

    names = [f"town{number}" for number in range(12)]
    with ServerProcess(tmp_path, "--workers", 2) as server:
        async with AsyncClient(server.address) as client:
            await asyncio.gather(*(collect(client, name) for name in names))
        server.kill()
        assert b"is closed" in (tmp_path / "tray.db-wal").read_bytes()
        server.start()
        with Client(server.address) as client:
            assert [stream.post_count for stream in client.streams()] == [20] * len(names)
            assert [client.summary(name).post_count for name in names] == [20] * len(names)
