"""The cluster's owners, as named actors. The head makes them, and everyone else finds them by name."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import ray
from ray._private.state import actors
from ray.core.generated.gcs_pb2 import ActorTableData
from ray.exceptions import RayError

from crisiswire_server.cluster.actor import Owner

OWNERS_PER_CORE = 4
"""The most that Ray puts on a node. Beyond one a core, the room is for the owners of nodes that have died."""
THREADS = 32
POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Placement:
    state: str
    node: str
    ip: str
    pid: int


@dataclass(frozen=True)
class Shard:
    number: int
    actor: Any

    @property
    def is_running(self) -> bool:
        """As Ray last told this process. Ray starts telling it with its first call to the actor."""
        return bool(self.actor._get_local_state() == ActorTableData.ALIVE)

    def placement(self) -> Placement:
        found = actors(self.actor._actor_id.hex())
        return Placement(found["State"], found["Address"]["NodeID"], found["Address"]["IPAddress"], found["Pid"])

    def is_ready(self, timeout: float = 2) -> bool:
        try:
            return bool(ray.get(self.actor.is_ready.remote(), timeout=timeout))
        except RayError:
            return False

    def restart(self) -> None:
        ray.kill(self.actor, no_restart=False)


def create_shards(count: int) -> list[Shard]:
    owner = ray.remote(
        lifetime="detached",
        max_restarts=-1,
        num_cpus=1 / OWNERS_PER_CORE,
        scheduling_strategy="SPREAD",
        max_concurrency=THREADS,
        concurrency_groups={"pings": 1},
    )(Owner)
    return [Shard(number, owner.options(name=_name(number, count)).remote()) for number in range(count)]


def find_shards() -> list[Shard]:
    """None until the head has made them all. Each name holds their number, so all callers divide the streams alike."""
    names = ray.util.list_named_actors()
    count = len(names)
    if set(names) != {_name(number, count) for number in range(count)}:
        return []
    return [Shard(number, ray.get_actor(_name(number, count))) for number in range(count)]


def respread(shards: list[Shard]) -> Iterator[Shard]:
    """Restart the owners one after another. Ray deals them out to the nodes in turn."""
    for shard in shards:
        before = shard.placement()
        shard.restart()
        while shard.placement() == before or not shard.is_ready():
            time.sleep(POLL_SECONDS)
        yield shard


def _name(number: int, count: int) -> str:
    return f"owner-{number}-of-{count}"
