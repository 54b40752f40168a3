"""Look-ups in tables of several megabytes wait on memory, unless the processor is told of them a little ahead."""

import math
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import DTypeLike, NDArray

from crisiswire_engine.kernel import kernel

CACHE_LINE = 64


def aligned_zeros(shape: tuple[int, ...], kind: DTypeLike) -> NDArray[Any]:
    """numpy's own arrays start in the middle of a cache line, so that each wide read would straddle two."""
    size = math.prod(shape) * np.dtype(kind).itemsize
    room = np.zeros(size + CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % CACHE_LINE :][:size].view(kind).reshape(shape)


@kernel
def prefetch_row(table: NDArray[Any], row: int) -> None:
    """It is only a hint: it changes nothing, and no row is out of bounds."""
    size = table.strides[0]
    for line in range(0, size, CACHE_LINE):
        _prefetch(table, row * size + line)


def recache(table: NDArray[Any], look_ups: int) -> None:
    """Each step of a batch drives the tables of the others out of the cache. Reading one through again is quicker than
    a miss at a time, if there are to be more look-ups than it has cache lines."""
    if look_ups * CACHE_LINE >= table.nbytes:
        table.reshape(-1)[:: CACHE_LINE // table.itemsize].max()


def _typed_prefetch(_: object, array: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        start = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.gep(builder.bitcast(start, cgutils.voidptr_t), [arguments[1]])
        for_reading, to_keep, as_data = map(cgutils.int32_t, (0, 3, 1))
        shape = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], shape)
        builder.call(function, [address, for_reading, to_keep, as_data])

    return numba.void(array, numba.int64), generate


_prefetch = intrinsic(_typed_prefetch)
