"""Reading each source, sending what is new, and only then saving the position."""

import asyncio
import random
import time
from collections.abc import Callable, Sequence
from contextlib import aclosing
from functools import partial

from crisiswire import Client, CrisiswireError, NotFoundError, PermissionDeniedError
from crisiswire.errors import DeadlineExceededError, ResourceExhaustedError, UnavailableError
from crisiswire_server.files.records import quoted

from .ledger import Ledger
from .plan import Keywords, Plan
from .progress import Progress
from .source import Batch, Source, SourceError

REPORT_SECONDS = 60
FIRST_PAUSE_SECONDS = 1.0
_LONGEST_PAUSE_SECONDS, _LONGEST_PAUSE_FOR_SERVER = 300, 15
# A connection that fails sooner has not recovered, even if it brought some posts.
_RECOVERED_SECONDS = 60
_MAY_PASS = (UnavailableError, DeadlineExceededError, ResourceExhaustedError)


class Collector:
    def __init__(self, client: Client, plan: Plan, ledger: Ledger, say: Callable[[str], object]) -> None:
        self._client, self._plan, self._ledger, self._say = client, plan, ledger, say
        self._keywords = Keywords(plan.keywords)
        self._may_erase = True
        self._once = False

    async def run(self, sources: Sequence[Source], once: bool) -> bool:
        """Until cancelled, or with `once` until each source has been read. Returns whether all could be."""
        self._once = once
        logs = [Progress(source.name, self._say) for source in sources]
        self._ledger.forget_old()
        log = Progress(self._plan.stream, self._say)
        if await self._patiently(self._stream_is_empty, log) and self._ledger.has_sent():
            log.say("the stream has none of the posts that were sent before, so each source is read afresh")
            self._ledger.clear()
        tasks = [asyncio.create_task(self._follow(*each)) for each in zip(sources, logs, strict=True)]
        reporting = asyncio.create_task(self._report(logs))
        try:
            return all(await asyncio.gather(*tasks))
        finally:
            for task in (*tasks, reporting):
                task.cancel()
            await asyncio.wait([*tasks, reporting])
            for log in logs:
                log.report()

    def _stream_is_empty(self) -> bool:
        try:
            return not self._client.get_stream(self._plan.stream).post_count
        except NotFoundError:
            return True
        except PermissionDeniedError:
            return False

    async def _report(self, logs: list[Progress]) -> None:
        while True:
            await asyncio.sleep(REPORT_SECONDS)
            for log in logs:
                log.report()
            self._ledger.forget_old()

    async def _follow(self, source: Source, log: Progress) -> bool:
        failures = 0
        while True:
            started = time.monotonic()
            try:
                async with aclosing(source.read(self._ledger.position(source.key))) as batches:
                    async for batch in batches:
                        log.up()
                        await self._deliver(source, batch, log)
                        failures *= time.monotonic() - started < _RECOVERED_SECONDS
                failures, pause = 0, self._plan.every
            except SourceError as error:
                log.down(str(error))
                pause = _pause(failures, _LONGEST_PAUSE_SECONDS)
                failures += 1
            if self._once:
                return not failures
            await asyncio.sleep(pause)

    async def _deliver(self, source: Source, batch: Batch, log: Progress) -> None:
        for note in batch.notes:
            log.say(note)
        gone = set(batch.deleted_keys)
        items = [item for item in batch.items if item.key not in gone]
        wanted = [item for item in items if not source.needs_keywords or self._keywords.admit(item.text)]
        if unsent := self._ledger.unsent(source.key, wanted):
            send = partial(self._client.ingest, self._plan.stream, unsent, language=self._plan.language)
            report = await self._patiently(send, log)
            log.stored(report.stored)
            log.counts.update({"already stored": report.already_stored, "rejected": report.rejected})
            for rejection in report.rejections:
                log.say(f"{quoted(rejection.post_id[-40:])} is rejected: {rejection.reason}")
        log.counts.update({"without a keyword": len(items) - len(wanted), "skipped": batch.skipped})
        self._ledger.deleted(batch.deleted_keys, batch.deleted_authors)
        self._ledger.acknowledged(source.key, unsent, batch.position)
        await self._erase(log)

    async def _erase(self, log: Progress) -> None:
        """What cannot be erased now stays in the ledger, for a run that can."""
        if not self._may_erase or not (due := self._ledger.to_erase()):
            return
        try:
            erase = partial(self._client.delete_posts, self._plan.stream, [post_id for _, post_id in due])
            log.counts["erased"] += await self._patiently(erase, log)
        except NotFoundError:
            pass
        except PermissionDeniedError:
            self._may_erase = False
            log.say("posts deleted at their source stay stored until the collector runs with an admin token")
            return
        self._ledger.erased(key for key, _ in due)

    async def _patiently[T](self, call: Callable[[], T], log: Progress) -> T:
        failures, log.sending_since = 0, time.monotonic()
        while True:
            try:
                result = await asyncio.to_thread(call)
            except CrisiswireError as error:
                if self._once or not isinstance(error, _MAY_PASS):
                    raise
                if not failures:
                    log.say(f"waiting for the server: {error}")
                await asyncio.sleep(_pause(failures, _LONGEST_PAUSE_FOR_SERVER))
                failures += 1
            else:
                if failures:
                    log.say("the server is back")
                log.sending_since = None
                return result


def _pause(failures: int, longest: float) -> float:
    return min(FIRST_PAUSE_SECONDS * 2.0 ** min(failures, 20), longest) * random.uniform(0.5, 1)
