"""Means of products of two sets of columns, at every lag at once."""

from dataclasses import dataclass

import numpy as np
import scipy

from chaosep.arrays import Array

_SHORTEST_PIECE = 4096


@dataclass(frozen=True)
class Lagged:
    """Along the first axis lie the lags from −reach to reach, by which the second set is later."""

    counts: Array  # of the pairs of samples without a gap
    products: Array  # (lag, column of the first, column of the second)
    firsts: Array  # the means over those pairs
    seconds: Array

    @property
    def covariances(self) -> Array:
        return self.products - self.firsts[:, :, None] * self.seconds[:, None, :]


def lagged(first: Array, second: Array, reach: int) -> Lagged:
    """The means of first[t] ⊗ second[t + lag] over the times at which neither is NaN.

    Nothing wraps round. Long records go in pieces, whose cross spectra add up.
    """
    count = len(first)
    piece = min(max(4 * reach, _SHORTEST_PIECE), count)
    size = scipy.fft.next_fast_len(piece + (1 if piece == count else 2) * reach, real=True)
    spectra = np.zeros((first.shape[1] + 1, second.shape[1] + 1, size // 2 + 1), complex)
    for start in range(0, count, piece):
        earliest = max(start - reach, 0)
        one = _modes(first[start : start + piece], start - earliest, size).conj()
        other = _modes(second[earliest : start + piece + reach], 0, size)
        for row, modes in zip(spectra, one, strict=True):
            row += modes * other
    sums = scipy.fft.irfft(spectra, size)[:, :, np.arange(-reach, reach + 1)].transpose(2, 0, 1)
    counts = sums[:, 0, 0].round()
    means = sums / counts.clip(1)[:, None, None]
    return Lagged(counts, means[:, 1:, 1:], means[:, 1:, 0], means[:, 0, 1:])


def _modes(columns: Array, offset: int, size: int) -> Array:
    """The transforms of a column that marks the whole rows, and of the others with 0 in gaps."""
    is_whole = ~np.isnan(columns[:, 0])
    padded = np.zeros((columns.shape[1] + 1, size))
    padded[0, offset : offset + len(columns)] = is_whole
    np.copyto(padded[1:, offset : offset + len(columns)], columns.T, where=is_whole)
    return scipy.fft.rfft(padded)
