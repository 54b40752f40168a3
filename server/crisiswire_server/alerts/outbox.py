"""One rule's alerts, from being found to being delivered. Times are microseconds, and are passed in."""

import secrets
from collections.abc import Set
from dataclasses import dataclass, field

from google.protobuf.message import Message

from crisiswire.v1 import alert_pb2 as pb
from crisiswire.v1.post_pb2 import Place
from crisiswire.v1.summary_pb2 import CHANGE_KIND_CHANGED, CHANGE_KIND_ENDED, CHANGE_KIND_NEW, Change
from crisiswire_server.alerts.destination import Failure
from crisiswire_server.clock import SECOND, to_timestamp

MOST_LISTED, MOST_CALLS, MOST_LETTERS = 50, 10_000, 10
BURST, FEW = 10, 5
"""After a quiet spell, so many messages may go at once. More alerts than a few, waiting together, are one digest."""
PATIENCE = 3
"""Attempts after which a letter no longer holds up later ones, in case it alone is what the receiver refuses."""
LONGEST_PAUSE, KEPT_FOR = 60 * SECOND, 3 * 86_400 * SECOND
NEVER = 2**62
NOT_FROM_POSTS = {"event_id", "qualifier"}


@dataclass
class Held:
    content: bytes
    """An Alert."""
    seqs: list[int]
    """The posts that its words may come from."""

    @classmethod
    def of(cls, alert: pb.Alert, seqs: list[int] | None = None) -> Held:
        return cls(alert.SerializeToString(), seqs or [])

    @property
    def alert(self) -> pb.Alert:
        return pb.Alert.FromString(self.content)


@dataclass
class Letter:
    """A message whose content is settled. Its id is stored before it is first sent."""

    alerts: list[Held]
    made: int
    unlisted: int = 0
    unlisted_cases: list[int] = field(default_factory=list)
    id: str = field(default_factory=lambda: f"msg_{secrets.token_hex(12)}")
    attempts: int = 0
    due: int = 0
    error: str = ""

    def message(self, stream: str, rule: str) -> pb.AlertMessage:
        return pb.AlertMessage(
            id=self.id,
            stream=stream,
            rule=rule,
            create_time=to_timestamp(self.made),
            alerts=[held.alert for held in self.alerts],
            unlisted_count=self.unlisted,
            unlisted_case_ids=self.unlisted_cases,
        )


@dataclass
class Outbox:
    calls: list[int] = field(default_factory=list)
    """Cases. They are put into words when their letter is made, so a surge costs little to note."""
    others: list[Held] = field(default_factory=list)
    unlisted: int = 0
    letters: list[Letter] = field(default_factory=list)
    booked: int = 0
    """Each letter books one digest interval. This is when the last booking ends."""
    paused_until: int = 0
    delivered: int = 0
    delivered_at: int = 0
    abandoned: int = 0

    @property
    def waiting(self) -> int:
        return len(self.calls) + len(self.others) + self.unlisted

    def add_calls(self, cases: list[int]) -> None:
        every = list(dict.fromkeys([*self.calls, *cases]))
        self.calls, self.unlisted = every[:MOST_CALLS], self.unlisted + len(every[MOST_CALLS:])

    def add(self, alert: pb.Alert, seqs: list[int] | None = None) -> None:
        """A figure replaces its own earlier change, if that still waits."""
        if alert.trigger == pb.TRIGGER_FIGURE:
            about = _figure_of(alert.change)
            if earlier := next((held for held in self.others if _figure_of(held.alert.change) == about), None):
                self.others.remove(earlier)
                alert = pb.Alert.FromString(alert.SerializeToString())
                if not _rebase(alert.change, earlier.alert.change.earlier_value):
                    return
        self.others.append(Held.of(alert, seqs))
        if len(self.others) > MOST_LISTED:
            statuses = (held for held in self.others if held.alert.trigger == pb.TRIGGER_STATUS)
            self.others.remove(next(statuses, self.others[0]))
            self.unlisted += 1

    def sealing_time(self, interval: int) -> int:
        """When what waits may become a letter."""
        held_up = len(self.letters) >= MOST_LETTERS or any(letter.attempts < PATIENCE for letter in self.letters)
        return NEVER if held_up or not self.waiting else max(self.booked - (BURST - 1) * interval, self.paused_until)

    def goes_singly(self, interval: int, now: int) -> bool:
        return not self.unlisted and self.waiting <= min(FEW, BURST + (now - max(self.booked, now)) // interval)

    def seal(self, letter: Letter, interval: int) -> None:
        self.booked = max(self.booked, letter.made) + interval
        self.letters.append(letter)
        self.hurry()

    def hurry(self) -> None:
        """Older letters are tried again first, so that a receiver that has come back gets them in order."""
        for letter in self.letters:
            letter.due = 0

    def next_letter(self, now: int) -> tuple[Letter | None, int]:
        """The letter to try now, or else when there will be one."""
        soonest = NEVER
        for letter in self.letters:
            if (due := max(letter.due, self.paused_until)) <= now:
                return letter, now
            soonest = min(soonest, due)
            if letter.attempts < PATIENCE:
                break
        return None, soonest

    def settle(self, letter_id: str, failure: Failure | None, now: int) -> None:
        if not (letter := next((each for each in self.letters if each.id == letter_id), None)):
            return
        if not failure:
            self.letters.remove(letter)
            self.delivered, self.delivered_at = self.delivered + 1, now
        elif now - letter.made > KEPT_FOR and letter.attempts >= PATIENCE:
            self.letters.remove(letter)
            self.abandoned += 1
        else:
            letter.attempts, letter.error = letter.attempts + 1, failure.error
            letter.due = now + min(SECOND << min(letter.attempts - 1, 16), LONGEST_PAUSE)
            self.paused_until = now + int(failure.wait_seconds * SECOND)
            for older in self.letters[: self.letters.index(letter)]:
                older.due = letter.due

    def forget(self, seqs: Set[int]) -> None:
        """An alert that may quote an erased post still goes, with its numbers alone."""
        for held in *self.others, *(held for letter in self.letters for held in letter.alerts):
            if not seqs.isdisjoint(held.seqs):
                _clear_words(alert := held.alert)
                alert.erased = True
                held.content, held.seqs = alert.SerializeToString(), []

    def report(self) -> pb.DeliveryReport:
        return pb.DeliveryReport(
            delivered_count=self.delivered,
            deliver_time=to_timestamp(self.delivered_at) if self.delivered else None,
            waiting_count=self.waiting + sum(len(letter.alerts) + letter.unlisted for letter in self.letters),
            failing=[
                pb.FailingMessage(
                    id=letter.id,
                    create_time=to_timestamp(letter.made),
                    attempt_count=letter.attempts,
                    error=letter.error,
                    retry_time=to_timestamp(max(letter.due, self.paused_until, letter.made)),
                )
                for letter in self.letters
                if letter.error
            ],
            abandoned_count=self.abandoned,
        )


def _figure_of(change: Change) -> tuple[str, int]:
    return change.event_id, change.figure.kind


def _rebase(change: Change, known: int) -> bool:
    """Makes it a change from the value that the receiver knows. False if that leaves no change."""
    change.earlier_value = known
    if change.kind == CHANGE_KIND_ENDED:
        change.figure.value = known
        return bool(known)
    change.kind = CHANGE_KIND_CHANGED if known else CHANGE_KIND_NEW
    return change.figure.value != known


def _clear_words(message: Message) -> None:
    for each, value in message.ListFields():
        if isinstance(value, Place) or (each.type == each.TYPE_STRING and each.name not in NOT_FROM_POSTS):
            message.ClearField(each.name)
        elif isinstance(value, Message):
            _clear_words(value)
