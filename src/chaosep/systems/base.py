"""What the simulator needs to know about a system.

This module and the equations import neither Numba nor xarray, since every study loads them.
"""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field

from chaosep.arrays import Array
from chaosep.parameters import Count, Options

Equation = Callable[[Array, Array, Array], None]
GridPoints = Annotated[Count, Field(ge=2, le=2**20)]


@dataclass(frozen=True)
class Scheme:
    """How to advance a system.

    `equation(state, constants, out)` is compiled by Numba. It writes the time derivative of the
    flat inner state into `out`, or the next state if there is no `step`. If `constants` is a
    function of the step, it writes the state one such step later.
    """

    equation: Equation
    constants: Array | Callable[[float], Array]
    step: float | None = None
    tolerance: float = 1e-3  # a step is shortened where its error per unit time exceeds this
    encode: Callable[[Array], Array] = np.array  # the user's state to the inner state
    decode: Callable[[Array], Array] = np.asarray  # rows of inner states to the user's states
    # The inner state is the real and then the imaginary parts, in a frame that turns so fast.
    frequency: float = 0.0


class System(Options):
    """A dynamical system with its parameters."""

    kind: str = Field(default="custom", repr=False)
    default_interval: ClassVar[float] = 1.0
    default_transient: ClassVar[float] = 500.0

    @classmethod
    def lacks(cls) -> list[str]:
        """The methods and class variables that a subclass has yet to define."""
        unset = (name for name in cls.__class_vars__ if not hasattr(cls, name))
        return sorted({*cls.__abstractmethods__, *unset})

    @classmethod
    def named(cls, kind: str, **parameters: Any) -> Self:
        """The system under the `kind` by which a study knows it."""
        return cls(**parameters).model_copy(update={"kind": kind})

    @property
    @abstractmethod
    def size(self) -> int:
        """The number of values in a state."""

    @abstractmethod
    def random_state(self, generator: np.random.Generator) -> Array:
        """A state from which the system reaches its attractor."""

    @abstractmethod
    def scheme(self, refine: int) -> Scheme:
        """The numerical scheme, at `refine` times its usual resolution."""


class GridField(System):
    """A real field on the unit interval. Subclasses give its `scheme`."""

    points: GridPoints = Field(
        default=1024, title="grid points", description="Grid points, at x = (i + ½)/points."
    )
    has_defects: ClassVar[bool] = False  # it takes a phase that is smooth in space

    @property
    def size(self) -> int:
        return self.points

    @property
    def x(self) -> Array:
        return (np.arange(self.points) + 0.5) / self.points

    def random_state(self, generator: np.random.Generator) -> Array:
        return 0.01 * generator.standard_normal(self.points)


class ComplexField(GridField):
    """A complex amplitude W(x, t) on the unit interval."""

    start: Literal["rest", "uniform"] = Field(
        default="rest",
        description="A random state is small noise on W = 0, or on the uniform oscillation W = 1.",
    )

    def random_state(self, generator: np.random.Generator) -> Array:
        noise = 0.01 * generator.standard_normal(2 * self.points).view(complex)
        return noise + (self.start == "uniform")


class LowDimensional(System):
    """A few named variables, governed by `equation` with the fields as its constants."""

    variables: ClassVar[tuple[str, ...]]
    start: ClassVar[tuple[float, ...]]  # a point inside the attractor's basin
    spread: ClassVar[float]  # random states lie within this distance of it, in each variable

    @staticmethod
    @abstractmethod
    def equation(state: Array, constants: Array, out: Array) -> None:
        """Write the right-hand side into `out`."""

    @property
    def size(self) -> int:
        return len(self.variables)

    @property
    def constants(self) -> Array:
        return np.array([value for name, value in self if name != "kind"], dtype=float)

    def random_state(self, generator: np.random.Generator) -> Array:
        return self.start + generator.uniform(-self.spread, self.spread, self.size)


class Map(LowDimensional):
    """A system whose `equation` gives the next state."""

    def scheme(self, refine: int) -> Scheme:
        return Scheme(self.equation, self.constants)


class Flow(LowDimensional):
    """A system whose `equation` gives the time derivative."""

    step: ClassVar[float]

    def scheme(self, refine: int) -> Scheme:
        return Scheme(self.equation, self.constants, self.step / refine, 1e-5 / refine**3)
