"""A field whose equation is given as a linear and a nonlinear part, in plain NumPy."""

import functools
from abc import abstractmethod
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from chaosep.parameters import Positive
from chaosep.systems.base import Dimensions, GridField, GridPoints, Scheme, Stepper
from chaosep.systems.spectral.modes import Modes

if TYPE_CHECKING:
    from chaosep.systems.spectral.grids import Grid

_TYPICAL_STEP = 0.1  # for estimates of the cost; the stepper finds its own


def _as_boundary(value: Any) -> Any:
    return "neumann" if value in ("no-flux", "no_flux", "noflux") else value


Boundary = Annotated[Literal["periodic", "neumann"], BeforeValidator(_as_boundary)]


class SpectralField(GridField):
    """∂u/∂t = L·u + N(u) on an interval or a square. Subclasses give `linear` and `nonlinear`.

    Set `variables = ("u", "v")` for several, and `is_complex = True` for complex values.
    """

    points: GridPoints = Field(
        default=256, title="grid points", description="Grid points along each side."
    )
    length: Positive = Field(
        default=100.0, title="$L$", description="Length of each side, in the equation's units."
    )
    dimensions: Dimensions = Field(default=1, description="Space dimensions: 1 or 2.")
    boundary: Boundary = Field(
        default="periodic", description="Opposite ends are joined, or have no flux."
    )

    @abstractmethod
    def linear(self, grid: "Grid") -> Any:
        """Each mode's growth rate, from `grid.k2` and `grid.k`; one array for each variable."""

    @abstractmethod
    def nonlinear(self, u: Any, grid: "Grid") -> Any:
        """The rest of ∂u/∂t, from the values on the grid. Several variables are the rows of `u`."""

    def scheme(self, refine: int) -> Scheme:
        return spectral_scheme(self, refine, self.points)


def spectral_scheme(system: SpectralField, refine: int, points: int) -> Scheme:
    """Its states are given on a grid of `points`."""
    modes = Modes(system, refine)

    def stepper() -> Stepper:
        from chaosep.systems.spectral.exponential import ExponentialStepper  # which needs Numba

        return ExponentialStepper(system, modes, refine)

    return Scheme(
        None,
        step=_TYPICAL_STEP / refine,
        encode=modes.encode,
        decode=functools.partial(modes.decode, points=points),
        stepper=stepper,
        in_full=modes.in_full,
    )
