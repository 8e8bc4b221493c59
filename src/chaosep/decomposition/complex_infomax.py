"""Extended infomax for complex sources.

The density of a source y falls with r² = (|y|² − Re(ρ̄y²))/(1 − |ρ|²) as the real one does with y².
Its contours are ellipses, set by the non-circularity ρ = E[y²]/E[|y|²].
"""

from collections.abc import Iterator

import numpy as np

from chaosep.arrays import Array
from chaosep.decomposition.infomax import Objective, Point

_FLATTEST = 0.95  # a real source has |ρ| = 1, where r² is undefined


class ComplexObjective(Objective):
    """Sources count as circular until `adapt` measures them."""

    _single = np.complex64

    def __init__(self, white: Array) -> None:
        super().__init__(white)
        self._pseudo_covariance = white.T @ white / len(white)
        self._rho = np.zeros(white.shape[1], complex)

    def adapt(self, unmixing: Array) -> bool:
        """Take each source's ellipse from this solution. Says whether that changed anything."""
        rho = np.sum(unmixing @ self._pseudo_covariance * unmixing, 1) / np.sum(
            np.abs(unmixing) ** 2, 1
        )
        size = np.abs(rho)
        rho = np.where(size < 0.1, 0, rho * _FLATTEST / np.maximum(size, _FLATTEST))
        changed, self._rho = np.abs(rho - self._rho).max() > 0.02, rho
        return bool(changed)

    def at(self, unmixing: Array, curved: bool = False) -> Point:
        size, count = len(unmixing), len(self._data)
        moments, crossed = np.zeros((size, size), complex), np.zeros((size, size))
        slopes, log_cosh = np.zeros((2, size))
        for sources, pulled, radius in self._radial_blocks(unmixing):
            tanh = np.tanh(radius)
            ratio = tanh / radius
            slope = (1 - tanh * tanh + ratio) / 2  # the mean of the radial and the angular one
            moments += (ratio * pulled).T @ sources.conj()
            slopes += slope.sum(axis=0, dtype=float)
            log_cosh += (radius - np.log1p(tanh)).sum(axis=0, dtype=float)
            if curved:
                crossed += slope.T @ (sources.real**2 + sources.imag**2)

        stretch = 1 / (1 - np.abs(self._rho[:, None]) ** 2)
        plain = unmixing @ unmixing.conj().T
        pseudo = unmixing @ self._pseudo_covariance @ unmixing.T
        covariance = stretch * (plain - self._rho[:, None] * pseudo.conj())
        point = Point(unmixing, covariance, moments / count, slopes / count, log_cosh / count)
        point.held_signs = self.held_signs
        if curved:
            point.curvature = stretch * (
                plain.diagonal().real + point.signs[:, None] * crossed / count
            )
        return point

    def _radial_blocks(self, unmixing: Array) -> Iterator[tuple[Array, Array, Array]]:
        """Sources y, the derivative of r² by ȳ, and r."""
        rho = self._rho.astype(self._data.dtype)
        for sources in self._blocks(unmixing):
            pulled = (
                (sources - rho * sources.conj()) / (1 - np.abs(rho) ** 2) if rho.any() else sources
            )
            squares = sources.real * pulled.real + sources.imag * pulled.imag
            yield sources, pulled, np.sqrt(np.maximum(squares, 1e-20))
