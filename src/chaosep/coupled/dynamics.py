"""What one series says about itself: its states, and how far its past foretells it."""

import numpy as np

from chaosep.arrays import Array
from chaosep.coupled.pair import Series
from chaosep.coupled.regression import Bumps, Fit, best, fit, gain, mean_of
from chaosep.recurrence.embedding import Embedding, spread_times
from chaosep.recurrence.estimators import Estimator

_MOST_ESTIMATED = 20_000  # samples from which the embedding is chosen
_MOST_FITTED = 4000
_FADED = 0.8  # of the correlation between neighbouring samples, at the horizon
_DIMENSIONS = (2, 4, 6)
_RECENT, _HORIZONS_BACK = 4, 10
_LONGEST_REACH = 8  # a forecast looks back over at most this part of the record
_WHOLE_SHARE = 0.5  # of the samples, whose past must be free of gaps
_CLEAREST_SURPRISE = 3.0  # standard deviations; two chance outliers must not look like coupling
_PREDICTABLE, _NONLINEAR = 8.0, 0.3  # gains in dB, over the mean and over a linear forecast
_AT_ONCE = 4096


def some_of(is_usable: Array) -> Array:
    """The times to which a forecast is fitted."""
    usable = np.flatnonzero(is_usable)
    return usable[spread_times(0, len(usable) - 1, _MOST_FITTED)]


class Dynamics:
    """A forecast of the series over `horizon` samples, from its own past.

    It is linear in many past samples, which averages noise away, and nonlinear in one state.
    """

    def __init__(self, series: Series, seed: int) -> None:
        self.series, self.seed = series, seed
        self._reach = len(series.values) // _LONGEST_REACH
        self.times = some_of(series.whole)
        self.horizon, candidates = self._candidates()
        self._lags = self._linear_lags()

        target, ends = self.at(self.times), self.times - self.horizon
        past = self.window(ends)
        linear = fit(target, past)
        fits: list[tuple[Fit, Embedding, Bumps]] = []
        for embedding in candidates:
            states = self.at(ends, embedding.lags)
            bumps = Bumps(states, seed)
            fits.append((fit(target, past, bumps(states)), embedding, bumps))
        nonlinear, self.embedding, self._bumps = min(fits, key=lambda each: each[0].error)
        self._is_linear = linear.error <= nonlinear.error
        self._fit = best(linear, nonlinear)
        self.is_predictable = gain(mean_of(target), self._fit) >= _PREDICTABLE
        self.is_nonlinear = gain(linear, nonlinear) >= _NONLINEAR

    def at(self, times: Array, lags: Array | int = 0) -> Array:
        """The samples at these lags from each time, side by side; NaN beyond the record."""
        places, columns = np.add(times[:, None], lags, dtype=np.intp), self.series.columns
        values = columns.take(places, axis=0, mode="clip")
        values[(places < 0) | (places >= len(columns))] = np.nan
        return values.reshape(len(times), -1)

    def states(self, ends: Array) -> Array:
        return self.at(ends, self.embedding.lags)

    def window(self, ends: Array) -> Array:
        return self.at(ends, -self._lags)

    def has_past(self, ends: Array) -> Array:
        """Whether the window and the state that end at each time are free of gaps."""
        return np.isfinite(self.window(ends).sum(axis=1) + self.states(ends).sum(axis=1))

    def onward(self, starts: Array) -> tuple[Array, Array]:
        """A window and a state that begin at these times."""
        return self.at(starts, self._lags), self.at(starts, -self.embedding.lags)

    def past(self, times: Array) -> Array:
        """All that the forecast for these times is made from."""
        ends = times - self.horizon
        if self._is_linear:
            return self.window(ends)
        return np.concatenate([self.window(ends), self._bumps(self.states(ends))], axis=1)

    def surprises(self) -> Array:
        """(time, column): what the forecast missed, in standard deviations."""
        misses = self.series.columns.copy()
        for first in range(0, len(misses), _AT_ONCE):
            times = np.arange(first, min(first + _AT_ONCE, len(misses)))
            misses[times] -= self.past(times) @ self._fit.weights + self._fit.offset
        known = misses[~np.isnan(misses[:, 0])]
        size = known.std() if len(known) else 0
        return (misses / (size or 1)).clip(-_CLEAREST_SURPRISE, _CLEAREST_SURPRISE)

    def _candidates(self) -> tuple[int, list[Embedding]]:
        """The horizon, and the embeddings to try: the one that `rqa` would choose, and others."""
        series = self.series
        first = int(series.whole.argmax())
        stretch = series.columns[first : first + _MOST_ESTIMATED, 0].astype(float)
        if series.labels is not None or np.nanmin(stretch) == np.nanmax(stretch):
            return 1, self._affordable([Embedding(2, 1)])
        estimator = Estimator(stretch)
        # Measured from lag 1, as white noise on the series lowers all lags but 0 alike.
        correlations = estimator.autocorrelation[1:]
        faded = int(np.argmax(correlations < _FADED * correlations[0]))
        horizon = max(min(faded, estimator.delay, self._reach // _HORIZONS_BACK), 1)
        chosen = Embedding(estimator.embedding(estimator.delay, estimator.theiler), estimator.delay)
        others = [Embedding(dimension, horizon) for dimension in _DIMENSIONS]
        return horizon, self._affordable(list(dict.fromkeys([chosen, *others])))

    def _affordable(self, embeddings: list[Embedding]) -> list[Embedding]:
        kept = [each for each in embeddings if self._leaves_enough(-each.lags)]
        return kept or [Embedding(1, 1)]

    def _linear_lags(self) -> Array:
        lags = np.arange(_RECENT)
        if self.series.labels is None:
            step = max(self.horizon // 2, 1)
            lags = np.union1d(lags, np.arange(0, _HORIZONS_BACK * self.horizon, step))
        while len(lags) > 1 and not self._leaves_enough(lags):
            lags = lags[:-1]
        return lags

    def _leaves_enough(self, lags: Array) -> bool:
        """Whether samples at these lags into the past fit the record, and the gaps in it."""
        if lags.max() > self._reach:
            return False
        return bool(np.isfinite(self.at(self.times, -lags)).all(axis=1).mean() >= _WHOLE_SHARE)
