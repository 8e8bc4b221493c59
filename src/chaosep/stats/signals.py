"""Statistics of the decomposed signals."""

from typing import Any

import numpy as np
import scipy
import xarray as xr

from chaosep.arrays import Array
from chaosep.stats.correlations import correlation
from chaosep.stats.densities import density
from chaosep.stats.fits import fit_power_law
from chaosep.stats.laws import PowerLaw
from chaosep.stats.options import CorrelationOptions
from chaosep.stats.record import Variables, curve, fitted, numbers, value_of

_MAGNITUDES, _SMALL = (1e-3, 1e2), (1e-3, 2e-2)
_EARLY, _PLATEAU, _DIP_WIDTH = slice(1, 19), slice(24, 59), 5  # of the lengths 1, 2, …
_LONG, _FAR_OFFSET, _FEWEST = 59, 10, 20


def magnitudes(values: Array, tail: tuple[float, float]) -> Variables:
    variables: Variables = {}
    for name, side in ("positive", values[values > 0]), ("negative", -values[values < 0]):
        counted = density(side, scale="log", bins=50, low=_MAGNITUDES[0], high=_MAGNITUDES[1])
        variables[f"{name}_density"] = curve(counted, "magnitude", "|s|")
        variables |= fitted(f"{name}_tail", fit_power_law, side, tail)
    sizes = np.abs(values)
    variables |= fitted("small_magnitude", fit_power_law, sizes, _SMALL)
    variables |= fitted("tail", fit_power_law, sizes, tail)
    return variables | numbers(
        skewness=scipy.stats.skew(values),
        kurtosis=scipy.stats.kurtosis(values),
        tail_excess=_excess(sizes, value_of(variables["tail_exponent"]), *tail),
    )


def intervals(times: xr.DataArray) -> Variables:
    step = times.attrs["resolution"]
    lengths = (times.values / step).round()
    short = density(times, bins=100, low=step, high=100 * step)
    longest = max(np.quantile(lengths, 0.999), 100) if len(lengths) else 100
    long = density(times, low=step, high=longest * step)
    # Two crossings cannot be one sample apart, so the early lengths start at 2.
    early = short.values[_EARLY] / (short.values[_PLATEAU].mean() or np.nan)
    by_signal = np.split(lengths, np.flatnonzero(np.diff(times["signal"])) + 1)
    variations = [value for each in by_signal if (value := _variation(each)) is not None]
    return {
        "interval_density": curve(short, "interval", "interval between events"),
        "long_interval_density": curve(long, "long_interval", "interval between events"),
    } | numbers(
        mean_interval=times.mean() if len(times) else None,
        interval_dip=np.convolve(early, np.ones(_DIP_WIDTH) / _DIP_WIDTH, "valid").min(),
        interval_early=early.mean(),
        interval_variation=_variation(lengths),
        signal_interval_variation=np.median(variations) if variations else None,
    )


def laminar(times: xr.DataArray, fit_range: tuple[float, float]) -> Variables:
    step = times.attrs["resolution"]
    lengths = (times.values / step).round()
    counted = density(times, scale="log", low=step, high=1e4 * step)
    fit = fitted("laminar", fit_power_law, times, np.multiply(fit_range, step))
    return {"laminar_density": curve(counted, "laminar_length", "laminar length"), **fit} | numbers(
        laminar_excess=_excess(lengths, value_of(fit["laminar_exponent"]), *fit_range),
        laminar_variation=_variation(lengths),
    )


def spreading(ica: xr.Dataset, options: CorrelationOptions) -> Variables:
    lags = sorted({0, *(lag for lag in options.lags if lag < len(ica["sources"]))})
    given: dict[str, Any] = options.model_dump() | {"lags": lags}
    curves = correlation(ica, **given, gaps="skip")
    far = curves.values[1:, np.abs(curves["offset"].values) >= _FAR_OFFSET]
    spread = np.abs(np.nan_to_num(far)).max() / np.nanmax(curves.values[0]) if far.size else None
    return {"correlation": curves} | numbers(correlation_spread=spread)


def _variation(lengths: Array) -> float | None:
    """1 for an exponential tail, more for a heavier one."""
    excess = lengths[lengths > _LONG] - _LONG
    return excess.std() / excess.mean() if len(excess) >= _FEWEST else None


def _excess(values: Array, exponent: float, low: float, high: float) -> float | None:
    """How many values lie from 5 to 50 times the fit's upper end, relative to its continuation."""
    inside, near, far = PowerLaw(low, high, discrete=False).mass(
        exponent, high * np.array([1, 5, 50])
    )
    expected = np.count_nonzero((values >= low) & (values <= high)) * (far - near) / inside
    found = np.count_nonzero((values > 5 * high) & (values <= 50 * high))
    return found / expected if expected >= _FEWEST else None
