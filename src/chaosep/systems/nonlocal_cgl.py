"""Nonlocally coupled complex Ginzburg–Landau oscillators."""

import math
from typing import Literal

import numpy as np
from pydantic import Field

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.parameters import NonNegative, Positive, Real
from chaosep.systems.base import ComplexField, Scheme

_COARSEST = 0.5  # of the reach; the sum over the cells then overstates the coupling by 2%


class NonlocalCGL(ComplexField):
    """∂W/∂t = W − (1 + i·c2)|W|²W + K(1 + i·c1)[(γ/2)∫exp(−γ|x′ − x|)W(x′)dx′ − W]."""

    kind: Literal["nonlocal_cgl"] = Field(default="nonlocal_cgl", repr=False)
    c1: Real = Field(
        default=-2.0, title="$c_1$", description="Phase shift of the nonlocal coupling."
    )
    c2: Real = Field(
        default=2.0, title="$c_2$", description="Angular velocity of a lone oscillator."
    )
    coupling: NonNegative = Field(default=0.85, title="$K$", description="The coupling strength K.")
    reach: Positive = Field(default=0.125, title="$1/γ$", description="The coupling distance 1/γ.")
    boundary: Literal["open", "periodic"] = Field(
        default="open", description="The integral stops at the ends, or winds round a ring."
    )

    def scheme(self, refine: int) -> Scheme:
        """The field has true jumps, so each grid point is an oscillator: `refine` acts on time."""
        spacing = 1 / (self.reach * self.points)
        if spacing > _COARSEST:
            raise InputError(
                f"a grid of {self.points} points does not resolve reach={self.reach:g}; "
                f"give at least {math.ceil(1 / (_COARSEST * self.reach)):,} points"
            )
        windings = -1 / math.expm1(-1 / self.reach) if self.boundary == "periodic" else 0.0
        frequency = -self.c2 / 3  # near the mean rotation, which would otherwise set the error
        constants = [self.c1, self.c2, self.coupling, spacing, windings, frequency]
        fastest = math.hypot(1, self.c2) + self.coupling * math.hypot(1, self.c1)
        return Scheme(
            _derivative,
            np.array(constants),
            step=0.23 / fastest / refine,
            tolerance=1e-3 / refine**3,
            encode=lambda field: np.stack([field.real, field.imag]),
            decode=lambda states: states.reshape(len(states), 2, -1),
            frequency=frequency,
            cell=1 / self.points,
        )


def _derivative(state: Array, constants: Array, out: Array) -> None:
    """The equation in the turning frame, for the real parts followed by the imaginary parts."""
    c1, c2, coupling = constants[0], constants[1], constants[2]
    spacing, windings, frequency = constants[3], constants[4], constants[5]
    points = state.size // 2
    real, imag = state[:points], state[points:]
    d_real, d_imag = out[:points], out[points:]
    decay = math.exp(-spacing)
    decay_2 = decay * decay

    # The exponential kernel is a running sum from the left, kept in `out`, and one from the right.
    from_right = np.empty(state.size)
    right_real, right_imag = from_right[:points], from_right[points:]
    left_a = left_b = right_a = right_b = 0.0
    for lap in range(2 if windings else 1):
        if lap:  # on a ring, each sum starts with what all earlier laps bring
            left_a, left_b = windings * left_a, windings * left_b
            right_a, right_b = windings * right_a, windings * right_b
        # Two points at a time halve the chain of operations that wait for each other.
        for pair in range(points // 2):
            i, next_i = np.uint64(2 * pair), np.uint64(2 * pair + 1)
            j, next_j = np.uint64(points - 1 - 2 * pair), np.uint64(points - 2 - 2 * pair)
            a, b, c, d = real[i], imag[i], real[j], imag[j]
            d_real[i], d_imag[i] = decay * left_a + a, decay * left_b + b
            right_real[j], right_imag[j] = decay * right_a + c, decay * right_b + d
            d_real[next_i] = left_a = decay_2 * left_a + (decay * a + real[next_i])
            d_imag[next_i] = left_b = decay_2 * left_b + (decay * b + imag[next_i])
            right_real[next_j] = right_a = decay_2 * right_a + (decay * c + real[next_j])
            right_imag[next_j] = right_b = decay_2 * right_b + (decay * d + imag[next_j])
        if points % 2:
            d_real[-1] = left_a = decay * left_a + real[-1]
            d_imag[-1] = left_b = decay * left_b + imag[-1]
            right_real[0] = right_a = decay * right_a + real[0]
            right_imag[0] = right_b = decay * right_b + imag[0]

    for k in range(points):
        a, b = real[k], imag[k]  # both sums hold the point itself
        pull_a = coupling * (0.5 * spacing * (d_real[k] + right_real[k] - a) - a)
        pull_b = coupling * (0.5 * spacing * (d_imag[k] + right_imag[k] - b) - b)
        power = a * a + b * b
        turn = c2 * power + frequency
        d_real[k] = (1.0 - power) * a + turn * b + pull_a - c1 * pull_b
        d_imag[k] = (1.0 - power) * b - turn * a + pull_b + c1 * pull_a
