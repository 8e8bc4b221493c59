"""Options of blind extraction."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from chaosep.parameters import Count, Options, Positive, Seed
from chaosep.recurrence.options import Band, Embedding, Norm

FEWEST_SAMPLES, MOST_CHANNELS = 240, 128
Baseline = Literal["pca", "fastica", "ica", "amuse"]
Score = Literal["determinism", "longest_line", "entropy", "kurtosis", "mutual_information"]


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
    components: Count = Field(default=1, description="Number of sources to extract, best first.")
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
    test: bool = Field(
        default=True, description="Compute the p-values, which about doubles the time."
    )
    seed: Seed = Field(default=0, description="Seed of the surrogates.")

    @model_validator(mode="after")
    def _search_options_need_the_search(self) -> Self:
        if self.method != "search":
            for name in (*ScoreOptions.model_fields, "score"):
                if getattr(self, name) != ExtractOptions.model_fields[name].default:
                    raise ValueError(f"{name} applies only with method 'search'")
        return self
