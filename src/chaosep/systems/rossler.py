"""The Rössler system."""

from typing import Literal

from pydantic import Field

from chaosep.arrays import Array
from chaosep.parameters import Real
from chaosep.systems.base import Flow


class Rossler(Flow):
    """dx/dt = −y − z, dy/dt = x + ay, dz/dt = b + z(x − c)."""

    kind: Literal["rossler"] = Field(default="rossler", repr=False)
    a: Real = Field(default=0.2, title="$a$", description="Growth rate of the spiral.")
    b: Real = Field(default=0.2, title="$b$", description="Inflow of z.")
    c: Real = Field(default=5.7, title="$c$", description="The x beyond which z grows.")

    variables = ("x", "y", "z")
    start, spread = (2.0, 2.0, 1.0), 1.0
    default_interval, default_transient, step = 0.2, 200.0, 0.01

    @staticmethod
    def equation(state: Array, constants: Array, out: Array) -> None:
        x, y, z = state[0], state[1], state[2]
        a, b, c = constants[0], constants[1], constants[2]
        out[0] = -y - z
        out[1] = x + a * y
        out[2] = b + z * (x - c)
