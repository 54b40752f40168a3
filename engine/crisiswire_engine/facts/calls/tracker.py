"""Every wording of every call, and every copy of one. Nothing is capped, so no call can push out another."""

from collections.abc import Callable, Sequence, Set
from typing import Any

import numpy as np

from crisiswire_engine.archive import Archive
from crisiswire_engine.facts.calls.edits import Edits
from crisiswire_engine.facts.calls.linking import link
from crisiswire_engine.facts.calls.queue import Queue
from crisiswire_engine.facts.calls.rereading import apply_marks, find_reposts
from crisiswire_engine.facts.calls.wordings import NO_POINT, ROW, Rows, is_doubtful, position_in, read_wording, rows_of
from crisiswire_engine.facts.marks import Marks
from crisiswire_engine.facts.scene import Scene
from crisiswire_engine.kernel import Hashes, Ints
from crisiswire_engine.labels import Flag
from crisiswire_engine.posts import Batch, Doc
from crisiswire_engine.state import State

COPY = np.dtype([("fingerprint", "u8"), ("seq", "i8"), ("author", "u8"), ("time", "i8")])
NOTED = int(Flag.CALL | Flag.OUTCOME | Flag.HELPLINE)
"""An outcome may answer a call, and a helpline's number is no sign that two calls are one."""
PACKED_AT_ONCE, LINKED_AT_ONCE = 1024, 4096


class Table:
    """Rows with room to grow."""

    def __init__(self, rows: Rows) -> None:
        self.rows = self._room = rows

    def extend(self, more: Rows) -> None:
        size, needed = len(self.rows), len(self.rows) + len(more)
        if needed > len(self._room):
            self._room = np.empty(needed * 3 // 2, more.dtype)
            self._room[:size].view(np.uint8)[:] = self.rows.view(np.uint8)
        self._room[size:needed].view(np.uint8)[:] = more.view(np.uint8)
        self.rows = self._room[:needed]


class Calls:
    def __init__(self, archive: Archive, scene: Callable[[Doc], Scene], trusted: Set[int]) -> None:
        self._archive, self._scene, self._trusted = archive, scene, np.array(list(trusted), np.uint64)
        self.edits = Edits()
        self.version = 0
        """Changes with the wordings or the copies."""
        self._wordings, self._copies = Table(np.zeros(0, ROW)), Table(np.zeros(0, COPY))
        self._read: list[tuple[Any, ...]] = []
        self._terms: list[Hashes] = []
        self._copied: list[tuple[int, int, int, int]] = []
        self._known: set[int] = set()
        self._just_born: dict[int, int] = {}
        self._marks: set[int] = set()
        """Those that the wordings have been tried on."""
        self._queue: tuple[object, Queue] | None = None

    def add(self, scene: Scene) -> None:
        doc = scene.doc
        if (int(doc.study.flags) & NOTED or is_doubtful(doc.study)) and doc.post.fingerprint not in self._known:
            self._known.add(doc.post.fingerprint)
            self._just_born[doc.post.fingerprint] = doc.post.seq
            self._read.append(read_wording(scene))
            self._terms.append(doc.terms)
            self.version += 1

    def count_copies(self, batches: Sequence[Batch]) -> None:
        """Comes after `add` has had the batches' new wordings."""
        known, born = self._known, self._just_born
        for batch in batches if known else ():
            if at := [at for at, each in enumerate(batch.tokens.fingerprints.tolist()) if each in known]:
                columns = batch.tokens.fingerprints, batch.seqs, batch.authors, batch.times
                posts = zip(*(column[at].tolist() for column in columns), strict=True)
                self._copied += [post for post in posts if post[1] > born.get(post[0], -1)]
                self.version += 1
        born.clear()
        if len(self._read) + len(self._copied) >= PACKED_AT_ONCE:
            rows, _ = self._tables()
            # Linking passes over all the rows, so it waits for many new ones, or for a reader.
            if len(rows) > (due := max(LINKED_AT_ONCE, len(rows) // 16)) and rows["root"][-due] < 0:
                link(rows)

    def queue(self, marks: Marks, until: int | None = None) -> Queue:
        """With `until`, of the posts written before that time. Marks and edits are those of now."""
        if not self._queue or self._queue[0] != (self.version, marks.version, self.edits.version, until):
            self._adopt()
            rows, copies = self._tables()
            link(rows)
            apply_marks(rows, marks, self._marks, self._archive)
            self._marks = {mark.id for mark in marks}
            queue = Queue(rows, copies, marks, self.edits, self._trusted, until)
            if find_reposts(queue, self._archive):
                queue = Queue(rows, copies, marks, self.edits, self._trusted, until)
            self._queue = (self.version, marks.version, self.edits.version, until), queue
        return self._queue[1]

    def forget(self, seqs: Set[int]) -> None:
        """A wording passes to its earliest remaining copy, and a call's id to its earliest remaining wording."""
        gone = np.fromiter(seqs, np.int64, len(seqs))
        rows, copies = self._tables()
        copies, lost = copies[~np.isin(copies["seq"], gone)], np.flatnonzero(np.isin(rows["seq"], gone))
        heirs = position_in(copies["fingerprint"], rows["fingerprint"][lost])
        passed, lost, heirs = lost[heirs >= 0], lost[heirs < 0], heirs[heirs >= 0]
        link(rows)
        rows["seq"][passed], rows["author"][passed] = copies["seq"][heirs], copies["author"][heirs]
        rows["time"][passed] = np.maximum(rows["time"][passed], copies["time"][heirs])
        rows["point"][passed] = NO_POINT
        self._copies, self.version = Table(np.delete(copies, heirs)), self.version + 1
        asking = np.setdiff1d(np.flatnonzero(rows["flags"] & Flag.CALL), lost, assume_unique=True)
        next_first = position_in(rows["root"][asking], lost)
        rows["id"][asking[next_first[next_first >= 0]]] = rows["id"][lost[next_first >= 0]]
        self._remove(lost)

    def state(self) -> State:
        rows, copies = self._tables()
        marks = np.array(sorted(self._marks), np.int64)
        return {"wordings": rows.view(np.uint8), "copies": copies.view(np.uint8), "marks": marks}

    def restore(self, state: State) -> None:
        self._wordings = Table(state["wordings"].copy().view(ROW))
        self._copies = Table(state["copies"].copy().view(COPY))
        self._marks, self._known = set(state["marks"].tolist()), set(self._wordings.rows["fingerprint"].tolist())
        self.version += 1

    def _adopt(self) -> None:
        """A post that is pinned to a case is a call, whatever the reader says, for as long as it is pinned."""
        (rows, copies), pinned = self._tables(), np.fromiter(self.edits.pins, np.int64)
        self._remove(np.flatnonzero(rows["adopted"] & ~np.isin(rows["seq"], pinned)))
        missing = pinned[~np.isin(pinned, np.concatenate([rows["seq"], copies["seq"]]))]
        if not (docs := sorted(self._archive.any_docs(missing.tolist()), key=lambda doc: doc.post.seq)):
            return
        for scene in map(self._scene, docs):
            if (post := scene.doc.post).fingerprint in self._known:
                self._copied.append((post.fingerprint, post.seq, post.author_key, scene.time))
            else:
                self._known.add(post.fingerprint)
                row = rows_of([read_wording(scene)], [scene.doc.terms])
                row["flags"], row["adopted"] = int(Flag.CALL), True
                self._wordings.extend(row)
        rows, _ = self._tables()
        rows = rows.take(np.argsort(rows["born"]))
        rows["root"][rows["born"] >= docs[0].post.seq] = -1
        self._wordings, self.version = Table(rows), self.version + 1

    def _remove(self, lost: Ints) -> None:
        """What is left of their calls is linked again."""
        if len(lost):
            rows, copies = self._tables()
            self._known -= set(rows["fingerprint"][lost].tolist())
            self._copies = Table(copies[~np.isin(copies["fingerprint"], rows["fingerprint"][lost])])
            rows["root"][np.isin(rows["root"], rows["root"][lost])] = -1
            rows = rows.take(np.delete(np.arange(len(rows)), lost))
            for column in "parent", "root":
                rows[column] -= lost.searchsorted(rows[column]).astype(np.int32)
            self._wordings, self.version = Table(rows), self.version + 1

    def _tables(self) -> tuple[Rows, Rows]:
        if self._read:
            self._wordings.extend(rows_of(self._read, self._terms))
        if self._copied:
            self._copies.extend(np.array(self._copied, COPY))
        self._read, self._terms, self._copied = [], [], []
        return self._wordings.rows, self._copies.rows
