"""Options for reading users' files."""

from typing import Literal

from pydantic import Field

from chaosep.intake.options import IntakeOptions
from chaosep.parameters import Natural


class ReadOptions(IntakeOptions):
    variable: str | None = Field(
        default=None, description="The variable of a file of arrays, or the sheet of a workbook."
    )
    delimiter: str | None = Field(
        default=None,
        description="Between the cells of a text file: one character, `tab` or `space`.",
    )
    decimal: Literal[".", ","] | None = Field(default=None, description="The decimal mark.")
    header_row: Natural | None = Field(
        default=None, description="The row with the names, counted from 1; 0 if there is none."
    )
    skip_rows: Natural | None = Field(
        default=None, description="Ignore so many rows at the top, empty ones included."
    )

    @property
    def rows_above(self) -> int:
        """The number of rows that are known not to be data."""
        return max(self.skip_rows or 0, self.header_row or 0)
