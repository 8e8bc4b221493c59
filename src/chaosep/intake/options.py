"""Options that settle how data is understood."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from chaosep.parameters import Options

Gaps = Literal["refuse", "skip"]


def _as_texts(value: Any) -> list[str]:
    return [str(each) for each in (value if isinstance(value, list | tuple) else [value])]


Texts = Annotated[tuple[str, ...], BeforeValidator(_as_texts)]
Moment = Annotated[str, BeforeValidator(str)]


class IntakeOptions(Options):
    column: Texts = Field(
        default=(), description="Keep only these columns, by name or by number from 1."
    )
    time: str | None = Field(
        default=None,
        coerce_numbers_to_str=True,
        description="The column or dimension that holds the time; `none` if no column does.",
    )
    channels: Literal["columns", "rows"] | None = Field(
        default=None, description="How a table or 2-D array holds its channels."
    )
    day_first: bool | None = Field(
        default=None, description="Whether 01/02 is the 1st of February."
    )
    uneven: bool = Field(
        default=False, description="Treat the samples as evenly spaced, though their times are not."
    )
    missing: Texts | None = Field(
        default=None,
        description="The values or words that mark a missing value; `none` if no number does.",
    )
    gaps: Gaps = Field(
        default="refuse", description="Refuse missing values and times, or keep them as NaN."
    )
    start: Moment | None = Field(
        default=None, description="The first time to keep: a date, a time or a sample from 0."
    )
    stop: Moment | None = Field(default=None, description="The last time to keep.")
