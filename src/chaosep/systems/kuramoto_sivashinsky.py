"""The Kuramoto–Sivashinsky equation."""

import functools
import math
from typing import Any, Literal

import numpy as np
from pydantic import Field

from chaosep.arrays import Array
from chaosep.parameters import Positive
from chaosep.systems.base import GridField, Scheme
from chaosep.systems.resampling import resample
from chaosep.systems.spectral.field import SpectralField, spectral_scheme
from chaosep.systems.stencils import RADIUS, central_weights

_SPACING, _STEP = 0.6, 0.1  # in the equation's own units; the fastest-growing wave is 8.9 long
_SPECTRAL_SPACING = 0.4
_REACH, _UNROLLED = 14.0, 8  # beyond that reach, one step's influence is below 1e-8
_USUAL_PEAK, _LEVELS = 4.0, 8  # a step is halved for each doubling of |u| beyond the attractor's
_CIRCLE = np.exp(1j * np.pi * (np.arange(16) + 0.5) / 16)

# Krogstad's step, as terms that are added to a running sum. Each applies φₙ(share·step·L) to a
# combination of u and the four stages' N, and may complete a stage. A term with n = 0 starts anew.
_TERMS = np.array(
    [
        # n, share, u, N₁, N₂, N₃, N₄, stage completed
        [0, 0.5, 1, 0, 0, 0, 0, 0],
        [1, 0.5, 0, 0.5, 0, 0, 0, 2],
        [2, 0.5, 0, -1, 1, 0, 0, 3],
        [0, 1, 1, 0, 0, 0, 0, 0],
        [1, 1, 0, 1, 0, 0, 0, 0],
        [2, 1, 0, -2, 0, 2, 0, 4],
        [2, 1, 0, -1, 2, 0, -1, 0],
        [3, 1, 0, 4, -4, -4, 4, 0],
    ]
)


class KuramotoSivashinsky(GridField):
    """∂u/∂t = −u·∂u/∂ξ − ∂²u/∂ξ² − ∂⁴u/∂ξ⁴ on a ring, with ξ = length·x. Its `amplitude` is u."""

    kind: Literal["kuramoto_sivashinsky"] = Field(default="kuramoto_sivashinsky", repr=False)
    length: Positive = Field(
        default=400.0, title="$L$", le=1e5, description="Length of the ring, in ξ."
    )

    @property
    def is_periodic(self) -> bool:
        return True

    def general_scheme(self, refine: int) -> Scheme:
        points = 16 * math.ceil(self.length / _SPECTRAL_SPACING / 16)
        return spectral_scheme(
            _InFourierModes(points=points, length=self.length), refine, self.points
        )

    def scheme(self, refine: int) -> Scheme:
        """Exponential time differencing. Its operators are local, so they act as convolutions."""
        cells = refine * 16 * math.ceil(self.length / _SPACING / 16)
        return Scheme(
            _step,
            functools.partial(_kernels, cells, self.length / cells),
            step=_STEP / refine,
            encode=lambda field: resample(field.ravel(), cells, periodic=True),
            decode=lambda states: resample(states, self.points, periodic=True),
            in_full=np.asarray,
        )


class _InFourierModes(SpectralField):
    def linear(self, grid: Any) -> Any:
        return grid.k2 - grid.k2**2

    def nonlinear(self, u: Any, grid: Any) -> Any:
        return -u * grid.derivative(u)


def _phi(order: int, z: Array) -> Array:
    """The series Σ zᵏ/(k + order)!. Its closed form cancels near 0, so a circle is averaged."""
    points = z[:, None] + _CIRCLE
    values = np.exp(points)
    for n in range(order):
        values = (values - 1 / math.factorial(n)) / points
    return values.mean(axis=1).real


@functools.lru_cache(8)
def _kernels(cells: int, spacing: float, step: float) -> Array:
    """The weights (halvings of the step, term, offset from 0). Those for N act on u²."""
    angles = np.outer(2 * np.pi * np.fft.rfftfreq(cells), np.arange(1, RADIUS + 1))
    rates = sum(2 * (1 - np.cos(angles)) @ central_weights(n) / spacing**n for n in (2, 4))
    flux = -1j * np.sin(angles) @ central_weights(1) / spacing
    symbols = [
        [_phi(int(n), share * h * rates) * (h * flux if n else 1) for n, share, *_ in _TERMS]
        for h in step / 2 ** np.arange(_LEVELS)
    ]
    radius = min(_UNROLLED * math.ceil(_REACH / spacing / _UNROLLED), cells // 2)
    kernels = np.fft.irfft(symbols, cells)[..., : radius + 1]
    kernels[..., -1] /= 2 if 2 * radius == cells else 1  # both sides reach that cell
    kernels[..., 0] = np.where(_TERMS[:, 0], 0, 1 - 2 * kernels[..., 1:].sum(-1))  # keeps the mean
    return kernels.ravel()


def _step(state: Array, constants: Array, out: Array) -> None:
    cells, taps = state.size, constants.size // (_LEVELS * len(_TERMS))
    radius, level = taps - 1, 0
    ring, stages = np.empty(cells + 2 * radius), np.zeros((5, cells))
    for i in range(cells):
        out[i] = state[i]
        while level < _LEVELS - 1 and abs(state[i]) > _USUAL_PEAK * (1 << level):
            level += 1
    for _ in range(1 << level):
        for i in range(cells):
            stages[0, i], stages[1, i] = out[i], out[i] * out[i]
        for t in range(len(_TERMS)):
            term, kernel = _TERMS[t], constants[(level * len(_TERMS) + t) * taps :]
            sign, kept, middle = (-1.0 if term[0] else 1.0), min(term[0], 1.0), ring[radius:]
            for i in range(cells):
                value = 0.0
                for j in range(5):
                    value += term[2 + j] * stages[j, i]
                middle[i], out[i] = value, kept * out[i] + kernel[0] * value
            for i in range(radius):
                ring[i], middle[cells + i] = ring[cells + i], middle[i]
            for first in range(1, taps, _UNROLLED):
                left, right = ring[radius - first - _UNROLLED + 1 :], ring[radius + first :]
                weights = kernel[first:]
                for i in range(cells):
                    total = out[i]
                    for k in range(_UNROLLED):
                        before, after = np.uint64(i + _UNROLLED - 1 - k), np.uint64(i + k)
                        total += weights[k] * (left[before] + sign * right[after])
                    out[i] = total
            for i in range(cells if term[7] else 0):
                stages[int(term[7]), i] = out[i] * out[i]
