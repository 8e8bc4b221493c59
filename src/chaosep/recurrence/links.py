"""Kernels on a network whose rows are packed into bits, 64 nodes to a word.

Only words with a link are kept. Those of node i are `words[starts[i] : starts[i + 1]]`, and
`places` says where in the row each belongs. The intrinsics stand in this file because Numba's
cache would not notice a change to another.
"""

from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from chaosep.arrays import Array

_ONE = np.uint64(1)
_kernel = numba.njit(cache=True, nogil=True, error_model="numpy")


class Links(NamedTuple):
    starts: Array
    places: Array
    words: Array
    degrees: Array


@intrinsic
def _lowest_bit(_: Any, word: Any) -> Any:
    return types.intp(word), lambda _, builder, __, args: builder.cttz(args[0], cgutils.false_bit)


@intrinsic
def _bit_count(_: Any, word: Any) -> Any:
    return types.intp(word), lambda _, builder, __, args: builder.ctpop(args[0])


@_kernel
def unlink_in_time(bits: Array, times: Array, node_at: Array, window: int) -> None:
    """Clear the links of the nodes at `times` to those less than `window` samples away.

    `node_at` gives the node of each time, or −1.
    """
    for r in range(len(bits)):
        for time in range(max(times[r] - window + 1, 0), min(times[r] + window, len(node_at))):
            j = node_at[time]
            if j >= 0:
                bits[r, j // 64] &= ~(_ONE << np.uint64(j % 64))


@_kernel
def count_triangles(
    starts: Array, places: Array, words: Array, degrees: Array, first: int, last: int
) -> tuple[Array, Array]:
    """For each node: twice its triangles, and the sum of its neighbours' degrees.

    Both are sums over links, and only the links from these nodes to later ones are counted.
    """
    nodes = len(degrees)
    doubled, beside = np.zeros(nodes, np.int64), np.zeros(nodes, np.int64)
    row = np.zeros(nodes // 64 + 1, np.uint64)
    for i in range(first, last):
        for k in range(starts[i], starts[i + 1]):
            row[places[k]] = words[k]
        for k in range(starts[i], starts[i + 1]):
            word = words[k] if places[k] >= i // 64 else np.uint64(0)
            while word:
                j = 64 * places[k] + _lowest_bit(word)
                word &= word - _ONE
                if j < i:
                    continue
                common = 0  # each common neighbour closes a triangle on this link
                for n in range(np.uint64(starts[j]), np.uint64(starts[j + 1])):
                    common += _bit_count(words[n] & row[places[n]])
                doubled[i] += common
                doubled[j] += common
                beside[i] += degrees[j]
                beside[j] += degrees[i]
        for k in range(starts[i], starts[i + 1]):
            row[places[k]] = 0
    return doubled, beside


@_kernel
def search_paths(starts: Array, places: Array, words: Array, first: int, last: int) -> Array:
    """For each of these nodes: how many others it reaches, the sum of the steps, and the most."""
    nodes = len(starts) - 1
    found = np.zeros((last - first, 3), np.int64)
    queue = np.empty(nodes, np.intp)
    for source in range(first, last):
        seen, reached = np.zeros(nodes // 64 + 1, np.uint64), np.zeros(nodes // 64 + 1, np.uint64)
        seen[source // 64] = _ONE << np.uint64(source % 64)
        queue[0], done, count, steps = source, 0, 1, 0
        while done < count < nodes:
            for i in queue[done:count]:
                for n in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):
                    reached[places[n]] |= words[n]
            done, steps = count, steps + 1
            for w in range(len(seen)):
                new = reached[w] & ~seen[w]
                seen[w] |= new
                while new:
                    queue[count] = 64 * w + _lowest_bit(new)
                    new &= new - _ONE
                    count += 1
            if count > done:
                found[source - first, 1] += steps * (count - done)
                found[source - first, 2] = steps
        found[source - first, 0] = count - 1
    return found
