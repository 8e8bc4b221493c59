"""Options for simulating, observing and mixing."""

import math
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, PlainValidator, model_validator

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.parameters import Count, NonNegative, Options, Positive, Real, Seed
from chaosep.systems.base import ComplexField, Map, System

MOST_VALUES = 10**11


def _as_state(values: Any) -> list[Any]:
    try:
        state = np.asarray(values).astype(complex).ravel()
    except (TypeError, ValueError):
        raise ValueError("should be a list of numbers") from None
    if not np.isfinite(state).all():
        raise ValueError("holds NaN or infinity; give finite values")
    return (state if state.imag.any() else state.real).tolist()


State = Annotated[list[Any], PlainValidator(_as_state, json_schema_input_type=list[float | str])]


class SimulateOptions(Options):
    duration: Positive = Field(description="Samples lie at 0, interval, … below this time.")
    interval: Positive | None = Field(
        default=None,
        title="sampling interval",
        description="Time between samples: 0.02 for Lorenz, 0.2 for Rössler, otherwise 1.",
    )
    transient: NonNegative | None = Field(
        default=None,
        description="Time discarded first: 20 for Lorenz, 200 for Rössler, otherwise 500.",
    )
    initial: State | None = Field(
        default=None, description="The state at the start of the transient; random if not given."
    )
    refine: Annotated[Count, Field(le=64)] = Field(
        default=1, title="refinement", description="Multiplies the inner resolution."
    )
    seed: Seed = Field(default=0, description="Seed of the random numbers.")

    def timing(self, system: System) -> tuple[float, float, int]:
        """The interval, the transient and the number of samples, checked against `system`."""
        interval = self.interval or system.default_interval
        transient = system.default_transient if self.transient is None else self.transient
        if isinstance(system, Map) and (interval % 1 or transient % 1):
            raise InputError("interval and transient of a map must be whole numbers of steps")
        if (self.duration + transient) / interval * system.size > MOST_VALUES:
            raise InputError(
                f"duration and transient span more than the limit of {MOST_VALUES:.0e} values; "
                "shorten them or lengthen the interval"
            )
        if self.initial is not None:
            if len(self.initial) != system.size:
                raise InputError(f"initial needs {system.size} values, not {len(self.initial)}")
            if isinstance(self.initial[0], complex) and not isinstance(system, ComplexField):
                raise InputError(f"initial must be real for {system.kind}")
        return interval, transient, math.ceil(self.duration / interval * (1 - 1e-12))


class ObserveOptions(Options):
    region: tuple[Real, Real] = Field(
        default=(0.375, 0.625), description="The half-open range of x to keep."
    )
    points: Count = Field(
        default=128,
        title="observed points",
        description="Evenly spaced grid points to pick from it.",
    )

    @classmethod
    def usual(cls, x: Array) -> Self:
        """The default, or the next finer choice that suits the grid; all of a small grid."""
        default = cls()
        available = np.count_nonzero((x >= default.region[0]) & (x < default.region[1]))
        for points in range(default.points, available + 1):
            if available % points == 0:
                return cls(points=points)
        return cls(region=(0, 1), points=len(x))

    def picks(self, x: Array) -> Array:
        """The indices of the picked points of the grid `x`."""
        inside = np.flatnonzero((x >= self.region[0]) & (x < self.region[1]))
        available = len(inside)
        if available < self.points or available % self.points:
            raise InputError(
                f"the region {self.region} holds {available} grid points, which {self.points} "
                "evenly spaced points cannot cover; let points divide that number"
            )
        return inside[:: available // self.points]


class MixOptions(Options):
    noise: Literal["gaussian", "uniform", "coloured", "surrogate"] = Field(
        default="gaussian",
        description="White Gaussian; white uniform; Gaussian coloured by a fit to the source; "
        "or the source with random phases.",
    )
    order: Count = Field(
        default=20,
        title="order of the fit",
        description="Order of the Yule–Walker fit that colours it.",
    )
    ratio_db: Annotated[Real, Field(ge=-300, le=300)] = Field(
        default=0.0,
        title="source over noise (dB)",
        description="Power of the source over that of each noise, in dB.",
    )
    channels: Annotated[Count, Field(ge=2, le=1024)] = Field(
        default=2, description="Number of mixtures."
    )
    noises: Annotated[Count, Field(le=1024)] | None = Field(
        default=None,
        title="noise sources",
        description="Number of noise sources; one fewer than channels if not given.",
    )
    degrees: Real | None = Field(
        default=None,
        title="$θ$ (°)",
        description="θ of the mixing matrix [[sin θ, −cos θ], [cos θ, sin θ]]; "
        "the matrix is random if not given.",
    )
    sensor_noise: NonNegative = Field(
        default=0.0, description="White noise added to each mixture, as a share of its amplitude."
    )
    seed: Seed = Field(default=0, description="Seed of the noises and the mixing matrix.")

    @model_validator(mode="after")
    def _rotation_is_two_by_two(self) -> Self:
        if self.degrees is not None and (self.channels, self.noises or 1) != (2, 1):
            raise ValueError("degrees needs two channels and one noise; leave it out for more")
        return self
