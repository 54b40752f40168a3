"""Alerts of calls."""

from collections.abc import Iterable

import numpy as np

from crisiswire.v1 import alert_pb2 as pb
from crisiswire.v1.case_pb2 import CASE_FLAG_FRESH_PLEA, CaseFilter
from crisiswire_engine.facts.calls.edits import Alert
from crisiswire_engine.kernel import Ints, Mask
from crisiswire_engine.text.search import containing_all
from crisiswire_server.alerts.book import Book
from crisiswire_server.alerts.outbox import Held
from crisiswire_server.cases.reading import Reader
from crisiswire_server.storage.log import OwnedLog

MOST_POST_IDS = 20


def raise_calls(book: Book, rules: Iterable[str], since: int, cases: Reader, log: OwnedLog, *, edited: bool) -> None:
    """A rule raises a case once, when it first matches: a later wording, or a person, may be what gives its place."""
    queue = cases.queue
    touched = queue.holding(np.flatnonzero(queue.rows["born"] >= since))
    if edited:
        touched |= np.isin(queue.ids, list(queue.edits.handling))
    touched &= queue.active & (queue.first_row >= 0)
    again = queue.alert == Alert.FRESH_PLEA
    raised_by = np.where(again, queue.of(queue.alert_row, "born"), queue.born)
    age = queue.of(queue.latest_row, "arrival") - queue.of(queue.latest_row, "time")
    for name in rules:
        rule = (route := book.routes[name]).rule
        wanted = touched & (raised_by >= route.first_seq) & (age <= rule.max_age.ToMicroseconds())
        wanted &= queue.urgency >= np.float32(rule.min_urgency)
        if pb.TRIGGER_CALL not in rule.triggers or not wanted.any():
            continue
        wanted &= cases.matching(
            CaseFilter(kinds=rule.kinds, place=rule.place), _naming(rule.place, wanted, cases, log)
        )
        found, new = queue.ranked(wanted), []
        ids = queue.ids[found].tolist()
        for at, case, told in zip(found.tolist(), ids, book.told(ids), strict=True):
            if name not in told or (again[at] and told[name] < raised_by[at]):
                told[name] = int(raised_by[at])
                new.append(case)
        route.outbox.add_calls(new)


def still_open(case_ids: list[int], cases: Reader) -> list[int]:
    """The most urgent first. Those that were closed or erased while they waited are left out."""
    queue = cases.queue
    wanted = np.isin(queue.ids, [queue.edits.merged.get(case, case) for case in case_ids])
    return list(queue.ids[queue.ranked(wanted & queue.active & (queue.first_row >= 0))].tolist())


def described(case_ids: list[int], cases: Reader) -> list[Held]:
    queue, held = cases.queue, []
    found = queue.ids.searchsorted(case_ids)
    for at, case in zip(found.tolist(), cases.cases(found), strict=True):
        del case.call.post_ids[MOST_POST_IDS:]
        alert = pb.Alert(trigger=pb.TRIGGER_CALL, call=case.call, fresh_plea=case.flag == CASE_FLAG_FRESH_PLEA)
        held.append(Held.of(alert, queue.rows["seq"][queue.wordings(at)].tolist()))
    return held


def _naming(place: str, among: Mask, cases: Reader, log: OwnedLog) -> Ints:
    """The posts of these cases that have the place's words."""
    if not place:
        return np.zeros(0, np.int64)
    queue = cases.queue
    posts = log.posts(queue.rows["seq"][queue.asking[among[queue.row_case[queue.asking]]]].tolist())
    texts = [post.text.encode() for post in posts]
    sizes, every = np.array(list(map(len, texts)), np.int64), np.ones(len(texts), np.bool_)
    named = containing_all(b"".join(texts), sizes, [place], every, whole=True)
    return np.array([post.seq for post in posts], np.int64)[named]
