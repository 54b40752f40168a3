"""Everything that a front end can ask of the owner of some streams. Arguments and results can be pickled."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from grpc import StatusCode

from crisiswire.v1 import evidence_pb2
from crisiswire.v1.ingest_pb2 import ClassifyAndIngestRequest
from crisiswire.v1.post_pb2 import Language, PostFilter
from crisiswire.v1.summary_pb2 import GetSummaryRequest, GetTimelineRequest, GetTimelineResponse, Summary
from crisiswire_engine.models import Models
from crisiswire_engine.settings import resolve
from crisiswire_server import clock
from crisiswire_server.errors import ServiceError, invalid, not_found
from crisiswire_server.owner.briefing import first_new_seq
from crisiswire_server.owner.evidence import describe, list_posts
from crisiswire_server.owner.live_stream import LiveStream
from crisiswire_server.owner.residents import IDLE_SECONDS, Residents
from crisiswire_server.owner.results import Ingested
from crisiswire_server.owner.review import DEFAULT_TOPICS, Review, timeline
from crisiswire_server.owner.scan import Query, scan
from crisiswire_server.owner.together import ingest_together
from crisiswire_server.owner.warm_up import warm_up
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
        models = Models.from_files(
            config.classifier_files, config.sentence_encoder, config.spacy_model, config.gazetteer_files
        )
        if config.warm_up:
            warm_up(models)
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
            self._residents.note_read(request.stream)
            seqs = range(first_new_seq(request), stream.log.totals.next_seq)
        if seqs.start > seqs.stop:
            raise invalid("`since` is not the cursor of a summary of this stream")
        with stream.log.view() as view:
            query = replace(Query.of(request.filter), seqs=seqs)
            lanes, matched, sampled = Review(view, stream.settings, self._models).lanes(query)
        with self._current(request.stream) as stream:
            summary = stream.compose(request, lanes)
        summary.matched_count, summary.sampled, summary.cursor = matched, sampled, seqs.stop + 1
        return summary

    def timeline(self, request: GetTimelineRequest) -> GetTimelineResponse:
        topics = request.max_topics or DEFAULT_TOPICS
        asked = GetSummaryRequest(stream=request.stream, filter=request.filter, max_items=topics)
        return timeline(self.filtered_summary(asked), Query.of(request.filter))

    def list_posts(self, request: evidence_pb2.ListPostsRequest) -> evidence_pb2.ListPostsResponse:
        with self._current(request.stream) as stream:
            behind = stream.find(request.behind)
        with stream.log.view() as view:
            page, response = list_posts(request, behind, view)
        with self._current(request.stream) as stream:
            response.posts.extend(describe(page, stream))
        return response

    def delete_posts(self, request: evidence_pb2.DeletePostsRequest) -> int:
        with self._current(request.stream) as stream:
            seqs = {post.seq for post in stream.find(request.post_ids)}
            if request.author:
                with stream.log.view() as view:
                    found = scan(view, Query.of(PostFilter(author=request.author)))
                    posts = (post for matches in found for post in view.posts(matches.seqs.tolist()))
                    seqs.update(post.seq for post in posts if post.author == request.author)
            stream.delete(sorted(seqs))
        return len(seqs)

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
            if not (posts := stream.find([request.post_id])):
                raise not_found("post", request.post_id[:300])
            mark = stream.corrections.add(posts[0], request.verdict)
            stream.edited()
            return mark

    def list_marks(self, request: evidence_pb2.ListMarksRequest) -> evidence_pb2.ListMarksResponse:
        with self._current(request.stream) as stream:
            return stream.corrections.page(request)

    def delete_mark(self, request: evidence_pb2.DeleteMarkRequest) -> None:
        with self._current(request.stream) as stream:
            stream.corrections.remove(request.mark_id)
            stream.edited()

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
