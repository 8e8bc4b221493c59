"""Analogues of a series: other times at which its recent past was nearly the same."""

import functools
import math
from dataclasses import dataclass

import numpy as np

from chaosep.arrays import Array
from chaosep.recurrence.embedding import Embedding, some_of
from chaosep.recurrence.nearest import nearest
from chaosep.stats.correlations import autocorrelation_of, correlation_time

HORIZONS = (1, 2, 4)  # in delays
_DELAYS_PER_CORRELATION_TIME = (6, 2.5)
_LINEAR_LAGS = 20
_NEIGHBOURS = 4
_PRECISION = 1e-3  # of the variance: a smaller forecast error counts as none
_RIDGE = 1e-7
_LOUD = 12  # times the median power


@dataclass(frozen=True)
class Effort:
    """How many states are forecast, from how many, and in which embedding dimensions."""

    queries: int
    library: int
    dimensions: tuple[int, ...] = (2, 4, 8, 16)


def fitting(samples: int, dimension: int, delay: int) -> Embedding:
    """With the delay nearest to this one that leaves enough of so many samples."""
    return Embedding(dimension, max(min(delay, samples // (10 * _LINEAR_LAGS)), 1))


def embeddings_for(series: Array, dimensions: tuple[int, ...]) -> list[Embedding]:
    """Those worth trying. Delays follow the correlation time, and are short for spiky signals."""
    falls = correlation_time(autocorrelation_of(series))
    delays = [round(falls / parts) for parts in _DELAYS_PER_CORRELATION_TIME]
    tried = (fitting(len(series), size, delay) for delay in delays for size in dimensions)
    return list(dict.fromkeys(tried))


class Analogues:
    """For evenly spread `times` of a unit-variance series, their `matches` (query, neighbour).

    None of them lies near one of the `seams`, where the series jumps.
    """

    def __init__(self, series: Array, seams: Array, embedding: Embedding, effort: Effort) -> None:
        self.series, self.embedding = series, embedding
        delay, reach = embedding.delay, HORIZONS[-1] * embedding.delay
        usable = _clear_of(seams, len(series), _LINEAR_LAGS * delay, reach)
        self.times, candidates = (
            some_of(usable, each) for each in (effort.queries, effort.library)
        )
        self.matches = nearest(
            embedding.states(series, self.times),
            self.times,
            embedding.states(series, candidates),
            candidates,
            embedding.span + 2 * reach + 1,
            _NEIGHBOURS,
        )

    def surprises(self, values: Array, offset: int, corrected: bool) -> tuple[Array, Array]:
        """`values` at an offset from the times, and their mean at that offset from the matches.

        If `corrected`, the series' linear forecast from its state is first applied to `values`
        and taken off, which leaves what only a nonlinear rule can predict.
        """
        if corrected:
            states = self.embedding.states(self.series, self.times)
            weights = regression(states, self.series[self.times + offset])

        def at(times: Array) -> Array:
            result = values[times + offset]
            if corrected:
                for lag, weight in zip(self.embedding.lags, weights, strict=True):
                    result -= weight * values[times + lag]
            return result

        return at(self.times), at(self.matches).mean(axis=1)

    def foreseen(self, offset: int) -> Array:
        """What the analogues foresee of the series at an offset, and no linear forecast does."""
        analogous = self.surprises(self.series, offset, corrected=True)[1]
        return analogous - self._past @ regression(self._past, analogous)

    @functools.cached_property
    def _past(self) -> Array:
        return Embedding(_LINEAR_LAGS, self.embedding.delay).states(self.series, self.times)

    def gain(self, period: int) -> float:
        """How much the analogues improve on the best linear forecast, in dB over the horizons.

        The linear forecast also looks one `period` back, so nothing periodic has any gain. Loud
        moments count no more than a few ordinary ones, so that rare events such as blinks of an eye
        have little either.
        """
        series, times, delay = self.series, self.times, self.embedding.delay
        past = self._past
        power = np.mean(past[:, : _LINEAR_LAGS // 2] ** 2, axis=1)
        weights = np.sqrt(np.minimum(_LOUD * np.median(power) / (power + 1e-300), 1))[:, None]
        gains = []
        for horizon in HORIZONS:
            target = times + horizon * delay
            own, analogous = self.surprises(series, horizon * delay, corrected=True)
            repeat = np.where(target > period, target - period, target + period)
            around = series[np.clip(repeat[:, None] + np.arange(-1, 2), 0, len(series) - 1)]
            linear = weights * np.column_stack([past, around, np.ones(len(times))])
            pair = weights * np.column_stack([own, analogous])
            own, analogous = (pair - linear @ regression(linear, pair)).T
            explained = max(own @ analogous, 0) ** 2 / (analogous @ analogous + 1e-300)
            error = own @ own + _PRECISION * len(own)
            gains.append(10 * math.log10(error / (error - explained)))
        return float(np.mean(gains))


def _clear_of(seams: Array, samples: int, before: int, after: int) -> Array:
    """The times with so many samples before and after them; with no seam there, if enough are."""
    times = np.arange(before, samples - after)
    if not len(seams):
        return times
    is_clear = np.searchsorted(seams, times - before) == np.searchsorted(seams, times + after + 1)
    return times[is_clear] if is_clear.mean() > 1 / 3 else times


def repeat_time(series: Array) -> int:
    """The long lag at which the series is most like itself."""
    count = len(series)
    lags = np.arange(count // 10, count // 2 - 2)
    return int(lags[np.argmax(np.abs(autocorrelation_of(series)[lags]) / (count - lags))])


def regression(inputs: Array, targets: Array) -> Array:
    gram = inputs.T @ inputs
    return np.linalg.solve(gram + _RIDGE * len(inputs) * np.eye(len(gram)), inputs.T @ targets)
