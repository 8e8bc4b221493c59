"""Kernels that count the lines and points in a strip of packed rows.

A strip is (row, word), with an empty word at both ends of each row. The intrinsics stand in this
file because Numba's cache would not notice a change to another.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from chaosep.labelled import Array

_BYTE_ROWS = 255  # recurrences are counted in bytes, which must be emptied so often
# For each value of a byte, the places of its set bits.
_PLACES = (
    np.array(
        [np.resize(np.flatnonzero(byte & 1 << np.arange(8)), 8) for byte in range(256)], np.uint8
    )
    .view(np.uint64)
    .ravel()
)

_ONE, _LAST_BIT = np.uint64(1), np.uint64(63)
_kernel = numba.njit(cache=True, nogil=True, error_model="numpy")


@intrinsic
def _bit_count(_: Any, word: Any) -> Any:
    return types.uint64(word), lambda _, builder, __, args: builder.ctpop(args[0])


@intrinsic
def _add_bits(_: Any, counters: Any, start: Any, word: Any) -> Any:
    """Add bit b of `word` to the byte `counters[start + b]`, for all 64 at once."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = ir.VectorType(ir.IntType(8), 64)
        data = context.make_array(counters)(context, builder, arguments[0]).data
        pointer = builder.bitcast(builder.gep(data, [arguments[1]]), vector.as_pointer())
        flags = builder.bitcast(arguments[2], ir.VectorType(ir.IntType(1), 64))
        total = builder.add(builder.load(pointer, align=1), builder.zext(flags, vector))
        builder.store(total, pointer, align=1)

    return types.void(counters, types.intp, word), generate


@intrinsic
def _store_eight(_: Any, places: Any, start: Any, packed: Any, base: Any) -> Any:
    """Write `base` plus each of the eight bytes of `packed` to `places[start : start + 8]`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = ir.VectorType(ir.IntType(32), 8)
        offsets = builder.zext(
            builder.bitcast(arguments[2], ir.VectorType(ir.IntType(8), 8)), vector
        )
        first = builder.insert_element(vector(None), arguments[3], ir.IntType(32)(0))
        values = builder.add(offsets, builder.shuffle_vector(first, first, vector(None)))
        data = context.make_array(places)(context, builder, arguments[0]).data
        pointer = builder.bitcast(builder.gep(data, [arguments[1]]), vector.as_pointer())
        builder.store(values, pointer, align=4)

    return types.void(places, types.uint64, packed, types.uint32), generate


@numba.njit(inline="always")
def _set_bits(words: Array, size: int, busy: Array, places: Array) -> np.intp:
    """List the places of the set bits of `words[:size]`, without a branch that could be missed.

    `places` needs eight entries to spare. `busy` is working space.
    """
    used = count = np.uint64(0)
    for w in range(size):
        busy[used] = w
        used += np.uint64(words[w] != 0)
    for b in range(used):
        word = words[busy[b]]
        for k in range(8):
            byte = word >> np.uint64(8 * k) & np.uint64(255)
            _store_eight(places, count, _PLACES[byte], 64 * busy[b] + 8 * k)
            count += _bit_count(byte)
    return np.intp(count)


@numba.njit(cache=True)  # too brief to hand the interpreter to another thread
def clear_columns(strip: Array, first: int, before: int, after: int) -> None:
    """In row i, clear the columns from i − `before` to i + `after`."""
    columns = 64 * (strip.shape[1] - 2)
    for r in range(len(strip)):
        low, high = max(first + r - before, 0), min(first + r + after, columns - 1)
        if low > high:
            continue
        from_low = ~np.uint64(0) << np.uint64(low % 64)
        to_high = ~np.uint64(0) >> np.uint64(63 - high % 64)
        left, right = low // 64 + 1, high // 64 + 1
        if left == right:
            strip[r, left] &= ~(from_low & to_high)
        else:
            strip[r, left] &= ~from_low
            strip[r, left + 1 : right] = 0
            strip[r, right] &= ~to_high


@_kernel
def count_verticals(strip: Array, columns: int, black: Array, white: Array) -> None:
    """Add the lengths of the runs of ones and of zeros in each row to the two histograms."""
    size = strip.shape[1] - 1
    edges, busy = np.empty(size, np.uint64), np.empty(size + 1, np.uint32)
    places = np.empty(columns + 9, np.uint32)
    for r in range(len(strip)):
        for w in range(size):
            edges[w] = strip[r, w + 1] ^ (strip[r, w + 1] << _ONE | strip[r, w] >> _LAST_BIT)
        end = np.uint32(0)
        for run in range(_set_bits(edges, size, busy, places) // 2):
            start = places[2 * run]
            white[np.uint32(start - end)] += 1
            end = places[2 * run + 1]
            black[np.uint32(end - start)] += 1
        white[columns - end] += 1
    white[0] = 0


@numba.njit(inline="always")
def _record(start: int, end: int, offset: int, shape: tuple[int, int], lines: Array) -> None:
    """Count the line from row `start` to row `end`; in `lines[1]` if that is for the border."""
    at_border = (
        min(start, start + offset) == 0 or end == shape[0] - 1 or end + offset == shape[1] - 1
    )
    lines[at_border * (len(lines) - 1), np.uint64(end - start + 1)] += 1


@_kernel
def count_diagonals(
    strip: Array,
    first: int,
    shape: tuple[int, int],
    upper: bool,
    lines: Array,
    points: Array,
    starts: Array,
    loose_ends: Array,
) -> None:
    """Count the diagonal lines that end in the strip, whose first and last rows are only context.

    Row `first` of the matrix is row 1 of the strip. The last three arrays have an entry for each
    diagonal, j − i + rows: its recurrences, the row where its latest line started, and the row
    where a line ended that started before `starts` was begun. `lines` has a second histogram if
    lines at the border are wanted apart.
    """
    words = strip.shape[1] - 2
    heads, tails = np.empty(words, np.uint64), np.empty(words, np.uint64)
    busy, places = np.empty(words + 1, np.uint32), np.empty(shape[1] + 8, np.uint32)
    counters = np.zeros(64 * words + _BYTE_ROWS, np.uint8)
    # Lone points are only counted, unless their place matters.
    listed = ~np.uint64(0) if len(lines) == 2 else np.uint64(0)
    lone = np.uint64(0)
    count = len(strip) - 2
    for r in range(count):
        i = first + r
        skipped = i // 64 if upper else 0
        size = words - skipped
        above, row, below = strip[r, skipped:], strip[r + 1, skipped:], strip[r + 2, skipped:]
        for w in range(size):
            before = above[w + 1] << _ONE | above[w] >> _LAST_BIT
            after = below[w + 1] >> _ONE | below[w + 2] << _LAST_BIT
            heads[w] = row[w + 1] & ~before & (after | listed)
            tails[w] = row[w + 1] & ~after & (before | listed)
            lone += _bit_count(row[w + 1] & ~(before | after | listed))
        if len(points):
            waiting = min(_BYTE_ROWS - 1 - r % _BYTE_ROWS, count - 1 - r)  # rows until the flush
            for w in range(size):
                _add_bits(counters, 64 * (skipped + w) + waiting, row[w + 1])
            if not waiting:
                reached = points[shape[0] - i :]
                for k in range(shape[1] + r % _BYTE_ROWS):
                    reached[k] += counters[k]
                counters[:] = 0

        shift = np.uint64(64 * skipped - i + shape[0])
        for n in range(_set_bits(heads, size, busy, places)):
            starts[places[n] + shift] = i
        for n in range(_set_bits(tails, size, busy, places)):
            diagonal = places[n] + shift
            if starts[diagonal] < 0:
                loose_ends[diagonal] = i
            else:
                _record(starts[diagonal], i, np.intp(diagonal) - shape[0], shape, lines)
    lines[0, 1] += np.intp(lone)


@_kernel
def join(
    earlier: Array, starts: Array, loose_ends: Array, shape: tuple[int, int], lines: Array
) -> None:
    """Count the lines that ran into a range of rows, and bring `earlier` up to its end."""
    for diagonal in range(len(starts)):
        if loose_ends[diagonal] >= 0:
            _record(earlier[diagonal], loose_ends[diagonal], diagonal - shape[0], shape, lines)
        earlier[diagonal] = max(earlier[diagonal], starts[diagonal])


@_kernel
def columns_of(strip: Array) -> tuple[Array, Array]:
    """The number of recurrences in each row, and their columns."""
    counts = np.zeros(len(strip), np.int32)
    for r in range(len(strip)):
        for word in strip[r]:
            counts[r] += _bit_count(word)
    columns, busy = np.empty(counts.sum() + 8, np.int32), np.empty(strip.shape[1], np.uint32)
    done = 0
    for r in range(len(strip)):
        done += _set_bits(strip[r, 1:], strip.shape[1] - 2, busy, columns[done:])
    return counts, columns[:done]


@_kernel
def binned(strip: Array, first: int, width: int, bins: int) -> Array:
    """The recurrences in the square bins that the strip touches."""
    counts = np.zeros(((first + len(strip) - 1) // width - first // width + 1, bins))
    counters = np.zeros(max(64 * strip.shape[1], bins * width), np.uint8)
    for r in range(len(strip)):
        for w in range(strip.shape[1] - 2):
            _add_bits(counters, 64 * w, strip[r, w + 1])
        if (first + r + 1) % width == 0 or (r + 1) % _BYTE_ROWS == 0 or r == len(strip) - 1:
            for b in range(bins):
                counts[(first + r) // width - first // width, b] += counters[b * width :][
                    :width
                ].sum()
            counters[:] = 0
    return counts
