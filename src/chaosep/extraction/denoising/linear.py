"""The linear parts: a Wiener filter for a white floor, and changes of the sampling rate.

Both use the cosine transform, which does not join the record's end to its start.
"""

import numpy as np
import scipy

from chaosep.arrays import Array

_BANDS = 16
_FLAT = 1.45  # the most that the quieter half of the bands may differ by, in power
_SMOOTHED_MODES, _STANDS_OUT = 65, 1.7  # so many modes scatter by 18%, and this is four times that
_LEAST_PEAK = 5.0  # the strongest band, over the floor


def without_floor(series: Array) -> Array:
    """Takes the spectrum's lowest level for white noise, and removes it."""
    modes = scipy.fft.dct(series, norm="ortho")
    floor = _band_powers(modes)[1:4].mean()
    power = scipy.ndimage.convolve1d(modes**2, np.full(_SMOOTHED_MODES, 1 / _SMOOTHED_MODES))
    signal = power > _STANDS_OUT * floor
    modes[signal] *= 1 - floor / power[signal]
    modes[~signal] = 0
    return scipy.fft.idct(modes, norm="ortho")


def stands_on_floor(series: Array) -> bool:
    """Whether half of the spectrum is flat, with something well above it."""
    powers = _band_powers(scipy.fft.dct(series, norm="ortho"))
    floor, middle = powers[1], powers[_BANDS // 2 - 1]
    return bool(middle < _FLAT * floor and powers[-1] > _LEAST_PEAK * middle)


def resampled(series: Array, size: int) -> Array:
    if size == len(series):
        return series
    modes = scipy.fft.dct(series, norm="forward")
    return scipy.fft.idct(modes, n=size, norm="forward")


def _band_powers(modes: Array) -> Array:
    """Weakest first."""
    return np.sort([np.mean(band**2) for band in np.array_split(modes, _BANDS)])
