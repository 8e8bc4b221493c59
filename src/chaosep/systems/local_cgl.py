"""Diffusively coupled complex Ginzburg–Landau oscillators."""

import math
from typing import Literal

import numpy as np
from pydantic import Field

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.parameters import Positive, Real
from chaosep.systems.base import ComplexField, Scheme
from chaosep.systems.resampling import resample
from chaosep.systems.stencils import RADIUS, central_weights

MOST_CELLS = 2**20

WEIGHTS = central_weights(2)
CENTRE_WEIGHT = -2 * sum(WEIGHTS)
LARGEST_EIGENVALUE = 4 * sum(WEIGHTS[::2])


class LocalCGL(ComplexField):
    """∂W/∂t = W − (1 + i·c2)|W|²W + D(1 + i·c1)∂²W/∂x² on the unit interval."""

    kind: Literal["local_cgl"] = Field(default="local_cgl", repr=False)
    c1: Real = Field(
        default=1.0, title="$c_1$", description="Phase shift of the diffusive coupling."
    )
    c2: Real = Field(
        default=-1.5, title="$c_2$", description="Angular velocity of a lone oscillator."
    )
    diffusion: Positive = Field(
        default=5e-5, title="$D$", description="The diffusion coefficient D."
    )
    boundary: Literal["neumann", "periodic"] = Field(
        default="neumann", description="No flux through the ends, or a ring."
    )

    has_defects = True

    def scheme(self, refine: int) -> Scheme:
        """Finite differences on an inner grid that resolves the holes, whatever `points` is."""
        cells = refine * self._cells()
        if cells > MOST_CELLS:
            raise InputError(
                f"diffusion={self.diffusion:g} needs an inner grid of {cells:,} cells, and the "
                f"limit is {MOST_CELLS:,}; raise the diffusion or lower refine"
            )
        periodic = self.boundary == "periodic"

        def encode(field: Array) -> Array:
            parts = resample(np.stack([field.real, field.imag]), cells, periodic)
            return np.pad(parts, [(0, 0), (RADIUS, RADIUS)], "wrap" if periodic else "symmetric")

        def decode(states: Array) -> Array:
            inside = states.reshape(len(states), 2, -1)[..., RADIUS:-RADIUS]
            return resample(inside, self.points, periodic)

        rate = self.diffusion * cells**2
        stiffness = rate * LARGEST_EIGENVALUE * math.hypot(1, self.c1)
        nonlinearity = math.hypot(1, self.c2)
        return Scheme(
            _derivative,
            np.array([self.c1, self.c2, rate, periodic], dtype=float),
            step=min(2.55 / (stiffness + nonlinearity), 0.1 / nonlinearity / refine),
            tolerance=1e-3 / refine**3,
            encode=encode,
            decode=decode,
            frequency=-self.c2,
        )

    def _cells(self) -> int:
        """Holes narrow as √D/|1 + i·c2|. This keeps the error below 1e-5 per 10 time units."""
        needed = max(1.8, math.hypot(1, self.c2)) / math.sqrt(self.diffusion)
        return 32 * math.ceil(needed / 32)


def _derivative(state: Array, constants: Array, out: Array) -> None:
    """The equation for W·exp(i·c2·t). Its real and imaginary parts each end in ghost cells."""
    c1, c2, rate, periodic = constants[0], constants[1], constants[2], constants[3]
    half = state.size // 2
    cells = half - 2 * RADIUS
    real, imag = state[:half], state[half:]
    d_real, d_imag = out[:half], out[half:]
    for cell in range(cells):
        i = cell + RADIUS
        a, b = real[i], imag[i]
        curve_a, curve_b = CENTRE_WEIGHT * a, CENTRE_WEIGHT * b
        for k in range(RADIUS):
            left, right = np.uint64(i - k - 1), np.uint64(i + k + 1)
            curve_a += WEIGHTS[k] * (real[left] + real[right])
            curve_b += WEIGHTS[k] * (imag[left] + imag[right])
        growth = 1.0 - a * a - b * b
        d_real[i] = growth * (a - c2 * b) + rate * (curve_a - c1 * curve_b)
        d_imag[i] = growth * (b + c2 * a) + rate * (curve_b + c1 * curve_a)
    # Ghost cells change just as the cells that they mirror, and so stay equal to them.
    for k in range(RADIUS):
        first, last = RADIUS + k, RADIUS + cells - 1 - k
        before, after = (last, first) if periodic else (first, last)
        d_real[RADIUS - 1 - k], d_real[RADIUS + cells + k] = d_real[before], d_real[after]
        d_imag[RADIUS - 1 - k], d_imag[RADIUS + cells + k] = d_imag[before], d_imag[after]
