"""Options of the decompositions."""

from typing import Annotated, Literal, Self

from pydantic import Field, StrictBool, model_validator

from chaosep.parameters import Count, Options, Positive, Seed


class FieldOptions(Options):
    anomalies: StrictBool | Positive = Field(
        default=False,
        description="Remove a cycle first: true for the year, or a period in the time's units.",
    )
    detrend: bool = Field(default=False, description="Remove each cell's linear trend first.")
    area_weights: bool = Field(
        default=True, description="Weight cells by their area, if there is a latitude coordinate."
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
