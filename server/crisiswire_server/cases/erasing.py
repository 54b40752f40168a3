"""What erasing posts does to cases."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from difflib import SequenceMatcher

import numpy as np
from msgspec import structs

from crisiswire_engine.facts.calls.queue import Queue
from crisiswire_engine.facts.calls.wordings import position_in
from crisiswire_engine.kernel import Ints
from crisiswire_engine.posts import Fetch
from crisiswire_server.cases.book import Book, Change

QUOTED_BYTES = 24
ERASED = "[erased]"


@contextmanager
def erasing(seqs: Sequence[int], queue: Queue, book: Book, fetch: Fetch) -> Iterator[None]:
    """Goes around the deletion. What must outlast the posts is written first, so a crash between loses nothing.

    A case that loses its last post goes too, with its history, unless somebody is still working on it.
    """
    gone = np.array(seqs, np.int64)
    left = _remaining_posts(queue, gone)
    book.write(_without_quotes(gone, queue, book, fetch), _heirs(queue, left, book))
    yield
    emptied = ~queue.holding(np.flatnonzero(left >= 0))
    worked_on = queue.active & np.isin(queue.ids, list(book.edits.handling))
    erased = [change for case in queue.ids[emptied & ~worked_on].tolist() for change in book.history(case)]
    book.write((), dict.fromkeys(book.edits.pins.keys() & seqs, 0), erased)


def _remaining_posts(queue: Queue, gone: Ints) -> Ints:
    """For each wording, its earliest post that is to remain, or -1."""
    copies = np.flatnonzero(~np.isin(queue.copies["seq"], gone))
    heirs = np.append(queue.copies["seq"][copies], -1)[position_in(queue.copy_row[copies], np.arange(len(queue.rows)))]
    return np.where(np.isin(queue.rows["seq"], gone), heirs, queue.rows["seq"])


def _heirs(queue: Queue, left: Ints, book: Book) -> dict[int, int]:
    """Pins that keep the id of each case that loses a wording's post, and all the wordings of one with a history."""
    rows = queue.asking
    shaken = queue.own_id[rows[left[rows] != queue.rows["seq"][rows]]]
    rows = rows[np.isin(queue.own_id[rows], shaken) & (left[rows] >= 0)]
    pins: dict[int, int] = {}
    kept: set[int] = set()
    for seq, case in zip(left[rows].tolist(), queue.own_id[rows].tolist(), strict=True):
        if book.has(case) or (case not in kept and case != seq + 1):
            pins[seq] = case
        kept.add(case)
    return pins


def _without_quotes(gone: Ints, queue: Queue, book: Book, fetch: Fetch) -> list[Change]:
    rows = queue.rows_with(gone)
    cases = dict(zip(gone[rows >= 0].tolist(), queue.row_id[rows[rows >= 0]].tolist(), strict=True))
    noted = {case: [each for each in book.history(case) if each.note] for case in set(cases.values())}
    changed: dict[int, Change] = {}
    for post in fetch(sorted(seq for seq, case in cases.items() if noted[case])):
        for change in noted[cases[post.seq]]:
            note = changed.get(change.id, change).note
            for start, _, size in reversed(SequenceMatcher(None, note, post.text, False).get_matching_blocks()):
                if len(note[start : start + size].encode()) >= min(QUOTED_BYTES, len(post.text.encode())):
                    note = note[:start] + ERASED + note[start + size :]
                    changed[change.id] = structs.replace(change, note=note)
    return list(changed.values())
