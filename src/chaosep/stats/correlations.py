"""Correlations in time and between neighbouring signals."""

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.labelled import Data, coords_along, described, spacing
from chaosep.parameters import takes
from chaosep.scaling import safe_scale
from chaosep.stats.inputs import real_signals
from chaosep.stats.options import SignalCorrelationOptions


@takes(SignalCorrelationOptions)
def correlation(sources: Data, options: SignalCorrelationOptions) -> xr.DataArray:
    """C(Δj, Δt), the mean of sⱼ(t)·sⱼ₊Δⱼ(t + Δt) over j and t, against `lag` and `offset`."""
    data = real_signals(sources, options.gaps)
    if data.ndim != 2 or max(options.lags) >= len(data):
        raise InputError(
            f"correlation needs an array of (time, component) that is longer than the lags, "
            f"not one of shape {data.shape}"
        )
    signals = data.values.astype(float, copy=False)
    samples, count = signals.shape
    is_whole = ~np.isnan(signals).any(axis=1)
    signals = signals if is_whole.all() else np.where(is_whole[:, None], signals, 0)
    every = np.arange(1 - count, count)
    offsets = every[np.abs(every) <= options.offsets]
    near = np.abs(every[:, None] - offsets) <= options.smoothing

    curves = []
    for lag in options.lags:
        pairs = np.count_nonzero(is_whole[: samples - lag] & is_whole[lag:]) or np.nan
        products = signals[: samples - lag].T @ signals[lag:] / pairs
        curves.append([products.diagonal(offset).mean() for offset in every] @ near / near.sum(0))
    coords = {
        "lag": described("lag", np.multiply(options.lags, spacing(data, data.dims[0])), "delay Δt"),
        "offset": described("offset", offsets, "distance Δj between signals"),
    }
    return xr.DataArray(curves, coords, attrs={"long_name": "correlation C(Δj, Δt)"})


def autocorrelation(series: Data) -> xr.DataArray:
    """The autocorrelation of each series against `lag`, by the usual biased estimate."""
    data = real_signals(series)
    time = data.dims[0]
    lags = described("lag", np.arange(len(data)) * spacing(data, time), "lag")
    coords = coords_along(data, data.dims[1:]) | {"lag": lags}
    values = autocorrelation_of(np.asarray(data.values, float))
    return xr.DataArray(
        values, coords, ["lag", *data.dims[1:]], attrs={"long_name": "autocorrelation"}
    )


def correlation_time(correlations: Array) -> int:
    """The first lag at which an autocorrelation is below 1/e, and at least 1."""
    return max(int(np.argmin(correlations >= 1 / np.e)), 1)


def autocorrelation_of(values: Array) -> Array:
    """The autocorrelation along the first axis of a plain array; NaN for a constant series."""
    size = min(odd << (2 * len(values) // odd).bit_length() for odd in (1, 3, 5, 9, 15, 25))
    centred = values - values[0]  # which makes a constant exactly zero
    centred = (centred - centred.mean(axis=0)) * safe_scale(centred[:: len(values) // 20 + 1])
    modes = np.fft.rfft(centred, size, axis=0)
    power = modes.real**2 + modes.imag**2
    covariance = np.fft.irfft(power, size, axis=0)[: len(values)]
    with np.errstate(invalid="ignore"):
        return covariance / covariance[0]
