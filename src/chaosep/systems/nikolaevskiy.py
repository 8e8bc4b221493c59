"""The Nikolaevskiy equation."""

from typing import Any, Literal

from pydantic import Field

from chaosep.parameters import Real
from chaosep.systems.spectral.field import SpectralField


class Nikolaevskiy(SpectralField):
    """∂u/∂t = −∇²[r − (1 + ∇²)²]u − u·∂u/∂x. It is chaotic from the onset on."""

    kind: Literal["nikolaevskiy"] = Field(default="nikolaevskiy", repr=False)
    r: Real = Field(default=0.25, title="$r$", description="Distance from the onset of patterns.")

    def linear(self, grid: Any) -> Any:
        return grid.k2 * (self.r - (1 - grid.k2) ** 2)

    def nonlinear(self, u: Any, grid: Any) -> Any:
        return -u * grid.derivative(u, axis=-1)
