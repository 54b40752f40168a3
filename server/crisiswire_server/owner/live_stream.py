"""A stream that is open: its log, and the state that follows from it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import structlog

from crisiswire.limits import MAX_NEEDS, MAX_QUERY_CHARACTERS
from crisiswire.v1.evidence_pb2 import CreateMarkRequest, Mark
from crisiswire.v1.ingest_pb2 import ClassifyAndIngestRequest
from crisiswire.v1.post_pb2 import PostFilter
from crisiswire.v1.summary_pb2 import GetSummaryRequest, Summary
from crisiswire_engine import snapshot
from crisiswire_engine.lane import Lanes
from crisiswire_engine.lang import BY_NUMBER
from crisiswire_engine.models import Models
from crisiswire_engine.posts import Posts, StoredPost
from crisiswire_engine.reading import read
from crisiswire_engine.report.briefing import Briefing, Query, UnknownEventError
from crisiswire_engine.settings import resolve
from crisiswire_engine.stream import Stream
from crisiswire_server import clock
from crisiswire_server.alerts.changes import Changes
from crisiswire_server.alerts.watch import Watch
from crisiswire_server.cases.desk import Desk
from crisiswire_server.errors import ServiceError, invalid, not_found, over_limit
from crisiswire_server.owner import scan
from crisiswire_server.owner.briefing import query_of
from crisiswire_server.owner.copies import Copies
from crisiswire_server.owner.corrections import Corrections
from crisiswire_server.owner.id_index import IdIndex
from crisiswire_server.owner.intake import Incoming, Sorted, keys_of, relabelled
from crisiswire_server.owner.messages import Messages
from crisiswire_server.owner.region import Regions
from crisiswire_server.owner.replay import EngineLog, engine_input, replay, replay_record
from crisiswire_server.owner.results import Ingested, responses
from crisiswire_server.owner.summaries import Summaries
from crisiswire_server.storage.log import LogView, OwnedLog, Snapshot
from crisiswire_server.storage.records import Record, join
from crisiswire_server.storage.store import StreamInfo

SNAPSHOT_EVERY_BYTES = 16_000_000
"""Of records. A restart replays at most this much."""
WORTH_A_SNAPSHOT = 1000
"""Fewer posts than this are replayed about as quickly as a snapshot is written."""
REPLAY_WINDOW = 16_384

logger = structlog.get_logger()


class LiveStream:
    """For one thread at a time."""

    def __init__(self, info: StreamInfo, log: OwnedLog, models: Models, scratch: Path | None) -> None:
        self.info, self.log, self._models = info, log, models
        self.settings = resolve(info.preset, info.settings)
        self.model_names = "\n".join(models.classifiers[language.code].name for language in BY_NUMBER.values())
        read_anew = partial(read, language=BY_NUMBER.get(info.language), models=models)
        log.relabel(self.model_names, partial(relabelled, read=read_anew, models=self.model_names))
        self.corrections, self.messages = Corrections(log, models), Messages(models.gazetteer)
        self._snapshot_version = snapshot.snapshot_version(self.settings, models, info.trusted)
        trusted = set(keys_of(map(str.encode, info.trusted)).tolist())
        self.engine = Stream(self.settings, models, EngineLog(log), log.shelf, self.corrections.marks, trusted)
        self.index = IdIndex(scratch)
        self.unfed: list[Record] = []
        """Posts from shared commits. `Residents` has the engine catch up on them before any other use."""
        self._saved_at = self._unsaved_bytes = self.edits = 0
        self.summaries, self.copies, self.erasures = Summaries(), Copies(log, self.engine.archive), 0
        self._regions = Regions(self.engine.ledger.context)
        self.cases = Desk(log, self.engine, self.messages, lambda: self.copies, self.find)
        self.alerts = Watch(info.name, log, self.cases, Changes(self.engine, self.messages))
        with log.view() as view:
            self._load(view)
        self.save()

    @property
    def version(self) -> tuple[str, int, int, int]:
        """Changes whenever a summary may."""
        return self.info.key, self.log.epoch, self.log.totals.next_seq, self.edits

    def ingest(self, requests: Sequence[ClassifyAndIngestRequest]) -> Ingested:
        incoming = Incoming.of([post for request in requests for post in request.posts])
        first_seq = self.log.totals.next_seq
        sorted_ = Sorted.of(incoming, self.index.find(incoming.keys), first_seq)
        new = incoming if len(sorted_.new) == len(incoming) else incoming.take(sorted_.new)
        reading = read(new.texts, BY_NUMBER.get(self.info.language), self._models)
        if len(new):
            record = new.record(reading, first_seq, self.model_names, clock.now())
            self.index.reserve(record.next_seq)
            self.log.append(record)
            self.index.add(new.keys, record.seqs)
            self._feed(engine_input(reading, record), record)
        others = sorted_.other_results(incoming, self.log.posts)
        return responses([len(request.posts) for request in requests], new.ids, new.texts, reading, others)

    def catch_up(self) -> None:
        if self.unfed:
            record, self.unfed = join(self.unfed), []
            self._feed(replay_record(record), record)

    def summary(self, request: GetSummaryRequest) -> Summary:
        if not (summary := self.summaries.current(request)):
            self.summaries.keep(request, summary := self.message(self.briefing(query_of(request))))
        return summary

    def briefing(self, query: Query, lanes: Lanes | None = None) -> Briefing:
        try:
            return self.engine.briefing(query, lanes)
        except UnknownEventError:
            raise not_found("event", query.event[:300]) from None

    def message(self, briefing: Briefing) -> Summary:
        summary, totals = self.messages.summary(briefing), self.log.totals
        summary.stream, summary.cursor, summary.post_count = self.info.name, totals.next_seq + 1, totals.posts
        summary.situational_count, summary.unreadable_count = totals.situational, totals.unreadable
        self.summaries.note_groups(summary)
        return summary

    def mark(self, request: CreateMarkRequest) -> Mark:
        if not (found := self.find([request.post_id])):
            raise not_found("post", request.post_id[:300])
        if not found[0].language:
            raise invalid(f"post {found[0].id!r} has no words that a pipeline can read, so it makes no claim to mark")
        if not request.wordings and not self.summaries.any_given:
            self.summary(GetSummaryRequest(stream=self.info.name, max_needs=MAX_NEEDS))
        others = self.find(request.wordings or self.summaries.shown_with(request.post_id))
        first, *rest = self.engine.archive.docs(post.seq for post in [*found, *others])
        mark = self.corrections.add(first, rest, request.verdict, self.copies)
        self.edited()
        return mark

    def posts_query(self, wanted: PostFilter) -> scan.Query:
        """Of the posts that are stored now."""
        if len(wanted.words) + len(wanted.place) > MAX_QUERY_CHARACTERS:
            raise over_limit(f"the words and place are longer than the limit of {MAX_QUERY_CHARACTERS} characters")
        next_seq = self.log.totals.next_seq
        return replace(scan.Query.of(wanted, self._regions.of(wanted, next_seq)), seqs=range(next_seq))

    def find(self, post_ids: Sequence[str]) -> list[StoredPost]:
        seqs, wanted = self.index.find(keys_of(map(str.encode, post_ids))), set(post_ids)
        return [post for post in self.log.posts(seqs[seqs >= 0].tolist()) if post.id in wanted]

    def delete(self, seqs: Sequence[int], *, at_once: bool = False) -> None:
        """Take the posts out of the log and the live state. Their facts go at the next summary, or `at_once`."""
        for start in range(0, len(seqs), REPLAY_WINDOW):
            window = seqs[start : start + REPLAY_WINDOW]
            with self.log.view() as view:
                gone = list(replay(view, window))
            self.alerts.book.forget(window)
            with self.cases.erasing(window):
                self.log.delete(window)
                self._saved_at = 0
                self.erasures += 1
                self.copies.forget(window)
                self.edited()
                for posts in gone:
                    self.engine.forget(posts)
        if at_once:
            self.engine.ledger.events()
        self.save(after=1)

    def edited(self) -> None:
        self.edits += 1
        self.summaries.outdate()

    def forget_reads(self) -> None:
        self.summaries.outdate()
        self.engine.archive.clear()
        self.copies, self._regions = Copies(self.log, self.engine.archive), Regions(self.engine.ledger.context)

    def save(self, after: int = WORTH_A_SNAPSHOT) -> None:
        """Write a snapshot if at least this many posts are not in the last one."""
        next_seq = self.log.totals.next_seq
        if next_seq - self._saved_at < after:
            return
        self._saved_at, self._unsaved_bytes = next_seq, 0
        try:
            self.log.save_snapshot(Snapshot(next_seq, self._snapshot_version, snapshot.encode(self.engine.state())))
        except ServiceError as error:
            logger.warning("snapshot not saved", stream=self.info.name, reason=error.reason)

    def _feed(self, posts: Posts, record: Record) -> None:
        self.summaries.outdate()
        self.engine.add(posts)
        self._unsaved_bytes += record.rows.nbytes + len(record.texts)
        if self._unsaved_bytes + self.log.shelf.unsaved_bytes >= SNAPSHOT_EVERY_BYTES:
            self.save(after=1)

    def _load(self, view: LogView) -> None:
        next_seq = self.log.totals.next_seq
        self.index.reserve(next_seq)
        for record in view.records(texts=False):
            if record.next_seq > next_seq:
                break  # A newer owner has written since, and this one will be refused.
            self.index.add(record.rows["id_key"], record.seqs)
        if (saved := view.snapshot()) and saved.version == self._snapshot_version:
            try:
                self.engine.restore(snapshot.decode(saved.content))
                self._saved_at = saved.next_seq
            except snapshot.DamagedSnapshotError:
                logger.warning("snapshot damaged; rebuilding from the log", stream=self.info.name)
        if not self._saved_at:
            self.log.shelf.clear()
        for start in range(self._saved_at, next_seq, REPLAY_WINDOW):
            for posts in replay(view, range(start, min(start + REPLAY_WINDOW, next_seq))):
                self.engine.add(posts)
