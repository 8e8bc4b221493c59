"""The strictly periodic part of a series: harmonics of one frequency, fitted by least squares."""

import itertools
import math

import numpy as np
import scipy

from chaosep.arrays import Array
from chaosep.errors import InputError

_FEWEST_SAMPLES = 50
_PADDING = 16  # puts the spectrum's peak near enough for Gauss and Newton's steps
_STEPS = 3
_DIVISORS = (1, 2, 3, 4)  # the strongest line may be an overtone
_HARMONICS = (1, 2, 4, 8, 16, 32)
_SAMPLES_PER_HARMONIC = 10


def periodic_part(rows: Array) -> Array:
    """Of (channel, time). The first channel sets the cycle, by Schwarz's criterion."""
    count = rows.shape[1]
    if count < _FEWEST_SAMPLES:
        raise InputError(
            f"{count} samples are too few to fit a cycle, which needs {_FEWEST_SAMPLES}"
        )
    series = rows[0] - rows[0].mean()
    series /= np.abs(series).max() or 1.0
    length = scipy.fft.next_fast_len(_PADDING * count, real=True)
    strongest = 2 * np.pi * np.abs(scipy.fft.rfft(series, length)).argmax() / length

    tried = []
    for divisor, harmonics in itertools.product(_DIVISORS, _HARMONICS):
        if divisor <= harmonics <= count // _SAMPLES_PER_HARMONIC:
            frequency = _refined(series, strongest / divisor, harmonics)
            waves = _waves(count, frequency, harmonics)
            misfit = np.mean((series - waves @ _weights(waves, series)) ** 2) + np.finfo(float).tiny
            cost = count * math.log(misfit) + waves.shape[1] * math.log(count)
            tried.append((cost, frequency, harmonics))
    _, frequency, harmonics = min(tried)
    waves = _waves(count, frequency, harmonics)
    return (waves @ _weights(waves, rows.T)).T


def _times(count: int) -> Array:
    return np.arange(count) - count / 2


def _waves(count: int, frequency: float, harmonics: int) -> Array:
    """(time, wave): the cosine and the sine of each harmonic in turn, from the zeroth."""
    turns = np.vander(np.exp(1j * frequency * _times(count)), harmonics + 1, increasing=True)
    return turns.view(float)


def _weights(waves: Array, values: Array) -> Array:
    """Aliasing can make two harmonics the same wave, so the equations may be singular."""
    return np.linalg.lstsq(waves.T @ waves, waves.T @ values)[0]


def _refined(series: Array, frequency: float, harmonics: int) -> float:
    count = len(series)
    for _ in range(_STEPS):
        waves = _waves(count, frequency, harmonics)
        amplitudes = _weights(waves, series).view(complex).conj()
        slopes = (waves.view(complex) @ (1j * np.arange(harmonics + 1) * amplitudes)).real
        frequency += _weights(np.c_[waves, slopes * _times(count) / count], series)[-1] / count
    return frequency
