"""Windows of a series, each named by the time of its first sample, and their neighbours."""

import numpy as np
import scipy

from chaosep.arrays import Array
from chaosep.diagnosis.record import principal_axes
from chaosep.recurrence.embedding import some_of
from chaosep.recurrence.nearest import nearest

_WINDOWS_FOR_AXES = 2000


def windows(series: Array, size: int) -> Array:
    """A view (start, sample)."""
    return np.lib.stride_tricks.sliding_window_view(series, size)


def whole_starts(whole: Array, size: int) -> Array:
    """Of the windows that lack no sample."""
    lacking = np.r_[0, np.cumsum(~whole)]
    return np.flatnonzero(lacking[size:] == lacking[:-size])


def states(series: Array, size: int, starts: Array, coordinates: int) -> Array:
    """(start, coordinate): each window, tapered, along the principal axes of those at `starts`."""
    taper = scipy.signal.windows.tukey(size + 2, 0.5)[1:-1]
    some = windows(series, size)[some_of(starts, _WINDOWS_FOR_AXES)] * taper
    axes = principal_axes(some, coordinates).T * taper / size**0.5
    return np.stack([np.correlate(series, axis) for axis in axes], axis=1)


def neighbours(
    points: Array, queries: Array, library: Array, apart: int, count: int, passes: bool = False
) -> Array:
    """The starts (query, count) of the nearest windows, among `points` that `states` gave."""
    return nearest(points[queries], queries, points[library], library, apart, count, passes)
