"""The objective of extended infomax, which both solvers share.

Sources y = Wz have the score φ(y) = y + k·tanh(y), with k = ±1 chosen from the data.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numba
import numpy as np

from chaosep.arrays import Array

_BLOCK_VALUES = 2**17  # sources and their tanh stay in the second-level cache
_FACTORS = 64  # a product of this many numbers below 2 fits single precision


@dataclass
class Point:
    """The objective at one unmixing matrix."""

    unmixing: Array
    covariance: Array  # E[y yᵀ]
    tanh_moments: Array  # E[tanh(y) yᵀ]
    tanh_slope: Array  # E[tanh′(y)]
    log_cosh: Array  # E[log cosh(y)]
    curvature: Array | None = None  # E[φ′(yᵢ)·yⱼ²], the Hessian's part for independent sources
    held_signs: Array | float = 0  # those of `Objective`

    @cached_property
    def signs(self) -> Array:
        """k: 1 for sources with heavier tails than a Gaussian, −1 for lighter."""
        balance = self.tanh_slope * self.covariance.diagonal() - self.tanh_moments.diagonal()
        return np.where(self.held_signs, self.held_signs, np.where(balance.real < 0, -1.0, 1.0))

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
        """The negative log-likelihood, up to a constant that depends on the signs.

        So losses may be compared only for the same signs.
        """
        return self._loss_without_tails + float(signs @ self.log_cosh)

    @cached_property
    def _loss_without_tails(self) -> float:
        return float(self.covariance.trace().real / 2 - np.linalg.slogdet(self.unmixing)[1])


class Objective:
    """Evaluates white data, (time, component), in single precision until told otherwise."""

    _single: type = np.float32

    def __init__(self, white: Array) -> None:
        self._white = white
        self._data: Array = white.astype(self._single)
        self._rows = max(_BLOCK_VALUES // white.shape[1], 256)
        self.held_signs = np.zeros(white.shape[1])  # 0 where the data is to choose

    @property
    def exact(self) -> bool:
        return self._data is self._white

    def make_exact(self) -> None:
        self._data = self._white

    def adapt(self, unmixing: Array) -> bool:
        """Refit what the densities hold fixed during a descent. Real ones hold nothing fixed."""
        return False

    def at(self, unmixing: Array, curved: bool = False) -> Point:
        """The point, with its curvature if `curved`, which costs half as much again."""
        size, count = len(unmixing), len(self._data)
        moments, crossed = np.zeros((2, size, size))
        power, log_cosh = np.zeros((2, size))
        space = np.empty((self._rows, size), self._data.dtype)
        for sources in self._blocks(unmixing):
            tanh = np.tanh(sources, out=space[: len(sources)])
            moments += tanh.T @ sources
            _add_sums(sources, tanh, power, log_cosh)
            if curved:
                crossed += np.square(tanh, out=tanh).T @ np.square(sources, out=sources)
        covariance = unmixing @ unmixing.T
        point = Point(unmixing, covariance, moments / count, 1 - power / count, log_cosh / count)
        point.held_signs = self.held_signs
        if curved:
            variances = covariance.diagonal()
            point.curvature = variances + point.signs[:, None] * (variances - crossed / count)
        return point

    def _blocks(self, unmixing: Array) -> Iterator[Array]:
        transposed = np.ascontiguousarray(unmixing.T, self._data.dtype)
        space = np.empty((self._rows, len(unmixing)), self._data.dtype)
        for first in range(0, len(self._data), self._rows):
            block = self._data[first : first + self._rows]
            yield np.matmul(block, transposed, out=space[: len(block)])


@numba.njit(cache=True, nogil=True, fastmath={"contract"})
def _add_sums(sources: Array, tanh: Array, power: Array, log_cosh: Array) -> None:
    """Uses log cosh y = |y| − log(1 + |tanh y|), and one logarithm for a product of many terms.

    Rows are taken several at a time, so that a few components still fill the vector registers.
    """
    size = sources.shape[1]
    width = size * max(256 // size, 1)
    values, tanhs = sources.reshape(-1), tanh.reshape(-1)
    one = sources.dtype.type(1)
    squares, sizes = np.empty(width, sources.dtype), np.empty(width, sources.dtype)
    product = np.empty(width, sources.dtype)
    logs = np.ones(width)
    for first in range(0, len(values), _FACTORS * width):
        squares[:], sizes[:], product[:] = 0, 0, 1
        for start in range(first, min(first + _FACTORS * width, len(values)), width):
            for i in range(min(width, len(values) - start)):
                y, t = values[np.uint64(start + i)], tanhs[np.uint64(start + i)]
                squares[i] += t * t
                sizes[i] += abs(y)
                product[i] *= one + abs(t)
        for row in range(0, width, size):
            for i in range(size):
                power[i] += squares[row + i]
                log_cosh[i] += sizes[row + i]
                logs[row + i] *= product[row + i]
                if logs[row + i] > 1e250:
                    log_cosh[i] -= math.log(logs[row + i])
                    logs[row + i] = 1
    for i in range(width):
        log_cosh[i % size] -= math.log(logs[i])
