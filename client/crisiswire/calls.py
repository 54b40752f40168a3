"""How a method of the API is carried out. Each client runs these in its own way: blocking, or awaited."""

from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from contextlib import closing
from dataclasses import dataclass
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Protocol, TypeVar, cast, overload

from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from crisiswire.connection import Attempts
from crisiswire.errors import UnavailableError, unreachable
from crisiswire.v1.summary_pb2 import GetSummaryRequest, GetSummaryResponse, Summary

if TYPE_CHECKING:
    from crisiswire.async_client import AsyncClient
    from crisiswire.client import Client

P = ParamSpec("P")
T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True)
class Caller:
    """Makes the RPCs of one call of a method."""

    attempts: Attempts
    timeout: float | None

    def ask(self, request: Message) -> Any:
        path, response_type = _method_of(request)
        return response_type.FromString(self.attempts.answer(path, request.SerializeToString(), self.timeout))

    def pages(self, request: Any, field: str) -> Generator[list[Any]]:
        while True:
            page = self.ask(request)
            yield list(getattr(page, field))
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def follow(self, request: GetSummaryRequest) -> Generator[list[Summary]]:
        path, last = _method_of(request)[0], None
        while True:
            try:
                with closing(self.attempts.responses(path, request.SerializeToString(), None)) as responses:
                    for response in responses:
                        summary = GetSummaryResponse.FromString(response).summary
                        last = None if summary.stale else response
                        yield [summary]
                raise unreachable("the server ended the call")
            except UnavailableError as error:
                if last:
                    summary, last = GetSummaryResponse.FromString(last).summary, None
                    summary.stale = True
                    yield [summary]
                self.attempts.recover(error)


def _method_of(request: Message) -> tuple[str, type[Message]]:
    """Each RPC has a request type of its own, in the file of its service."""
    (service,) = request.DESCRIPTOR.file.services_by_name.values()
    method: Any = service.methods_by_name[request.DESCRIPTOR.name.removesuffix("Request")]
    return f"/{service.full_name}/{method.name}", GetMessageClass(method.output_type)


class OneAnswer(Protocol[P, T_co]):
    @overload
    def __get__(self, client: Client, owner: Any) -> Callable[P, T_co]: ...
    @overload
    def __get__(self, client: AsyncClient, owner: Any) -> Callable[P, Coroutine[Any, Any, T_co]]: ...


class ManyAnswers(Protocol[P, T_co]):
    @overload
    def __get__(self, client: Client, owner: Any) -> Callable[P, Generator[T_co]]: ...
    @overload
    def __get__(self, client: AsyncClient, owner: Any) -> Callable[P, AsyncGenerator[T_co]]: ...


def one_answer[**P, T](body: Callable[Concatenate[Caller, P], T]) -> OneAnswer[P, T]:
    """Makes a method that returns in Client, and is awaited in AsyncClient."""
    return cast(OneAnswer[P, T], _method(body, lambda client: client._one))


def many_answers[**P, T](body: Callable[Concatenate[Caller, P], Generator[list[T]]]) -> ManyAnswers[P, T]:
    """Makes a method that gives an iterator in Client, and an asynchronous one in AsyncClient."""
    return cast(ManyAnswers[P, T], _method(body, lambda client: client._many))


def _method(body: Callable[..., Any], runner_of: Callable[[Any], Any]) -> Callable[..., Any]:
    @wraps(body)
    def method(client: Any, /, *arguments: Any, **options: Any) -> Any:
        caller = client._caller()
        return runner_of(client)(caller.attempts, lambda: body(caller, *arguments, **options))

    return method
