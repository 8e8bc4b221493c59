"""Options of recurrence analysis."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, TypeAlias, TypeVar

from pydantic import (
    AfterValidator,
    Field,
    model_validator,
)
from pydantic_core import core_schema

from chaosep.intake.options import Gaps
from chaosep.parameters import Count, Natural, NonNegative, Options, Positive, Seed, Share, rising
from chaosep.recurrence.conventions import ConventionName
from chaosep.stats.options import SurrogateOptions

DEFAULT_RATE = 0.05
CRITERIA = ("threshold", "threshold_std", "rate", "neighbours")
USUAL_CONVENTION: ConventionName = "crptoolbox"
Norm = Literal["euclidean", "max", "manhattan"]
Embedding = Annotated[Count, Field(le=1000)]
Bins = Annotated[Count, Field(le=10_000)]
Band = Annotated[tuple[Count, Count], AfterValidator(rising)]


class _OneOrSeveral:
    """Validates each value alone, so that an error speaks of the value and not of a union."""

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        one = handler(source)
        return core_schema.no_info_wrap_validator_function(
            self._validate,
            one,
            json_schema_input_schema=core_schema.union_schema([one, core_schema.list_schema(one)]),
            serialization=core_schema.simple_ser_schema("any"),
        )

    @staticmethod
    def _validate(value: Any, validate: Callable[[Any], Any]) -> Any:
        value = value.values if hasattr(value, "dims") else value
        value = value.tolist() if hasattr(value, "tolist") else value
        if not isinstance(value, list | tuple | range):
            return validate(value)
        if len(value) == 0:
            raise ValueError("the list is empty")
        return [validate(item) for item in value]


Value = TypeVar("Value")
if TYPE_CHECKING:
    Several: TypeAlias = Value | Sequence[Value]
else:
    Several = Annotated[Value, _OneOrSeveral()]


class StateOptions(Options):
    """What defines the states and the distance between them."""

    embedding: Several[Embedding] | None = Field(
        default=None,
        title="$m$",
        description="Embedding dimension; if not given, by false nearest neighbours for a series "
        "and 1 for a trajectory.",
    )
    delay: Several[Count] | None = Field(
        default=None,
        title="$τ$",
        description="Embedding delay in samples; by mutual information if not given.",
    )
    norm: Several[Norm] = Field(default="euclidean", description="The distance between states.")
    state_dim: str | None = Field(
        default=None, description="The dimension that holds a state's variables; else `variable`."
    )
    standardise: bool | None = Field(
        default=None,
        description="Scale each series to unit variance first. If not given: those of a cross "
        "plot, unless there is a threshold.",
    )
    gaps: Gaps = Field(
        default="refuse",
        description="Refuse missing values and times, or leave out the states that touch one.",
    )
    cross: Any = Field(
        default=None, exclude=True, description="A series to compare the first with."
    )


class PlotOptions(StateOptions):
    """What defines a recurrence plot. In `rqa`, a list becomes a dimension of the result."""

    theiler: Several[Natural] | None = Field(
        default=None,
        title="Theiler window",
        description="Leave out |i − j| < theiler. If not given: from the correlation time, unless "
        "the embedding is given, or a trajectory's threshold or convention; then the convention's.",
    )
    threshold: Several[NonNegative] | None = Field(
        default=None, title="$ε$", description="States recur within this distance ε."
    )
    threshold_std: Several[Positive] | None = Field(
        default=None,
        title="$ε/σ$",
        description="Choose ε as this share of the standard deviation of the series.",
    )
    rate: Several[Share] | None = Field(
        default=None,
        title="target rate",
        description=f"Choose ε to reach this recurrence rate; {DEFAULT_RATE} if nothing sets ε.",
    )
    neighbours: Several[Count] | None = Field(
        default=None, description="Choose ε for each state, to give it this many neighbours."
    )
    convention: ConventionName = Field(
        default=USUAL_CONVENTION, description="The tool whose way of counting is followed."
    )
    joint: Any = Field(
        default=None, exclude=True, description="A series that must recur at the same times."
    )

    @model_validator(mode="after")
    def _at_most_one(self) -> Self:
        for names in (CRITERIA, ("cross", "joint")):
            given = [name for name in names if getattr(self, name) is not None]
            if len(given) > 1:
                raise ValueError(f"{' and '.join(given)} exclude each other; give only one")
        return self

    @property
    def criterion(self) -> str:
        """The one of `CRITERIA` that sets the threshold."""
        return next((name for name in CRITERIA if getattr(self, name) is not None), "rate")

    def open_to_estimates(self) -> dict[str, Any]:
        """The options that an estimate of the embedding depends on; empty if none is needed."""
        if self.embedding is None and self.threshold == 0:  # of categories
            return {}
        if self.embedding is not None and (
            self.delay is not None or self.listed("embedding") == [1]
        ):
            return {}
        shaping = {"embedding", "delay", "theiler", "convention", "state_dim", "gaps"}
        # A trajectory's window depends on whether there is a threshold, but not on its value.
        return self.model_dump(include=shaping) | ({"threshold": 1.0} if self.threshold else {})

    def listed(self, name: str) -> list[Any]:
        """The values of an option, as a list even if there is one."""
        value = getattr(self, name)
        if name == "rate" and value is None:
            return [DEFAULT_RATE]
        return value if isinstance(value, list) else [value]


class MatrixOptions(PlotOptions):
    sparse: bool = Field(default=False, description="Return a SciPy CSR array.")


class DensityOptions(PlotOptions):
    bins: Bins = Field(default=1000, description="The most bins along each side.")


class DistanceOptions(StateOptions):
    bins: Bins = Field(default=2000, description="The most bins along each side.")


class GraphOptions(PlotOptions):
    """A plot that is symmetric, so that it can be read as a network."""

    @model_validator(mode="after")
    def _is_symmetric(self) -> Self:
        if self.cross is not None:
            raise ValueError(
                "a cross plot links the states of one series only to those of the other, so it "
                "has no triangles; give joint, or take the links from recurrence_matrix"
            )
        if self.neighbours is not None:
            raise ValueError(
                "with neighbours, links run one way, and a network needs them both ways; give a "
                "rate or a threshold, or take the directed links from recurrence_matrix"
            )
        return self


class NetworkOptions(GraphOptions):
    paths: bool = Field(
        default=False,
        description="Add the measures of shortest paths, which take several times as long.",
    )


class LineOptions(PlotOptions):
    min_line: Several[Count] = Field(
        default=2, title="shortest line", description="The shortest line that counts."
    )
    band: Band | None = Field(
        default=None,
        title="band of line lengths",
        description="Add `banded_DET`, for diagonal lines from a to b long.",
    )
    border: Literal["keep", "drop", "longest"] = Field(
        default="keep",
        description="Diagonal lines that the border cuts: keep them, drop them, or keep only "
        "the longest on each side of the main diagonal.",
    )


class ConfidenceOptions(LineOptions):
    level: Annotated[Share, Field(lt=1)] = Field(default=0.95, description="The confidence level.")
    blocks: Annotated[Count, Field(ge=5, le=1000)] = Field(
        default=10,
        description="Stretches of time that count as independent; each must outlast the memory.",
    )


class RqaOptions(ConfidenceOptions):
    window: Count | None = Field(
        default=None, title="window (samples)", description="Analyse windows of so many samples."
    )
    step: Count | None = Field(
        default=None, description="Samples between windows; half a window if not given."
    )
    per_window: bool = Field(
        default=False,
        description="Each window reaches the rate, or the share of the standard deviation, with "
        "a threshold of its own.",
    )
    intervals: bool = Field(
        default=False, description="Add confidence intervals; along windows they form bands."
    )
    histograms: bool = Field(default=False, description="Add the histograms of line lengths.")

    @property
    def stride(self) -> int:
        return self.step or max((self.window or 0) // 2, 1)

    @model_validator(mode="after")
    def _fits_the_windows(self) -> Self:
        for name in ("step", "per_window"):
            if getattr(self, name) and not self.window:
                raise ValueError(f"{name} needs a window")
        if self.per_window and self.threshold is not None:
            raise ValueError("a threshold holds for all windows; with per_window, give a rate")
        return self

    @property
    def shares_threshold(self) -> bool:
        """Whether windows take the threshold of the whole series."""
        return bool(self.window) and not (self.per_window or self.neighbours)


class SignificanceOptions(LineOptions, SurrogateOptions):
    alternative: Literal["two-sided", "greater", "less"] = Field(
        default="two-sided", description="How the data would differ from the surrogates."
    )


class IntervalOptions(ConfidenceOptions):
    resamples: Annotated[Count, Field(ge=20, le=100_000)] = Field(
        default=500, description="Has no effect, since nothing is drawn at random."
    )
    seed: Seed = Field(default=0, description="Has no effect, since nothing is drawn at random.")
