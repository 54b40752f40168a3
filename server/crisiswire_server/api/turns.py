"""Fair use of the owners' threads."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

SCANS_AT_ONCE = 4
SCANS_FOR_A_STREAM = 2


class Turns:
    """A stream's calls wait here, in order and without a thread, so a busy stream cannot starve the rest."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._scanning: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._scans = asyncio.Semaphore(SCANS_AT_ONCE)

    def state(self, stream: str) -> asyncio.Lock:
        """For a call that uses the stream's live state throughout."""
        return self._locks.setdefault(stream, asyncio.Lock())

    @asynccontextmanager
    async def scan(self, stream: str) -> AsyncIterator[None]:
        """For a call that spends its time reading the log."""
        async with self._scanning.setdefault(stream, asyncio.Semaphore(SCANS_FOR_A_STREAM)), self._scans:
            yield
