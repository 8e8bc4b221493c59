"""Spectral interpolation between cell-centred grids on the unit interval."""

import lazy_loader
import numpy as np

from chaosep.arrays import Array

scipy = lazy_loader.load("scipy")


def resample_square(values: Array, points: int, periodic: bool) -> Array:
    """`resample` along the last two axes."""
    if values.shape[-1] == points:
        return values
    for _ in range(2):
        values = resample(values, points, periodic).swapaxes(-1, -2)
    return values


def resample(values: Array, points: int, periodic: bool) -> Array:
    """Evaluate the Fourier or cosine series through `values` (last axis) at `points` centres."""
    known = values.shape[-1]
    # Every centre is also a centre of a grid that is finer by an odd factor, so no mode is cut.
    factor = -(-known // points) | 1
    fine = points * factor
    if periodic:
        modes = scipy.fft.rfft(values, norm="forward")
        if known % 2 == 0 and fine > known:
            modes[..., -1] /= 2
        shift = np.exp(1j * np.pi * np.arange(modes.shape[-1]) * (1 / fine - 1 / known))
        result = scipy.fft.irfft(modes * shift, fine, norm="forward")
    else:
        result = scipy.fft.idct(scipy.fft.dct(values, norm="forward"), n=fine, norm="forward")
    return result[..., factor // 2 :: factor]
