"""Whether there is an attractor to clean by: a test on the noisy series itself."""

import numpy as np
import scipy

from chaosep.arrays import Array
from chaosep.extraction.denoising.windows import neighbours, states, whole_starts, windows
from chaosep.recurrence.embedding import some_of

_PAST, _FUTURE = 1.5, 0.5  # periods
_FORECASTS, _FEWEST_FORECASTS, _NEIGHBOURS, _COORDINATES = 2500, 200, 24, 10
_RIDGE = 1e-9
_CHANCE, _STANDARD_ERRORS = 0.08, 2.5
_SKILL_PER_DECIBEL, _AMPLE_SKILL = 0.02, 0.25


def skill(series: Array, whole: Array, period: float) -> float:
    """The correlation between the errors of a linear forecast and those of its neighbours.

    It is zero for linear noise. Ranks undo a distortion of such noise, so they must show it too.
    """
    ranks = scipy.special.ndtri((scipy.stats.rankdata(series) - 0.5) / len(series))
    return min(_skill(each, whole, period) for each in (series, ranks))


def least_skill(periods: float, decibels: float = 0) -> float:
    """What chance does not reach, and an attractor so far above its noise would show.

    A system that noise drives has some skill too, but too little for its seeming noise.
    """
    chance = max(_CHANCE, _STANDARD_ERRORS / np.sqrt(periods / _FUTURE))
    return max(chance, min(_CHANCE + _SKILL_PER_DECIBEL * decibels, _AMPLE_SKILL))


def _skill(series: Array, whole: Array, period: float) -> float:
    past, future = int(_PAST * period), max(int(_FUTURE * period), 1)
    # The linear rule sees twice as far back, so that it leaves the neighbours nothing linear.
    starts = whole_starts(whole, 2 * past + future)
    if len(starts) < _FEWEST_FORECASTS:
        return 0
    known = np.c_[windows(series, 2 * past)[starts], np.ones(len(starts))]
    coming = windows(series, future)[starts + 2 * past]
    ridge = _RIDGE * len(starts) * np.eye(known.shape[1])
    errors = np.zeros((len(series), future))
    errors[starts] = coming - known @ np.linalg.solve(known.T @ known + ridge, known.T @ coming)

    points = states(series[past:], past, starts, _COORDINATES)
    queries = some_of(starts, _FORECASTS)
    found = neighbours(points, queries, starts, past + future, _NEIGHBOURS)
    own, foreseen = errors[queries], errors[found].mean(axis=1)
    return float(np.vdot(own, foreseen) / (np.linalg.norm(own) * np.linalg.norm(foreseen) or 1))
