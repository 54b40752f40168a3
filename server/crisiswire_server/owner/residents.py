"""Which streams are in memory, and who is using each."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field

from grpc import StatusCode

from crisiswire_server.errors import ServiceError
from crisiswire_server.owner.live_stream import LiveStream

MOST_OPEN = 600
IDLE_SECONDS = 600
MOST_WITH_READS = 12
"""Only the streams most lately summarized keep the posts that they read back."""

HARMLESS = {
    StatusCode.INVALID_ARGUMENT,
    StatusCode.NOT_FOUND,
    StatusCode.FAILED_PRECONDITION,
    StatusCode.RESOURCE_EXHAUSTED,
}
"""After any other error, a write may have taken effect unseen, so the stream is opened afresh from its log."""


def _is_harmless(error: Exception) -> bool:
    return isinstance(error, ServiceError) and error.code in HARMLESS


@dataclass
class Seat:
    lock: threading.Lock = field(default_factory=threading.Lock)
    stream: LiveStream | None = None
    users: int = 0
    last_used: float = 0

    def vacate(self, *, save: bool) -> None:
        stream, self.stream = self.stream, None
        if stream:
            with closing(stream.log), suppress(ServiceError):
                if save:
                    stream.catch_up()
                    stream.save()
                    stream.log.file()


class Residents:
    def __init__(self) -> None:
        self._seats: dict[str, Seat] = {}
        self._lock = threading.Lock()
        self._read_lately: deque[str] = deque()

    @contextmanager
    def seat(self, name: str) -> Iterator[Seat]:
        """Sole use of a stream's seat, whether or not the stream is in it."""
        with self._lock:
            seat = self._seats[name] = self._seats.pop(name) if name in self._seats else Seat()
            seat.users += 1
        try:
            with seat.lock:
                yield seat
        finally:
            with self._lock:
                seat.users -= 1
                seat.last_used = time.monotonic()
                if not seat.users and not seat.stream:
                    del self._seats[name]

    @contextmanager
    def using(self, name: str, open_stream: Callable[[], LiveStream]) -> Iterator[LiveStream]:
        with self.seat(name) as seat:
            seat.stream = seat.stream or open_stream()
            try:
                seat.stream.catch_up()
                yield seat.stream
            except Exception as error:
                if not _is_harmless(error):
                    seat.vacate(save=False)
                raise
        if len(self._seats) > MOST_OPEN:
            self._close(self._unused()[:1])

    @contextmanager
    def free(self, names: Sequence[str]) -> Iterator[list[LiveStream | None]]:
        """Sole use of those streams that are open and not in use. Their engines may be behind."""
        with self._lock:
            found = map(self._seats.get, names)
            seats = [seat if seat and not seat.users and seat.lock.acquire(blocking=False) else None for seat in found]
        try:
            yield [seat.stream if seat else None for seat in seats]
        except Exception as error:
            for seat in filter(None, () if _is_harmless(error) else seats):
                seat.vacate(save=False)
            raise
        finally:
            now = time.monotonic()
            for seat in filter(None, seats):
                seat.last_used = now
                seat.lock.release()

    def note_read(self, name: str) -> None:
        with self._lock:
            if name in self._read_lately:
                self._read_lately.remove(name)
            self._read_lately.append(name)
            seat = self._seats.get(self._read_lately.popleft()) if len(self._read_lately) > MOST_WITH_READS else None
        if seat and seat.lock.acquire(blocking=False):
            try:
                if seat.stream:
                    seat.stream.forget_reads()
            finally:
                seat.lock.release()

    def keeps_reads(self, name: str) -> bool:
        with self._lock:
            return name in self._read_lately

    def close_idle(self, idle_seconds: float = IDLE_SECONDS) -> None:
        self._close(self._unused(idle_seconds))

    def _unused(self, idle_seconds: float = 0) -> list[str]:
        """The longest unused first."""
        with self._lock:
            before = time.monotonic() - idle_seconds
            return [name for name, seat in self._seats.items() if not seat.users and seat.last_used <= before]

    def _close(self, names: list[str]) -> None:
        for name in names:
            with self.seat(name) as seat:
                seat.vacate(save=True)
