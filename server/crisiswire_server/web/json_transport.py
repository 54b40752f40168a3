"""The API over HTTP, in protobuf's JSON mapping. A method that streams answers with one message a line."""

import asyncio
import json
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from aiohttp import web
from aiohttp.typedefs import Handler
from google.protobuf import json_format
from google.protobuf.message import Message
from grpc import StatusCode

from crisiswire_server.api.service import Method, Service
from crisiswire_server.errors import ServiceError, invalid, over_limit
from crisiswire_server.security.access import Caller, Gate
from crisiswire_server.web.other_sites import check_origin

MAX_BODY_BYTES = 2 * 1024 * 1024
MAX_NESTING = 10
HEARTBEAT_SECONDS = 2.0

# As google/rpc/code.proto maps them.
HTTP_STATUS = {
    StatusCode.INVALID_ARGUMENT: 400,
    StatusCode.FAILED_PRECONDITION: 400,
    StatusCode.OUT_OF_RANGE: 400,
    StatusCode.UNAUTHENTICATED: 401,
    StatusCode.PERMISSION_DENIED: 403,
    StatusCode.NOT_FOUND: 404,
    StatusCode.ALREADY_EXISTS: 409,
    StatusCode.ABORTED: 409,
    StatusCode.RESOURCE_EXHAUSTED: 429,
    StatusCode.UNIMPLEMENTED: 501,
    StatusCode.UNAVAILABLE: 503,
    StatusCode.DEADLINE_EXCEEDED: 504,
}


class JsonTransport:
    def __init__(self, service: Service, gate: Gate) -> None:
        self._service, self._gate = service, gate

    def admit(self, request: web.Request) -> Caller:
        check_origin(request)
        return self._gate.admit(request.headers.get("Authorization", ""))

    def refusal(self, name: str, error: Exception) -> web.Response:
        failure = self._service.failure(name, error)
        status = HTTP_STATUS.get(failure.code, 500)
        challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
        return web.Response(
            body=_error_line(failure), status=status, headers=challenge, content_type="application/json"
        )

    def handler(self, method: Method) -> Handler:
        async def answer(request: web.Request) -> web.StreamResponse:
            caller = self.admit(request)
            result = method.handle(caller, await _read(request, method.request_type()))
            if method.descriptor.server_streaming:
                return await self._stream(request, method.descriptor.name, result)
            return web.Response(body=_line(await result), content_type="application/json")

        return answer

    async def _stream(self, request: web.Request, name: str, messages: AsyncGenerator[Message]) -> web.StreamResponse:
        """The status goes out at once, so that heartbeats can cover a slow first summary. An error is the last line."""
        response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson"})
        heartbeat = None
        with suppress(ConnectionError):
            try:
                await response.prepare(request)
                heartbeat = asyncio.create_task(_beat(response))
                async with aclosing(messages):
                    async for message in messages:
                        await response.write(_line(message))
            except ConnectionError:
                raise
            except Exception as error:
                await response.write(_error_line(self._service.failure(name, error)))
            finally:
                if heartbeat:
                    heartbeat.cancel()
        return response


async def _beat(response: web.StreamResponse) -> None:
    """Empty lines, by which a reader tells a quiet stream from a dead or frozen server."""
    with suppress(ConnectionError):
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            await response.write(b"\n")


async def _read(request: web.Request, message: Message) -> Message:
    # Another site can send a form without asking first, but not JSON.
    if request.content_type != "application/json":
        raise invalid("the Content-Type must be application/json")
    try:
        body = await request.read()
    except web.HTTPRequestEntityTooLarge:
        raise over_limit(f"the request is over the limit of {MAX_BODY_BYTES:,} bytes") from None
    except web.RequestPayloadError:
        raise invalid("the request's body does not match its length or encoding") from None
    if not body.lstrip().startswith(b"{"):
        raise invalid("the request must be a JSON object")
    try:
        return json_format.Parse(body, message, max_recursion_depth=MAX_NESTING)
    except (json_format.ParseError, UnicodeError) as error:
        raise invalid(f"the request is not a {message.DESCRIPTOR.name}: {error}") from None


def _line(message: Message) -> bytes:
    fields = json_format.MessageToDict(message, always_print_fields_with_no_presence=True)
    return json.dumps(fields, ensure_ascii=False).encode() + b"\n"


def _error_line(failure: ServiceError) -> bytes:
    error = {"code": failure.code.name, "reason": failure.reason, "message": failure.message[:1000]}
    return json.dumps({"error": error}).encode() + b"\n"
