"""The logistic map."""

from typing import Literal

from pydantic import Field

from chaosep.arrays import Array
from chaosep.parameters import Real
from chaosep.systems.base import Map


class Logistic(Map):
    """x ← r·x·(1 − x)."""

    kind: Literal["logistic"] = Field(default="logistic", repr=False)
    r: Real = Field(
        default=4.0, title="$r$", description="The growth rate. Orbits escape beyond 4."
    )

    variables = ("x",)
    start, spread = (0.5,), 0.4

    @staticmethod
    def equation(state: Array, constants: Array, out: Array) -> None:
        out[0] = constants[0] * state[0] * (1.0 - state[0])
