"""What the head does besides running Ray: it makes the owners, and has frozen ones replaced."""

import time
from typing import Any

import ray
import structlog
from ray.exceptions import RayError

from crisiswire_server.cluster.actor import FROZEN_SECONDS
from crisiswire_server.cluster.shards import Shard, create_shards

JOIN_SECONDS = 60
"""How long the head waits for the nodes that it expects. One that never comes must not keep the cluster dark."""

logger = structlog.get_logger()


class Watch:
    """Ray notices a dead process and a silent node, but not a frozen process on a healthy node."""

    def __init__(self, shard: Shard) -> None:
        self._shard, self._silent_ticks = shard, 0
        self._ping: Any = shard.actor.is_ready.remote()

    def tick(self) -> None:
        """Silence is counted in ticks, not by the clock, so a head that was itself frozen blames nobody."""
        if self._was_answered() or not self._shard.is_running:
            self._silent_ticks = 0
            return
        self._silent_ticks += 1
        if self._silent_ticks >= FROZEN_SECONDS:
            logger.warning("replacing a frozen owner", shard=self._shard.number)
            self._shard.restart()
            self._silent_ticks = 0

    def _was_answered(self) -> bool:
        if not ray.wait([self._ping], timeout=0)[0]:
            return False
        ping, self._ping = self._ping, self._shard.actor.is_ready.remote()
        try:
            ray.get(ping)
        except RayError:
            return False
        return True


class Head:
    def __init__(self, nodes: int, shards: int | None) -> None:
        self._nodes, self._shards = nodes, shards
        self._deadline = time.monotonic() + JOIN_SECONDS
        self._watches: list[Watch] = []

    def tick(self) -> None:
        """To be called once a second."""
        if not self._watches:
            self._start_owners()
        for watch in self._watches:
            watch.tick()

    def _start_owners(self) -> None:
        nodes = [node for node in ray.nodes() if node["Alive"]]
        if len(nodes) >= self._nodes or time.monotonic() > self._deadline:
            count = self._shards or int(sum(node["Resources"]["CPU"] for node in nodes))
            self._watches = [Watch(shard) for shard in create_shards(count)]
            logger.info("owners started", shards=count, nodes=len(nodes), expected_nodes=self._nodes)
