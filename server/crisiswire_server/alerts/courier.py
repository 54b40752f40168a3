"""One attempt to deliver a message. The libraries for it are imported only once there is one."""

import asyncio
from importlib import import_module
from typing import TYPE_CHECKING

import structlog

from crisiswire_server.alerts.destination import Destination, Failure
from crisiswire_server.alerts.rounds import Parcel
from crisiswire_server.alerts.text import finished
from crisiswire_server.logs import where_raised

if TYPE_CHECKING:
    from aiohttp import ClientSession

logger = structlog.get_logger()


class Courier:
    def __init__(self) -> None:
        self._session: ClientSession | None = None

    async def prepare(self, to: Destination) -> None:
        """Imports take long enough to be felt by ingest, so they are kept off the event loop."""
        await asyncio.to_thread(import_module, f"{__package__}.{'webhook' if to.secret else 'notifier'}")

    async def send(self, parcel: Parcel) -> Failure | None:
        to = parcel.destination
        try:
            await self.prepare(to)
            message = await asyncio.to_thread(finished, parcel.message, parcel.rule)
            if not to.secret:
                from crisiswire_server.alerts import notifier

                return await notifier.notify(to.address, message)
            from crisiswire_server.alerts import webhook

            self._session = self._session or webhook.new_session()
            return await webhook.post(self._session, to, message)
        except Exception as error:
            logger.error("alert failed", error=type(error).__name__, at=where_raised(error))
            return Failure("the server failed; its log says where")

    async def close(self) -> None:
        if self._session:
            await self._session.close()
