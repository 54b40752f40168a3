"""The standard health check. A server whose storage does not answer is not serving."""

import asyncio
from collections.abc import Iterable

import structlog
from grpc_health.v1 import health
from grpc_health.v1.health_pb2 import HealthCheckResponse

from crisiswire_server.errors import ServiceError
from crisiswire_server.storage.store import Store

CHECK_SECONDS = 1
PATIENCE_SECONDS = 3

logger = structlog.get_logger()


class Health:
    def __init__(self, store: Store, services: Iterable[str]) -> None:
        self.servicer = health.aio.HealthServicer()
        self._store, self._names, self._is_serving = store, {health.OVERALL_HEALTH, *services}, True

    async def watch(self) -> None:
        await self._announce()
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            checking = asyncio.create_task(asyncio.to_thread(self._storage_answers))
            if not (await asyncio.wait([checking], timeout=PATIENCE_SECONDS))[0]:
                await self._set(False)
            await self._set(await checking)

    def _storage_answers(self) -> bool:
        try:
            self._store.check()
        except ServiceError, OSError:
            return False
        return True

    async def _set(self, is_serving: bool) -> None:
        if is_serving != self._is_serving:
            logger.warning("storage answers again" if is_serving else "storage does not answer")
            self._is_serving = is_serving
            await self._announce()

    async def _announce(self) -> None:
        status = HealthCheckResponse.SERVING if self._is_serving else HealthCheckResponse.NOT_SERVING
        for name in self._names:
            await self.servicer.set(name, status)
