"""Everything that a front end can ask of the owner of some streams. Arguments and results can be pickled."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from grpc import StatusCode

from crisiswire.v1 import case_pb2, evidence_pb2
from crisiswire.v1.alert_pb2 import AlertRule, SetAlertRuleRequest
from crisiswire.v1.ingest_pb2 import ClassifyAndIngestRequest
from crisiswire.v1.post_pb2 import Language
from crisiswire.v1.summary_pb2 import GetSummaryRequest, GetTimelineRequest, GetTimelineResponse, Summary
from crisiswire_engine.archive import read_docs
from crisiswire_engine.kernel_cache import cache_folder
from crisiswire_engine.models import Models
from crisiswire_engine.settings import resolve
from crisiswire_server import clock
from crisiswire_server.alerts.destination import Destination
from crisiswire_server.alerts.rounds import Outcome, Round
from crisiswire_server.cases.desk import ChangeRequest
from crisiswire_server.cases.reading import posts_naming
from crisiswire_server.errors import ServiceError, invalid, not_found
from crisiswire_server.memory import settle
from crisiswire_server.owner.briefing import DEFAULT_TOPICS, filtered, narrowed, query_of, timeline
from crisiswire_server.owner.erasure import erase
from crisiswire_server.owner.evidence import Position, describe, list_posts
from crisiswire_server.owner.live_stream import LiveStream
from crisiswire_server.owner.residents import IDLE_SECONDS, Residents
from crisiswire_server.owner.results import Ingested
from crisiswire_server.owner.review import Review, Reviewed
from crisiswire_server.owner.scan import Query
from crisiswire_server.owner.together import ingest_together
from crisiswire_server.owner.warm_up import warm_up
from crisiswire_server.paging import page_size, read_token
from crisiswire_server.storage.store import Store, StreamInfo

EXPIRED_RECORDS = 64
"""Records that one call to `expire` rewrites, so that a stream's other work waits little."""


@dataclass(frozen=True)
class HostConfig:
    location: Path | str = field(repr=False)
    """A data folder, or a PostgreSQL connection URL, which may hold a password."""
    classifier_files: tuple[Path, ...] = ()
    sentence_encoder: str = ""
    spacy_model: str = ""
    gazetteer_files: tuple[Path, ...] = ()
    warm_up: bool = True


class Host:
    """Safe to call from several threads. Long reads do not hold up a stream's writes."""

    def __init__(self, store: Store, models: Models) -> None:
        self._store, self._models = store, models
        self._residents = Residents()
        self._closed = threading.Event()
        threading.Thread(target=self._close_idle_streams, daemon=True).start()

    @classmethod
    def from_config(cls, config: HostConfig) -> Host:
        is_first_run = not cache_folder().exists()
        models = Models.from_files(
            config.classifier_files, config.sentence_encoder, config.spacy_model, config.gazetteer_files
        )
        if config.warm_up:
            if is_first_run:
                warm_up(models)
            settle()
        return cls(Store.from_location(config.location), models)

    def create_stream(self, info: StreamInfo) -> None:
        try:
            self._models.tools(resolve(info.preset, info.settings).dcbrts)
        except ValueError as error:
            raise invalid(str(error)) from error
        self._store.create(info)

    def delete_stream(self, name: str) -> None:
        with self._residents.seat(name) as seat:
            seat.vacate(save=False)
            self._store.delete(name)

    def set_trusted(self, name: str, authors: tuple[str, ...]) -> None:
        """What was believed depends on them, so the stream is opened afresh."""
        with self._residents.seat(name) as seat:
            if self._store.get(name).trusted != authors:
                self._store.set_trusted(name, authors)
                seat.vacate(save=False)

    def ingest(self, requests: Sequence[ClassifyAndIngestRequest]) -> Ingested:
        """The requests have the same stream and language, and are committed together or not at all."""
        name, language = requests[0].stream, requests[0].language
        with self._residents.using(name, lambda: self._open(self._found_or_made(name, language))) as stream:
            if language and stream.info.language not in (0, language):
                ours, theirs = Language.Name(Language.ValueType(stream.info.language)), Language.Name(language)
                message = f"stream {name!r} is {ours}, and the request says {theirs}; use another stream"
                raise ServiceError(StatusCode.FAILED_PRECONDITION, "LANGUAGE_MISMATCH", message)
            return stream.ingest(requests)

    def ingest_together(self, runs: Sequence[Sequence[ClassifyAndIngestRequest]]) -> list[Ingested | None]:
        return ingest_together(runs, self._residents, self._store.tray, self._models)

    def version(self, name: str) -> object:
        with self._current(name) as stream:
            return stream.version

    def summary(self, request: GetSummaryRequest) -> Summary:
        with self._current(request.stream) as stream:
            self._residents.note_read(request.stream)
            return stream.summary(request)

    def filtered_summary(self, request: GetSummaryRequest) -> Summary:
        with self._current(request.stream) as stream:
            if summary := stream.summaries.current(request):
                return summary
            version = stream.version
        with self._reviewed(request) as (stream, posts, found):
            query = filtered(request, posts.region, found, stream.engine.ledger)
            summary = stream.message(stream.briefing(query, found.lanes))
            summary.matched_count, summary.sampled, summary.cursor = found.matched, found.sampled, posts.seqs.stop + 1
            if stream.version == version:
                stream.summaries.keep(request, summary)
            return summary

    def timeline(self, request: GetTimelineRequest) -> GetTimelineResponse:
        topics = request.max_topics or DEFAULT_TOPICS
        asked = GetSummaryRequest(stream=request.stream, filter=request.filter, max_items=topics, max_needs=1)
        with self._reviewed(asked) as (stream, posts, found):
            query = replace(query_of(asked), until=None, as_reported=True)
            return timeline(stream.briefing(query, found.lanes), posts, stream.messages)

    def list_posts(self, request: evidence_pb2.ListPostsRequest) -> evidence_pb2.ListPostsResponse:
        size, position = page_size(request.page_size), read_token(request.page_token, Position)
        with self._current(request.stream) as stream:
            query = stream.posts_query(request.filter)
            self._residents.note_read(request.stream)
            if request.behind:
                wordings = [post.fingerprint for post in stream.find(request.behind) if post.language]
                query = replace(query, fingerprints=np.array(wordings, np.uint64))
        with stream.log.view() as view:
            page, response = list_posts(query, position or Position(query.seqs.stop), size, view, self._models)
        docs = read_docs(page, self._models)
        with self._current(request.stream) as stream:
            response.posts.extend(describe(page, docs, stream))
        return response

    def delete_posts(self, request: evidence_pb2.DeletePostsRequest) -> evidence_pb2.DeletePostsResponse:
        with self._current(request.stream) as stream:
            self._residents.note_read(request.stream)
            return erase(request, stream)

    def scrub(self, name: str) -> None:
        """Wait until what was deleted has left the files. Call it outside the stream's turn, so that ingest goes on."""
        with closing(self._store.log(self._store.get(name))) as log:
            log.scrub()

    def expire(self, info: StreamInfo) -> int:
        """Delete some of the posts that have outlived the stream's retention. Returns how many."""
        before = clock.now() - info.retention
        with closing(self._store.log(info)) as log, log.view() as view:
            if not view.arrived_before(before, 1):
                return 0
        with self._current(info.name) as stream:
            if self._store.get(info.name) != info:
                return 0
            with stream.log.view() as view:
                seqs = view.arrived_before(before, EXPIRED_RECORDS)
            stream.delete(seqs)
            return len(seqs)

    def create_mark(self, request: evidence_pb2.CreateMarkRequest) -> evidence_pb2.Mark:
        with self._current(request.stream) as stream:
            self._residents.note_read(request.stream)
            return stream.mark(request)

    def list_marks(self, request: evidence_pb2.ListMarksRequest) -> evidence_pb2.ListMarksResponse:
        with self._current(request.stream) as stream:
            return stream.corrections.page(request)

    def delete_mark(self, request: evidence_pb2.DeleteMarkRequest) -> None:
        with self._current(request.stream) as stream:
            stream.corrections.remove(request.mark_id)
            stream.edited()

    def list_cases(self, request: case_pb2.ListCasesRequest) -> case_pb2.ListCasesResponse:
        with self._current(request.stream) as stream:
            self._residents.note_read(request.stream)
        naming = posts_naming(request.filter.place, stream.log)
        with self._current(request.stream) as stream:
            return stream.cases.reader().page(request, naming)

    def get_case(self, request: case_pb2.GetCaseRequest) -> case_pb2.Case:
        with self._current(request.stream) as stream:
            return stream.cases.reader().case(request.case_id)

    def change_case(self, request: ChangeRequest) -> list[case_pb2.Case]:
        with self._current(request.stream) as stream:
            changed = stream.cases.change(request)
            stream.edited()
            return [case for id in changed if (case := stream.cases.reader().found(id))]

    def set_alert_rule(self, request: SetAlertRuleRequest, destination: Destination | None) -> AlertRule:
        with self._current(request.stream) as stream:
            self._store.set_alerting(request.stream, True)
            return stream.alerts.set_rule(stream.edits, request, destination)

    def delete_alert_rule(self, name: str, rule: str) -> None:
        with self._current(name) as stream:
            stream.alerts.delete_rule(rule)
            self._store.set_alerting(name, bool(stream.alerts.book.routes))

    def alert_round(self, name: str, outcomes: Sequence[Outcome]) -> Round | None:
        with self._current(name) as stream:
            if not (found := stream.alerts.round(stream.edits, outcomes)):
                self._store.set_alerting(name, False)
            if not self._residents.keeps_reads(name):
                stream.engine.archive.clear()
            return found

    def settle_alerts(self, name: str, outcomes: Sequence[Outcome]) -> None:
        with self._current(name) as stream:
            stream.alerts.settle(outcomes)

    def close(self) -> None:
        self._closed.set()
        self._residents.close_idle(0)
        self._store.close()

    @contextmanager
    def _current(self, name: str) -> Iterator[LiveStream]:
        """An owner that has been replaced must not answer from what it remembers."""
        with self._residents.using(name, lambda: self._open(self._store.get(name))) as stream:
            stream.log.check_ownership()
            yield stream

    @contextmanager
    def _reviewed(self, request: GetSummaryRequest) -> Iterator[tuple[LiveStream, Query, Reviewed]]:
        """The matching posts are read while the stream goes on, and then it is held."""
        with self._current(request.stream) as stream:
            self._residents.note_read(request.stream)
            posts, erasures = narrowed(stream.posts_query(request.filter), request), stream.erasures
        with stream.log.view() as view:
            found = Review(view, stream.settings, self._models).of(posts)
        with self._current(request.stream) as current:
            if current.info.key != stream.info.key:
                raise not_found("stream", request.stream)
            if current is stream and stream.erasures == erasures:
                stream.engine.archive.keep(found.docs)
            yield current, posts, found

    def _found_or_made(self, name: str, language: int) -> StreamInfo:
        if not self._store.find(name):
            try:
                self._store.create(StreamInfo(name, language, created=clock.now()))
            except ServiceError as error:
                if error.code != StatusCode.ALREADY_EXISTS:
                    raise
        return self._store.get(name)

    def _open(self, info: StreamInfo) -> LiveStream:
        try:
            self._models.tools(resolve(info.preset, info.settings).dcbrts)
        except ValueError as error:
            message = f"this server cannot open stream {info.name!r}: {error}"
            raise ServiceError(StatusCode.FAILED_PRECONDITION, "MODEL_MISSING", message) from error
        log = self._store.log(info)
        try:
            return LiveStream(info, log.claim(), self._models, self._store.backend.scratch)
        except BaseException:
            log.close()
            raise

    def _close_idle_streams(self) -> None:
        while not self._closed.wait(IDLE_SECONDS / 10):
            with suppress(ServiceError):
                self._residents.close_idle()
