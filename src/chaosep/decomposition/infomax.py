"""The objective of extended infomax, which both solvers share.

Sources y = Wz have the score φ(y) = y + k·tanh(y), with k = ±1 chosen from the data.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numba
import numpy as np

from chaosep.labelled import Array

_BLOCK_VALUES = 2**16  # sources and their tanh stay in the second-level cache
_FACTORS = 64  # a product of this many numbers below 2 fits single precision

# log ∫ exp(−y²/2)·cosh(y)^−k dy. Without it a change of k would look like a better optimum.
_GRID = np.linspace(-12, 12, 241)
_LOG_NORM = {
    k: math.log(np.trapezoid(np.exp(-(_GRID**2) / 2) * np.cosh(_GRID) ** -k, _GRID))
    for k in (1, -1)
}


@dataclass
class Point:
    """The objective at one unmixing matrix."""

    unmixing: Array
    covariance: Array  # E[y yᵀ]
    tanh_moments: Array  # E[tanh(y) yᵀ]
    tanh_power: Array  # E[tanh²(y)]
    log_cosh: Array  # E[log cosh(y)]

    @cached_property
    def signs(self) -> Array:
        """k: 1 for sources with heavier tails than a Gaussian, −1 for lighter."""
        balance = (1 - self.tanh_power) * self.covariance.diagonal() - self.tanh_moments.diagonal()
        return np.where(balance < 0, -1.0, 1.0)

    @cached_property
    def gradient(self) -> Array:
        """E[φ(y) yᵀ] − I, the gradient of the loss for a change of W to (I + Δ)W."""
        return self.gradient_with(self.signs)

    @cached_property
    def residual(self) -> float:
        return float(np.abs(self.gradient).max())

    def gradient_with(self, signs: Array) -> Array:
        return self.covariance + signs[:, None] * self.tanh_moments - np.eye(len(signs))

    def loss_with(self, signs: Array) -> float:
        """The negative log-likelihood of one white sample."""
        norms = np.where(signs > 0, _LOG_NORM[1], _LOG_NORM[-1]).sum()
        volume = np.linalg.slogdet(self.unmixing)[1]
        return float(self.covariance.trace() / 2 + signs @ self.log_cosh + norms - volume)


class Objective:
    """Evaluates white data, (time, component), in single precision until told otherwise."""

    def __init__(self, white: Array) -> None:
        self._white = white
        self._data = white.astype(np.float32)
        self._rows = max(_BLOCK_VALUES // white.shape[1], 256)

    @property
    def exact(self) -> bool:
        return self._data is self._white

    def make_exact(self) -> None:
        self._data = self._white

    def at(self, unmixing: Array) -> Point:
        size = len(unmixing)
        moments, power, log_cosh = np.zeros((size, size)), np.zeros(size), np.zeros(size)
        for sources, tanh in self._blocks(unmixing):
            moments += tanh.T @ sources
            _add_sums(sources, tanh, power, log_cosh)
        count = len(self._data)
        return Point(
            unmixing, unmixing @ unmixing.T, moments / count, power / count, log_cosh / count
        )

    def curvature(self, point: Point) -> Array:
        """E[φ′(yᵢ)·yⱼ²], the part of the Hessian that survives for independent sources."""
        moments = np.zeros_like(point.covariance)
        for sources, tanh in self._blocks(point.unmixing):
            moments += np.square(tanh, out=tanh).T @ np.square(sources, out=sources)
        variances = point.covariance.diagonal()
        return variances + point.signs[:, None] * (variances - moments / len(self._data))

    def _blocks(self, unmixing: Array) -> Iterator[tuple[Array, Array]]:
        transposed = np.ascontiguousarray(unmixing.T, self._data.dtype)
        buffers = np.empty((2, self._rows, len(unmixing)), self._data.dtype)
        for first in range(0, len(self._data), self._rows):
            block = self._data[first : first + self._rows]
            sources = np.matmul(block, transposed, out=buffers[0, : len(block)])
            yield sources, np.tanh(sources, out=buffers[1, : len(block)])


@numba.njit(cache=True, nogil=True, fastmath={"contract"})
def _add_sums(sources: Array, tanh: Array, power: Array, log_cosh: Array) -> None:
    """Uses log cosh y = |y| − log(1 + |tanh y|), and one logarithm for a product of many terms."""
    count, size = sources.shape
    one = sources.dtype.type(1)
    squares, sizes, product = np.empty((3, size), sources.dtype)
    for first in range(0, count, _FACTORS):
        squares[:], sizes[:], product[:] = 0, 0, 1
        for row in range(first, min(first + _FACTORS, count)):
            y, t = sources[row], tanh[row]
            for i in range(size):
                squares[i] += t[i] * t[i]
                sizes[i] += abs(y[i])
                product[i] *= one + abs(t[i])
        for i in range(size):
            power[i] += squares[i]
            log_cosh[i] += sizes[i] - math.log(np.float64(product[i]))
