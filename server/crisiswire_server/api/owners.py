"""Where streams' owners run."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.managers import BaseManager
from typing import Any, Concatenate, Protocol

from xxhash import xxh3_64_intdigest

from crisiswire_server.errors import unavailable
from crisiswire_server.logs import configure_logs
from crisiswire_server.owner.host import Host, HostConfig

THREADS = 16


class Owners(Protocol):
    shards: int
    """How many owners there are."""

    async def call[**Arguments, Result](
        self,
        stream: str,
        method: Callable[Concatenate[Host, Arguments], Result],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Run a method of Host on the stream's owner. An owner that cannot be reached is UNAVAILABLE."""

    async def close(self) -> None: ...


class Runner(Protocol):
    def run(self, method: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any: ...

    def close(self) -> None: ...


def shard_of(stream: str, shards: int) -> int:
    return xxh3_64_intdigest(stream.encode()) % shards


class HostRunner:
    """A Host behind one entry point, which is all that a proxy needs."""

    def __init__(self, config: HostConfig) -> None:
        self._host = Host.from_config(config)

    def run(self, method: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        return method(self._host, *args, **kwargs)

    def close(self) -> None:
        self._host.close()


class _Manager(BaseManager):
    HostRunner: Callable[[HostConfig], Runner]


_Manager.register("HostRunner", HostRunner)


class WorkerProcess:
    """A HostRunner in a process of its own, started again if it dies."""

    def __init__(self, config: HostConfig) -> None:
        self._config, self._lock = config, threading.Lock()
        self._start()

    def run(self, method: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        runner = self._runner
        try:
            return runner.run(method, args, kwargs)
        except (EOFError, OSError) as error:
            with self._lock:
                if runner is self._runner:
                    self._manager.shutdown()
                    self._start()
            raise unavailable("OWNER_LOST", "the stream's worker stopped and was started again; try again") from error

    def close(self) -> None:
        self.run(Host.close, (), {})
        self._manager.shutdown()

    def _start(self) -> None:
        # gRPC does not survive a fork.
        self._manager = _Manager(ctx=multiprocessing.get_context("spawn"))
        self._manager.start(_prepare_worker)
        self._runner = self._manager.HostRunner(self._config)


def _prepare_worker() -> None:
    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    # A signal to the whole group must leave the workers alive while the front end drains.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    configure_logs()
    threading.Thread(target=exit_with_parent, daemon=True).start()


class LocalOwners:
    """Owners on this machine: in this process, or one in each of several worker processes."""

    def __init__(self, runners: list[Runner]) -> None:
        self._runners, self.shards = runners, len(runners)
        self._threads = ThreadPoolExecutor(THREADS * len(runners), "owner")

    @classmethod
    def from_config(cls, config: HostConfig, workers: int) -> LocalOwners:
        if workers == 1:
            return cls([HostRunner(config)])
        with ThreadPoolExecutor() as starting:
            return cls(list(starting.map(WorkerProcess, [config] * workers)))

    async def call[**Arguments, Result](
        self,
        stream: str,
        method: Callable[Concatenate[Host, Arguments], Result],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        runner = self._runners[shard_of(stream, self.shards)]
        result: Result = await asyncio.get_running_loop().run_in_executor(
            self._threads, runner.run, method, args, kwargs
        )
        return result

    async def close(self) -> None:
        await asyncio.to_thread(self._threads.shutdown)
        await asyncio.gather(*(asyncio.to_thread(runner.close) for runner in self._runners))
