"""How a method of the API is carried out. It is written once, blocking, and each client runs it in its own way."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import wraps
from typing import Any, Concatenate, Protocol, cast, overload

from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from crisiswire.connection import Attempts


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

    def responses(self, request: Message) -> Generator[Any]:
        """Of one attempt at a streaming call, which no timeout bounds."""
        path, response_type = _method_of(request)
        with closing(self.attempts.responses(path, request.SerializeToString(), None)) as responses:
            yield from map(response_type.FromString, responses)


def _method_of(request: Message) -> tuple[str, type[Message]]:
    """Each RPC has a request type of its own, in the file of its service."""
    (service,) = request.DESCRIPTOR.file.services_by_name.values()
    method: Any = service.methods_by_name[request.DESCRIPTOR.name.removesuffix("Request")]
    return f"/{service.full_name}/{method.name}", GetMessageClass(method.output_type)


class Blocking:
    def _one[T](self, _attempts: Attempts, work: Callable[[], T]) -> T:
        return work()

    def _many[T](self, _attempts: Attempts, work: Callable[[], Generator[list[T]]]) -> Generator[T]:
        with closing(work()) as pages:
            for page in pages:
                yield from page


class Awaiting:
    async def _one[T](self, attempts: Attempts, work: Callable[[], T]) -> T:
        with closing(Worker(attempts.cancel)) as worker:
            return await worker.run(work)

    async def _many[T](self, attempts: Attempts, work: Callable[[], Generator[list[T]]]) -> AsyncGenerator[T]:
        pages = work()
        with closing(Worker(attempts.cancel)) as worker:
            while (page := await worker.run(lambda: next(pages, None))) is not None:
                for each in page:
                    yield each


class Worker:
    """A thread for one call. In the loop's own small pool, a few followers would starve everything else."""

    def __init__(self, cancel: Callable[[], None]) -> None:
        self._thread, self._cancel = ThreadPoolExecutor(1, "crisiswire"), cancel

    async def run[T](self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._thread.submit(work))

    def close(self) -> None:
        self._cancel()
        self._thread.shutdown(wait=False)


class OneAnswer[**P, T](Protocol):
    @overload
    def __get__(self, client: Blocking, owner: Any) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: Awaiting, owner: Any) -> Callable[P, Coroutine[Any, Any, T]]: ...


class ManyAnswers[**P, T](Protocol):
    @overload
    def __get__(self, client: Blocking, owner: Any) -> Callable[P, Generator[T]]: ...
    @overload
    def __get__(self, client: Awaiting, owner: Any) -> Callable[P, AsyncGenerator[T]]: ...


def one_answer[**P, T](body: Callable[Concatenate[Caller, P], T]) -> OneAnswer[P, T]:
    """Makes a method that returns in Client, and is awaited in AsyncClient. The client fills in the Caller."""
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
