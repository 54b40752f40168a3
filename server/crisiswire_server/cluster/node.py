"""Ray's processes on one machine. This uses Ray's private `Node`, which is why Ray's version is pinned."""

import multiprocessing
import os
import shutil
import socket
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import structlog
from ray._private.node import Node
from ray._private.parameter import RayParams
from ray.exceptions import AuthenticationError

from crisiswire_server.addresses import Address, check_free
from crisiswire_server.cluster.actor import CONFIG_VARIABLE
from crisiswire_server.cluster.joining import check_labels, check_reachable, explained, is_disowned, labels_of
from crisiswire_server.owner.host import Host, HostConfig

OBJECT_STORE_BYTES = 80 << 20
"""About the least that Ray allows. Calls do not use it."""
INLINE_BYTES = 256 << 20

SYSTEM_CONFIG = {
    # A node that refuses connections is dead after about 4 s, and a silent one after about 12.
    "health_check_period_ms": 1000,
    "health_check_timeout_ms": 2000,
    "health_check_failure_threshold": 4,
    "kill_worker_timeout_milliseconds": 500,
    # Posts go straight to their owner, and never into the object store, which can spill to disk.
    "max_direct_call_object_size": INLINE_BYTES,
    "task_rpc_inlined_bytes_limit": INLINE_BYTES,
    "enable_worker_prestart": False,
    "prestart_worker_first_driver": False,
    "enable_metrics_collection": False,
    "task_events_report_interval_ms": 0,
}

logger = structlog.get_logger()


@dataclass(frozen=True)
class NodeConfig:
    host: HostConfig
    head: Address
    ip: str
    """The address at which other nodes reach this one."""
    is_head: bool


class QuietNode(Node):  # type: ignore[misc]
    def start_api_server(self, **_: Any) -> None:
        """Ray would start this even with the dashboard and usage reports off, and it probes cloud metadata services."""

    def start_ray_processes(self) -> None:
        """A node that differs from the head must be refused before it can be given an owner."""
        for other in self.get_gcs_client().get_all_node_info().values():
            if other.is_head_node:
                check_labels(self._ray_params.labels, other.labels)
        super().start_ray_processes()

    def check(self) -> None:
        for name, _ in self.dead_processes():
            raise ValueError(f"Ray's {name} has stopped, so this node has too; its logs are in {self._logs_dir}")
        if is_disowned(self.get_gcs_client(), self.node_id):
            raise ValueError("the head has restarted, or has given this node up for dead; start the node again")


@contextmanager
def running_node(config: NodeConfig) -> Iterator[QuietNode]:
    """For the main thread: Ray's processes end with the thread that started them."""
    ip, labels = _own_ip(config.ip), labels_of(config.host)
    if config.is_head:
        check_free(Address(ip, config.head.port), "--listen")
    else:
        check_reachable(config.head)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as apart:
        apart.submit(_rehearse, config.host).result()
    # Owners inherit this, so the database's URL is never sent through Ray.
    os.environ[CONFIG_VARIABLE] = msgspec.json.encode(config.host, enc_hook=str).decode()
    # Ray opens its folders to every user, so they go inside one that is closed.
    folder = Path(tempfile.mkdtemp(prefix="crisiswire-"))
    parameters = RayParams(
        node_ip_address=ip,
        gcs_address=None if config.is_head else str(config.head),
        gcs_server_port=config.head.port if config.is_head else None,
        labels=labels,
        temp_dir=str(folder / "ray"),
        object_store_memory=OBJECT_STORE_BYTES,
        # On finding a TPU, Ray would ask the cloud's metadata service about it.
        resources={"TPU": 0},
        num_gpus=0,
        no_monitor=True,
        include_log_monitor=False,
        dashboard_agent_listen_port=0,
        _system_config=dict(SYSTEM_CONFIG) if config.is_head else None,
    )
    try:
        node = QuietNode(parameters, head=config.is_head, shutdown_at_exit=False)
    except (AuthenticationError, RuntimeError, ValueError) as refusal:
        shutil.rmtree(folder)
        raise explained(refusal, config.head) from None
    logger.info("node started", node=node.node_id, head=node.gcs_address, logs=node.get_logs_dir_path())
    try:
        yield node
    finally:
        node.kill_all_processes(check_alive=False, allow_graceful=True, wait=True)
    shutil.rmtree(folder, ignore_errors=True)


def _rehearse(config: HostConfig) -> None:
    """A model that cannot be loaded shows now, and kernels are compiled now, rather than during a failover."""
    Host.from_config(config).close()


def _own_ip(host: str) -> str:
    try:
        with socket.create_server((host, 0)) as probe:
            ip: str = probe.getsockname()[0]
    except OSError:
        raise ValueError(f"{host} is not an IPv4 address of this machine") from None
    if ip == "0.0.0.0":
        raise ValueError("other nodes cannot reach 0.0.0.0; give this machine's own address")
    if ip != "127.0.0.1" and Address(ip, 0).is_loopback:
        raise ValueError(f"Ray would listen on every interface for {ip}; the only loopback that it knows is 127.0.0.1")
    return ip
