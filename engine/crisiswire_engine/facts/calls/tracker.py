"""Every wording of every call, and every copy of one. Nothing is capped, so no call can push out another."""

from collections.abc import Callable, Sequence, Set
from typing import Any

import numpy as np

from crisiswire_engine.archive import Archive
from crisiswire_engine.facts.calls.edits import Edits
from crisiswire_engine.facts.calls.linking import link, overlap, size
from crisiswire_engine.facts.calls.queue import Queue
from crisiswire_engine.facts.calls.wordings import OWN_POINT, ROW, Rows, position_in, read_wording, rows_of, word_sets
from crisiswire_engine.facts.marks import Marks
from crisiswire_engine.facts.reposts import is_repost, wording_of
from crisiswire_engine.facts.scene import Scene
from crisiswire_engine.kernel import Hashes, Ints
from crisiswire_engine.labels import Flag
from crisiswire_engine.posts import Batch, Doc
from crisiswire_engine.state import State

COPY = np.dtype([("fingerprint", "u8"), ("seq", "i8"), ("author", "u8"), ("time", "i8")])
NOTED = int(Flag.CALL | Flag.OUTCOME | Flag.HELPLINE)
"""An outcome may answer a call, and a helpline's number is no sign that two calls are one."""
AT_ONCE, COMPARED = 1024, 4
MAY_BE_MARKED = 0.6
"""A mark is tried on the wordings that have this share of their words, or of its words, in common with it."""


class Calls:
    def __init__(self, archive: Archive, scene: Callable[[Doc], Scene], trusted: Set[int]) -> None:
        self._archive, self._scene, self._trusted = archive, scene, np.array(list(trusted), np.uint64)
        self.edits = Edits()
        self._queue: tuple[object, Queue] | None = None
        self.version = 0
        """Changes with the rows or the copies."""
        self._rows, self._copies = [np.zeros(0, ROW)], [np.zeros(0, COPY)]
        self._read: list[tuple[Any, ...]] = []
        self._terms: list[Hashes] = []
        self._copied: list[tuple[int, int, int, int]] = []
        self._known: set[int] = set()
        self._just_born: dict[int, int] = {}
        self._linked = self._marked = 0
        self._marks: set[int] = set()
        """The rows before `_linked` are grouped, and those before `_marked` have been tried on these marks."""

    def add(self, scene: Scene) -> None:
        doc = scene.doc
        if int(doc.study.flags) & NOTED and doc.post.fingerprint not in self._known:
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
        if len(self._read) + len(self._copied) >= AT_ONCE:
            self._pack()

    def queue(self, marks: Marks, until: int | None = None) -> Queue:
        """With `until`, of the posts written before that time. Marks and edits are those of now."""
        if not self._queue or self._queue[0] != (self.version, marks.version, self.edits.version, until):
            self._adopt()
            self._apply(marks)
            queue = Queue(*self._grouped(), marks, self.edits, self._trusted, until)
            if self._find_reposts(queue):
                queue = Queue(*self._grouped(), marks, self.edits, self._trusted, until)
            self._queue = (self.version, marks.version, self.edits.version, until), queue
        return self._queue[1]

    def forget(self, seqs: Set[int]) -> None:
        """A wording passes to its earliest remaining copy, and a call's id to its earliest remaining wording."""
        gone = np.fromiter(seqs, np.int64, len(seqs))
        rows, copies = self._joined()
        self._copies = [copies := copies[~np.isin(copies["seq"], gone)]]
        self.version += 1
        if not len(lost := np.flatnonzero(np.isin(rows["seq"], gone))):
            return
        self._grouped()
        copies = copies[np.argsort(copies["seq"])]
        heirs = position_in(copies["fingerprint"], rows["fingerprint"][lost])
        passed, lost, heirs = lost[heirs >= 0], lost[heirs < 0], heirs[heirs >= 0]
        rows["seq"][passed], rows["author"][passed] = copies["seq"][heirs], copies["author"][heirs]
        rows["time"][passed] = np.maximum(rows["time"][passed], copies["time"][heirs])
        own_point = passed[rows["exactness"][passed] == OWN_POINT]
        rows["exactness"][own_point], rows["lat"][own_point], rows["lon"][own_point] = 0, np.nan, np.nan
        self._copies = [np.delete(copies, heirs)]
        asking = np.setdiff1d(np.flatnonzero(rows["flags"] & Flag.CALL), lost)
        next_first = position_in(rows["root"][asking], lost)
        rows["id"][asking[next_first[next_first >= 0]]] = rows["id"][lost[next_first >= 0]]
        self._remove(lost)

    def state(self) -> State:
        rows, copies = self._joined()
        done = np.array([self._linked, self._marked, *sorted(self._marks)], np.int64)
        return {"rows": rows.view(np.uint8), "copies": copies.view(np.uint8), "done": done}

    def restore(self, state: State) -> None:
        self._rows, self._copies = [state["rows"].view(ROW).copy()], [state["copies"].view(COPY).copy()]
        self._linked, self._marked, *marks = state["done"].tolist()
        self._marks, self._known = set(marks), set(self._rows[0]["fingerprint"].tolist())
        self.version += 1

    def _adopt(self) -> None:
        """A post that is pinned to a case is a call, whatever the reader says, for as long as it is pinned."""
        (rows, copies), pinned = self._joined(), np.fromiter(self.edits.pins, np.int64)
        self._remove(np.flatnonzero(rows["adopted"] & ~np.isin(rows["seq"], pinned)))
        missing = np.sort(pinned[~np.isin(pinned, np.concatenate([rows["seq"], copies["seq"]]))])
        for scene in map(self._scene, self._archive.any_docs(missing.tolist())):
            post = scene.doc.post
            self.version += 1
            if post.fingerprint in self._known:
                self._copied.append((post.fingerprint, post.seq, post.author_key, scene.time))
                continue
            self._known.add(post.fingerprint)
            row = rows_of([read_wording(scene)], [scene.doc.terms])
            row["flags"], row["adopted"] = int(Flag.CALL), True
            self._rows.append(row)
            self._linked = self._marked = -1
        if self._linked < 0:
            rows, _ = self._joined()
            self._rows, self._linked, self._marked = [rows[np.argsort(rows["born"])]], 0, 0

    def _apply(self, marks: Marks) -> None:
        """Give each wording its mark. Only what a new mark or a new wording may change is read again."""
        rows, _ = self._joined()
        ids = {mark.id for mark in marks}
        doubtful = np.isin(rows["mark"], list(self._marks - ids))
        words = np.ascontiguousarray(rows["words"])
        sizes = size(words)
        few_new = len(rows) - self._marked < len(self._marks)
        doubtful[self._marked :] |= few_new
        for mark in marks:
            start = 0 if mark.id not in self._marks else len(rows) if few_new else self._marked
            for wording in mark.wordings if start < len(rows) else ():
                claim = word_sets(np.array(wording.terms, np.uint64), np.array([len(wording.terms)]))
                shared, stated = size(words[start:] & claim), size(claim)
                whole = np.minimum(sizes[start:], stated) if not wording.is_slight else sizes[start:]
                alike = overlap(shared, sizes[start:], stated, whole) >= MAY_BE_MARKED
                if wording.numbers and not wording.cut_off:
                    numbers = word_sets(np.array(list(wording.numbers), np.uint64), np.array([len(wording.numbers)]))
                    alike &= (size(numbers & ~words[start:]) == 0) | rows["passed_on"][start:]
                doubtful[start:] |= alike | (shared == stated) & (shared == sizes[start:])
        at = np.flatnonzero(doubtful)
        found = {doc.post.seq: marks.find(doc) for doc in self._archive.docs(rows["seq"][at].tolist())}
        rows["mark"][at] = [held.id if (held := found.get(seq)) else 0 for seq in rows["seq"][at].tolist()]
        self._marks, self._marked = ids, len(rows)

    def _find_reposts(self, queue: Queue) -> bool:
        """Whether any were found that the queue did not know of."""
        rows = queue.rows
        repeats = ~rows["compared"] & (rows["parent"] != np.arange(len(rows)))
        at = np.flatnonzero(repeats & np.append(queue.contested, False)[queue.row_case])
        for row in at.tolist():
            earlier = np.flatnonzero(rows["root"][:row] == rows["root"][row])
            nearest = earlier[np.argsort(-size(rows["words"][earlier] & rows["words"][row]), kind="stable")[:COMPARED]]
            docs = self._archive.any_docs(rows["seq"][[row, *nearest]].tolist())
            said = {doc.post.seq: doc.once(wording_of) for doc in docs}
            new = said.pop(int(rows["seq"][row]))
            rows["compared"][row], rows["repost"][row] = True, any(is_repost(new, old) for old in said.values())
        return bool(rows["repost"][at].any())

    def _grouped(self) -> tuple[Rows, Rows]:
        rows, copies = self._joined()
        if self._linked < len(rows):
            link(rows, self._linked)
            self._linked = len(rows)
        return rows, copies

    def _remove(self, lost: Ints) -> None:
        if len(lost):
            rows, copies = self._joined()
            self._known -= set(rows["fingerprint"][lost].tolist())
            self._copies = [copies[~np.isin(copies["fingerprint"], rows["fingerprint"][lost])]]
            self._rows, self._marked = [np.delete(rows, lost)], self._marked - int((lost < self._marked).sum())
            self._linked, self.version = min(self._linked, int(lost.min())), self.version + 1

    def _pack(self) -> None:
        if self._read:
            self._rows.append(rows_of(self._read, self._terms))
        if self._copied:
            self._copies.append(np.array(self._copied, COPY))
        self._read, self._terms, self._copied = [], [], []

    def _joined(self) -> tuple[Rows, Rows]:
        self._pack()
        for parts in self._rows, self._copies:
            if len(parts) > 1:
                parts[:] = [np.concatenate([part.view(np.uint8) for part in parts]).view(parts[0].dtype)]
        return self._rows[0], self._copies[0]
