"""Delay embedding: the states of a series."""

from dataclasses import dataclass

import numpy as np

from chaosep.arrays import Array


def embed(series: Array, embedding: int, delay: int) -> Array:
    """Delay vectors of a (time, variable) array, as (state, coordinate)."""
    count = len(series) - (embedding - 1) * delay
    return np.concatenate([series[k * delay :][:count] for k in range(embedding)], axis=1)


@dataclass(frozen=True)
class Embedding:
    """For methods that need only some states, each named by the time of its latest sample."""

    dimension: int
    delay: int

    @property
    def span(self) -> int:
        return (self.dimension - 1) * self.delay

    @property
    def lags(self) -> Array:
        return -self.delay * np.arange(self.dimension)

    def states(self, series: Array, times: Array) -> Array:
        """(state, coordinate), of a series or of a (time, variable) array."""
        return series[times[:, None] + self.lags].reshape(len(times), -1)


def spread_times(first: int, last: int, count: int) -> Array:
    """Up to `count` times. Golden-ratio steps cover the range evenly and lock to no rhythm."""
    if last - first < count:
        return np.arange(first, last + 1)
    return np.unique(
        first + (np.arange(count) * 0.6180339887498949 % 1 * (last - first)).astype(np.intp)
    )


def some_of(times: Array, count: int) -> Array:
    return times[spread_times(0, len(times) - 1, count)]
