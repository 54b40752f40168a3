"""A matrix product in which a row's result never depends on the other rows, as a BLAS's may.

numba cannot keep a tile of sums in registers by itself. Spelling the tile out doubles the speed of the whole reader.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from crisiswire_engine.kernel import Floats, kernel

ROWS, COLUMNS = 4, 32


@kernel
def add_product(inputs: Floats, weights: Floats, sums: Floats) -> None:
    """`sums += inputs[: len(sums)] @ weights`. All are contiguous, and `sums` is a whole number of tiles."""
    for column in range(0, sums.shape[1], COLUMNS):
        for row in range(0, len(sums), ROWS):
            _add_tile(inputs, weights, sums, row, column)


@kernel
def whole_tiles(rows: int) -> int:
    return -(-rows // ROWS) * ROWS


def dense(inputs: Floats, weights: Floats) -> Floats:
    """The last row of the weights is the bias."""
    padded = np.zeros((whole_tiles(len(inputs)), inputs.shape[1]), np.float32)
    padded[: len(inputs)] = inputs
    sums = np.repeat(weights[-1:], len(padded), axis=0)
    add_product(padded, weights[:-1], sums)
    return sums[: len(inputs)]


def _typed_tile(_: object, inputs: Any, weights: Any, sums: Any, row: Any, column: Any) -> Any:
    def generate(context: Any, code: Any, signature: Any, arguments: Any) -> None:
        inputs, weights, sums = (context.make_array(signature.args[i])(context, code, arguments[i]) for i in range(3))
        rows, column = [code.add(arguments[3], cgutils.intp_t(i)) for i in range(ROWS)], arguments[4]
        (depth, width), vector = cgutils.unpack_tuple(code, weights.shape), ir.VectorType(ir.FloatType(), COLUMNS)

        def strip(array: Any, row: Any) -> Any:
            return code.bitcast(code.gep(array.data, [code.add(code.mul(row, width), column)]), vector.as_pointer())

        totals = [cgutils.alloca_once_value(code, code.load(strip(sums, row), align=4)) for row in rows]
        with cgutils.for_range(code, depth) as loop:
            factors = code.load(strip(weights, loop.index), align=4)
            for row, total in zip(rows, totals, strict=True):
                value = code.load(code.gep(inputs.data, [code.add(code.mul(row, depth), loop.index)]))
                first = code.insert_element(vector(None), value, cgutils.int32_t(0))
                spread = code.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, COLUMNS)(None))
                product = code.fmul(spread, factors, flags=["contract"])
                code.store(code.fadd(code.load(total), product, flags=["contract"]), total)
        for row, total in zip(rows, totals, strict=True):
            code.store(code.load(total), strip(sums, row), align=4)

    return numba.void(inputs, weights, sums, numba.intp, numba.intp), generate


_add_tile = intrinsic(_typed_tile)
