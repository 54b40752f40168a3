"""Saving and restoring the parts of a stream. State is arrays of numbers: never pickle, never posts' text."""

from collections.abc import Mapping
from typing import Any, Protocol

from numpy.typing import NDArray

State = dict[str, NDArray[Any]]


class Stateful(Protocol):
    def state(self) -> State: ...

    def restore(self, state: State) -> None:
        """Given a new instance, make it behave exactly as the one that gave `state`."""


def gather(parts: Mapping[str, Stateful]) -> State:
    return {f"{name}.{key}": array for name, part in parts.items() for key, array in part.state().items()}


def scatter(parts: Mapping[str, Stateful], state: State) -> None:
    for name, part in parts.items():
        prefix = f"{name}."
        part.restore({key.removeprefix(prefix): array for key, array in state.items() if key.startswith(prefix)})


class ArrayState:
    """For a class whose whole state is the arrays named in `ARRAYS`, each of a fixed shape."""

    ARRAYS: tuple[str, ...] = ()

    def state(self) -> State:
        return {name: getattr(self, name) for name in self.ARRAYS}

    def restore(self, state: State) -> None:
        for name in self.ARRAYS:
            getattr(self, name)[...] = state[name]
