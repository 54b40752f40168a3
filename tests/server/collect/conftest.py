import asyncio
from contextlib import asynccontextmanager, suppress

import pytest

from crisiswire import Client, NotFoundError
from crisiswire_server.collect import collector, jetstream, running
from crisiswire_server.collect.plan import Plan
from services import running_services


class Desk:
    """A stream on the shared server, and collectors for it."""

    def __init__(self, client, stream, folder):
        self.client, self.stream, self.folder, self.log = client, stream, folder, []

    async def once(self, *, once=True, tokens=None, **plan):
        plan = Plan(stream=self.stream, state_dir=str(self.folder), every=0.02, **plan)
        return await running.collect(self.client, plan, self.log.append, once=once, tokens=tokens)

    @asynccontextmanager
    async def following(self, **plan):
        self._task = asyncio.create_task(self.once(once=False, **plan))
        try:
            yield
        finally:
            self._task.cancel()
            with suppress(asyncio.CancelledError):
                await self._task

    async def until(self, condition):
        async with asyncio.timeout(60):
            while not condition():
                if (task := getattr(self, "_task", None)) and task.done() and not task.cancelled():
                    task.result()
                await asyncio.sleep(0.02)

    def posts(self):
        with suppress(NotFoundError):
            return sorted((each.post for each in self.client.posts(self.stream)), key=lambda post: post.text)
        return []

    def texts(self):
        return [post.text for post in self.posts()]

    def said(self, words):
        return [line for line in self.log if words in line]


@pytest.fixture
async def services():
    async with running_services() as running:
        yield running


@pytest.fixture
def desk(server, stream, tmp_path, monkeypatch):
    monkeypatch.setattr(collector, "FIRST_PAUSE_SECONDS", 0.02)
    monkeypatch.setattr(jetstream, "_BATCH_SECONDS", 0.02)
    with Client(server.address) as client:
        yield Desk(client, stream, tmp_path / "state")
