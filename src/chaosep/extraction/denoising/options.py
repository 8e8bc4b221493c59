"""Options of denoising. None of them tunes the method."""

from pydantic import Field

from chaosep.intake.options import Gaps
from chaosep.parameters import Options


class DenoiseOptions(Options):
    gaps: Gaps = Field(
        default="refuse",
        description="Refuse missing values and times, or clean around them and keep them as NaN.",
    )
