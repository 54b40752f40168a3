"""A stream's marks, as stored and as the engine matches them."""

from collections.abc import Iterable

import msgspec
import numpy as np

from crisiswire.v1 import evidence_pb2
from crisiswire_engine.archive import read_docs
from crisiswire_engine.facts.marks import Mark, Marks
from crisiswire_engine.facts.reposts import Wording, wording_of
from crisiswire_engine.labels import COUNTS, Verdict
from crisiswire_engine.models import Models
from crisiswire_engine.posts import Doc, StoredPost
from crisiswire_engine.report.evidence import LONGEST_QUOTE
from crisiswire_server import clock
from crisiswire_server.errors import invalid, not_found, over_limit
from crisiswire_server.owner.copies import Copies
from crisiswire_server.paging import page_size, read_token, write_token
from crisiswire_server.storage.log import OwnedLog, StoredMark

MAX_MARKS = 10_000


class Marked(msgspec.Struct, array_like=True):
    """What a stored mark holds for."""

    wordings: tuple[Wording, ...]
    reached: int = 0


class FirstFormat(msgspec.Struct):
    """The same, as storage format 1 has it."""

    words: frozenset[int]
    numbers: frozenset[int]
    negated_terms: frozenset[int]
    order: bytes
    cut_off: bool

    def wording(self) -> Wording:
        order = tuple(np.frombuffer(self.order, "<u8").tolist())
        stop_words = frozenset(order) - self.words - self.numbers
        return Wording(order, stop_words, self.numbers, self.negated_terms, self.cut_off)


def _decode(claim: bytes) -> Marked | FirstFormat:
    try:
        return msgspec.msgpack.decode(claim, type=Marked)
    except msgspec.ValidationError:
        return msgspec.msgpack.decode(claim, type=FirstFormat)


class Corrections:
    def __init__(self, log: OwnedLog, models: Models) -> None:
        self._log, self.marks = log, Marks()
        self._listed: dict[int, tuple[int, int]] = {}
        """For each mark, its post and how many it reached."""
        with log.view() as view:
            stored = [(mark, _decode(mark.claim)) for mark in view.marks()]
        old = log.posts(mark.seq for mark, marked in stored if isinstance(marked, FirstFormat))
        docs, upgraded = {doc.post.seq: doc for doc in read_docs(old, models)}, []
        for mark, marked in stored:
            if isinstance(marked, FirstFormat):
                marked = Marked((wording_of(docs[mark.seq]) if mark.seq in docs else marked.wording(),))
                upgraded.append(mark._replace(claim=msgspec.msgpack.encode(marked)))
            self._hold(Mark(mark.id, Verdict(mark.verdict), marked.wordings, mark.created), mark.seq, marked.reached)
        if upgraded:
            log.put_marks(upgraded)

    def add(self, first: Doc, others: Iterable[Doc], verdict: int, copies: Copies) -> evidence_pb2.Mark:
        if verdict not in set(Verdict) - {Verdict.UNMARKED}:
            raise invalid("the verdict must be VERIFIED, FALSE or RESOLVED")
        if len(self.marks) >= MAX_MARKS:
            raise over_limit(f"the stream has its limit of {MAX_MARKS:,} marks; delete one first")
        docs = {doc.post.fingerprint: doc for doc in [*_covered(first, others, Verdict(verdict)), first]}
        wordings = tuple(doc.once(wording_of) for doc in docs.values())
        mark = Mark(self._log.totals.next_mark, Verdict(verdict), wordings, clock.now())
        reached = len(copies.find(docs, wordings, mark.holds_for))
        claim = msgspec.msgpack.encode(Marked(wordings, reached))
        self._log.add_mark(StoredMark(mark.id, first.post.seq, verdict, mark.made, claim))
        self._hold(mark, first.post.seq, reached)
        return self._message(mark, first.post)

    def remove(self, mark_id: int) -> None:
        if not self._log.remove_mark(mark_id):
            raise not_found("mark", mark_id)
        self.marks.remove(mark_id)
        del self._listed[mark_id]

    def page(self, request: evidence_pb2.ListMarksRequest) -> evidence_pb2.ListMarksResponse:
        size, before = page_size(request.page_size), read_token(request.page_token, int)
        left = [mark for mark in self.marks if before is None or mark.id < before][::-1]
        posts = {post.seq: post for post in self._log.posts(self._listed[mark.id][0] for mark in left[:size])}
        return evidence_pb2.ListMarksResponse(
            marks=[self._message(mark, posts.get(self._listed[mark.id][0])) for mark in left[:size]],
            next_page_token=write_token(left[size - 1].id) if len(left) > size else "",
        )

    def _hold(self, mark: Mark, seq: int, reached: int) -> None:
        self.marks.add(mark)
        self._listed[mark.id] = seq, reached

    def _message(self, mark: Mark, post: StoredPost | None) -> evidence_pb2.Mark:
        return evidence_pb2.Mark(
            id=mark.id,
            verdict=mark.verdict,  # type: ignore[arg-type]
            post_id=post.id if post else "",
            text=post.text[:LONGEST_QUOTE] if post else "",
            create_time=clock.to_timestamp(mark.made),
            reached_count=self._listed[mark.id][1],
        )


def _covered(first: Doc, others: Iterable[Doc], verdict: Verdict) -> list[Doc]:
    """A slight post stands for no other, and a count that the person did not see is not verified."""
    if first.once(wording_of).is_slight:
        return []
    return [doc for doc in others if verdict != Verdict.VERIFIED or _counts(doc) <= _counts(first)]


def _counts(doc: Doc) -> set[str]:
    return {doc.folded[span.start : span.end] for span in doc.study.spans if span.tag in COUNTS}
