"""Mutual information by the nearest-neighbour estimator of Kraskov, Stögbauer and Grassberger."""

import numba
import numpy as np
import scipy

from chaosep.arrays import Array
from chaosep.stats.ties import untied_values

NEIGHBOURS = 4


def mutual_information(x: Array, y: Array) -> float:
    """The mutual information of two series in nats, each scaled to unit variance."""
    x, y = untied_values(x, 0), untied_values(y, 1)
    order = np.argsort(x)
    x, y = x[order] / x.std(), y[order] / y.std()
    digamma = scipy.special.digamma(np.arange(1, len(x) + 1))
    counts = _marginal_counts(x, y, np.argsort(y))
    return float(digamma[NEIGHBOURS - 1] + digamma[-1] - 2 * digamma[counts].mean())


@numba.njit(cache=True, nogil=True)
def _marginal_counts(x: Array, y: Array, y_order: Array) -> Array:
    """For each point, the others that are closer in x, and in y, than its k-th neighbour is in
    both. `x` is sorted, so the search moves outwards until x alone is too far."""
    size = len(x)
    sorted_y = y[y_order]
    counts = np.empty((size, 2), np.intp)
    nearest = np.empty(NEIGHBOURS)
    for place, i in enumerate(y_order):
        nearest[:] = np.inf
        radius = np.inf
        for reach in range(1, size):
            open_side = False
            for j in (i - reach, i + reach):
                if 0 <= j < size and abs(x[j] - x[i]) < radius:
                    open_side = True
                    if abs(y[j] - y[i]) < radius:
                        distance = max(abs(x[j] - x[i]), abs(y[j] - y[i]))
                        for k in range(NEIGHBOURS):
                            nearest[k], distance = (
                                min(nearest[k], distance),
                                max(nearest[k], distance),
                            )
                        radius = nearest[-1]
            if not open_side:
                break
        counts[i, 0], counts[i, 1] = _closer(x, i, radius), _closer(sorted_y, place, radius)
    return counts


@numba.njit(inline="always")
def _closer(values: Array, i: int, radius: float) -> int:
    low = high = i
    step = 1 << 20
    while step:
        if step < len(values):
            low -= step * (values[i] - values[max(low - step, 0)] < radius and low >= step)
            last = len(values) - 1
            high += step * (
                values[min(high + step, last)] - values[i] < radius and high + step <= last
            )
        step >>= 1
    return high - low
