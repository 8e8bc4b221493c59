"""How far apart nearest neighbours get with time."""

from dataclasses import dataclass

import numpy as np

from chaosep.arrays import Array
from chaosep.diagnosis.bundles import Space
from chaosep.recurrence.embedding import some_of

_PAIRS, _NEIGHBOURS = 300, 3
_STEP, _LONGEST = 0.25, 60  # periods
_CLOSEST = 1e-4  # of the attractor's size; rounding sets what lies below
_SHORT_OF_SATURATION = 0.3  # of the whole rise, and at most this many e-folds:
_MOST_LEFT_OUT = 0.9


@dataclass(frozen=True)
class Divergence:
    """The mean log distance at each of `lags`, where the attractor's size is 1.

    Until `first`, the states still hold the samples for which they were chosen, with their noise.
    From `last` on, many pairs are as far apart as they get. `chance` is that of any two states.
    """

    lags: Array
    curve: Array
    first: int
    last: int
    chance: float

    @property
    def rise(self) -> float:
        return float(self.curve[self.last] - self.curve[self.first])

    @property
    def slope(self) -> float:
        return self.rise / max(self.lags[self.last] - self.lags[self.first], 1)

    @property
    def plateau(self) -> float:
        return _plateau(self.curve)


def divergence(space: Space) -> Divergence:
    record, window = space.record, space.view.window
    step = record.samples(_STEP)
    lags = np.arange(0, min(record.samples(_LONGEST), len(record) // 4), step)
    times = some_of(record.usable(window, step), _PAIRS)
    starts = neighbours = space.neighbours(times, _NEIGHBOURS, step)
    curve = []
    for lag in lags:
        now = (times + lag).clip(max=len(record) - 1)
        kept = record.is_whole(starts, neighbours) & record.is_whole(times, times + lag)[:, None]
        kept &= np.abs(neighbours - now[:, None]) > window  # in noise, some slide onto the state
        if kept.sum() < kept.size / 10:  # the others have met a gap or the end
            break
        curve.append(_mean_log_length(space.offsets(now, neighbours)[kept]))
        neighbours = space.followed(now.clip(max=len(record) - step - 1), neighbours, step)
    anyone = np.random.default_rng(0).choice(times, starts.shape).astype(float)
    chance = _mean_log_length(space.offsets(times, anyone))
    return _with_range(lags[: len(curve)], np.array(curve), window, chance)


def _mean_log_length(offsets: Array) -> float:
    return float(np.log((offsets**2).sum(axis=-1) + _CLOSEST**2).mean() / 2)


def _with_range(lags: Array, curve: Array, window: int, chance: float) -> Divergence:
    first = min(int(np.searchsorted(lags, window / 2)), len(lags) - 1)
    top = _plateau(curve)
    limit = top - min(_SHORT_OF_SATURATION * (top - curve[first]), _MOST_LEFT_OUT)
    return Divergence(lags, curve, first, first + int(np.argmax(curve[first:] >= limit)), chance)


def _plateau(curve: Array) -> float:
    return float(curve[-len(curve) // 5 :].mean())
