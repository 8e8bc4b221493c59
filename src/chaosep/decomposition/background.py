"""The seasonal cycle and the trend, as a regression on functions of time."""

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.decomposition.products import powers
from chaosep.errors import InputError
from chaosep.labelled import is_dated, positions

_YEARLY_HARMONICS, _MOST_HARMONICS = 6, 12


def seasons(time: xr.DataArray, period: bool | float, step: float) -> Array:
    """Harmonics (time, term) of the year, or of a period in the coordinate's units.

    For monthly data the fit to them is the mean of each calendar month.
    """
    if period is not True:
        phase = years_or_units(time) / period
        count = int(np.clip(period / step / 2 + 1e-6, 1, _MOST_HARMONICS))
    elif is_dated(time):
        monthly = step > 27 / 365
        phase = (time.dt.month.values - 1) / 12 if monthly else years_or_units(time)
        count = _YEARLY_HARMONICS
    else:
        raise InputError("anomalies=True needs dates; give the length of the cycle instead")
    angles = 2 * np.pi * np.outer(phase % 1, np.arange(1, count + 1))
    return np.round(np.hstack([np.cos(angles), np.sin(angles)]), 12)


def years_or_units(time: xr.DataArray) -> Array:
    return time.dt.decimal_year.values if is_dated(time) else positions(time, time.dims[0])


def terms(time: xr.DataArray, anomalies: bool | float, detrend: bool, step: float) -> Array:
    """The functions (time, term) to remove. `step` is the sampling step of the fitted data."""
    parts = [np.empty((len(time), 0))]
    parts += [seasons(time, anomalies, step)] if anomalies else []
    parts += [years_or_units(time)[:, None]] if detrend else []
    return np.hstack(parts)


def sampling_step(time: xr.DataArray) -> float:
    return float(np.median(np.abs(np.diff(years_or_units(time)))))


def explained(sources: Array, functions: Array) -> Array:
    """The share of each centred source's variance that the functions explain beyond chance."""
    axes, sizes, _ = np.linalg.svd(functions - functions.mean(axis=0), full_matrices=False)
    axes = axes[:, sizes > 1e-9 * sizes[0]]
    left = 1 - powers(axes.T @ sources) / powers(sources)
    freedom = len(sources) - 1
    return np.maximum(1 - left * freedom / max(freedom - axes.shape[1], 1), 0)
