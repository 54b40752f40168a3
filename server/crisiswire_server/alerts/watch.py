"""The owner's side of a stream's alerts. It looks for news only when asked, so ingest never waits on a receiver."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import NamedTuple

import structlog

from crisiswire.limits import MAX_ALERT_RULES
from crisiswire.v1 import alert_pb2 as pb
from crisiswire_server import clock
from crisiswire_server.alerts import calls, silence
from crisiswire_server.alerts.book import Book, Progress, Route
from crisiswire_server.alerts.changes import TRIGGERS, Changes
from crisiswire_server.alerts.destination import TIMEOUT_SECONDS, Destination
from crisiswire_server.alerts.outbox import MOST_LISTED, NEVER, Letter
from crisiswire_server.alerts.rounds import Outcome, Parcel, Round
from crisiswire_server.alerts.rules import completed
from crisiswire_server.cases.desk import Desk
from crisiswire_server.clock import SECOND
from crisiswire_server.errors import ServiceError, invalid, not_found, over_limit
from crisiswire_server.logs import where_raised
from crisiswire_server.storage.log import OwnedLog

LEASE = (TIMEOUT_SECONDS + 5) * SECOND
"""A letter that a front end took is handed out again after this long, in case the front end has died."""
SAVE_EVERY = 2 * SECOND
"""Progress that found nothing is saved no more often. After a crash, those posts are looked at again."""

logger = structlog.get_logger()


class Lease(NamedTuple):
    letter: str
    until: int


@dataclass
class Pace:
    """Work is followed by a rest several times as long, which bounds what it takes from ingest."""

    times: int
    longest: float
    credit: float = 0
    """Seconds of rest that can be saved up, so that one slow look does not delay the next."""
    until: int = 0
    seen: tuple[int, int] = (-1, -1)
    """The next post, and the count of edits, when it last worked."""

    @contextmanager
    def working(self, version: tuple[int, int]) -> Iterator[None]:
        started = time.thread_time()
        yield
        rest, now = self.times * (time.thread_time() - started) * SECOND, clock.now()
        rested = max(self.until, now - self.credit * SECOND)
        self.seen, self.until = version, int(min(rested + rest, now + self.longest * SECOND))


class Watch:
    """For one thread at a time. `edits` is the stream's count of marks, erasures and changes to cases."""

    def __init__(self, stream: str, log: OwnedLog, desk: Desk, changes: Changes) -> None:
        self._stream, self._log, self._desk, self._changes = stream, log, desk, changes
        self.book = Book(log)
        self._calls_pace, self._changes_pace = Pace(15, 0.6), Pace(30, 15, credit=8)
        self._leases: dict[str, Lease] = {}
        self._saved_at = self._due = 0

    def set_rule(self, edits: int, request: pb.SetAlertRuleRequest, destination: Destination | None) -> pb.AlertRule:
        book, given, now, next_seq = self.book, request.rule, clock.now(), self._log.next_seq
        old = book.routes.get(given.name)
        if not old and len(book.routes) >= MAX_ALERT_RULES:
            raise over_limit(f"the stream has its limit of {MAX_ALERT_RULES} rules; delete one first")
        if not (destination := destination or (old.destination.signed_with(request.secret) if old else None)):
            raise invalid(f"there is no rule {given.name!r} yet, so give its destination")
        rule = completed(given, destination.service, is_webhook=bool(destination.secret))
        with book.changing():
            if not book.routes:
                book.progress = Progress(next_seq, next_seq)
            self._look_for_calls(edits)
            self._look_for_changes(edits, now, regardless=True)
            route = book.routes[rule.name] = old or Route(b"", destination, next_seq)
            route.content, route.destination = rule.SerializeToString(), destination
            route.heard = {source: route.heard.get(source, now) for source in silence.sources_of(rule)}
            route.silent = [source for source in route.silent if source in route.heard]
            route.outbox.paused_until = route.outbox.booked = book.progress.due = 0
            route.outbox.hurry()
            if request.catch_up:
                route.first_seq = 0
                calls.raise_calls(book, [rule.name], 0, self._desk.reader(), self._log, edited=False)
            book.save()
        return rule

    def delete_rule(self, name: str) -> None:
        with self.book.changing():
            if not self.book.routes.pop(name, None):
                raise not_found("rule", name)
            self.book.save()
        self._leases.pop(name, None)

    def round(self, edits: int, outcomes: Sequence[Outcome]) -> Round | None:
        """Takes how the last parcels fared, and gives the next. None if the stream has no rules."""
        book, now = self.book, clock.now()
        if not book.routes:
            return None
        with book.changing():
            self._settle(outcomes, now)
            if now >= self._calls_pace.until or any(silence.deadline(each) <= now for each in book.routes.values()):
                self._look_for_calls(edits)
            # Changes take longest to find, so what is ready goes first.
            if not (parcels := self._parcels(now)) and now >= self._changes_pace.until:
                self._look_for_changes(edits, now)
                parcels = self._parcels(now)
            if saving := bool(parcels or outcomes) or now >= self._saved_at + SAVE_EVERY:
                book.save()
                self._saved_at = now
        self._leases |= {parcel.rule.name: Lease(parcel.message.id, now + LEASE) for parcel in parcels}
        behind = (pace for pace in (self._calls_pace, self._changes_pace) if pace.seen != (self._log.next_seq, edits))
        dues = [self._due, *(pace.until for pace in behind), *(lease.until for lease in self._leases.values())]
        due, now = min(*dues, NEVER if saving else self._saved_at + SAVE_EVERY), clock.now()
        return Round(parcels, due - now, self._calls_pace.until - now)

    def settle(self, outcomes: Sequence[Outcome]) -> None:
        with self.book.changing():
            self._settle(outcomes, clock.now())
            self.book.progress.due = 0
            self.book.save()

    def _settle(self, outcomes: Sequence[Outcome], now: int) -> None:
        for name, letter, failure in outcomes:
            if route := self.book.routes.get(name):
                route.outbox.settle(letter, failure, now)
            if name in self._leases and self._leases[name].letter == letter:
                del self._leases[name]

    def _look_for_calls(self, edits: int) -> None:
        book, pace, next_seq = self.book, self._calls_pace, self._log.next_seq
        if pace.seen == (next_seq, edits) and book.progress.calls_seq == next_seq:
            return
        since = book.progress.calls_seq
        edited = pace.seen[1] != edits
        with pace.working((next_seq, edits)):
            if self._wants(pb.TRIGGER_CALL):
                calls.raise_calls(book, book.routes, since, self._desk.reader(), self._log, edited=edited)
            if sources := {source for route in book.routes.values() for source in route.heard}:
                with self._log.view() as view:
                    silence.hear(book.routes.values(), silence.last_arrivals(view, since, sources))
            book.progress.calls_seq = next_seq

    def _look_for_changes(self, edits: int, now: int, *, regardless: bool = False) -> None:
        book, pace, next_seq = self.book, self._changes_pace, self._log.next_seq
        if pace.seen == (next_seq, edits) and book.progress.changes_seq == next_seq and not regardless:
            return
        wanted, progress = regardless or any(map(self._wants, TRIGGERS.values())), deepcopy(book.progress)
        try:
            with pace.working((next_seq, edits)):
                found = list(self._changes.since(progress, now, edited=pace.seen[1] != edits)) if wanted else []
        except ServiceError:
            raise
        except Exception as error:
            # Calls must go on, whatever a post does to the reading of other facts.
            logger.error("changes not read", stream=self._stream, error=type(error).__name__, at=where_raised(error))
            pace.until = now + int(pace.longest * SECOND)
            return
        book.progress = replace(progress, changes_seq=next_seq)
        for route in book.routes.values():
            rule = route.rule
            for alert, seqs, age in found:
                if alert.trigger in rule.triggers and age <= rule.max_age.ToMicroseconds():
                    route.outbox.add(alert, seqs)

    def _wants(self, trigger: int) -> bool:
        return any(trigger in route.rule.triggers for route in self.book.routes.values())

    def _parcels(self, now: int) -> list[Parcel]:
        """A rule has one letter on its way at a time. Also notes when there will be more to do."""
        self._leases = {name: lease for name, lease in self._leases.items() if lease.until > now}
        parcels, dues = [], [NEVER]
        for name, route in self.book.routes.items():
            silence.raise_silences(route, now)
            dues.append(silence.deadline(route))
            if name in self._leases:
                continue
            outbox, interval = route.outbox, route.rule.digest_interval.ToMicroseconds()
            if outbox.sealing_time(interval) <= now and (sealed := self._letter(route, interval, now)):
                outbox.seal(sealed, interval)
            letter, due = outbox.next_letter(now)
            if letter:
                parcels.append(Parcel(letter.message(self._stream, name), route.rule, route.destination))
            else:
                dues += due, outbox.sealing_time(interval)
        self._due = min(dues)
        self.book.progress.due = 0 if parcels or self._leases else self._due
        return parcels

    def _letter(self, route: Route, interval: int, now: int) -> Letter | None:
        """Takes the most urgent alert that waits, or all of them as a digest."""
        outbox = route.outbox
        if outbox.calls:
            outbox.calls = calls.still_open(outbox.calls, self._desk.reader())
        if not outbox.waiting:
            return None
        if outbox.goes_singly(interval, now):
            one = calls.described([outbox.calls.pop(0)], self._desk.reader()) if outbox.calls else []
            return Letter(one or [outbox.others.pop(0)], now)
        listed, rest = outbox.calls[:MOST_LISTED], outbox.calls[MOST_LISTED:]
        alerts = calls.described(listed, self._desk.reader()) if listed else []
        letter = Letter([*alerts, *outbox.others], now, outbox.unlisted + len(rest), rest)
        outbox.calls, outbox.others, outbox.unlisted = [], [], 0
        return letter
