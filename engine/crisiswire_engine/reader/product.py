"""Matrix products in whole numbers, so that a post's result is the same in any batch and on any machine.

numba cannot keep a tile of sums in registers by itself. Spelling the tile out makes the reader three times as fast.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from crisiswire_engine.kernel import Floats, kernel

ROWS, COLUMNS = 4, 32
VALUE_BITS, WEIGHT_BITS = 9, 11
"""The binary places of a value and of a weight. A sum has both."""
SUM_UNIT = np.float32(2.0 ** -(VALUE_BITS + WEIGHT_BITS))
LARGEST = np.iinfo(np.int16).max

Values = NDArray[np.int16]
Sums = NDArray[np.int32]


def packed(weights: Floats, bias: Floats) -> Values:
    """A layer as it is stored: the weights of each two inputs side by side, as processors take them, then the bias."""
    rows = np.pad(np.vstack([weights, bias]), ((0, 1), (0, -len(bias) % COLUMNS)))
    pairs = rows.reshape(-1, 2, rows.shape[1]).transpose(0, 2, 1)
    return np.ascontiguousarray(np.rint(pairs * 2**WEIGHT_BITS).clip(-LARGEST, LARGEST), np.int16)


@kernel
def whole_tiles(rows: int) -> int:
    return -(-rows // ROWS) * ROWS


@kernel
def as_value(total: int) -> np.int16:
    return np.int16(min(max(np.int32(total + (1 << WEIGHT_BITS - 1)) >> WEIGHT_BITS, -LARGEST), LARGEST))  # type: ignore[arg-type]


@kernel
def add_product(inputs: Values, layer: Values, sums: Sums) -> None:
    """Adds no bias. All are contiguous, `sums` is a whole number of tiles, and `inputs` has as many rows or more."""
    for column in range(0, sums.shape[1], COLUMNS):
        for row in range(0, len(sums), ROWS):
            _add_tile(inputs, layer, sums, row, column)


@kernel
def apply_layer(inputs: Values, layer: Values, sums: Sums) -> None:
    bias = layer[-1].reshape(-1)
    for row in range(len(sums)):
        for column in range(sums.shape[1]):
            sums[row, column] = np.int32(bias[2 * column]) << VALUE_BITS
    add_product(inputs, layer, sums)


@kernel
def two_layers(inputs: Values, hidden: Values, output: Values) -> Floats:
    """The logits of each row, of which there are whole tiles."""
    sums, logits = (
        np.empty((len(inputs), hidden.shape[1]), np.int32),
        np.empty((len(inputs), output.shape[1]), np.int32),
    )
    apply_layer(inputs, hidden, sums)
    active = np.empty(sums.shape, np.int16)
    for row in range(len(sums)):
        for column in range(sums.shape[1]):
            active[row, column] = as_value(max(sums[row, column], 0))
    apply_layer(active, output, logits)
    return logits.astype(np.float32) * SUM_UNIT


def _typed_tile(_: object, inputs: Any, layer: Any, sums: Any, row: Any, column: Any) -> Any:
    def generate(context: Any, code: Any, signature: Any, arguments: Any) -> None:
        inputs, layer, sums = (context.make_array(signature.args[i])(context, code, arguments[i]) for i in range(3))
        rows, column = [code.add(arguments[3], cgutils.intp_t(i)) for i in range(ROWS)], arguments[4]
        pairs, width = (
            code.lshr(code.extract_value(inputs.shape, 1), cgutils.intp_t(1)),
            code.extract_value(sums.shape, 1),
        )
        pair, strip = cgutils.int32_t, ir.VectorType(cgutils.int32_t, COLUMNS)

        def at(array: Any, row: Any, width: Any, column: Any, kind: Any) -> Any:
            start = code.gep(code.bitcast(array.data, pair.as_pointer()), [code.add(code.mul(row, width), column)])
            return code.bitcast(start, kind.as_pointer())

        def widened(pairs: Any) -> Any:
            return code.sext(
                code.bitcast(pairs, ir.VectorType(ir.IntType(16), 2 * COLUMNS)), ir.VectorType(pair, 2 * COLUMNS)
            )

        def pick(vector: Any, places: Any) -> Any:
            return code.shuffle_vector(vector, vector, strip(list(places)))

        places = [at(sums, row, width, column, strip) for row in rows]
        totals = [cgutils.alloca_once_value(code, code.load(place, align=4)) for place in places]
        with cgutils.for_range(code, pairs) as loop:
            weights = widened(code.load(at(layer, loop.index, width, column, strip), align=2))
            for row, total in zip(rows, totals, strict=True):
                first = code.insert_element(
                    strip(None), code.load(at(inputs, row, pairs, loop.index, pair), align=2), pair(0)
                )
                products = code.mul(widened(pick(first, [0] * COLUMNS)), weights)
                both = code.add(*(pick(products, range(side, 2 * COLUMNS, 2)) for side in range(2)))
                code.store(code.add(code.load(total), both), total)
        for place, total in zip(places, totals, strict=True):
            code.store(code.load(total), place, align=4)

    return numba.void(inputs, layer, sums, numba.intp, numba.intp), generate


_add_tile = intrinsic(_typed_tile)
