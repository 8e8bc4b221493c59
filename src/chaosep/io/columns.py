"""The columns of a table, from its cells."""

import io
import itertools
import re

import numpy as np
import pandas as pd

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.intake.clocks import TIME_NAME
from chaosep.intake.table import Column, Table, rows_left_out
from chaosep.io.cells import NUMBER, SPACE, Cells, number, sampled
from chaosep.io.layout import Layout, usual_width
from chaosep.io.lines import Lines
from chaosep.io.options import ReadOptions

_SURELY_CHANNELS = 32  # so few rows are too few to be the times
_ON_MISSING = re.compile(r"missing|no.?data|fill.?val|undef|absent", re.I)


def channels_are_rows(rows: int, columns: int, options: ReadOptions) -> bool:
    if options.channels or rows >= columns:
        return options.channels == "rows"
    if rows <= _SURELY_CHANNELS and columns > 2 * rows:
        return True
    raise InputError(
        f"{rows:,} rows of {columns:,} values may be channels or times; "
        "give channels as rows or columns"
    )


def cell_table(cells: Cells, options: ReadOptions) -> tuple[Table, list[float]]:
    """The columns that hold anything, and the numbers that other rows mention as missing."""
    lines, is_turned = cells.lines, _is_turned(cells, options)
    cells, places = _turned(cells) if is_turned else (cells, None)
    layout = Layout(cells, ReadOptions() if is_turned else options)
    table = Table([], cells.numbers[layout.body], is_turned)
    if len(table.rows) < 2:
        raise InputError("found fewer than two rows of numbers")
    for j, values in enumerate(_at_once(cells, layout) or _row_by_row(cells, layout, table)):
        column = Column(layout.names[j], places[j] if places else j + 1, values)
        if column.is_text and (j in layout.numeric or _has_few_numbers(values, cells)):
            column.values = _numbers(table, column, cells)
        if column.name or not column.is_text or any(values):
            table.columns.append(column)
    is_used = np.zeros(lines.filled[-1] + 1, bool)
    is_used[places or table.rows] = is_used[0 if places else layout.name_row] = True
    left_out = lines.filled[~is_used[lines.filled]]
    table.remarks += [rows_left_out(left_out)] if len(left_out) else []
    notes = " ".join(filter(_ON_MISSING.search, map(lines.numbered, left_out)))
    return table, [number(each[0], ".") or 0 for each in NUMBER["."].finditer(notes)]


def _is_turned(cells: Cells, options: ReadOptions) -> bool:
    """Whether each row is a channel."""
    width, last = usual_width(cells, sampled(len(cells.rows))), cells.rows[-1]
    if not options.channels and len(cells.rows) < width:
        if last[0][:1].isalpha() and not any(cell[:1].isalpha() for cell in cells.rows[0][1:]):
            return True  # each row starts with its name
        if TIME_NAME.match(cells.rows[0][0]) and not cells.is_number(cells.rows[0][-1]):
            return False
    return channels_are_rows(len(cells.rows), width, options)


def _turned(cells: Cells) -> tuple[Cells, list[int]]:
    """The columns as rows, and the numbers of the rows that have become columns."""
    width = usual_width(cells, sampled(len(cells.rows)))
    kept = [k for k, row in enumerate(cells.rows) if sum(map(bool, row)) > width / 2]
    columns = itertools.zip_longest(*(cells.rows[k] for k in kept), fillvalue="")
    lines = Lines("\n".join(map("\t".join, columns)), ReadOptions())
    return Cells(lines, "\t", cells.decimal, cells.missing), cells.numbers[kept].tolist()


def _at_once(cells: Cells, layout: Layout) -> list[Array] | None:
    """By a fast parser, if nothing in the body is odd."""
    try:
        frame = pd.read_csv(
            io.BytesIO(cells.lines.joined(layout.body)),
            sep=cells.delimiter,
            decimal=cells.decimal,
            dtype={j: float if j in layout.numeric else object for j in range(layout.width)},
            header=None,
            na_filter=False,
            skipinitialspace=True,
        )
    except ValueError:
        return None
    if frame.shape != (layout.body.stop - layout.body.start, layout.width):
        return None
    return [frame[j].to_numpy() if j in layout.numeric else _bare(frame[j]) for j in frame]


def _bare(text: pd.Series) -> Array:
    is_padded = any(cell != cell.strip(" \t'") for cell in text.iloc[sampled(len(text))])
    return (text.str.strip(" \t'") if is_padded else text).to_numpy()


def _row_by_row(cells: Cells, layout: Layout, table: Table) -> list[Array]:
    """A header that is repeated, and words behind the last column, are left out."""
    rows, flagged = {}, 0
    for k in range(layout.body.start, layout.body.stop):
        if (row := cells.rows[k]) in layout.headings:
            continue
        beyond = "".join(row[layout.width :])
        is_short = cells.delimiter == SPACE and len(row) <= layout.numeric[-1]
        if is_short or any(map(str.isdigit, beyond)):
            raise InputError(
                f"{table.row(k - layout.body.start)} has {len(row)} cells, and the others have "
                f"{layout.width}; if the data begins below it, give skip_rows"
            )
        rows[cells.numbers[k]] = (row + [""] * layout.width)[: layout.width]
        flagged += bool(beyond)
    table.rows = list(rows)
    if flagged:
        table.remarks.append(f"words behind the last column of {flagged:,} rows are left out")
    return list(np.array(list(rows.values()), object).T)


def _has_few_numbers(values: Array, cells: Cells) -> bool:
    """Whether it is a measurement that is mostly missing."""
    is_meant = all(cells.is_missing(cell) or cells.is_number(cell) for cell in values)
    return is_meant and any(map(cells.is_number, values))


def _numbers(table: Table, column: Column, cells: Cells) -> Array:
    values = np.array([number(cell, cells.decimal) for cell in column.values], float)
    for k in np.flatnonzero(np.isnan(values)).tolist():
        if not cells.is_missing(cell := column.values[k]):
            mark = " with a decimal comma" * (cells.decimal == "," and "." in cell)
            raise InputError(
                f"{table.place(k, column)}: '{cell[:40]}' is not a number{mark}; if it marks a "
                "missing value, give missing; if the data begins below it, give skip_rows"
            )
    return values
