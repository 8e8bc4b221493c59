"""The Swift–Hohenberg equation."""

from typing import Any, Literal

from pydantic import Field

from chaosep.parameters import Real
from chaosep.systems.spectral.field import SpectralField


class SwiftHohenberg(SpectralField):
    """∂u/∂t = [r − (1 + ∇²)²]u + g·u² − u³. It forms stripes, or with g hexagons."""

    kind: Literal["swift_hohenberg"] = Field(default="swift_hohenberg", repr=False)
    r: Real = Field(default=0.3, title="$r$", description="Distance from the onset of patterns.")
    g: Real = Field(default=0.0, title="$g$", description="Strength of the quadratic term.")

    def linear(self, grid: Any) -> Any:
        return self.r - (1 - grid.k2) ** 2

    def nonlinear(self, u: Any, grid: Any) -> Any:
        return (self.g - u) * u * u
