"""How a front end reaches the cluster's owners."""

import asyncio
import os
import pickle
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Concatenate

import ray
import structlog
from ray._raylet import GcsClient  # type: ignore[attr-defined]
from ray.exceptions import RayError

from crisiswire_server.addresses import Address
from crisiswire_server.api.owners import shard_of
from crisiswire_server.cluster.joining import attach, check_labels, hide_command_line, is_disowned, labels_of, use_token
from crisiswire_server.cluster.shards import POLL_SECONDS, Shard, find_shards
from crisiswire_server.errors import ServiceError, unavailable
from crisiswire_server.owner.host import Host, HostConfig

READY_SECONDS = 30
"""How long a new front end waits for every owner, before it serves the streams of those that are ready."""
NODE_CHECK_SECONDS = 2

logger = structlog.get_logger()


class RayOwners:
    def __init__(self, shards: list[Shard]) -> None:
        self._shards, self.shards = shards, len(shards)

    @classmethod
    async def from_cluster(cls, head: Address, token_file: Path, config: HostConfig) -> RayOwners:
        labels = labels_of(config)
        use_token(token_file)
        hide_command_line("serve")
        await asyncio.to_thread(attach, head)
        context = ray.get_runtime_context()
        check_labels(labels, context.get_node_labels())
        threading.Thread(target=_exit_with_node, args=(context.gcs_address, context.get_node_id()), daemon=True).start()
        logger.info("waiting for the cluster's owners")
        while not (shards := find_shards()):
            await asyncio.sleep(POLL_SECONDS)
        deadline = time.monotonic() + READY_SECONDS
        await asyncio.gather(*(_wait_until_ready(shard, deadline) for shard in shards))
        return cls(shards)

    async def call[**Arguments, Result](
        self,
        stream: str,
        method: Callable[Concatenate[Host, Arguments], Result],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """There is no time limit, since a replay can take long. Ray fails the call when its owner is replaced."""
        shard = self._shards[shard_of(stream, self.shards)]
        if not shard.is_running:
            raise _owner_lost()
        try:
            answer = await shard.actor.run.remote(pickle.dumps((method, args, kwargs)))
        except RayError as error:
            raise _owner_lost() from error
        result: Result = pickle.loads(answer)
        if isinstance(result, ServiceError):
            raise result
        return result

    async def close(self) -> None:
        """The owners go on."""
        ray.shutdown()


def _exit_with_node(head: str, node_id: str) -> None:
    """Otherwise a front end would outlive its cluster, and pass health checks while it refused every call."""
    gcs = GcsClient(head)
    while not is_disowned(gcs, node_id):
        time.sleep(NODE_CHECK_SECONDS)
    logger.error("this machine's node has left the cluster; start the node and this front end again")
    os._exit(1)


async def _wait_until_ready(shard: Shard, deadline: float) -> None:
    while (left := deadline - time.monotonic()) > 0:
        with suppress(RayError, TimeoutError):
            if await asyncio.wait_for(shard.actor.is_ready.remote(), left):
                return
        await asyncio.sleep(POLL_SECONDS)


def _owner_lost() -> ServiceError:
    return unavailable("OWNER_LOST", "the stream's owner is being replaced; try again")
