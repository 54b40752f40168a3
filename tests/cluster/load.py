"""Steady writers and a follower, which go on through a fault. Every post is fictional."""

import itertools
import random
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from clustering import wait_until

from crisiswire import Client, CrisiswireError
from crisiswire.v1.post_pb2 import Post
from crisiswire_server.api.owners import shard_of

SHARDS = 2
BATCH_POSTS, PAUSE_SECONDS = 20, 0.1
TEXTS = (
    "At least {n} dead after the bridge on {street} Road collapsed, police say",
    "Please help, {n} people trapped on a roof in {street} Street, need rescue",
    "Shelter open at {street} School with room for {n} families",
    "Thinking of everyone near {street} tonight, day {n}",
    "洪水已造成{n}人受伤，东街多处道路中断，救援正在进行。",
    "求救！西河小区{n}号楼有老人被困，急需救援。",
)
STREETS = "Mill", "Orchard", "Harbour", "Quarry", "Chapel", "Meadow"


def stream_on(shard):
    names = (f"test-{uuid.uuid4().hex[:8]}" for _ in itertools.count())
    return next(name for name in names if shard_of(name, SHARDS) == shard)


def fictional_posts():
    choices = random.Random(7)
    for number in itertools.count():
        text = choices.choice(TEXTS).format(n=choices.randint(2, 90), street=choices.choice(STREETS))
        author, written = f"author{choices.randrange(300)}", {"seconds": 1_700_000_000 + number}
        yield Post(id=f"p{number}", text=text, author=author, create_time=written)


class Writer:
    def __init__(self, stream, addresses):
        self.stream, self._addresses = stream, addresses
        self.sent, self.acknowledged, self.times = [], [], []

    def run(self, stop):
        with Client(self._addresses) as client:
            client.ingest(self.stream, self._paced(stop), on_result=self._note)

    @property
    def longest_pause(self):
        return max(later - earlier for earlier, later in itertools.pairwise(self.times))

    def _paced(self, stop):
        posts = fictional_posts()
        while not stop.wait(PAUSE_SECONDS):
            batch = list(itertools.islice(posts, BATCH_POSTS))
            self.sent += batch
            yield from batch

    def _note(self, post, _result):
        self.acknowledged.append(post.id)
        self.times.append(time.monotonic())


class Load:
    """A writer for each shard through each front end, and a follower of each shard."""

    def __init__(self, addresses):
        self._reader = Client(addresses)
        orders = addresses, addresses[::-1]
        self.writers = [Writer(stream_on(shard), order) for order in orders for shard in range(SHARDS)]
        self.followed = [[] for _ in range(SHARDS)]
        self._stop, self._threads = threading.Event(), ThreadPoolExecutor(3 * SHARDS)

    def wait_for_progress(self):
        """Until every writer has had an answer to a post that it sent after this call."""
        goals = [len(writer.sent) + 4 * BATCH_POSTS for writer in self.writers]
        for writer, goal, writing in zip(self.writers, goals, self._writing, strict=True):
            wait_until(lambda: len(writer.acknowledged) >= goal or (writing.done() and writing.result()))  # noqa: B023

    def _follow(self, shard):
        """A follower that fails is noticed by its never catching up."""
        with suppress(CrisiswireError):
            for summary in self._reader.follow(self.writers[shard].stream):
                self.followed[shard].append(summary)

    def _followers_are_current(self):
        pairs = zip(self.followed, self.writers, strict=False)
        return all(not seen[-1].stale and seen[-1].post_count == len(writer.sent) for seen, writer in pairs)

    def __enter__(self):
        self._writing = [self._threads.submit(writer.run, self._stop) for writer in self.writers]
        self.wait_for_progress()
        for shard in range(SHARDS):
            self._threads.submit(self._follow, shard)
        wait_until(lambda: all(self.followed))
        return self

    def __exit__(self, failure, *_):
        try:
            if not failure:
                self.wait_for_progress()
                self._stop.set()
                for writing in self._writing:
                    writing.result(120)
                wait_until(self._followers_are_current)
        finally:
            self._stop.set()
            self._reader.close()
