"""State kept apart for each language, so that it cannot depend on how their batches interleave."""

from collections.abc import Callable
from typing import Protocol

from crisiswire_engine.posts import Batch
from crisiswire_engine.state import State, Stateful, gather, scatter


class Part(Stateful, Protocol):
    def update(self, batch: Batch) -> None: ...

    def evict(self, batch: Batch) -> None: ...


class ByLanguage[Kept: Part]:
    def __init__(self, make: Callable[[str], Kept]) -> None:
        self._make = make
        self._parts: dict[str, Kept] = {}

    def update(self, batch: Batch) -> None:
        code = batch.language.code
        if code not in self._parts:
            self._parts = dict(sorted({**self._parts, code: self._make(code)}.items()))
        self._parts[code].update(batch)

    def evict(self, batch: Batch) -> None:
        """Forget posts that were deleted."""
        if part := self._parts.get(batch.language.code):
            part.evict(batch)

    def state(self) -> State:
        return gather(self._parts)

    def restore(self, state: State) -> None:
        self._parts = {code: self._make(code) for code in sorted({key.partition(".")[0] for key in state})}
        scatter(self._parts, state)
