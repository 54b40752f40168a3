"""The whole API, apart from any transport."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import structlog
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from grpc import StatusCode

from crisiswire.v1 import alert_pb2, case_pb2, evidence_pb2, ingest_pb2, stream_pb2, summary_pb2
from crisiswire_server.alerts.dispatcher import Dispatcher
from crisiswire_server.api.alerts import AlertService
from crisiswire_server.api.cases import CaseService
from crisiswire_server.api.evidence import EvidenceService
from crisiswire_server.api.ingestion import Ingestion
from crisiswire_server.api.owners import Owners
from crisiswire_server.api.streams import StreamService
from crisiswire_server.api.summaries import SummaryService
from crisiswire_server.api.turns import Turns
from crisiswire_server.errors import ServiceError
from crisiswire_server.logs import where_raised
from crisiswire_server.metrics import Metrics
from crisiswire_server.owner.host import Host
from crisiswire_server.storage.store import Store

METHODS = {
    method.name: method
    for module in (ingest_pb2, summary_pb2, stream_pb2, evidence_pb2, case_pb2, alert_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}
CORRECTIONS = "CreateMark", "DeleteMark", "DeletePosts", "SetTrustedAuthors", "OpenCase", "UpdateCase"
"""They can raise an alert, as a post can."""

logger = structlog.get_logger()


@dataclass(frozen=True)
class Method:
    descriptor: MethodDescriptor
    handle: Callable[..., Any]
    """Takes a Caller and the request. A coroutine, or an async generator if the method streams its responses."""

    @property
    def request_type(self) -> type[Message]:
        return GetMessageClass(self.descriptor.input_type)


class Service:
    def __init__(self, store: Store, owners: Owners, metrics: Metrics) -> None:
        self._store, self._owners, self._turns, self.metrics = store, owners, Turns(), metrics
        self.dispatcher = dispatcher = Dispatcher(store, owners, self._turns, metrics)
        self._ingestion = Ingestion(owners, self._turns, metrics, dispatcher.notice, has_tray=bool(store.tray))
        self._summaries = summaries = SummaryService(owners, self._turns, metrics)
        streams, evidence = StreamService(store, owners, self._turns), EvidenceService(owners, self._turns)
        cases = CaseService(owners, self._turns)
        alerts = AlertService(store, owners, self._turns, dispatcher)
        handlers: dict[str, Callable[..., Any]] = {
            "ClassifyAndIngest": self._ingestion.serve,
            "GetSummary": summaries.get_summary,
            "GetTimeline": summaries.get_timeline,
            "ExportBriefing": summaries.export_briefing,
            "CreateStream": streams.create_stream,
            "GetStream": streams.get_stream,
            "ListStreams": streams.list_streams,
            "SetRetention": streams.set_retention,
            "SetTrustedAuthors": streams.set_trusted_authors,
            "GetCaller": streams.get_caller,
            "DeleteStream": streams.delete_stream,
            "ListPosts": evidence.list_posts,
            "DeletePosts": evidence.delete_posts,
            "CreateMark": evidence.create_mark,
            "ListMarks": evidence.list_marks,
            "DeleteMark": evidence.delete_mark,
            "ListCases": cases.list_cases,
            "GetCase": cases.get_case,
            "UpdateCase": cases.update_case,
            "OpenCase": cases.open_case,
            "MergeCases": cases.merge_cases,
            "SplitCase": cases.split_case,
            "UndoCaseChange": cases.undo_case_change,
            "ExportCases": cases.export_cases,
            "SetAlertRule": alerts.set_rule,
            "ListAlertRules": alerts.list_rules,
            "DeleteAlertRule": alerts.delete_rule,
            "TestAlertRule": alerts.test_rule,
        }
        handlers |= {name: alerts.noticing(handlers[name]) for name in CORRECTIONS}
        self.methods = {name: Method(descriptor, handlers[name]) for name, descriptor in METHODS.items()}

    def failure(self, method: str, error: Exception) -> ServiceError:
        """Count and log a failed call, and give what its caller should be told.

        Only the kind of error is logged, since a message can quote a post.
        """
        if not isinstance(error, ServiceError):
            logger.error("call failed", method=method, error=type(error).__name__, at=where_raised(error))
            error = ServiceError(StatusCode.INTERNAL, "INTERNAL", "the server failed; its log says where")
        elif error.code not in {StatusCode.NOT_FOUND, StatusCode.INVALID_ARGUMENT, StatusCode.ALREADY_EXISTS}:
            logger.warning("call refused", method=method, reason=error.reason)
        self.metrics.errors.labels(method, error.reason).inc()
        return error

    async def expire_posts(self) -> None:
        for info in await asyncio.to_thread(self._store.expiring):
            try:
                expired = 1
                while expired:
                    async with self._turns.state(info.name):
                        expired = await self._owners.call(info.name, Host.expire, info)
            except ServiceError as error:
                self.failure("retention", error)

    def drain(self) -> None:
        """End the calls that would otherwise last for ever, once what they have sent is answered."""
        self._ingestion.drain()
        self._summaries.following.drain()
