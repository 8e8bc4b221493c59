"""The Hénon map."""

from typing import Literal

from pydantic import Field

from chaosep.arrays import Array
from chaosep.parameters import Real
from chaosep.systems.base import Map


class Henon(Map):
    """x ← 1 − a·x² + y, y ← b·x."""

    kind: Literal["henon"] = Field(default="henon", repr=False)
    a: Real = Field(default=1.4, title="$a$", description="Strength of the folding.")
    b: Real = Field(default=0.3, title="$b$", description="Contraction of areas.")

    variables = ("x", "y")
    start, spread = (0.0, 0.0), 0.1

    @staticmethod
    def equation(state: Array, constants: Array, out: Array) -> None:
        out[0] = 1.0 - constants[0] * state[0] ** 2 + state[1]
        out[1] = constants[1] * state[0]
