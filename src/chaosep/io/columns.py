"""Named columns of numbers or of text, from cells or from an array."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.io import layout
from chaosep.io.cells import MISSING, Cells, number
from chaosep.io.options import ReadOptions


@dataclass(eq=False)
class Column:
    name: str  # empty without a header
    number: int  # from 1, in the file
    values: Array

    @property
    def is_text(self) -> bool:
        return self.values.dtype == object


@dataclass
class Table:
    columns: list[Column]
    rows: Sequence[int] | Array  # the number of each sample's row in the file
    is_turned: bool = False  # the file has a channel in each row
    matrix: Array | None = None  # of all the columns, if they came as one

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


def array_table(values: Array, samples: int | None, options: ReadOptions) -> Table:
    """A vector or a matrix. `samples` is the length of its time, if the file gives one."""
    values = values.reshape(len(values), -1).astype(np.result_type(values, 1.0), copy=False)
    rows, width = values.shape
    is_turned = samples != rows if samples else layout.channels_are_rows(rows, width, options)
    values = values.T if is_turned else values
    columns = [Column("", k, column) for k, column in enumerate(values.T, 1)]
    return Table(columns, range(1, len(values) + 1), is_turned, values)


def cell_table(cells: Cells, options: ReadOptions) -> Table:
    """The columns that hold anything, with their numbers converted."""
    is_turned = layout.is_turned(cells, options)
    cells, places = layout.turned(cells) if is_turned else (cells, None)
    found = layout.Layout(cells)
    table = Table([], cells.numbers[found.body], is_turned)
    is_numeric = [j in found.numeric for j in range(found.width)]
    columns = cells.plain_columns(found.body, is_numeric) or _text_columns(found, table)
    for j, values in enumerate(columns):
        column = Column(found.names[j], places[j] if places else j + 1, values)
        if column.is_text and is_numeric[j]:
            column.values = _numbers(table, column, cells.decimal)
        if not column.is_text or any(values):
            table.columns.append(column)
    return table


def _text_columns(found: layout.Layout, table: Table) -> list[Array]:
    texts = np.empty((len(table.rows), found.width), object)
    for k in range(len(texts)):
        row = found.row(found.body.start + k)
        if any(row[found.width :]):
            raise InputError(
                f"{table.row(k)} has {len(row)} cells, and the others have {found.width}"
            )
        texts[k] = row[: found.width]
    return list(texts.T)


def _numbers(table: Table, column: Column, decimal: str) -> Array:
    values = np.array([number(cell, decimal) for cell in column.values], float)
    for k in np.flatnonzero(np.isnan(values)).tolist():
        if not MISSING.fullmatch(cell := column.values[k]):
            mark = " with a decimal comma" * (decimal == "," and "." in cell)
            raise InputError(f"{table.place(k, column)}: '{cell[:40]}' is not a number{mark}")
    return values
