"""Options of a diagnosis. None of them tunes the method."""

from pydantic import Field

from chaosep.intake.options import Gaps
from chaosep.parameters import Options, Seed


class DiagnoseOptions(Options):
    gaps: Gaps = Field(
        default="refuse",
        description="Refuse missing values and times, or leave out the states that touch one.",
    )
    seed: Seed = Field(default=0, description="Seed of the surrogates.")
