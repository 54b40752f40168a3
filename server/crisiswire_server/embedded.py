"""The real server on a thread of this process, for commands that need no running one."""

import asyncio
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from crisiswire_server.owner.host import HostConfig
from crisiswire_server.server import Running, ServerConfig, running


@contextmanager
def embedded(config: ServerConfig) -> Iterator[Running]:
    started: Future[Running] = Future()
    stop: Future[None] = Future()

    async def serve() -> None:
        try:
            async with running(config) as server:
                started.set_result(server)
                await asyncio.wrap_future(stop)
        except BaseException as error:
            if started.done():
                raise
            started.set_exception(error)

    thread = threading.Thread(target=lambda: asyncio.run(serve()), name="server", daemon=True)
    thread.start()
    try:
        yield started.result()
    finally:
        stop.set_result(None)
        thread.join()


@contextmanager
def private_server(host: HostConfig) -> Iterator[Running]:
    """A server that only this user can reach, whose data goes when it does. `host.location` is not used."""
    with tempfile.TemporaryDirectory(prefix="crisiswire-") as name:
        folder = Path(name)
        with embedded(ServerConfig(replace(host, location=folder, warm_up=False), folder / "grpc.sock")) as server:
            yield server
