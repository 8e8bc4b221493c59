"""The seasonal cycle and the trend, as a regression on functions of time."""

import re

import numpy as np
import pandas as pd
import xarray as xr

from chaosep.arrays import Array
from chaosep.decomposition.products import powers
from chaosep.errors import InputError
from chaosep.labelled import as_numbers, is_dated, positions

_DAYS_PER_YEAR = 365.2425
_YEARLY_HARMONICS, _MOST_HARMONICS = 6, 12


Period = bool | float | str


def check_period(time: xr.DataArray, period: Period) -> None:
    has_unit = is_dated(time) or time.dtype.kind == "m"
    if period is True and not is_dated(time):
        raise InputError("anomalies=True needs dates; give the length of the cycle instead")
    if not isinstance(period, bool) and isinstance(period, str) != has_unit:
        wanted = "a unit for dates, as in '1D' or '12h'" if has_unit else "a plain number here"
        raise InputError(f"anomalies={period!r} needs {wanted}")


def seasons(time: xr.DataArray, period: Period, step: float, monthly: bool) -> Array:
    """Harmonics (time, term) of the year or of a period. Monthly data gets each month's mean."""
    if period is True:
        phase = (time.dt.month.values - 1) / 12 if monthly else years_or_units(time)
        count = _YEARLY_HARMONICS
    else:
        places = years_or_units(time)
        if isinstance(period, str):
            places, period = _days(time), _in_days(period)
            step *= _DAYS_PER_YEAR if is_dated(time) else 1
        phase, count = places / period, int(np.clip(period / step / 2 + 0.02, 1, _MOST_HARMONICS))
    angles = 2 * np.pi * np.outer(phase % 1, np.arange(1, count + 1))
    return np.round(np.hstack([np.cos(angles), np.sin(angles)]), 12)


def _days(time: xr.DataArray) -> Array:
    """From a fixed origin, so that other data of the same clock falls into the same phases."""
    values = time.values
    origin = (
        np.zeros(1, values.dtype)
        if values.dtype.kind in "mM"
        else [
            values[0].replace(year=1970, month=1, day=1, hour=0, minute=0, second=0, microsecond=0)
        ]
    )
    return as_numbers(np.concatenate([origin, values]))[1:]


def _in_days(period: str) -> float:
    try:
        return pd.Timedelta(re.sub("(?<=[\\d ])d$", "D", period)) / pd.Timedelta(days=1)
    except ValueError:
        raise InputError(f"anomalies='{period}' should be a period in D, h, min or s") from None


def is_monthly(time: xr.DataArray) -> bool:
    """Whether it keeps to one day of the month, as steps of 28 or 30 days do not."""
    return is_dated(time) and sampling_step(time) > 27 / 365 and np.ptp(time.dt.day.values) <= 3


def years_or_units(time: xr.DataArray) -> Array:
    if time.dtype.kind == "m":
        return _days(time)
    return time.dt.decimal_year.values if is_dated(time) else positions(time, time.dims[0])


def terms(
    time: xr.DataArray, anomalies: Period, detrend: bool, step: float, monthly: bool
) -> Array:
    """The functions (time, term) to remove. `step` and `monthly` are of the fitted data."""
    parts = [np.empty((len(time), 0))]
    parts += [seasons(time, anomalies, step, monthly)] if anomalies else []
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
