"""Diffusively coupled complex Ginzburg–Landau oscillators."""

import math
from typing import Any, Literal

import numpy as np
from pydantic import Field, model_validator

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.parameters import Positive, Real
from chaosep.systems.base import ComplexField, Dimensions, Scheme, Stepper
from chaosep.systems.resampling import resample, resample_square
from chaosep.systems.spectral.field import SpectralField, spectral_scheme
from chaosep.systems.stencils import RADIUS, central_weights

MOST_CELLS = {1: 2**20, 2: 2**11}  # along a side, by the dimensions
_POINTS_IN_A_PLANE = 256

WEIGHTS = central_weights(2)
CENTRE_WEIGHT = -2 * sum(WEIGHTS)
LARGEST_EIGENVALUE = 4 * sum(WEIGHTS[::2])


class LocalCGL(ComplexField):
    """∂W/∂t = W − (1 + i·c2)|W|²W + D(1 + i·c1)∇²W on the unit interval or square."""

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
    dimensions: Dimensions = Field(
        default=1, description="Space dimensions: 1, or 2 with 256 points unless given."
    )

    has_defects = True

    @model_validator(mode="before")
    @classmethod
    def _has_fewer_points_in_a_plane(cls, values: Any) -> Any:
        is_plane = isinstance(values, dict) and str(values.get("dimensions")) in ("2", "2.0")
        return {"points": _POINTS_IN_A_PLANE, **values} if is_plane else values

    @property
    def uses_threads(self) -> bool:
        return self.dimensions == 2

    def scheme(self, refine: int) -> Scheme:
        """Finite differences on an inner grid that resolves the holes, whatever `points` is."""
        cells = self._cells(refine)
        return (
            self._on_a_line(cells, refine)
            if self.dimensions == 1
            else self._in_a_plane(cells, refine)
        )

    def general_scheme(self, refine: int) -> Scheme:
        if self.dimensions == 1:
            return self.scheme(refine)
        shared: dict[str, Any] = self.model_dump(exclude={"kind", "start"}) | {
            "points": self._cells(1),
            "length": 1,
        }
        return spectral_scheme(_InFourierModes(**shared), refine, self.points)

    def _in_a_plane(self, cells: int, refine: int) -> Scheme:
        if refine > 1:  # single precision would not gain by it
            return self.general_scheme(refine)
        periodic, rate = self.is_periodic, self.diffusion * cells**2

        def stepper() -> Stepper:
            from chaosep.systems.plane_cgl import PlaneStepper  # which needs Numba

            return PlaneStepper(cells, self.c1, self.c2, rate, periodic)

        def encode(field: Array) -> Array:
            field = field.reshape(field.shape[-2:])
            return resample_square(np.stack([field.real, field.imag]), cells, periodic)

        def decode(states: Array) -> Array:
            parts = resample_square(states.reshape(-1, 2, cells, cells), self.points, periodic)
            return parts.reshape(len(states), 2, -1)

        return Scheme(
            None,
            step=1 / (8 * rate * math.hypot(1, self.c1)),  # roughly, for estimates of the cost
            encode=encode,
            decode=decode,
            frequency=-self.c2,
            stepper=stepper,
            in_full=lambda state: _joined(state.reshape(2, cells, cells)),
        )

    def _on_a_line(self, cells: int, refine: int) -> Scheme:
        periodic = self.is_periodic
        inside = np.arange(2 * (cells + 2 * RADIUS)).reshape(2, -1)[:, RADIUS:-RADIUS]

        def with_ghosts(parts: Array) -> Array:
            return np.pad(parts, [(0, 0), (RADIUS, RADIUS)], "wrap" if periodic else "symmetric")

        def encode(field: Array) -> Array:
            return with_ghosts(resample(np.stack([field.real, field.imag]), cells, periodic))

        def decode(states: Array) -> Array:
            parts = states.reshape(len(states), 2, -1)[..., RADIUS:-RADIUS]
            return resample(parts, self.points, periodic)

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
            in_full=lambda state: _joined(state[inside]),
            originals=with_ghosts(inside).ravel(),
            cell=1 / cells,
        )

    def _cells(self, refine: int) -> int:
        """Holes narrow as √D/|1 + i·c2|. This keeps the error below 1e-5 per 10 time units."""
        needed = max(1.8, math.hypot(1, self.c2)) / math.sqrt(self.diffusion)
        cells, most = refine * 32 * math.ceil(needed / 32), MOST_CELLS[self.dimensions]
        if cells > most:
            raise InputError(
                f"diffusion={self.diffusion:g} needs an inner grid of {cells:,} cells, and the "
                f"limit is {most:,}; raise the diffusion or lower refine"
            )
        return cells


class _InFourierModes(SpectralField):
    c1: float
    c2: float
    diffusion: float

    is_complex = True

    def linear(self, grid: Any) -> Any:
        return 1 - 1j * self.c2 - self.diffusion * (1 + 1j * self.c1) * grid.k2

    def nonlinear(self, u: Any, grid: Any) -> Any:
        """Less the turning of a lone oscillator, which the linear part takes exactly."""
        return (1j * self.c2 - (1 + 1j * self.c2) * (u.real**2 + u.imag**2)) * u


def _joined(parts: Array) -> Array:
    return parts[0] + 1j * parts[1]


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
