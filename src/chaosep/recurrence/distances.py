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

from chaosep.arrays import Array

EUCLIDEAN, MAX, MANHATTAN = range(3)
NORMS = {"euclidean": EUCLIDEAN, "max": MAX, "manhattan": MANHATTAN}

SURELY, TINY = 1 + 1e-9, 1e-150  # more than rounding and underflow can shorten a distance by
_INFINITY_BITS = int(np.array(np.inf).view(np.int64))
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
_keep_peaks = _accumulator(lambda b, total, gaps: _larger(b, total, _absolute(b, gaps)))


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
def _folded(total: float, gap: float, norm: int) -> float:
    return max(total, gap) if norm == MAX else total + (gap * gap if norm == EUCLIDEAN else gap)


@numba.njit(inline="always")
def _finished(total: float, norm: int, scale: float) -> float:
    return (math.sqrt(total) if norm == EUCLIDEAN else total) / scale


@numba.njit(inline="always")
def _distance(rows: Array, columns: Array, i: int, j: int, norm: int, scale: float) -> float:
    """`scale` is a power of two: it rounds nothing, and keeps squares from overflowing."""
    total = 0.0
    for k in range(rows.shape[1]):
        total = _folded(total, abs(rows[i, k] - columns[j, k]) * scale, norm)
    return _finished(total, norm, scale)


@numba.njit(cache=True)  # too brief to hand the interpreter to another thread
def single_precision(rows: Array, columns: Array, centre: Array) -> tuple[Array, Array, float]:
    """Both sets of states, centred and scaled into (−1, 1); the columns as [word, variable, 64]."""
    size, largest = rows.shape[1], 0.0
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
    space = np.empty(length + 16, np.float32)
    for k in range(len(space)):
        space[k] = np.inf
    aligned = -(np.intp(space.ctypes.data) // 4) % 16
    rough_columns = space[aligned : aligned + length]
    for j in range(len(columns)):
        for k in range(size):
            rough_columns[(j // 64 * size + k) * 64 + j % 64] = (columns[j, k] - centre[k]) * scale
    return rough_rows, rough_columns, scale


@numba.njit(inline="always")
def _limits(
    rough_rows: Array, radii: Array, scale: float, norm: int, first: int, last: int
) -> Array:
    """(row, level, 2): the rough distances below which a pair is surely near, and from which on it
    is surely far."""
    size = rough_rows.shape[1]
    limits = np.empty((max(last - first, 0), len(radii), 2), np.float32)
    for i in range(first, last):
        magnitude = 0.0
        for k in range(size):
            magnitude += abs(rough_rows[i, k])
        for level in range(len(radii)):
            radius = min(radii[level, min(i, radii.shape[1] - 1)] * scale, 3.0 * size)
            slack = _ROUNDING * (3 * magnitude + (size + 8) * radius) + _UNDERFLOW
            near, far = max(radius - slack, 0.0), radius + slack
            limits[i - first, level, 0] = near * near if norm == EUCLIDEAN else near
            limits[i - first, level, 1] = far * far if norm == EUCLIDEAN else far
    return limits


@_kernel
def compare(
    rows: Array,
    columns: Array,
    scale: float,
    norm: int,
    rough_rows: Array,
    rough_columns: Array,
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

    limits = _limits(rough_rows, radii, scale, norm, first + begin, first + end)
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
                        total = _keep_peaks(total, rough_columns, start + 64 * k, rough_rows[i, k])
                else:
                    for k in range(size):
                        total = _add_sizes(total, rough_columns, start + 64 * k, rough_rows[i, k])
                for level in range(levels):
                    sure = _below(total, limits[np.uint64(r - begin), level, 0])
                    doubtful = _below(total, limits[np.uint64(r - begin), level, 1]) ^ sure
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
    return below, at_low, inside, up_to_high, kept[:count]


@_kernel
def neighbour_radii(
    rows: Array,
    coordinates: Array,
    scale: float,
    norm: int,
    row_times: Array,
    times: Array,
    window: int,
    axis: int,
    rank: int,
) -> Array:
    """The distance of each row's neighbour of this rank, outside the window.

    The columns come as (coordinate, state), sorted along `axis`. Only those within a reach along it
    are looked at, and the reach grows until it covers the answer.
    """
    radii, keys = np.empty(len(rows)), coordinates[axis]
    totals = np.empty(len(keys))
    reach = np.inf
    for i, row in enumerate(rows):
        while True:
            first = _place(keys, row[axis] - reach)
            count = _place(keys, np.nextafter(row[axis] + reach, np.inf)) - first
            near_times = times[first:]
            for j in range(count):
                totals[j] = 0.0 if abs(near_times[j] - row_times[i]) >= window else np.inf
            for k in range(len(row)):
                near, value = coordinates[k, first:], row[k]
                for j in range(count):
                    totals[j] = _folded(totals[j], abs(value - near[j]) * scale, norm)
            radii[i] = _finished(_ranked(totals[:count], rank), norm, scale)
            needed = SURELY * radii[i] + TINY / scale
            if needed <= reach:
                break
            reach = needed if needed < np.inf else 4 * reach + 1e-9 / scale
        reach = 1.5 * needed
    return radii


@numba.njit(inline="always")
def _place(keys: Array, value: float) -> int:
    """`searchsorted`, which takes Numba long to compile."""
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if keys[middle] < value else (low, middle)
    return low


@numba.njit(inline="always")
def _ranked(values: Array, rank: int) -> float:
    """The value of a rank from 1. Non-negative floats sort as their bits do, so those are bisected:
    counting vectorises, and sorting does not."""
    bits = values.view(np.int64)
    low, high = -1, _INFINITY_BITS
    while high - low > 1:
        middle, count = low + (high - low) // 2, 0
        for j in range(len(bits)):
            count += bits[j] <= middle
        if count == rank:
            high = 0
            for j in range(len(bits)):
                high = max(high, bits[j] if bits[j] <= middle else 0)
            break
        low, high = (middle, high) if count < rank else (low, middle)
    return np.int64(high).view(np.float64)
