"""The owner of one shard of the streams, as a Ray actor."""

import os
import pickle
import threading
import time
from pathlib import Path

import msgspec
import ray
import structlog
from grpc import StatusCode

from crisiswire_server.api.owners import HostRunner
from crisiswire_server.errors import ServiceError, unavailable
from crisiswire_server.logs import configure_logs, where_raised
from crisiswire_server.owner.host import HostConfig

CONFIG_VARIABLE = "CRISISWIRE_OWNER_CONFIG"
FROZEN_SECONDS = 10

logger = structlog.get_logger()


class Owner:
    def __init__(self) -> None:
        """Nothing here may fail or take long: Ray never restarts an actor whose constructor raised."""
        configure_logs()
        self._runner: HostRunner | None = None
        self._last_awake = time.monotonic()
        for task in self._load, self._keep_time:
            threading.Thread(target=task, daemon=True).start()

    @ray.method(concurrency_group="pings")  # type: ignore[untyped-decorator]
    def is_ready(self) -> bool:
        """This has a thread of its own, so slow calls do not make the owner look frozen."""
        return self._runner is not None

    def run(self, call: bytes) -> bytes:
        """Errors are returned, not raised: Ray would record their messages, which can quote a post."""
        self._exit_if_woken()
        try:
            if not self._runner:
                raise unavailable("OWNER_STARTING", "the stream's owner is starting; try again")
            return pickle.dumps(self._runner.run(*pickle.loads(call)))
        except ServiceError as error:
            return pickle.dumps(error)
        except Exception as error:
            logger.error("call failed", error=type(error).__name__, at=where_raised(error))
            return pickle.dumps(ServiceError(StatusCode.INTERNAL, "INTERNAL", "the owner failed; its log says where"))

    def _load(self) -> None:
        fields = msgspec.json.decode(os.environ[CONFIG_VARIABLE])
        config = HostConfig(**fields | {"classifier_files": tuple(map(Path, fields["classifier_files"]))})
        while not self._runner:
            try:
                self._runner = HostRunner(config)
            except Exception as error:
                logger.error("owner cannot start yet", error=str(error), at=where_raised(error))
                time.sleep(1)

    def _keep_time(self) -> None:
        while True:
            time.sleep(0.5)
            self._exit_if_woken()
            self._last_awake = time.monotonic()

    def _exit_if_woken(self) -> None:
        """After a long freeze it may have a successor, and its callers have given up on the calls that it still holds.

        The store would refuse its appends, but not its claiming a stream afresh, or deleting one.
        """
        if time.monotonic() - self._last_awake > FROZEN_SECONDS:
            os._exit(1)
