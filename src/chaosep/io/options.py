"""Options for reading users' files."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from chaosep.parameters import Options


def _as_names(value: Any) -> list[str]:
    return [str(each) for each in (value if isinstance(value, list | tuple) else [value])]


class ReadOptions(Options):
    variable: str | None = Field(
        default=None,
        description="The variable of a netCDF or .mat file, or the sheet of a workbook.",
    )
    column: Annotated[tuple[str, ...], BeforeValidator(_as_names)] = Field(
        default=(),
        description="Keep only these columns, by name or by number from 1.",
    )
    time: str | None = Field(
        default=None,
        coerce_numbers_to_str=True,
        description="The column or dimension that holds the time; `none` if no column does.",
    )
    channels: Literal["columns", "rows"] | None = Field(
        default=None, description="How a table or 2-D array holds its channels."
    )
    delimiter: str | None = Field(
        default=None,
        description="Between the cells of a text file: one character, `tab` or `space`.",
    )
    decimal: Literal[".", ","] | None = Field(default=None, description="The decimal mark.")
    day_first: bool | None = Field(
        default=None, description="Whether 01/02 is the 1st of February."
    )
    uneven: bool = Field(
        default=False, description="Treat the samples as evenly spaced, though their times are not."
    )
