"""Nearest neighbours outside a Theiler window."""

import numba
import numpy as np

from chaosep.arrays import Array

_BLOCK = 256


def nearest(
    queries: Array, query_times: Array, library: Array, times: Array, theiler: int, count: int
) -> Array:
    """The times (query, count) of the nearest states of the library, nearest first.

    Both sets are (state, coordinate), of about unit size, and are compared in single precision.
    They are small and noisy enough that comparing all pairs in vectors beats a tree.
    """
    rough = (np.ascontiguousarray(each, np.float32) for each in (queries, library.T))
    return _nearest(*rough, query_times, times, theiler, count)


@numba.njit(cache=True, nogil=True, fastmath=True)
def _nearest(
    queries: Array, library: Array, query_times: Array, times: Array, theiler: int, count: int
) -> Array:
    found = np.zeros((len(queries), count), np.intp)
    squares = np.full((len(queries), count), 1e30, np.float32)
    block = np.empty(_BLOCK, np.float32)
    for first in range(0, len(times), _BLOCK):
        size = min(_BLOCK, len(times) - first)
        for q in range(len(queries)):
            block[:] = 0
            for k in range(len(library)):
                coordinates, value = library[k, first:], queries[q, k]
                for j in range(size):
                    block[j] += (coordinates[j] - value) ** 2
            farthest = squares[q, count - 1]
            closer = False
            for j in range(size):
                closer |= block[j] < farthest
            if not closer:
                continue
            for j in range(size):
                if block[j] < farthest and abs(times[first + j] - query_times[q]) >= theiler:
                    place = count - 1
                    while place and squares[q, place - 1] > block[j]:
                        squares[q, place], found[q, place] = (
                            squares[q, place - 1],
                            found[q, place - 1],
                        )
                        place -= 1
                    squares[q, place], found[q, place] = block[j], times[first + j]
                    farthest = squares[q, count - 1]
    return found
