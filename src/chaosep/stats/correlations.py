"""Correlations in time and between neighbouring signals."""

import functools
from collections.abc import Callable

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.labelled import Data, coords_along, described, is_plane, spacing
from chaosep.parameters import takes
from chaosep.scaling import safe_scale
from chaosep.stats.inputs import real_signals, windows_of
from chaosep.stats.options import SignalCorrelationOptions


@takes(SignalCorrelationOptions)
def correlation(sources: Data, options: SignalCorrelationOptions) -> xr.DataArray:
    """C(Δj, Δt), the mean of sⱼ(t)·sⱼ₊Δⱼ(t + Δt) over j and t, against `lag` and `offset`.

    For a field in a plane, or the ICA of one, the offset is the distance in cells between two
    points, or between the peaks of two basis vectors.
    """
    data = real_signals(sources, options.gaps)
    if not (data.ndim == 2 or (data.ndim == 3 and is_plane(data))) or max(options.lags) >= len(
        data
    ):
        raise InputError(
            "correlation needs an array of (time, component) or (time, y, x) that is longer than "
            f"the lags, not one of shape {data.shape}"
        )
    signals = data.values.astype(float, copy=False)
    is_whole, windows = ~np.isnan(signals.reshape(len(data), -1)).any(axis=1), windows_of(data)
    basis = sources.get("basis") if isinstance(sources, xr.Dataset) else None
    average: Callable[[Array, Array], tuple[Array, Array]]
    if data.ndim == 3:
        average = _between_cells
    elif basis is not None and is_plane(basis):
        average = functools.partial(_between_peaks, basis)
    else:
        average = _between_neighbours

    curves = []
    for lag in options.lags:
        ends = np.s_[: len(data) - lag], np.s_[lag:]
        is_pair = is_whole[ends[0]] & is_whole[ends[1]] & (windows[ends[0]] == windows[ends[1]])
        earlier, later = (
            signals[each] if is_pair.all() else signals[each][is_pair] for each in ends
        )
        with np.errstate(invalid="ignore"):
            every, means = average(earlier, later)
        offsets = every[np.abs(every) <= options.offsets]
        near = (np.abs(every[:, None] - offsets) <= options.smoothing) & ~np.isnan(means)[:, None]
        curves.append(np.nan_to_num(means) @ near / np.where(near.any(0), near.sum(0), np.nan))
    coords = {
        "lag": described("lag", np.multiply(options.lags, spacing(data, data.dims[0])), "delay Δt"),
        "offset": described("offset", offsets, "distance Δj between signals"),
    }
    return xr.DataArray(curves, coords, attrs={"long_name": "correlation C(Δj, Δt)"})


def _between_neighbours(earlier: Array, later: Array) -> tuple[Array, Array]:
    """The offsets, and the mean product at each."""
    products, count = earlier.T @ later / len(earlier), earlier.shape[1]
    offsets = np.arange(1 - count, count)
    return offsets, np.array([products.diagonal(offset).mean() for offset in offsets])


def _between_peaks(basis: xr.DataArray, earlier: Array, later: Array) -> tuple[Array, Array]:
    peaks = np.nanargmax(np.abs(basis.values).reshape(len(basis), -1), axis=1)
    y, x = np.unravel_index(peaks, basis.shape[1:])
    distances = np.hypot(y[:, None] - y, x[:, None] - x)
    distances = np.maximum(distances, 1 - np.eye(len(y)))  # so that 0 is a source with itself
    return _by_distance(distances, earlier.T @ later / len(earlier), np.ones(distances.shape))


def _between_cells(earlier: Array, later: Array) -> tuple[Array, Array]:
    sizes = earlier.shape[1:]
    padded = [2 * size - 1 for size in sizes]
    cross = np.zeros((padded[0], padded[1] // 2 + 1), complex)
    for one, other in zip(earlier, later, strict=True):
        cross += np.fft.rfft2(one, padded).conj() * np.fft.rfft2(other, padded)
    y, x = (np.abs(np.fft.fftfreq(size, 1 / size)) for size in padded)
    pairs = np.outer(sizes[0] - y, sizes[1] - x)
    return _by_distance(np.hypot(y[:, None], x), np.fft.irfft2(cross, padded) / len(earlier), pairs)


def _by_distance(distances: Array, sums: Array, pairs: Array) -> tuple[Array, Array]:
    rings = np.rint(distances).astype(int).ravel()
    means = np.bincount(rings, sums.ravel()) / np.bincount(rings, pairs.ravel())
    return np.arange(len(means)), means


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
