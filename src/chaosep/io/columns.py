"""The columns of a table, from its cells."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.intake.clocks import TIME_NAME
from chaosep.intake.table import Column, Table
from chaosep.io.cells import Cells, number, sampled
from chaosep.io.layout import Layout, usual_width
from chaosep.io.options import ReadOptions

_SURELY_CHANNELS = 32  # so few rows are too few to be the times
_MOST_RANGES = 8  # of rows, in a report


def channels_are_rows(rows: int, columns: int, options: ReadOptions) -> bool:
    if options.channels or rows >= columns:
        return options.channels == "rows"
    if rows <= _SURELY_CHANNELS and columns > 2 * rows:
        return True
    raise InputError(
        f"{rows:,} rows of {columns:,} values may be channels or times; "
        "give channels as rows or columns"
    )


def cell_table(cells: Cells, options: ReadOptions) -> Table:
    """The columns that hold anything, with their numbers converted."""
    if not cells.rows:
        raise InputError("the file holds no data")
    is_turned, every_row = _is_turned(cells, options), cells.filled_rows
    cells, places = _turned(cells) if is_turned else (cells, None)
    layout = Layout(cells, options)
    table = Table([], cells.numbers[layout.body], is_turned)
    is_numeric = [j in layout.numeric for j in range(layout.width)]
    columns = cells.plain_columns(layout.body, is_numeric) or _text_columns(cells, layout, table)
    for j, values in enumerate(columns):
        column = Column(layout.names[j], places[j] if places else j + 1, values)
        if column.is_text and (is_numeric[j] or _has_few_numbers(column, cells)):
            column.values = _numbers(table, column, cells)
        if column.name or not column.is_text or any(values):
            table.columns.append(column)
    used: Sequence[Any] = places or [
        table.rows,
        [cells.numbers[k] for k in layout.name_rows],
        [options.header_row or 0],
    ]
    is_left_out = ~np.isin(every_row, np.hstack(used).astype(int), kind="table")
    table.remarks += _left_out(np.asarray(every_row)[is_left_out])
    return table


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
    filled = {k: list(column) for k, column in enumerate(columns, 1) if any(column)}
    turned = Cells([*filled.values()], [*filled], [], cells.decimal, cells.missing)
    return turned, [int(cells.numbers[k]) for k in kept]


def _text_columns(cells: Cells, layout: Layout, table: Table) -> list[Array]:
    """Row by row. A header that is repeated, and words behind the last column, are left out."""
    above = [cells.rows[k] for k in range(layout.body.start)[-4:]]
    rows, numbers, flagged = [], [], 0
    for k in range(layout.body.start, layout.body.stop):
        row = cells.rows[k]
        if row in above and not any(map(cells.is_number, row)):
            continue
        beyond = list(filter(None, row[layout.width :]))
        is_short = (
            cells.is_spaced and len(row) <= layout.numeric[-1]
        )  # which cell is it that lacks?
        if is_short or any(character.isdigit() for cell in beyond for character in cell):
            raise InputError(
                f"{table.row(k - layout.body.start)} has {len(row)} cells, and the others have "
                f"{layout.width}; if the data begins below it, give skip_rows"
            )
        rows.append((row + [""] * layout.width)[: layout.width])
        numbers.append(cells.numbers[k])
        flagged += bool(beyond)
    table.rows = numbers
    table.remarks += [f"words behind the last column of {flagged:,} rows are left out"] * bool(
        flagged
    )
    return list(np.array(rows, object).T)


def _has_few_numbers(column: Column, cells: Cells) -> bool:
    """Whether it is a measurement that is mostly marked as missing."""
    if not (
        column.values[0]
        and (cells.is_missing(column.values[0]) or cells.is_number(column.values[0]))
    ):
        return False
    present = [cell for cell in column.values if not cells.is_missing(cell)]
    return bool(present) and all(column.values) and all(map(cells.is_number, present))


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


def _left_out(rows: Array) -> list[str]:
    if not len(rows):
        return []
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
    ranges = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    more = f" and {sum(map(len, runs[_MOST_RANGES:])):,} more" * (len(runs) > _MOST_RANGES)
    subject = "row {} is" if len(rows) == 1 else "rows {} are"
    return [f"{subject.format(', '.join(ranges[:_MOST_RANGES]) + more)} left out"]
