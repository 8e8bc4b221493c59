"""Options of the decompositions."""

import datetime
import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StrictBool, model_validator

from chaosep.intake.options import Gaps
from chaosep.parameters import Count, Options, Positive, Seed, as_number


def _as_cycle(value: Any) -> Any:
    if isinstance(value, datetime.timedelta):
        return f"{value.total_seconds()}s"
    value = {"true": True, "false": False}.get(value, value) if isinstance(value, str) else value
    value = as_number(value) if isinstance(value, str) else value
    if isinstance(value, str) and not re.fullmatch(r"[\d.]+ ?[A-Za-z]+", value):
        raise ValueError(f"should be true, a number, or a period such as 1D, not '{value}'")
    return value


class FieldOptions(Options):
    anomalies: Annotated[StrictBool | Positive | str, BeforeValidator(_as_cycle)] = Field(
        default=False,
        description="Remove a cycle first: true for the year, or its period. For dates that has a "
        "unit, as in `1D` or `12h`.",
    )
    detrend: bool = Field(default=False, description="Remove each cell's linear trend first.")
    area_weights: bool = Field(
        default=True, description="Weight cells by their area, if the coordinates tell it."
    )
    gaps: Gaps = Field(
        default="refuse",
        description="Refuse missing values, or leave out the samples that have one.",
    )


class PcaOptions(FieldOptions):
    components: Count | None = Field(
        default=None, description="Number of components; the numerical rank if not given."
    )


class SolverOptions(Options):
    solver: Literal["lbfgs", "natural_gradient"] = Field(
        default="lbfgs", description="Preconditioned L-BFGS, or the paper's learning rule."
    )
    tol: Positive = Field(
        default=1e-6,
        title="tolerance",
        description="Stop when no entry of I − E[φ(y)yᵀ] is larger than this.",
    )
    steps: Annotated[Count, Field(le=10**7)] | None = Field(
        default=None, description="Stop after this many steps at the latest, converged or not."
    )
    learning_rate: Positive | None = Field(
        default=None,
        title="$η$",
        description="The η of the natural gradient; if not given, 0.2, lowered where unstable.",
    )

    @model_validator(mode="after")
    def _rate_needs_its_solver(self) -> Self:
        if self.learning_rate is not None and self.solver != "natural_gradient":
            raise ValueError("learning_rate applies only with solver 'natural_gradient'")
        return self


class IcaOptions(FieldOptions, SolverOptions):
    components: Count | None = Field(
        default=None,
        description="Number of components; if not given, the numerical rank, "
        "but at most one for every ten samples.",
    )
    initial: Literal["identity", "random"] = Field(
        default="identity", title="first matrix", description="The first unmixing matrix."
    )
    seed: Seed = Field(default=0, description="Seed of the random first matrix.")


class StabilityOptions(Options):
    runs: Annotated[Count, Field(le=1000)] = Field(
        default=10, description="Number of restarts, and of resamples."
    )
    nulls: Annotated[Count, Field(le=100)] = Field(
        default=4, description="Number of Gaussian data sets that are treated alike."
    )
    block: Count | None = Field(
        default=None, description="Samples in a block; three correlation times if not given."
    )
    seed: Seed = Field(default=0, description="Seed of the random numbers.")


class ControlOptions(Options):
    seed: Seed = Field(default=0, description="Seed of the random phases.")
