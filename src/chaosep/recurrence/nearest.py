"""Nearest neighbours outside a Theiler window."""

import numba
import numpy as np

from chaosep.arrays import Array

_BLOCK = 256  # states of the library, whose distances stay in the first-level cache
_FAR = np.float32(1e30)


def nearest(
    queries: Array,
    query_times: Array,
    library: Array,
    times: Array,
    theiler: int,
    count: int,
    passes: bool = False,
) -> Array:
    """The times (query, count) of the nearest states of the library, nearest first.

    Both sets are (state, coordinate), of about unit size, and are compared in single precision.
    They are small and noisy enough that comparing all pairs in vectors beats a tree.

    With `passes` the library is an orbit, which gives one neighbour each time that it comes by.
    """
    rough = (np.ascontiguousarray(each, np.float32) for each in (queries, library.T))
    return _nearest(*rough, query_times, times, theiler, count, passes)


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _nearest(
    queries: Array,
    library: Array,
    query_times: Array,
    times: Array,
    theiler: int,
    count: int,
    passes: bool,
) -> Array:
    found = np.full((len(queries), count), times[0], np.intp)
    squares = np.full((len(queries), count), _FAR, np.float32)
    block, minima = np.empty(_BLOCK, np.float32), np.empty(_BLOCK, np.float32)
    ranked = minima if passes else block
    overlap = 2 if passes else 0  # a minimum needs a state on each side
    for first in range(0, len(times) - overlap, _BLOCK - overlap):
        size = min(_BLOCK, len(times) - first)
        for q in range(len(queries)):
            block[:] = 0
            for k in range(len(library)):
                coordinates, value = library[k, first:], queries[q, k]
                for j in range(size):
                    block[j] += (coordinates[j] - value) ** 2
            if passes:
                _closest_approaches(block, size, minima)
            farthest = squares[q, count - 1]
            closer = False
            for j in range(size):
                closer |= ranked[j] < farthest
            if not closer:
                continue
            for j in range(size):
                if ranked[j] < farthest and abs(times[first + j] - query_times[q]) >= theiler:
                    place = count - 1
                    while place and squares[q, place - 1] > ranked[j]:
                        squares[q, place] = squares[q, place - 1]
                        found[q, place] = found[q, place - 1]
                        place -= 1
                    squares[q, place], found[q, place] = ranked[j], times[first + j]
                    farthest = squares[q, count - 1]
    return found


@numba.njit(inline="always")
def _closest_approaches(squares: Array, size: int, minima: Array) -> None:
    """At each local minimum, the lowest point of the parabola through it; elsewhere, far."""
    minima[0] = minima[size - 1] = _FAR
    for j in range(size - 2):
        fall, rise = squares[j] - squares[j + 1], squares[j + 2] - squares[j + 1]
        dip = (rise - fall) ** 2 / (np.float32(8) * (rise + fall) + np.float32(1e-30))
        minima[j + 1] = squares[j + 1] - dip if (fall >= 0) & (rise > 0) else _FAR
