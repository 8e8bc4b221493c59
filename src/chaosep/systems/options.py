"""Options for simulating, observing and mixing."""

import math
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, PlainValidator, StrictBool, model_validator

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.parameters import Count, Natural, NonNegative, Options, Positive, Real, Seed
from chaosep.systems.base import GridField, Map, System

MOST_VALUES = 10**11
_PATCH = 16  # the side of the usual window on a plane
_USUAL_EXPONENTS, _MOST_PERTURBED = 16, 10**8
_WHOLE_STEPS = "interval and transient of a map must be whole numbers of steps"


def _as_state(values: Any) -> Any:
    if hasattr(values, "data_vars"):  # an earlier result
        return values
    try:
        state = np.asarray(values).astype(complex).ravel()
    except (TypeError, ValueError):
        raise ValueError("should be a list of numbers") from None
    if not np.isfinite(state).all():
        raise ValueError("holds NaN or infinity; give finite values")
    return (state if state.imag.any() else state.real).tolist()


State = Annotated[Any, PlainValidator(_as_state, json_schema_input_type=list[float | str])]


class StartOptions(Options):
    transient: NonNegative | None = Field(
        default=None,
        description="Time discarded first: 20 for Lorenz, 200 for Rössler, 2,000 for Gray–Scott, "
        "otherwise 500; 0 when going on.",
    )
    initial: State | None = Field(
        default=None,
        description="The state at the start of the transient, or a result to go on from; "
        "random if not given.",
    )
    refine: Annotated[Count, Field(le=64)] = Field(
        default=1, title="refinement", description="Multiplies the inner resolution."
    )
    seed: Seed = Field(default=0, description="Seed of the random numbers.")

    def transient_of(self, system: System) -> float:
        """The transient. It and the initial state are checked against `system`."""
        goes_on = hasattr(self.initial, "data_vars")
        usual = 0.0 if goes_on else system.default_transient
        transient = usual if self.transient is None else self.transient
        if isinstance(system, Map) and transient % 1:
            raise InputError(_WHOLE_STEPS)
        if self.initial is not None and not goes_on:
            if len(self.initial) != system.size:
                raise InputError(f"initial needs {system.size} values, not {len(self.initial)}")
            if isinstance(self.initial[0], complex) and not system.is_complex:
                raise InputError(f"initial must be real for {system.kind}")
        return transient


class _Sampling(Options):
    duration: Positive = Field(description="Samples lie at 0, interval, … below this time.")
    interval: Positive | None = Field(
        default=None,
        title="sampling interval",
        description="Time between samples: 0.02 for Lorenz, 0.2 for Rössler, 10 for Gray–Scott, "
        "otherwise 1.",
    )


class SimulateOptions(StartOptions, _Sampling):
    noise: NonNegative = Field(
        default=0.0,
        title="noise $σ$",
        description="The strength σ of white noise that is added to the equation.",
    )

    def timing(self, system: System) -> tuple[float, float, int]:
        """The interval, the transient and the number of samples, checked against `system`."""
        interval, transient = self.interval or system.default_interval, self.transient_of(system)
        if isinstance(system, Map) and interval % 1:
            raise InputError(_WHOLE_STEPS)
        if (self.duration + transient) / interval * system.size > MOST_VALUES:
            raise InputError(
                f"duration and transient span more than the limit of {MOST_VALUES:.0e} values; "
                "shorten them or lengthen the interval"
            )
        return interval, transient, math.ceil(self.duration / interval * (1 - 1e-12))


class ExponentOptions(Options):
    count: Count | None = Field(
        default=None,
        title="exponents",
        description="Number of exponents; if not given, all of a map or flow, and 16 of a field.",
    )

    def count_of(self, system: System) -> int:
        most = system.size * (1 + system.is_complex)
        count = self.count or (
            min(most, _USUAL_EXPONENTS) if isinstance(system, GridField) else most
        )
        if count > most:
            raise InputError(f"count={count} exceeds the {most} exponents of {system!r}")
        if count * most > _MOST_PERTURBED:
            raise InputError(
                f"{count} perturbations of {most:,} values exceed the limit, {_MOST_PERTURBED:.0e}"
            )
        return count


class LyapunovSection(ExponentOptions):
    duration: Positive | None = Field(
        default=None, description="The time to average over; else the experiment's duration."
    )


class LyapunovOptions(StartOptions, ExponentOptions):
    duration: Positive = Field(description="The time over which the exponents are averaged.")


class ObserveOptions(Options):
    region: tuple[Real, Real] = Field(
        default=(0.375, 0.625), description="The half-open range of x to keep, and of y in a plane."
    )
    points: Count = Field(
        default=128,
        title="observed points",
        description="Evenly spaced grid points to pick from it, along each side.",
    )
    pool: StrictBool | Count = Field(
        default=False,
        description="Take such windows from all over the field: as many as fit side by side, or "
        "so many along each side.",
    )

    def suiting(self, x: Array, dimensions: int, is_overview: bool = False) -> Self:
        """With what was not given adapted to the grid. An overview shows all of a plane."""
        given = self.model_fields_set & {"region", "points"}
        available = np.count_nonzero((x >= self.region[0]) & (x < self.region[1]))
        region, points = self.region, self.points
        if dimensions == 1 and not given:  # the next finer choice, or all of a small grid
            finer = (n for n in range(points, available + 1) if available % n == 0)
            points = next(finer, 0)
            region, points = (region, points) if points else ((0.0, 1.0), len(x))
        elif dimensions == 2 and given == {"region"}:
            points = max(int(available), 1)
        elif dimensions == 2 and not given and is_overview:
            region, points = (0.0, 1.0), max(n for n in range(1, points + 1) if len(x) % n == 0)
            points = len(x) if points < _PATCH else points
        elif dimensions == 2 and "region" not in given:  # neighbouring cells in the middle
            points = min(points if given else _PATCH, len(x))
            first, half = (len(x) - points) // 2, (x[1] - x[0]) / 2
            region = float(x[first] - half), float(x[first + points - 1] + half)
        return self.model_copy(update={"region": region, "points": int(points)})

    def starts(self, x: Array, is_periodic: bool) -> Array:
        """The first index of each window of a pool. They keep half a window from any end."""
        width = np.count_nonzero((x >= self.region[0]) & (x < self.region[1]))
        margin = 0 if is_periodic else min(width, len(x) - width) // 2
        room = len(x) - 2 * margin
        count = room // width if self.pool is True else self.pool
        if count > (most := room if is_periodic else room - width + 1):
            raise InputError(f"pool={count} is more than the {most} places that a window has")
        if is_periodic:
            return np.arange(count) * room // count
        return margin + np.linspace(0, room - width, count).astype(int)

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
    delay: Annotated[Natural, Field(le=1000)] = Field(
        default=0,
        title="longest delay (samples)",
        description="Each sensor hears each source after a random delay of up to so many samples.",
    )
    smoothing: Annotated[NonNegative, Field(lt=1)] = Field(
        default=0.0,
        description="Each sensor hears each source through a low-pass filter, whose pole is "
        "random up to this value.",
    )
    drift: NonNegative = Field(
        default=0.0, description="A random walk added to each mixture, as a share of its amplitude."
    )
    spikes: Natural = Field(
        default=0, description="Number of spikes of 40 standard deviations, each in one mixture."
    )
    bursts: Annotated[NonNegative, Field(le=1)] = Field(
        default=0.0,
        description="Share of the record in five bursts of noise, five times the mixtures' size.",
    )
    seed: Seed = Field(default=0, description="Seed of the noises and the mixing matrix.")

    @model_validator(mode="after")
    def _rotation_is_two_by_two(self) -> Self:
        if self.degrees is not None and (self.channels, self.noises or 1) != (2, 1):
            raise ValueError("degrees needs two channels and one noise; leave it out for more")
        return self
