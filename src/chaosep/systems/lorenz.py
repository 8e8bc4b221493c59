"""The Lorenz system."""

from typing import Literal

from pydantic import Field

from chaosep.arrays import Array
from chaosep.parameters import Positive, Real
from chaosep.systems.base import Flow


class Lorenz(Flow):
    """dx/dt = σ(y − x), dy/dt = x(ρ − z) − y, dz/dt = xy − βz."""

    kind: Literal["lorenz"] = Field(default="lorenz", repr=False)
    sigma: Positive = Field(default=10.0, title="$σ$", description="The Prandtl number σ.")
    rho: Real = Field(default=28.0, title="$ρ$", description="The Rayleigh number ρ.")
    beta: Positive = Field(default=8 / 3, title="$β$", description="The geometric factor β.")

    variables = ("x", "y", "z")
    start, spread = (1.0, 1.0, 25.0), 1.0
    default_interval, default_transient, step = 0.02, 20.0, 0.002

    @staticmethod
    def equation(state: Array, constants: Array, out: Array) -> None:
        x, y, z = state[0], state[1], state[2]
        sigma, rho, beta = constants[0], constants[1], constants[2]
        out[0] = sigma * (y - x)
        out[1] = x * (rho - z) - y
        out[2] = x * y - beta * z
