"""How the per-post loops are compiled, and the array types that they pass around."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, cast

import numpy as np
from numba.core.registry import CPUDispatcher
from numpy.typing import NDArray

from crisiswire_engine.kernel_cache import KernelCache

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]
Hashes = NDArray[np.uint64]
Codes = NDArray[np.uint32]
Bytes = NDArray[np.uint8]
Mask = NDArray[np.bool_]

OPTIONS = {
    "nopython": True,
    "nogil": True,
    "forceinline": True,
    "no_cfunc_wrapper": True,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "nsz"},
}


def kernel[Function: Callable[..., object]](function: Function) -> Function:
    """Compile with numba, cache on disk, and release the GIL so that other calls are served meanwhile.

    Kernels take one post at a time, unlike a matrix product, so no result depends on the size of a batch.
    """
    return cast(Function, _Kernel(function))


class _Cached(CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Callable[..., object], **options: bool) -> None:
        super().__init__(function, targetoptions=OPTIONS | options)
        self._cache = KernelCache(self)


class _Kernel(_Cached):
    """Other kernels call a twin that Python cannot call, which compiles in half the time."""

    @cached_property
    def _twin(self) -> _Cached:
        return _Cached(self.py_func, no_cpython_wrapper=True)

    @property
    def _numba_type_(self) -> Any:
        return self._twin._numba_type_


@kernel
def indices(first: int, last: int) -> range:
    """A range for an inner loop. It is unsigned, which spares numba its test for a negative index at each step."""
    return range(np.uint64(first), np.uint64(last))
