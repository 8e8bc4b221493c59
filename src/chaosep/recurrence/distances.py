"""Kernels that compare states and pack the outcome into bits, 64 columns to a word.

Single precision only sorts pairs into surely near, surely far and doubtful. The doubtful ones are
settled in double precision, so every bit is exact. The intrinsics stand in this file because
Numba's cache would not notice a change to another.
"""

import math
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from chaosep.labelled import Array

EUCLIDEAN, MAX, MANHATTAN = range(3)
NORMS = {"euclidean": EUCLIDEAN, "max": MAX, "manhattan": MANHATTAN}

_ROUNDING = 2.0**-24
_UNDERFLOW = 1e-18
_TILE_VECTORS = 96  # of 64 single-precision numbers: they stay in the first-level cache
_kernel = numba.njit(cache=True, nogil=True, error_model="numpy")


class _Lanes(types.Type):
    """64 single-precision numbers, which LLVM maps onto the processor's vector registers."""


_lanes = _Lanes("Lanes")
_VECTOR = ir.VectorType(ir.FloatType(), 64)
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _spread(builder: Any, value: Any) -> Any:
    one = builder.insert_element(_VECTOR(ir.Undefined), value, ir.IntType(32)(0))
    return builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), 64)(None))


def _absolute(builder: Any, vector: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR])
    return builder.call(
        cgutils.get_or_insert_function(builder.module, kind, "llvm.fabs.v64f32"), [vector]
    )


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@intrinsic
def _zeros(_: Any) -> Any:
    return _lanes(), lambda *_: _VECTOR(None)


def _accumulator(combine: Callable[[Any, Any, Any], Any]) -> Any:
    """An intrinsic that folds the differences of `columns[start : start + 64]` from `value`."""

    @intrinsic
    def accumulate(_: Any, total: Any, columns: Any, start: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            data = context.make_array(columns)(context, builder, arguments[1]).data
            pointer = builder.bitcast(builder.gep(data, [arguments[2]]), _VECTOR.as_pointer())
            gaps = builder.fsub(builder.load(pointer, align=4), _spread(builder, arguments[3]))
            return combine(builder, arguments[0], gaps)

        return _lanes(total, columns, types.intp, types.float32), generate

    return accumulate


_FUSED = ("contract",)
_add_squares = _accumulator(
    lambda b, t, gaps: b.fadd(t, b.fmul(gaps, gaps, flags=_FUSED), flags=_FUSED)
)
_add_sizes = _accumulator(lambda b, total, gaps: b.fadd(total, _absolute(b, gaps)))
_keep_largest = _accumulator(lambda b, total, gaps: _larger(b, total, _absolute(b, gaps)))


@intrinsic
def _below(_: Any, total: Any, limit: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        flags = builder.fcmp_ordered("<", arguments[0], _spread(builder, arguments[1]))
        return builder.bitcast(flags, ir.IntType(64))

    return types.uint64(total, types.float32), generate


@intrinsic
def _lowest_bit(_: Any, word: Any) -> Any:
    return types.intp(word), lambda _, builder, __, args: builder.cttz(args[0], cgutils.false_bit)


@intrinsic
def _bit_count(_: Any, word: Any) -> Any:
    return types.intp(word), lambda _, builder, __, args: builder.ctpop(args[0])


@numba.njit(inline="always")
def _distance(rows: Array, columns: Array, i: int, j: int, norm: int, scale: float) -> float:
    """`scale` is a power of two: it rounds nothing, and keeps squares from overflowing."""
    total = 0.0
    for k in range(rows.shape[1]):
        gap = abs(rows[i, k] - columns[j, k]) * scale
        total = (
            max(total, gap) if norm == MAX else total + (gap * gap if norm == EUCLIDEAN else gap)
        )
    return (math.sqrt(total) if norm == EUCLIDEAN else total) / scale


@numba.njit(cache=True)  # too brief to hand the interpreter to another thread
def single_precision(rows: Array, columns: Array) -> tuple[Array, Array, float]:
    """Both sets of states, centred and scaled into (−1, 1); the columns as [word, variable, 64]."""
    size = rows.shape[1]
    centre = np.empty(size)
    largest = 0.0
    for k in range(size):
        centre[k] = np.median(rows[:: len(rows) // 15 + 1, k])
    for states in (rows, columns):
        for i in range(len(states)):
            for k in range(size):
                largest = max(largest, abs(states[i, k] - centre[k]))
    scale = math.ldexp(1.0, min(-math.frexp(largest)[1], 1000))

    rough_rows = np.empty(rows.shape, np.float32)
    for i in range(len(rows)):
        for k in range(size):
            rough_rows[i, k] = (rows[i, k] - centre[k]) * scale
    length = -(-len(columns) // 64) * size * 64
    space = np.full(length + 16, np.inf, np.float32)
    aligned = -(np.intp(space.ctypes.data) // 4) % 16
    rough_columns = space[aligned : aligned + length]
    for j in range(len(columns)):
        for k in range(size):
            rough_columns[(j // 64 * size + k) * 64 + j % 64] = (columns[j, k] - centre[k]) * scale
    return rough_rows, rough_columns, scale


@_kernel
def compare(
    rows: Array,
    columns: Array,
    rough_rows: Array,
    rough_columns: Array,
    scale: float,
    norm: int,
    radii: Array,
    first: int,
    first_word: int,
    bits: Array,
) -> None:
    """Set bit j of `bits[level, r]` if state `first + r` is within `radii[level]` of column j.

    `radii` is (level, 1), or (level, row). Each row of `bits` has an empty word at both ends, and
    rows outside the matrix stay empty too.
    """
    levels, count, words = bits.shape[0], bits.shape[1], bits.shape[2] - 2
    size = rows.shape[1]
    begin, end = max(-first, 0), min(count, len(rows) - first)

    limits = np.empty((count, levels, 2), np.float32)
    for r in range(begin, end):
        magnitude = 0.0
        for k in range(size):
            magnitude += abs(rough_rows[first + r, k])
        for level in range(levels):
            radius = min(radii[level, min(first + r, radii.shape[1] - 1)] * scale, 3.0 * size)
            slack = _ROUNDING * (3 * magnitude + (size + 8) * radius) + _UNDERFLOW
            near, far = max(radius - slack, 0.0), radius + slack
            limits[r, level, 0] = near * near if norm == EUCLIDEAN else near
            limits[r, level, 1] = far * far if norm == EUCLIDEAN else far

    tile = max(_TILE_VECTORS // size, 1)
    doubts = np.empty((levels, tile), np.uint64)
    for tile_start in range(first_word, words, tile):
        tile_words = min(tile, words - tile_start)
        for r in range(begin, end):
            i = np.uint64(first + r)
            any_doubt = np.uint64(0)
            for w in range(tile_words):
                start = (tile_start + w) * size * 64
                total = _zeros()
                if norm == EUCLIDEAN:
                    for k in range(size):
                        total = _add_squares(total, rough_columns, start + 64 * k, rough_rows[i, k])
                elif norm == MAX:
                    for k in range(size):
                        total = _keep_largest(
                            total, rough_columns, start + 64 * k, rough_rows[i, k]
                        )
                else:
                    for k in range(size):
                        total = _add_sizes(total, rough_columns, start + 64 * k, rough_rows[i, k])
                for level in range(levels):
                    sure = _below(total, limits[np.uint64(r), level, 0])
                    doubtful = _below(total, limits[np.uint64(r), level, 1]) ^ sure
                    bits[level, np.uint64(r), np.uint64(tile_start + w + 1)] = sure
                    doubts[level, w] = doubtful
                    any_doubt |= doubtful
            if not any_doubt:
                continue
            for level in range(levels):
                radius = radii[level, min(first + r, radii.shape[1] - 1)]
                for w in range(tile_words):
                    doubtful = doubts[level, w]
                    while doubtful:
                        bit = _lowest_bit(doubtful)
                        doubtful &= doubtful - np.uint64(1)
                        j = (tile_start + w) * 64 + bit
                        near = _distance(rows, columns, first + r, j, norm, scale) <= radius
                        bits[level, r, tile_start + w + 1] |= np.uint64(near) << np.uint64(bit)


@_kernel
def pair_distances(
    rows: Array, columns: Array, scale: float, norm: int, picks: Array, window: int
) -> Array:
    """The distances of the pairs that the random numbers `picks` select, outside the window."""
    distances = np.empty(len(picks))
    count = 0
    for pick in picks:
        i = np.intp((pick >> np.uint64(32)) * np.uint64(len(rows)) >> np.uint64(32))
        j = np.intp((pick & np.uint64(0xFFFFFFFF)) * np.uint64(len(columns)) >> np.uint64(32))
        distances[count] = _distance(rows, columns, i, j, norm, scale)
        count += 1 if abs(i - j) >= window else 0
    return distances[:count]


@_kernel
def shell_distances(
    rows: Array,
    columns: Array,
    scale: float,
    norm: int,
    inner: Array,
    outer: Array,
    first: int,
    low: float,
    high: float,
    stride: int,
) -> tuple[int, int, int, int, Array]:
    """From the strips of the pairs below `low` and up to `high`: how many pairs lie below `low`,
    at it, strictly between, and up to `high`; and every `stride`-th distance strictly between."""
    below = up_to_high = at_low = inside = count = 0
    for r in range(len(inner)):
        for w in range(inner.shape[1]):
            below += _bit_count(inner[r, w])
            up_to_high += _bit_count(outer[r, w])
    kept = np.empty((up_to_high - below) // stride + 1)
    for r in range(len(inner)):
        for w in range(inner.shape[1]):
            word = inner[r, w] ^ outer[r, w]
            while word:
                j = (w - 1) * 64 + _lowest_bit(word)
                word &= word - np.uint64(1)
                distance = _distance(rows, columns, first + r, j, norm, scale)
                if distance == low:
                    at_low += 1
                elif distance < high:
                    if stride == 1 or inside % stride == 0:
                        kept[count] = distance
                        count += 1
                    inside += 1
    return below, at_low, inside, up_to_high, kept[:count].copy()


@_kernel
def neighbour_radii(
    rows: Array,
    columns: Array,
    scale: float,
    norm: int,
    first: int,
    last: int,
    window: int,
    ranks: Array,
) -> Array:
    """The distance (rank, row) of each row's neighbour of each rank, outside the window."""
    radii = np.empty((len(ranks), last - first))
    near = np.empty(len(columns) + 1)
    guess = np.inf
    for i in range(first, last):
        count = 0
        while count < ranks.max():  # selecting among few candidates is far cheaper than among all
            count = 0
            for j in range(len(columns)):
                near[count] = _distance(rows, columns, i, j, norm, scale)
                count += (near[count] <= guess) & (abs(i - j) >= window)
            guess = 3 * guess if guess else np.inf
        for level, rank in enumerate(ranks):
            radii[level, i - first] = np.partition(near[:count], rank - 1)[rank - 1]
        guess = 2 * radii[:, i - first].max()
    return radii
