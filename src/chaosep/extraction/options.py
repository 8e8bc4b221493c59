"""Options of blind extraction."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, WrapValidator, model_validator

from chaosep.intake.options import Gaps
from chaosep.parameters import Count, Options, Positive, Seed
from chaosep.recurrence.options import Band, Embedding, Norm

FEWEST_SAMPLES, SAMPLES_PER_WEIGHT = 240, 20
MOST_CHANNELS = 128  # times the taps
Baseline = Literal["pca", "fastica", "ica", "amuse"]
Score = Literal["determinism", "longest_line", "entropy", "kurtosis", "mutual_information"]


def _count_or_auto(value: Any, handler: Callable[[Any], Any]) -> Any:
    try:
        return handler(value)
    except ValidationError:
        raise ValueError(f"should be a whole number from 1, or 'auto', not {value!r}") from None


CountOrAuto = Annotated[Count | Literal["auto"], WrapValidator(_count_or_auto)]


class ScoreOptions(Options):
    whiten: bool = Field(default=True, description="Whiten the mixtures before the search.")
    angles: Annotated[Count, Field(ge=4, le=100_000)] = Field(
        default=180, description="Number of angles tried from 0 up to π."
    )
    embedding: Embedding = Field(
        default=3, title="$m$", description="Embedding dimension of the search."
    )
    delay: Count = Field(
        default=3, title="$τ$", description="Embedding delay of the search, in samples."
    )
    threshold: Positive = Field(
        default=0.1, title="$ε$", description="States recur within this distance ε."
    )
    norm: Norm = Field(default="euclidean", description="The distance between states.")
    band: Band = Field(
        default=(40, 60),
        title="band of line lengths",
        description="Line lengths that count in `determinism`.",
    )
    min_line: Count = Field(
        default=2, title="shortest line", description="The shortest line that counts in `entropy`."
    )


class ExtractOptions(ScoreOptions):
    components: CountOrAuto = Field(
        default=1,
        description="Number of sources to extract, best first; `auto` for all that pass the test.",
    )
    taps: CountOrAuto = Field(
        default=1,
        description="Length of the filter on each channel, for sensors with unequal delays; "
        "`auto` for up to 8, where they help.",
    )
    gaps: Gaps = Field(
        default="refuse",
        description="Refuse missing values and times, or leave out the samples that have one.",
    )
    method: Literal["neighbours", "search"] = Field(
        default="neighbours",
        description="The neighbour method, which has nothing to tune, or the paper's search.",
    )
    threshold: Positive | None = Field(  # type: ignore[assignment]
        default=None,
        title="$ε$",
        description="The search's ε; if not given, 0.1, doubled up to 0.8 while the score is flat.",
    )
    score: Score = Field(default="entropy", description="What the search optimises.")
    denoise: bool = Field(default=False, description="Apply `denoise` to the sources afterwards.")
    test: bool = Field(
        default=True, description="Compute the p-values, and see whether more taps would help."
    )
    seed: Seed = Field(default=0, description="Seed of the surrogates.")

    @model_validator(mode="after")
    def _search_options_need_the_search(self) -> Self:
        if self.method == "search" and (self.taps != 1 or self.components == "auto"):
            raise ValueError("taps, and components 'auto', apply only with method 'neighbours'")
        if self.method != "search":
            for name in (*ScoreOptions.model_fields, "score"):
                if getattr(self, name) != ExtractOptions.model_fields[name].default:
                    raise ValueError(f"{name} applies only with method 'search'")
        return self
