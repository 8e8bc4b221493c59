"""Pseudo-periodic surrogates: the cycle of the record, without what links one round to the next.

At each step the walk takes the future of a state near its own, which is the more likely the nearer
it is: in proportion to exp(−distance / radius).
"""

import numba
import numpy as np

from chaosep.arrays import Array
from chaosep.recurrence.nearest import nearest

_CANDIDATES = 32  # at the chosen radius, about three of them carry all the weight
_RADII = np.geomspace(1e-2, 10, 61)  # tried, in units of the usual distance to a neighbour


class PseudoPeriodic:
    """`states` run round in a circle. Without a `radius`, one is chosen."""

    def __init__(self, states: Array, radius: float | None, theiler: int) -> None:
        times = np.arange(len(states))
        count = min(_CANDIDATES, len(states) - 2 * theiler)
        self._candidates = np.c_[times, nearest(states, times, states, times, theiler, count)]
        distances = np.transpose(
            [np.linalg.norm(states[each] - states, axis=1) for each in self._candidates.T]
        )
        self.radius = radius or _chosen(distances)
        self._cumulative = _chances(distances, self.radius).cumsum(axis=1)

    def walk(self, generator: np.random.Generator) -> Array:
        """The times of one surrogate."""
        count = len(self._candidates)
        first, draws = generator.integers(count), generator.random(count)
        return _walk(self._candidates, self._cumulative, first, draws)


def _chances(distances: Array, radius: float) -> Array:
    weights = np.exp(-distances / radius)
    return weights / weights.sum(axis=1, keepdims=True)


def _chosen(distances: Array) -> float:
    """The radius at which the most stretches of just two samples are copied from the record.

    A smaller one copies long stretches, and a larger one loses the cycle.
    """

    def short_stretches(radius: float) -> float:
        stays = _chances(distances, radius)[:, 0]
        return np.sum((1 - stays[:-2]) * stays[1:-1] * (1 - stays[2:]))

    apart = distances[distances > 0]
    return float(max(_RADII * (np.median(apart) if len(apart) else 1), key=short_stretches))


@numba.njit(cache=True, nogil=True)
def _walk(candidates: Array, cumulative: Array, time: int, draws: Array) -> Array:
    times = np.empty(len(draws), np.intp)
    for k, draw in enumerate(draws):
        times[k], pick = time, 0
        while pick < candidates.shape[1] - 1 and cumulative[time, pick] <= draw:
            pick += 1
        time = (candidates[time, pick] + 1) % len(candidates)
    return times
