"""The API over gRPC, with health checking and reflection."""

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from typing import Any

import grpc
from grpc_health.v1 import health_pb2_grpc
from grpc_health.v1.health import SERVICE_NAME
from grpc_reflection.v1alpha import reflection

from crisiswire.limits import KEEPALIVE_MS, MAX_MESSAGE_BYTES, REASON_METADATA
from crisiswire_server.api.health import Health
from crisiswire_server.api.service import Method, Service
from crisiswire_server.security.access import Caller, Gate

Context = grpc.aio.ServicerContext[Any, Any]

MESSAGE_BYTES = 1500
"""An error travels in metadata, where a byte can take three, and clients drop more than 8 KB of it."""

OPTIONS = (
    # Otherwise a second server would silently share the port.
    ("grpc.so_reuseport", 0),
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.min_ping_interval_without_data_ms", KEEPALIVE_MS // 2),
)


def create_server(service: Service, gate: Gate, health: Health) -> grpc.aio.Server:
    """It has no port yet."""
    server = health_server(health)
    handlers: dict[str, dict[str, Any]] = defaultdict(dict)
    for name, method in service.methods.items():
        handlers[method.descriptor.containing_service.full_name][name] = _handler(method, service, gate)
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(*each) for each in handlers.items()])
    reflection.enable_server_reflection([*handlers, SERVICE_NAME, reflection.SERVICE_NAME], server)
    return server


def health_server(health: Health) -> grpc.aio.Server:
    server = grpc.aio.server(options=OPTIONS)
    health_pb2_grpc.add_HealthServicer_to_server(health.servicer, server)
    return server


def _shortened(message: str) -> str:
    """The middle goes, where input is quoted: the cause and the remedy stand around it."""
    if len(encoded := message.encode(errors="backslashreplace")) > MESSAGE_BYTES:
        encoded = encoded[: MESSAGE_BYTES // 2] + "…".encode() + encoded[-MESSAGE_BYTES // 2 :]
    return encoded.decode(errors="ignore")


def _handler(method: Method, service: Service, gate: Gate) -> grpc.RpcMethodHandler[Any, Any]:
    @asynccontextmanager
    async def calling(context: Context) -> AsyncIterator[Caller]:
        try:
            metadata = dict(context.invocation_metadata() or ())
            yield gate.admit(str(metadata.get("authorization", "")))
        except Exception as error:
            failure = service.failure(method.descriptor.name, error)
            await context.abort(failure.code, _shortened(failure.message), ((REASON_METADATA, failure.reason),))

    async def answer_once(request: Any, context: Context) -> Any:
        async with calling(context) as caller:
            return await method.handle(caller, request)

    async def answer_many(request: Any, context: Context) -> None:
        async with calling(context) as caller, aclosing(method.handle(caller, request)) as responses:
            async for response in responses:
                try:
                    await context.write(response)
                except grpc.aio.InternalError:
                    return  # The caller has gone.

    codecs = method.request_type.FromString, lambda response: response.SerializeToString()
    if not method.descriptor.server_streaming:
        return grpc.unary_unary_rpc_method_handler(answer_once, *codecs)
    if method.descriptor.client_streaming:
        return grpc.stream_stream_rpc_method_handler(answer_many, *codecs)
    return grpc.unary_stream_rpc_method_handler(answer_many, *codecs)
