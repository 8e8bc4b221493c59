"""What the simulator needs to know about a system.

This module and the equations import neither Numba nor xarray, since every study loads them.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.parameters import Count, Options

Equation = Callable[[Array, Array, Array], None]
GridPoints = Annotated[Count, Field(ge=2, le=2**20)]
Dimensions = Annotated[Count, Field(le=2)]

_MOST_CELLS = 2**22


@dataclass(frozen=True)
class Noise:
    """Additive white noise, and the stream from which it is drawn."""

    strength: float
    generator: np.random.Generator


class Stepper(ABC):
    """Moves a flat inner state on in time, in place. Where it goes depends on that state alone."""

    @abstractmethod
    def advance(self, state: Array, states: Array, interval: float, noise: Noise | None) -> int:
        """Fill a row of `states` after each interval; return how many before any blow-up."""

    def perturbations(self, state: Array, count: int, generator: np.random.Generator) -> Array:
        """Random directions in which the state is free to change, in rows."""
        raise NotImplementedError

    def stretch(self, state: Array, vectors: Array, growth: Array, interval: float) -> int:
        """As `advance`, carrying perturbations along and making them orthonormal each interval.

        A row of `growth` gets the logarithms of the factors by which they had grown.
        """
        raise NotImplementedError


@dataclass(frozen=True)
class Scheme:
    """How to advance a system.

    `equation(state, constants, out)` is compiled by Numba. It writes the time derivative of the
    flat inner state into `out`, or the next state if there is no `step`. If `constants` is a
    function of the step, it writes the state one such step later.
    """

    equation: Equation | None
    constants: Array | Callable[[float], Array] = field(default_factory=lambda: np.zeros(0))
    step: float | None = None
    tolerance: float = 1e-3  # a step is shortened where its error per unit time exceeds this
    encode: Callable[[Array], Array] = np.array  # the user's state to the inner state
    decode: Callable[[Array], Array] = np.asarray  # rows of inner states to the user's states
    # The inner state is the real and then the imaginary parts, in a frame that turns so fast.
    frequency: float = 0.0
    stepper: Callable[[], Stepper] | None = None  # makes one of its own, in place of `equation`
    # One inner state as the user's, but on the inner grid. `encode` then takes any grid.
    in_full: Callable[[Array], Array] | None = None
    originals: Array | None = None  # for each inner value, its index or that of which it is a copy
    cell: float = 1.0  # the size of a grid cell, over which white noise is averaged


class System(Options):
    """A dynamical system with its parameters."""

    kind: str = Field(default="custom", repr=False)
    default_interval: ClassVar[float] = 1.0
    default_transient: ClassVar[float] = 500.0
    is_complex: ClassVar[bool] = False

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

    def general_scheme(self, refine: int) -> Scheme:
        """The scheme for noise and for perturbations, where the quickest one cannot take them."""
        return self.scheme(refine)

    @property
    def state_shape(self) -> tuple[int, ...]:
        return (self.size,)


def require_system(system: Any) -> None:
    if not isinstance(system, System):
        raise InputError(f"expected a system such as chaosep.Lorenz(), not {system!r}")


class GridField(System):
    """A field on the unit interval or square. Subclasses give its `scheme`."""

    points: GridPoints = Field(
        default=1024, title="grid points", description="Grid points, at x = (i + ½)/points."
    )
    has_defects: ClassVar[bool] = False  # it takes a phase that is smooth in space
    variables: ClassVar[tuple[str, ...]] = ("amplitude",)

    @property
    def shape(self) -> tuple[int, ...]:
        """Of the grid: (x,) or (y, x)."""
        return (self.points,) * getattr(self, "dimensions", 1)

    @property
    def uses_threads(self) -> bool:
        return False

    @property
    def is_periodic(self) -> bool:
        return getattr(self, "boundary", None) == "periodic"

    @property
    def state_shape(self) -> tuple[int, ...]:
        return self.shape if len(self.variables) == 1 else (len(self.variables), *self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.state_shape)

    @model_validator(mode="after")
    def _is_within_the_limit(self) -> Self:
        if math.prod(self.shape) > _MOST_CELLS:
            raise ValueError(f"points: a grid of {self.shape} exceeds the limit of 2048 × 2048")
        return self

    @property
    def x(self) -> Array:
        return (np.arange(self.points) + 0.5) / self.points

    def random_state(self, generator: np.random.Generator) -> Array:
        if self.is_complex:
            return 0.01 * generator.standard_normal(2 * self.size).view(complex)
        return 0.01 * generator.standard_normal(self.size)


class ComplexField(GridField):
    """A complex amplitude W."""

    start: Literal["rest", "uniform"] = Field(
        default="rest",
        description="A random state is small noise on W = 0, or on the uniform oscillation W = 1.",
    )
    is_complex = True

    def random_state(self, generator: np.random.Generator) -> Array:
        return super().random_state(generator) + (self.start == "uniform")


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
