import asyncio
import inspect
import socket
import threading
from contextlib import ExitStack, closing, suppress

import pytest

from crisiswire import AsyncClient, Client


class Awaited:
    """An AsyncClient behind blocking calls, so that one scenario runs through both clients."""

    def __init__(self, *arguments, **options):
        self._client = AsyncClient(*arguments, **options)
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def __getattr__(self, name):
        def call(*arguments, **options):
            result = getattr(self._client, name)(*arguments, **options)
            return self._each(result) if inspect.isasyncgen(result) else self._wait(result)

        return call

    def _wait(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    def _each(self, generator):
        async def step():
            return await anext(generator, None)

        while (each := self._wait(step())) is not None:
            yield each


class Relay:
    """A second address for a server, whose connections can be cut or frozen."""

    def __init__(self, target):
        host, port = target.split(":")
        self._target = host, int(port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = [self._listener]
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.frozen = False
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self, first=1):
        for each in self._sockets[first:]:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def stop(self):
        self.cut(first=0)

    def close(self):
        self.stop()
        for each in self._sockets:
            each.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, far = self._listener.accept()[0], socket.create_connection(self._target)
                self._sockets += near, far
                for ends in (near, far), (far, near):
                    threading.Thread(target=self._pump, args=ends, daemon=True).start()

    def _pump(self, source, sink):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if not self.frozen:
                    sink.sendall(data)


@pytest.fixture(params=[Client, Awaited], ids=["sync", "async"])
def connect(request):
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(closing(request.param(*arguments, **options)))


@pytest.fixture
def client(connect, server):
    return connect(server.address)


@pytest.fixture
def relay(server):
    with closing(Relay(server.address)) as relay:
        yield relay


@pytest.fixture
def vacant():
    """An address of ours at which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"
