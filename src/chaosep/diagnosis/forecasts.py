"""Forecasts from neighbours. They choose the view, and they are what surrogates cannot match."""

from dataclasses import dataclass, replace

import numpy as np

from chaosep.arrays import Array
from chaosep.diagnosis.bundles import Space, View, local_rules
from chaosep.diagnosis.passes import offsets
from chaosep.diagnosis.record import Record
from chaosep.recurrence.embedding import some_of
from chaosep.stats.options import SurrogateOptions
from chaosep.stats.randomised import draw, matching_ends
from chaosep.work import Work

WINDOWS = (0.4, 0.8, 1.5, 3, 6)  # periods
HORIZONS = (0.4, 1, 2, 4)
SURROGATES = 39
_NEIGHBOURS = (8, 14, 24, 48, 96)
_PERIODS_PER_NEIGHBOUR = 3
FLOW_FROM, _MAP_UP_TO = 4, 10  # samples in a period; between them, both views are tried
_CHOOSING, _TESTING = 400, 250  # forecasts
_TESTED_SAMPLES, _TESTED_NEIGHBOURS = 3000, 24
_LINEAR_TERMS, _FORECASTS_PER_TERM = 40, 5
_PRECISION = 1e-3  # of the signal's size: a smaller error counts as none


@dataclass(frozen=True)
class Model:
    """Local linear rules from so many neighbours, with their mean log `error` over the horizons.

    The error at the shortest horizon is mostly the `noise` of the measurement.
    """

    space: Space
    neighbours: int
    error: float
    noise: float


def horizons(record: Record) -> Array:
    return np.unique([record.samples(each) for each in HORIZONS])


def ranked_models(record: Record, work: Work) -> list[Model]:
    """The best model of each view, best first. All forecast the same times."""
    windows = sorted({record.samples(each) for each in WINDOWS})
    reach = horizons(record)[-1]
    # Gaps may leave room for short windows only.
    windows = [w for w in windows if len(record.usable(w, reach)) > record.whole.sum() / 3]
    if not windows:
        return []
    times = some_of(record.usable(windows[-1], reach), _CHOOSING)
    counts = [k for k in _NEIGHBOURS if k * _PERIODS_PER_NEIGHBOUR <= record.periods]
    kinds = [True] * (record.period >= FLOW_FROM) + [False] * (record.period < _MAP_UP_TO)

    def best(view: View, work: Work) -> Model:
        space = Space(record, view)
        errors = local_errors(space, times, counts)
        scores = np.log(errors).mean(axis=1)
        work.done(0)
        return Model(space, counts[scores.argmin()], scores.min(), errors[:, 0].min())

    views = [View(window, is_flow) for window in windows for is_flow in kinds]
    return sorted(work.map(best, views), key=lambda each: each.error)


def local_errors(space: Space, times: Array, counts: list[int]) -> Array:
    """The mean absolute error (count of neighbours, horizon)."""
    values, ahead = space.record.values, horizons(space.record)
    neighbours = space.neighbours(times, max(counts), ahead[-1])
    before = space.offsets(times, neighbours)
    after = np.concatenate([offsets(values, times + h, neighbours + h) for h in ahead], axis=2)
    misses = (local_rules(before[:, :count], after[:, :count])[1] for count in counts)
    return np.array([_mean_error(each, len(ahead)) for each in misses])


def linear_errors(record: Record, window: int) -> Array:
    """The mean absolute error at each horizon of the best linear forecast from the same past."""
    values, ahead = record.values, horizons(record)
    reach = max(window, record.samples(WINDOWS[-1]))
    if len(record.usable(reach, ahead[-1])) < record.whole.sum() / 3:
        reach = window
    times = some_of(record.usable(reach, ahead[-1]), 4 * _TESTING)
    terms = min(_LINEAR_TERMS, len(times) // _FORECASTS_PER_TERM) // values.shape[1] + 1
    lags = np.unique((np.linspace(0, 1, terms) ** 1.5 * (reach - 1)).round().astype(int))
    past = np.c_[values[times[:, None] - lags].reshape(len(times), -1), np.ones(len(times))]
    future = values[times[:, None] + ahead].reshape(len(times), -1)
    ridge = _PRECISION**4 * len(times) * np.eye(past.shape[1])
    misses = future - past @ np.linalg.solve(past.T @ past + ridge, past.T @ future)
    return _mean_error(misses, len(ahead))


def gains(record: Record, view: View, neighbours: int, forecasts: int = _TESTING) -> Array:
    """By how many dB neighbours forecast better than a linear rule, at each horizon."""
    times = some_of(record.usable(view.window, horizons(record)[-1]), forecasts)
    (local,) = local_errors(Space(record, view), times, [neighbours])
    return 20 * np.log10(linear_errors(record, view.window) / local)


def surrogate_gains(model: Model, seed: int, work: Work) -> tuple[float, Array]:
    """The gain of a stretch of the record, and of noises with its spectrum and its values."""
    record = model.space.record.best_stretch(_TESTED_SAMPLES)
    record = record[matching_ends(record.values, quick=True)]
    drawn = draw(record.values, SurrogateOptions(count=SURROGATES, seed=seed))
    neighbours = min(model.neighbours, _TESTED_NEIGHBOURS)

    def gain_of(values: Array, work: Work) -> float:
        work.done(0)
        surrogate = replace(record, values=np.ascontiguousarray(values))
        return gains(surrogate, model.space.view, neighbours).max()

    observed, *null = work.map(gain_of, [record.values, *drawn])
    return observed, np.array(null)


def _mean_error(misses: Array, horizons: int) -> Array:
    return np.abs(misses).reshape(len(misses), horizons, -1).mean(axis=(0, 2)) + _PRECISION
