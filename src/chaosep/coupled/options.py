"""Options of the test for coupling."""

from pydantic import Field

from chaosep.intake.options import Gaps
from chaosep.parameters import Options, Positive, Seed


class CouplingOptions(Options):
    max_lag: Positive | None = Field(
        default=None,
        description="The longest lag to search, either way, in units of time; if not given, a "
        "tenth of the record, or less in a long one.",
    )
    gaps: Gaps = Field(
        default="refuse",
        description="Refuse missing values and times, or leave out the states that touch one.",
    )
    seed: Seed = Field(default=0, description="Seed of the forecasts and of the null's tail.")
