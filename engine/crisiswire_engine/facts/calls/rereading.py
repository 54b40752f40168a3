"""Questions that a wording's numbers can only narrow down. The posts are read again, and the answers kept."""

from collections.abc import Iterable, Set

import numpy as np

from crisiswire_engine.archive import Archive
from crisiswire_engine.facts.calls.linking import overlap, size
from crisiswire_engine.facts.calls.queue import Queue
from crisiswire_engine.facts.calls.wordings import Rows, word_sets
from crisiswire_engine.facts.marks import Marks
from crisiswire_engine.facts.reposts import Wording, is_repost, wording_of
from crisiswire_engine.kernel import Hashes, Mask

MAY_BE_MARKED = 0.6
"""A mark is tried on the wordings that have this share of their words, or of its words, in common with it."""
COMPARED = 4


def apply_marks(rows: Rows, marks: Marks, tried: Set[int], archive: Archive) -> None:
    """Give each wording its mark. `tried` are the marks with which that was last done."""
    doubtful = np.isin(rows["mark"], list(tried - {mark.id for mark in marks}))
    untried = np.flatnonzero(~rows["tried"])
    old = [wording for mark in marks if mark.id in tried for wording in mark.wordings]
    new = [wording for mark in marks if mark.id not in tried for wording in mark.wordings]
    doubtful[untried] |= len(untried) < len(old) or _may_repeat(rows[untried], old)
    at = np.flatnonzero(doubtful | _may_repeat(rows, new))
    found = {doc.post.seq: marks.find(doc) for doc in archive.docs(rows["seq"][at].tolist())}
    rows["mark"][at] = [mark.id if (mark := found.get(seq)) else 0 for seq in rows["seq"][at].tolist()]
    rows["tried"][untried] = True


def find_reposts(queue: Queue, archive: Archive) -> bool:
    """Look into the wordings that could raise or lower a flag. Returns whether any of them is a repost."""
    rows = queue.rows
    repeats = ~rows["compared"] & (rows["parent"] != np.arange(len(rows)))
    at = np.flatnonzero(repeats & np.append(queue.contested, False)[queue.row_case])
    for row in at.tolist():
        earlier = np.flatnonzero(rows["root"][:row] == rows["root"][row])
        nearest = earlier[np.argsort(-size(rows["words"][earlier] & rows["words"][row]), kind="stable")[:COMPARED]]
        said = {doc.post.seq: doc.once(wording_of) for doc in archive.any_docs(rows["seq"][[row, *nearest]].tolist())}
        new = said.pop(int(rows["seq"][row]))
        rows["compared"][row], rows["repost"][row] = True, any(is_repost(new, old) for old in said.values())
    return bool(rows["repost"][at].any())


def _may_repeat(rows: Rows, wordings: list[Wording]) -> Mask:
    found = np.zeros(len(rows), np.bool_)
    if not wordings:
        return found
    words = np.ascontiguousarray(rows["words"])
    sizes = size(words)
    for wording in wordings:
        shared, stated = size(words & (claim := _word_set(wording.terms))), size(claim)
        alike = overlap(shared, sizes, stated, sizes if wording.is_slight else np.minimum(sizes, stated))
        same_numbers = wording.cut_off or (size(_word_set(wording.numbers) & ~words) == 0) | rows["passed_on"]
        found |= (alike >= MAY_BE_MARKED) & same_numbers | (shared == stated) & (shared == sizes)
    return found


def _word_set(terms: Iterable[int]) -> Hashes:
    hashes = np.array(list(terms), np.uint64)
    return word_sets(hashes, np.array([len(hashes)]))
