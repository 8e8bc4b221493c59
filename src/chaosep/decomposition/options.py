"""Options of the decompositions."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from chaosep.parameters import Count, Options, Positive, Seed


class PcaOptions(Options):
    components: Count | None = Field(
        default=None, description="Number of components; the numerical rank if not given."
    )


class IcaOptions(Options):
    components: Count | None = Field(
        default=None,
        description="Number of components; if not given, the numerical rank, "
        "but at most one for every ten samples.",
    )
    solver: Literal["lbfgs", "natural_gradient"] = Field(
        default="lbfgs", description="Preconditioned L-BFGS, or the paper's learning rule."
    )
    tol: Positive = Field(
        default=1e-6, description="Stop when no entry of I − E[φ(y)yᵀ] is larger than this."
    )
    steps: Annotated[Count, Field(le=10**7)] | None = Field(
        default=None, description="Stop after this many steps at the latest, converged or not."
    )
    learning_rate: Positive | None = Field(
        default=None,
        description="The η of the natural gradient; if not given, 0.2, lowered where unstable.",
    )
    initial: Literal["identity", "random"] = Field(
        default="identity", description="The first unmixing matrix."
    )
    seed: Seed = Field(default=0, description="Seed of the random first matrix.")

    @model_validator(mode="after")
    def _rate_needs_its_solver(self) -> Self:
        if self.learning_rate is not None and self.solver != "natural_gradient":
            raise ValueError("learning_rate applies only with solver 'natural_gradient'")
        return self
