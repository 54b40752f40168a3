"""How the per-post loops are compiled, and the array types that they pass around."""

from collections.abc import Callable
from typing import cast

import numba
import numpy as np
from numpy.typing import NDArray

from crisiswire_engine.kernel_cache import KernelCache

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]
Hashes = NDArray[np.uint64]
Codes = NDArray[np.uint32]
Bytes = NDArray[np.uint8]
Mask = NDArray[np.bool_]


def kernel[Function: Callable[..., object]](function: Function) -> Function:
    """Compile with numba, cache on disk, and release the GIL so that other calls are served meanwhile.

    Kernels take one post at a time, unlike a matrix product, so no result depends on the size of a batch.
    """
    fastmath = {"reassoc", "contract", "nsz"}
    dispatcher = numba.njit(nogil=True, forceinline=True, error_model="numpy", fastmath=fastmath)(function)
    dispatcher._cache = KernelCache(dispatcher)
    return cast(Function, dispatcher)


@kernel
def indices(first: int, last: int) -> range:
    """A range for an inner loop. It is unsigned, which spares numba its test for a negative index at each step."""
    return range(np.uint64(first), np.uint64(last))
