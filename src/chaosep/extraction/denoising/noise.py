"""The noise, as the filter that would make it white."""

from dataclasses import dataclass

import numpy as np
import scipy

from chaosep.arrays import Array
from chaosep.extraction.denoising.windows import whole_starts, windows

_DYNAMIC_RANGE = 2e-4  # of the noise's power: a wider one would magnify rounding and aliases
_FAINTEST = 1e-12  # power, where the series has 1
_FRAME_PER_TAP, _SHORTEST_FRAME = 4, 8
_FINER = 16  # points of a revised spectrum, for each sample of a frame
_FLOOR_QUANTILE, _FIRST_SHARE = 0.2, 0.15
_LEAST_CAUGHT = 0.02
_LARGEST_STEP = 30.0  # the factor by which one round may revise the power


@dataclass(frozen=True)
class Noise:
    """An autoregression. Its `taps` turn the noise into white noise of unit variance."""

    taps: Array

    @classmethod
    def of_spectrum(cls, power: Array, order: int) -> "Noise":
        """`power` runs from frequency zero to Nyquist's, and its mean is the variance."""
        covariance = scipy.fft.irfft(power)[: order + 1]
        covariance[0] += _DYNAMIC_RANGE * covariance[0] + _FAINTEST
        rule = scipy.linalg.solve_toeplitz(covariance[:-1], covariance[1:])
        return cls(np.r_[1, -rule] / np.sqrt(covariance[0] - rule @ covariance[1:]))

    @classmethod
    def first_guess(cls, series: Array, whole: Array, order: int) -> "Noise":
        """The spectrum's floor, or a share of the spectrum where that is more."""
        power = np.mean(np.abs(_frames(series, _frame_size(order), whole)) ** 2, axis=0)
        floor = np.quantile(power, _FLOOR_QUANTILE)
        return cls.of_spectrum(np.minimum(power, np.maximum(floor, _FIRST_SHARE * power)), order)

    @property
    def order(self) -> int:
        return len(self.taps) - 1

    def whitened(self, series: Array) -> Array:
        return scipy.signal.lfilter(self.taps, 1, series)

    def coloured(self, white: Array) -> Array:
        return scipy.signal.lfilter([1], self.taps, white)

    def revised(self, removed: Array, probe: Array, probe_removed: Array, whole: Array) -> "Noise":
        """From what a smoother removed of the whitened series, and of a `probe` of white noise.

        A smoother misses the noise that lies along the attractor. The probe shows how much that is
        at each frequency.
        """
        frame = _frame_size(self.order)
        ours, given, taken = (
            _frames(each, frame, whole) for each in (removed, probe, probe_removed)
        )
        caught = (given.conj() * taken).real.mean(axis=0) / (np.abs(given) ** 2).mean(axis=0)
        ratio = (_steady_power(ours) / caught.clip(_LEAST_CAUGHT)).clip(
            1 / _LARGEST_STEP, _LARGEST_STEP
        )
        fine = np.linspace(0, 1, _FINER * frame + 1)
        power = np.interp(fine, np.linspace(0, 1, len(ratio)), ratio)
        response = np.abs(scipy.fft.rfft(self.taps, 2 * _FINER * frame)) ** 2
        return Noise.of_spectrum(power / response, self.order)


def _frame_size(order: int) -> int:
    return max(_FRAME_PER_TAP * order, _SHORTEST_FRAME)


def _frames(series: Array, size: int, whole: Array) -> Array:
    """The transforms (frame, frequency) of whole stretches, of unit power for unit white noise."""
    taper = scipy.signal.windows.hann(size, sym=False)
    stretches = windows(series, size)[whole_starts(whole, size)[:: size // 4]]
    return scipy.fft.rfft(stretches * taper / np.linalg.norm(taper))


def _steady_power(transforms: Array) -> Array:
    """The power that is always there. A median passes over the model's brief failures."""
    medians = np.full(transforms.shape[1], np.log(2))
    medians[[0, -1]] = scipy.stats.chi2.median(1)  # these two modes are real
    return np.median(np.abs(transforms) ** 2, axis=0) / medians
