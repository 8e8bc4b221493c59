"""A recording at its own pace, and the states that its recent past defines."""

import functools
from dataclasses import dataclass, replace

import numpy as np
import scipy

from chaosep.arrays import Array
from chaosep.intake.bridging import bridged, in_runs_up_to
from chaosep.recurrence.embedding import Embedding, spread_times

FEWEST_SAMPLES, FEWEST_PERIODS = 250, 40
_ROUNDING = 1e-12  # of a variable's size
_SLOWER = 0.8  # the share of the power at periods above the record's own
_FINEST, _THINNED = 32, 16  # samples in a period: the most that are kept, and what thinning leaves
_FILTER_REACH = 4  # thinned samples on each side, beyond which the filter has little weight
_BRIDGED = 0.15  # periods: a spline fills a shorter gap as well as a sample would
_MOST_VARIABLES, _MOST_COORDINATES = 6, 16
_STATES_FOR_AXES = 2000


@dataclass(frozen=True)
class Record:
    """`values` (time, variable) of unit size, bridged wherever they are not `whole`.

    Each stands for `stride` of the user's samples. The `period` counts our own.
    """

    values: Array
    whole: Array
    period: float
    stride: int = 1

    @classmethod
    def of(cls, values: Array, whole: Array) -> "Record | None":
        """None if nothing varies. Fine samples are averaged, which lessens their noise."""
        values = _standardised(values, whole)
        if not values.shape[1]:
            return None
        if values.shape[1] > _MOST_VARIABLES:
            values = values @ (
                principal_axes(values[whole], _MOST_VARIABLES) / values.shape[1] ** 0.5
            )
        period = typical_period(bridged(values, whole, brief=0))
        values = bridged(values, whole, _BRIDGED * period)
        brief = in_runs_up_to(~whole, _BRIDGED * period)
        if period <= _FINEST:
            return cls(values, whole | brief, period)
        stride = int(period / _THINNED)
        thinned = scipy.signal.resample_poly(values, 1, stride, padtype="line")
        reach = 2 * _FILTER_REACH * stride + 1
        whole = scipy.ndimage.minimum_filter1d(whole | brief, reach, mode="constant")[::stride]
        return cls(thinned, whole, period / stride, stride)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, stretch: slice) -> "Record":
        return replace(self, values=self.values[stretch], whole=self.whole[stretch])

    @property
    def periods(self) -> float:
        """How many of them the whole samples make."""
        return float(self.whole.sum() / self.period)

    @property
    def is_short(self) -> bool:
        return self.periods < FEWEST_PERIODS or self.whole.sum() < FEWEST_SAMPLES

    def best_stretch(self, size: int) -> "Record":
        """The one of at most so many samples that lacks fewest."""
        size = min(size, len(self))
        first = int(np.argmin(self._lacking[size:] - self._lacking[:-size]))
        return self[first : first + size]

    def samples(self, periods: float) -> int:
        return max(round(periods * self.period), 1)

    def usable(self, before: int, after: int) -> Array:
        """The times that have so many whole samples before and after them."""
        lacking = self._lacking
        return before + np.flatnonzero(
            lacking[before + after + 1 :] == lacking[: -before - after - 1]
        )

    def is_whole(self, starts: Array, ends: Array) -> Array:
        """Whether the samples between these times all exist. The times may be fractions."""
        first, last = starts.astype(int).clip(0, len(self)), np.ceil(ends).astype(int)
        return (last < len(self)) & (
            self._lacking[last.clip(0, len(self) - 1) + 1] == self._lacking[first]
        )

    @functools.cached_property
    def _lacking(self) -> Array:
        return np.r_[0, np.cumsum(~self.whole)]

    def states(self, window: int) -> Array:
        """(time, coordinate): the latest `window` samples along their principal axes, of unit size.

        Unlike a few delayed samples, these use all of the window to average noise away.
        """
        wanted = int(4 + 4 * window / self.period) + self.values.shape[1] - 1
        padded = np.pad(self.values, ((window - 1, 0), (0, 0)))
        times = spread_times(window - 1, len(padded) - 1, _STATES_FOR_AXES)
        some = Embedding(window, 1).states(padded, times)
        axes = principal_axes(some, min(wanted, _MOST_COORDINATES))
        filters = axes.reshape(window, self.values.shape[1], -1)
        states = np.zeros((len(self), axes.shape[1]))
        for variable, weights in zip(padded.T, filters.swapaxes(0, 1), strict=True):
            for state, taps in zip(states.T, weights.T, strict=True):
                state += np.convolve(variable, taps, "valid")
        return states / (np.linalg.norm(some) / len(some) ** 0.5 or 1.0)


def typical_period(values: Array) -> float:
    """That of the fastest motion with a real share of the power, in samples. A map's is 2 or 3."""
    taper = scipy.signal.windows.tukey(len(values), 0.1)[:, None]
    size = scipy.fft.next_fast_len(len(values), real=True)
    modes = scipy.fft.rfft(taper * (values - values.mean(axis=0)), size, axis=0)
    power = np.cumsum((np.abs(modes) ** 2).sum(axis=1))
    return size / max(int(np.searchsorted(power, _SLOWER * power[-1])), 1)


def principal_axes(points: Array, count: int) -> Array:
    return np.linalg.eigh(points.T @ points)[1][:, ::-1][:, :count]


def _standardised(values: Array, whole: Array) -> Array:
    """The variables that vary, with zero mean and unit variance."""
    if whole.sum() < FEWEST_PERIODS:
        return values[:, :0]
    values = values / np.abs(values[whole]).max(axis=0).clip(np.finfo(float).tiny)
    known = values[whole]
    varies = np.ptp(known, axis=0) > _ROUNDING
    return (values - known.mean(axis=0))[:, varies] / known.std(axis=0)[varies]
