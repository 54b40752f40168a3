"""Compiled kernels on disk, each named by a digest of all that went into it.

numba's own cache looks only at a kernel's file. But it compiles in the kernels that this one calls and the constants
that they read, wherever those are defined, so after an upgrade it can run old code.
"""

import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, EnumType
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import NamedTemporaryFile
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from platformdirs import user_cache_path
from xxhash import xxh3_128_digest, xxh3_128_hexdigest

LIBRARIES = {"builtins", "llvmlite", "math", "numba", "numpy", "typing"}
VERSIONS = sys.version_info[:2], numba.__version__, llvmlite.__version__, np.__version__
CHECKSUM_BYTES = 16


@cache
def cache_folder() -> Path:
    """A new one for each release, so that its absence tells a first run."""
    name = xxh3_128_hexdigest(repr((version("crisiswire"), VERSIONS)).encode())[:12]
    return user_cache_path("crisiswire") / "kernels" / name


class KernelCache(NullCache):  # type: ignore[misc]
    """A cache that cannot be written, or is damaged, only costs the time to compile again."""

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Loading needs only numba's runtime. Its own cache also imports all that a compilation could need.
        rtsys.initialize(context)
        with suppress(OSError):
            content = self._path(signature, context.codegen()).read_bytes()
            checksum, pickled = content[:CHECKSUM_BYTES], content[CHECKSUM_BYTES:]
            if checksum == xxh3_128_digest(pickled):
                return CompileResult._rebuild(context, *pickle.loads(pickled))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # Such code holds the address of a large array, which is good in this process only.
        if compiled.library.has_dynamic_globals:
            return
        path, pickled = self._path(signature, compiled.codegen), dumps(compiled._reduce())
        with suppress(OSError):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with NamedTemporaryFile(dir=path.parent, delete_on_close=False) as file:
                file.write(xxh3_128_digest(pickled) + pickled)
                file.close()
                Path(file.name).replace(path)

    def _path(self, signature: Any, codegen: Any) -> Path:
        parts = _ingredients((VERSIONS, codegen.magic_tuple(), signature, self._dispatcher), set())
        digest = xxh3_128_hexdigest(repr(list(parts)).encode())
        return cache_folder() / f"{self._dispatcher.__name__}-{digest}"


def _ingredients(value: Any, seen: set[FunctionType]) -> Iterator[object]:
    """What a value contributes to compiled code, in terms that are the same in every process and folder."""
    inner: list[Any] = []
    match value:
        case numba.core.dispatcher.Dispatcher():
            inner = [value.py_func, value.targetoptions]
        case numba.core.extending._Intrinsic():
            inner = [value._defn]
        case FunctionType():
            yield value.__module__, value.__qualname__
            if value not in seen and not _is_library(value.__module__):
                seen.add(value)
                closure = [cell.cell_contents for cell in value.__closure__ or ()]
                reached = list(_named(value.__globals__, sorted(_names(value.__code__))))
                inner = [value.__code__, value.__defaults__, closure, reached]
        case CodeType():
            yield value.co_code, value.co_names, value.co_varnames, value.co_argcount
            inner = [*value.co_consts]
        case ModuleType():
            yield value.__name__
        case np.ndarray():
            yield value.dtype, value.shape, xxh3_128_digest(value.tobytes())
        case EnumType():
            yield value.__module__, value.__qualname__, [*map(repr, value)]
        case Enum():
            inner = [type(value), value.name]
        case type():
            yield value.__module__, value.__qualname__, getattr(value, "_fields", None)
            inner = [getattr(value, "_field_defaults", None)]
        case numba.types.Type():
            yield str(value)
            inner = [getattr(value, "instance_class", None), getattr(value, "types", None)]
        case dict():
            inner = [*value.items()]
        case set() | frozenset():
            inner = sorted(value, key=repr)
        case tuple() | list():
            inner = [type(value), len(value), *value]
        case _:
            yield repr(value)
    for each in inner:
        yield from _ingredients(each, seen)


def _names(code: CodeType) -> set[str]:
    return set(code.co_names).union(*[_names(each) for each in code.co_consts if isinstance(each, CodeType)])


def _named(namespace: dict[str, Any], names: list[str]) -> Iterator[tuple[str, Any]]:
    """The globals that code may read, and what it may read from those that are modules."""
    for name in names:
        if name in namespace:
            value = namespace[name]
            yield name, value
            if isinstance(value, ModuleType) and not _is_library(value.__name__):
                yield from _named(vars(value), [other for other in names if other != name])


def _is_library(module: str) -> bool:
    return module.partition(".")[0] in LIBRARIES
