"""A front end's side of alerts: it asks the owners for what is due, sends it, and tells them how that went."""

import asyncio
import time
from contextlib import closing, suppress
from dataclasses import dataclass, field

import structlog
from grpc import StatusCode

from crisiswire_server import clock
from crisiswire_server.alerts.book import Progress
from crisiswire_server.alerts.courier import Courier
from crisiswire_server.alerts.rounds import Outcome, Parcel, Round
from crisiswire_server.api.owners import Owners
from crisiswire_server.api.turns import Turns
from crisiswire_server.errors import ServiceError
from crisiswire_server.logs import where_raised
from crisiswire_server.metrics import Metrics
from crisiswire_server.owner.host import Host
from crisiswire_server.storage.store import Store, StreamInfo

PATROL_SECONDS, PATROL_REST = 2, 30
SHORTEST_REST_SECONDS, LONGEST_REST_SECONDS = 0.02, 0.6
"""Between looks at a stream's new posts. The shortest is multiplied by the number of busy streams."""
LONGEST_PAUSE_SECONDS, DRAIN_SECONDS = 30, 2

logger = structlog.get_logger()


@dataclass
class Errand:
    """What this front end does for one stream."""

    woken: asyncio.Event = field(default_factory=asyncio.Event)
    outcomes: list[Outcome] = field(default_factory=list)
    timer: asyncio.TimerHandle | None = None
    rests_until: float = 0

    def wake_at(self, when: float) -> None:
        if not self.timer or when < self.timer.when():
            self.stop_timer()
            self.timer = asyncio.get_running_loop().call_at(when, self.woken.set)

    def stop_timer(self) -> None:
        if self.timer:
            self.timer.cancel()
            self.timer = None


class Dispatcher:
    def __init__(self, store: Store, owners: Owners, turns: Turns, metrics: Metrics) -> None:
        self._store, self._owners, self._turns, self._metrics = store, owners, turns, metrics
        self.courier = Courier()
        self._errands: dict[str, Errand] = {}
        self._loops, self._sends = set[asyncio.Task[None]](), set[asyncio.Task[None]]()

    def start(self) -> None:
        self._loops.add(asyncio.create_task(self._patrol()))

    def notice(self, stream: str) -> None:
        """The stream has changed. This costs nothing unless it has rules."""
        if errand := self._errands.get(stream):
            errand.wake_at(errand.rests_until)

    def errand(self, stream: str) -> Errand:
        if stream not in self._errands:
            self._errands[stream] = errand = Errand()
            self._loops.add(task := asyncio.create_task(self._run(stream, errand)))
            task.add_done_callback(self._loops.discard)
        return self._errands[stream]

    async def close(self) -> None:
        """What is on its way gets a moment to arrive and be noted, so that a restart seldom repeats it."""
        for task in self._loops:
            task.cancel()
        if self._sends:
            for task in (await asyncio.wait(self._sends, timeout=DRAIN_SECONDS))[1]:
                task.cancel()
        with suppress(ServiceError, TimeoutError):
            async with asyncio.timeout(DRAIN_SECONDS):
                for stream, errand in self._errands.items():
                    if errand.outcomes:
                        await self._owners.call(stream, Host.settle_alerts, stream, errand.outcomes)
        await self.courier.close()

    async def _patrol(self) -> None:
        """Finds what no call to this front end has announced: what a restart, or another front end, left to do."""
        while True:
            started = time.monotonic()
            with suppress(ServiceError):
                known, due = set(self._errands), await asyncio.to_thread(self._due_streams)
                for stream in due.keys() | (known & self._errands.keys()):
                    errand = self.errand(stream)
                    if due.get(stream, True):
                        errand.wake_at(errand.rests_until)
            await asyncio.sleep(max(PATROL_SECONDS, min(PATROL_REST * (time.monotonic() - started), 60)))

    def _due_streams(self) -> dict[str, bool]:
        return {info.name: self._is_due(info) for info in self._store.alerting()}

    def _is_due(self, info: StreamInfo) -> bool:
        """Read from the store, so that a stream with nothing to do need not be in memory."""
        try:
            with closing(self._store.log(info)) as log, log.view() as view:
                progress, next_seq = Progress.stored_in(view), view.totals().next_seq
        except Exception:
            return True
        return progress.due <= clock.now() or min(progress.calls_seq, progress.changes_seq) < next_seq

    async def _run(self, stream: str, errand: Errand) -> None:
        failures = 0
        while await errand.woken.wait():
            errand.woken.clear()
            errand.stop_timer()
            outcomes = errand.outcomes[:]
            try:
                async with self._turns.state(stream):
                    found = await self._owners.call(stream, Host.alert_round, stream, outcomes)
            except Exception as error:
                found, known = None, error if isinstance(error, ServiceError) else None
                if not known or known.code != StatusCode.NOT_FOUND:
                    reason = known.reason if known else type(error).__name__
                    logger.warning("alerts held up", stream=stream, reason=reason, at=where_raised(error))
                    passing = known and known.code == StatusCode.UNAVAILABLE
                    failures += 1
                    await asyncio.sleep(1 if passing else min(2**failures, LONGEST_PAUSE_SECONDS))
                    errand.woken.set()
                    continue
            failures = 0
            del errand.outcomes[: len(outcomes)]
            if found:
                self._act_on(found, stream, errand)
            elif not errand.woken.is_set():
                del self._errands[stream]
                return

    def _act_on(self, found: Round, stream: str, errand: Errand) -> None:
        for parcel in found.parcels:
            self._sends.add(task := asyncio.create_task(self._send(stream, errand, parcel)))
            task.add_done_callback(self._sends.discard)
        now = asyncio.get_running_loop().time()
        busy = 1 + sum(each.rests_until > now - 1 for each in self._errands.values() if each is not errand)
        rest = min(max(found.rest / clock.SECOND, SHORTEST_REST_SECONDS) * busy, LONGEST_REST_SECONDS)
        noticed, errand.rests_until = errand.timer is not None, now + rest
        errand.stop_timer()
        errand.wake_at(errand.rests_until if noticed else now + found.wait / clock.SECOND)

    async def _send(self, stream: str, errand: Errand, parcel: Parcel) -> None:
        failure = await self.courier.send(parcel)
        self._metrics.alerts.labels("failed" if failure else "delivered").inc()
        if failure:
            logger.warning("alert not delivered", stream=stream, rule=parcel.rule.name, error=failure.error)
        errand.outcomes.append(Outcome(parcel.rule.name, parcel.message.id, failure))
        errand.woken.set()
