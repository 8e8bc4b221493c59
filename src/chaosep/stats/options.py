"""Options of the statistics."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from chaosep.intake.options import Gaps
from chaosep.parameters import Count, Natural, Options, Positive, Real, Seed, rising


class EventOptions(Options):
    threshold: Real = Field(
        default=-3.0,
        title="$h$",
        description="An event is a crossing of this level: downward if negative, else upward.",
    )


class LaminarOptions(Options):
    threshold: Positive = Field(
        default=1.5, title="$h$", description="A signal is laminar while |s| is below."
    )


class DensityOptions(Options):
    bins: Annotated[Count, Field(le=10**6)] = Field(
        default=40, description="Number of bins; fewer where values lie on a lattice."
    )
    scale: Literal["linear", "log"] = Field(default="linear", description="Spacing of the bins.")
    low: Real | None = Field(default=None, description="Lower end; the least value if not given.")
    high: Real | None = Field(default=None, description="Upper end; the largest if not given.")


class CorrelationOptions(Options):
    lags: tuple[Natural, ...] = Field(
        default=(0, 1, 2, 5, 10), min_length=1, description="The delays Δt, in samples."
    )
    offsets: Natural = Field(default=40, description="The largest |Δj|, or distance in a plane.")
    smoothing: Natural = Field(default=0, description="Average over so many Δj on each side.")


class GapOptions(Options):
    gaps: Gaps = Field(
        default="refuse", description="Refuse missing values, or leave out what touches one."
    )


class EventIntervalOptions(GapOptions, EventOptions):
    pass


class LaminarLengthOptions(GapOptions, LaminarOptions):
    pass


class SignalCorrelationOptions(GapOptions, CorrelationOptions):
    pass


class SpectrumOptions(Options):
    dim: str | None = Field(
        default=None,
        description="The dimension to transform; else the last, or both of a plane (y, x).",
    )
    window: Literal["hann", "boxcar"] = Field(default="hann", description="The taper.")
    average: bool = Field(default=True, description="Average over all other dimensions.")


class RangeOptions(Options):
    low: Positive | None = Field(default=None, description="Lower end of the fitted range.")
    high: Positive | None = Field(default=None, description="Upper end of the fitted range.")


FitRange = Annotated[tuple[Positive, Positive], AfterValidator(rising)]


class StatisticsOptions(Options):
    events: EventOptions = Field(
        default=EventOptions(), description="Options of `event_intervals`."
    )
    laminar: LaminarOptions = Field(
        default=LaminarOptions(), description="Options of `laminar_lengths`."
    )
    correlation: CorrelationOptions = Field(
        default=CorrelationOptions(smoothing=5), description="Options of `correlation`."
    )
    tail_range: FitRange = Field(default=(1, 10), description="The |s| fitted by a power law.")
    laminar_range: FitRange = Field(
        default=(2, 29), description="The laminar lengths fitted by a power law, in samples."
    )
    spectrum_range: FitRange = Field(
        default=(2, 20), description="The wavenumbers fitted by a power law, in cycles per window."
    )


WALKS = ("twin", "pseudo_periodic")  # the kinds of surrogate that move among embedded states


class SurrogateOptions(Options):
    kind: Literal["shuffle", "phase", "iaaft", "periodic", "pseudo_periodic", "twin"] = Field(
        default="iaaft",
        description="Surrogates keep the distribution, the spectrum, both, a strict cycle, a loose "
        "one, or the dynamics.",
    )
    count: Annotated[Count, Field(le=100_000)] = Field(
        default=199, description="Number of surrogates."
    )
    match_ends: bool = Field(
        default=True,
        description="Trim up to a tenth from each end, so that the ends join; not for the kinds "
        "shuffle and periodic.",
    )
    seed: Seed = Field(default=0, description="Seed of the random numbers.")
    radius: Positive | None = Field(
        default=None,
        description="Of twin and pseudo-periodic surrogates: how near states must be, in standard "
        "deviations; chosen if not given.",
    )

    def _refuse_unless_walking(self, *names: str) -> Self:
        for name in names:
            if getattr(self, name) is not None and self.kind not in WALKS:
                raise ValueError(f"{name} is for the kinds {' and '.join(WALKS)}, not {self.kind}")
        return self

    @model_validator(mode="after")
    def _radius_has_a_use(self) -> Self:
        return self._refuse_unless_walking("radius")


class SeriesSurrogateOptions(SurrogateOptions):
    embedding: Annotated[Count, Field(le=1000)] | None = Field(
        default=None,
        description="Of twin and pseudo-periodic surrogates: the embedding dimension; as in `rqa` "
        "if not given.",
    )
    delay: Count | None = Field(
        default=None, description="The delay of that embedding, in samples; likewise."
    )

    @model_validator(mode="after")
    def _embedding_has_a_use(self) -> Self:
        return self._refuse_unless_walking("embedding", "delay")
