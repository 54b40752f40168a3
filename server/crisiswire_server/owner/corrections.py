"""A stream's marks, as stored and as the engine matches them."""

import msgspec

from crisiswire.v1 import evidence_pb2
from crisiswire_engine.archive import read_docs
from crisiswire_engine.claims import Claim
from crisiswire_engine.facts.marks import Mark, Marks
from crisiswire_engine.labels import Verdict
from crisiswire_engine.models import Models
from crisiswire_engine.posts import StoredPost
from crisiswire_engine.report.evidence import LONGEST_QUOTE
from crisiswire_server import clock
from crisiswire_server.errors import invalid, not_found, over_limit
from crisiswire_server.paging import page_size, read_token, write_token
from crisiswire_server.storage.log import OwnedLog, StoredMark

MAX_MARKS = 10_000


class Corrections:
    def __init__(self, log: OwnedLog, models: Models) -> None:
        self._log, self._models = log, models
        self._reload()

    def add(self, post: StoredPost, verdict: int) -> evidence_pb2.Mark:
        if verdict not in set(Verdict) - {Verdict.UNMARKED}:
            raise invalid("the verdict must be VERIFIED, FALSE or RESOLVED")
        if not post.language:
            raise invalid(f"post {post.id!r} has no words that a pipeline can read, so it makes no claim to mark")
        if len(self._stored) >= MAX_MARKS:
            raise over_limit(f"the stream has its limit of {MAX_MARKS:,} marks; delete one first")
        claim = msgspec.msgpack.encode(read_docs([post], self._models)[0].claim)
        mark = StoredMark(self._log.totals.next_mark, post.seq, verdict, clock.now(), claim)
        self._log.add_mark(mark)
        self._reload()
        return _message(mark, post)

    def remove(self, mark_id: int) -> None:
        if not self._log.remove_mark(mark_id):
            raise not_found("mark", mark_id)
        self._reload()

    def page(self, request: evidence_pb2.ListMarksRequest) -> evidence_pb2.ListMarksResponse:
        size, before = page_size(request.page_size), read_token(request.page_token, int)
        left = [mark for mark in reversed(self._stored) if before is None or mark.id < before]
        posts = {post.seq: post for post in self._log.posts(mark.seq for mark in left[:size])}
        return evidence_pb2.ListMarksResponse(
            marks=[_message(mark, posts.get(mark.seq)) for mark in left[:size]],
            next_page_token=write_token(left[size - 1].id) if len(left) > size else "",
        )

    def _reload(self) -> None:
        with self._log.view() as view:
            self._stored = view.marks()
        decode = msgspec.msgpack.Decoder(Claim).decode
        self.marks = Marks([Mark(m.id, Verdict(m.verdict), decode(m.claim), m.created) for m in self._stored])


def _message(mark: StoredMark, post: StoredPost | None) -> evidence_pb2.Mark:
    return evidence_pb2.Mark(
        id=mark.id,
        verdict=Verdict(mark.verdict),  # type: ignore[arg-type]
        post_id=post.id if post else "",
        text=post.text[:LONGEST_QUOTE] if post else "",
        create_time=clock.to_timestamp(mark.created),
    )
