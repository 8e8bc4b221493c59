"""Named columns of numbers, dates or text."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from chaosep.arrays import Array
from chaosep.errors import InputError

_MOST_RANGES = 8  # of rows, in a report


@dataclass(eq=False)
class Column:
    name: str  # empty without a header
    number: int  # from 1, in the file
    values: Array

    @property
    def is_text(self) -> bool:
        return self.values.dtype == object

    @property
    def is_numeric(self) -> bool:
        return self.values.dtype.kind in "biufc"


@dataclass
class Table:
    columns: list[Column]
    rows: Sequence[int] | Array  # the number of each sample's row in the file
    is_turned: bool = False  # the file has a channel in each row
    matrix: Array | None = None  # of all the columns, if they came as one
    remarks: list[str] = field(default_factory=list)  # on what was left out

    @classmethod
    def of_matrix(cls, values: Array, is_turned: bool = False) -> "Table":
        columns = [Column("", k, column) for k, column in enumerate(values.T, 1)]
        return cls(columns, range(1, len(values) + 1), is_turned, values)

    def row(self, sample: int) -> str:
        return f"{'column' if self.is_turned else 'row'} {self.rows[sample]}"

    @property
    def across(self) -> str:
        """What a channel is in the file."""
        return "row" if self.is_turned else "column"

    def place(self, sample: int, column: Column) -> str:
        name = f" ('{column.name}')" if column.name else ""
        return f"{self.row(sample)}, {self.across} {column.number}{name}"

    def find(self, wanted: str) -> Column:
        """A column by its name, in any letter case, or by its number."""
        for matches in (
            [each for each in self.columns if each.name == wanted],
            [each for each in self.columns if each.name.casefold() == wanted.casefold()],
            [each for each in self.columns if str(each.number) == wanted],
        ):
            if len(matches) > 1:
                raise InputError(f"{len(matches)} columns are called '{wanted}'; give a number")
            if matches:
                return matches[0]
        names = [column.name or column.number for column in self.columns]
        raise InputError(f"there is no column '{wanted}'; the columns are {names[:30]}")

    def stacked(self, columns: list[Column]) -> Array:
        """These columns as (sample, column)."""
        if self.matrix is not None and columns == self.columns:
            return self.matrix
        return np.array([column.values for column in columns]).T


def rows_left_out(rows: Array) -> str:
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
    ranges = ", ".join("–".join(map(str, np.unique(run[[0, -1]]))) for run in runs[:_MOST_RANGES])
    more = f" and {sum(map(len, runs[_MOST_RANGES:])):,} more" * (len(runs) > _MOST_RANGES)
    return f"row {ranges} is left out" if len(rows) == 1 else f"rows {ranges}{more} are left out"


def plain_values(values: pd.Series | pd.Index) -> Array:
    """As NumPy holds them: dates in UTC, numbers with NaN for what is missing, or else text."""
    array = values.array
    if isinstance(array.dtype, pd.PeriodDtype):
        array = array.to_timestamp()
    if isinstance(array.dtype, pd.DatetimeTZDtype):
        array = array.tz_convert(None)
    if isinstance(array.dtype, pd.CategoricalDtype) or array.dtype.kind == "O":
        array = pd.Series(np.asarray(array)).infer_objects().array
    if array.dtype.kind in "mMc" or (array.dtype.kind == "f" and not array.isna().any()):
        return np.asarray(array)
    if array.dtype.kind in "biuf":
        return array.to_numpy(float, na_value=np.nan)
    return np.array(["" if pd.isna(each) else str(each).strip() for each in array], object)
