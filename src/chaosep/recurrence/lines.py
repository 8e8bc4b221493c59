"""Kernels that count the lines and points in a strip of packed rows.

A strip is (row, word), with an empty word at both ends of each row. The intrinsics stand in this
file because Numba's cache would not notice a change to another.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from chaosep.arrays import Array

_BYTE_ROWS = 255  # recurrences are counted in bytes, which must be emptied so often
_COMPRESS = "llvm.x86.avx512.mask.compress.v64i8"
_SPARE = 32
_SHORT, _COPIES = 128, 8
SCRATCH = _SHORT * _COPIES  # entries that `count_verticals` needs after the longest length
WEIGHTS = 4  # that a line carries; a fixed number, so that they are added at once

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


def _store(builder: Any, places: Any, start: Any, offsets: Any, base: Any) -> None:
    """Write `base` plus each of a vector of bytes to `places`, from `start` on."""
    vector = ir.VectorType(ir.IntType(32), offsets.type.count)
    first = builder.insert_element(vector(None), base, ir.IntType(32)(0))
    spread = builder.shuffle_vector(first, first, vector(None))
    pointer = builder.bitcast(builder.gep(places, [start]), vector.as_pointer())
    builder.store(builder.add(builder.zext(offsets, vector), spread), pointer, align=4)


def _by_compressing(builder: Any, places: Any, start: Any, word: Any, base: Any) -> None:
    vector, half = ir.VectorType(ir.IntType(8), 64), ir.VectorType(ir.IntType(32), 32)
    flags = builder.bitcast(word, ir.VectorType(ir.IntType(1), 64))
    kind = ir.FunctionType(vector, [vector, vector, flags.type])
    compress = cgutils.get_or_insert_function(builder.module, kind, _COMPRESS)
    packed = builder.call(compress, [vector(list(range(64))), vector(None), flags])
    lower, upper = (
        builder.shuffle_vector(packed, packed, half(list(range(k, k + 32)))) for k in (0, 32)
    )
    _store(builder, places, start, lower, base)
    with builder.if_then(builder.icmp_unsigned(">", builder.ctpop(word), word.type(32)), False):
        _store(builder, places, builder.add(start, start.type(32)), upper, base)


def _by_table(builder: Any, places: Any, start: Any, word: Any, base: Any) -> None:
    eight = ir.VectorType(ir.IntType(8), 8)
    listed = (sorted(range(8), key=lambda bit: not byte >> bit & 1) for byte in range(256))
    rows = ir.ArrayType(eight, 256)([eight(row) for row in listed])
    table = cgutils.global_constant(builder, "places", rows)
    for shift in range(0, 64, 8):
        byte = builder.and_(builder.lshr(word, word.type(shift)), word.type(255))
        offsets = builder.load(builder.gep(table, [word.type(0), byte]))
        _store(builder, places, start, offsets, builder.add(base, base.type(shift)))
        start = builder.add(start, builder.ctpop(byte))


@intrinsic
def _list_bits(_: Any, places: Any, start: Any, word: Any, base: Any) -> Any:
    """Write `base` plus the place of each set bit from `places[start]` on, and rubbish after it.

    Some processors have an instruction for that. The others look up one byte at a time.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(places)(context, builder, arguments[0]).data
        *_, features = context.codegen().magic_tuple()
        method = _by_compressing if "+avx512vbmi2" in features else _by_table
        method(builder, data, *arguments[1:])

    return types.void(places, types.uint64, word, types.uint32), generate


@numba.njit(inline="always")
def _set_bits(words: Array, size: int, busy: Array, places: Array) -> np.intp:
    """List the places of the set bits of `words[:size]`, without a branch that could be missed.

    `places` needs `_SPARE` more entries than there are bits. `busy` is working space.
    """
    used = count = np.uint64(0)
    for w in range(size):
        busy[used] = w
        used += np.uint64(words[w] != 0)
    for b in range(used):
        _list_bits(places, count, words[busy[b]], 64 * busy[b])
        count += _bit_count(words[busy[b]])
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
def count_verticals(strip: Array, columns: int, runs: Array) -> None:
    """Add the lengths of each row's runs of zeros to `runs[0]`, and those of ones to `runs[1]`.

    Adding to one counter again and again is slow, so short lengths take turns among several.
    """
    size, scratch = strip.shape[1] - 1, runs.shape[1] - SCRATCH
    edges, busy = np.empty(size, np.uint64), np.empty(size + 1, np.uint32)
    places, slots = np.empty(columns + 3 + _SPARE, np.uint32), np.empty(columns + 2, np.uint32)
    counters, ends, places[0] = runs.ravel(), places[1:], 0
    for r in range(len(strip)):
        for w in range(size):
            edges[w] = strip[r, w + 1] ^ (strip[r, w + 1] << _ONE | strip[r, w] >> _LAST_BIT)
        count = _set_bits(edges, size, busy, ends)
        ends[count] = columns
        for n in range(count + 1):
            length, turn = np.uint32(ends[n] - places[n]), np.uint32(n)
            copy = np.uint32(scratch + length * _COPIES + (turn >> 1 & _COPIES - 1))
            slots[n] = (turn & 1) * runs.shape[1] + (copy if length < _SHORT else length)
        for n in range(count + 1):
            counters[slots[n]] += 1
    for kind in range(2):
        for k in range(SCRATCH):
            runs[kind, min(k // _COPIES, columns)] += runs[kind, scratch + k]
            runs[kind, scratch + k] = 0
    runs[0, 0] = 0


@numba.njit(inline="always")
def _at_border(start: int, end: int, offset: int, shape: tuple[int, int]) -> bool:
    return min(start, start + offset) == 0 or end == shape[0] - 1 or end + offset == shape[1] - 1


@numba.njit(inline="always")
def _record(start: int, end: int, offset: int, shape: tuple[int, int], lines: Array) -> None:
    """Count the line from row `start` to row `end`; in `lines[1]` if that is for the border."""
    at_border = _at_border(start, end, offset, shape)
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
    busy, places = np.empty(words + 1, np.uint32), np.empty(shape[1] + _SPARE, np.uint32)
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


@numba.njit(inline="always")
def _add_weights(sums: Array, row: int, column: int, weights: Array, kind: int, size: int) -> None:
    for k in range(WEIGHTS):
        sums[np.uint64(row), np.uint64(column), k] += weights[np.uint64(kind), np.uint64(size), k]


@_kernel
def weigh_verticals(
    strip: Array, row_bins: Array, column_bins: Array, weights: Array, sums: Array
) -> None:
    """Add `weights[colour, length]` of each run to `sums[row bin, colour, bin of its middle]`."""
    size, columns = strip.shape[1] - 1, len(column_bins)
    edges, busy = np.empty(size, np.uint64), np.empty(size + 1, np.uint32)
    places = np.zeros(columns + 3 + _SPARE, np.uint32)
    ends = places[1:]
    for r in range(len(strip)):
        for w in range(size):
            edges[w] = strip[r, w + 1] ^ (strip[r, w + 1] << _ONE | strip[r, w] >> _LAST_BIT)
        count = _set_bits(edges, size, busy, ends)
        ends[count] = columns
        own = sums[row_bins[r]]
        for n in range(count + 1):
            middle = np.uint64(min((places[n] + ends[n]) >> 1, columns - 1))
            _add_weights(own, n & 1, column_bins[middle], weights, n & 1, ends[n] - places[n])


@_kernel
def list_diagonals(strip: Array, first: int, shape: tuple[int, int], starts: Array) -> Array:
    """The diagonal, first row and last row of each line that ends in the strip.

    The arguments are those of `count_diagonals`. A line older than `starts` has −1 as first row.
    """
    words = strip.shape[1] - 2
    heads, tails = np.empty(words, np.uint64), np.empty(words, np.uint64)
    busy, places = np.empty(words + 1, np.uint32), np.empty(shape[1] + _SPARE, np.uint32)
    most, count = np.uint64(0), 0
    for word in strip.ravel():
        most += _bit_count(word)
    found = np.empty((np.intp(most), 3), np.int32)
    for r in range(len(strip) - 2):
        above, row, below = strip[r], strip[r + 1], strip[r + 2]
        for w in range(words):
            heads[w] = row[w + 1] & ~(above[w + 1] << _ONE | above[w] >> _LAST_BIT)
            tails[w] = row[w + 1] & ~(below[w + 1] >> _ONE | below[w + 2] << _LAST_BIT)
        shift = np.uint64(shape[0] - first - r)
        for n in range(_set_bits(heads, words, busy, places)):
            starts[places[n] + shift] = first + r
        for n in range(_set_bits(tails, words, busy, places)):
            diagonal, line = places[n] + shift, np.uint64(count)
            found[line, 0], found[line, 1], found[line, 2] = diagonal, starts[diagonal], first + r
            count += 1
    return found[:count]


@_kernel
def weigh_diagonals(
    found: Array, row_bins: Array, column_bins: Array, weights: Array, sums: Array
) -> None:
    """Add `weights[is at the border, length]` of each listed line to the bin of its middle."""
    rows, columns = len(row_bins), len(column_bins)
    for n in range(len(found)):
        offset, start, end = found[n, 0] - rows, found[n, 1], found[n, 2]
        if start >= 0:
            middle, kind = (start + end) >> 1, _at_border(start, end, offset, (rows, columns))
            row, column = row_bins[np.uint64(middle)], column_bins[np.uint64(middle + offset)]
            _add_weights(sums, row, column, weights, kind, end - start + 1)


@_kernel
def columns_of(strip: Array) -> tuple[Array, Array]:
    """The number of recurrences in each row, and their columns."""
    counts = np.zeros(len(strip), np.int32)
    for r in range(len(strip)):
        for word in strip[r]:
            counts[r] += _bit_count(word)
    columns, busy = np.empty(counts.sum() + _SPARE, np.int32), np.empty(strip.shape[1], np.uint32)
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
            row = counts[(first + r) // width - first // width]
            for b in range(bins):
                for column in range(b * width, (b + 1) * width):
                    row[b] += counters[np.uint64(column)]
            counters[:] = 0
    return counts
