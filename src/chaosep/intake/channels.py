"""The channels of a table, against its time."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.intake.calendars import by_month
from chaosep.intake.clocks import split_time
from chaosep.intake.options import IntakeOptions
from chaosep.intake.repeats import refuse_if_stacked
from chaosep.intake.steps import uneven_steps
from chaosep.intake.table import Column, Table, rows_left_out

_MOST_TOTALS = 5  # rows


@dataclass
class Channels:
    data: xr.DataArray  # (time, channel)
    table: Table
    columns: list[Column]
    remarks: list[str]  # on every column that is no channel


def channels_of(table: Table, options: IntakeOptions, time: Array | None = None) -> Channels:
    if time is None and not options.column:
        table, time = by_month(table, options) or (table, None)
    time, clocks, spare = split_time(table, options, time)
    others = [column for column in table.columns if column not in clocks]
    if time is not None:
        refuse_if_stacked(time, others)
    others = [column for column in others if column not in spare]
    channels = [table.find(wanted) for wanted in options.column]
    channels = channels or [column for column in others if column.is_numeric]
    if not channels:
        raise InputError("there is a time but no channel of numbers")
    for column in channels:
        if not column.is_numeric:
            raise InputError(
                f"{table.place(0, column)}: '{column.values[0]!s:.40}' is not a number"
            )

    counts = Counter(column.name for column in channels)

    def name(column: Column) -> str:
        if column.name and counts[column.name] > 1:
            return f"{column.name} ({column.number})"
        return column.name or str(column.number)

    remarks = ["channels are in rows"] * table.is_turned + table.remarks
    remarks += [f"{table.across} {name(each)} is taken as time" for each in clocks]
    remarks += [
        f"{table.across} {name(each)} is another clock or a counter and is left out"
        for each in spare
        if each not in channels
    ]
    remarks += [
        f"{table.across} {name(each)} holds no series of numbers and is left out"
        for each in others
        if not each.is_numeric
    ]
    coords = {"channel": list(map(name, channels))} | ({} if time is None else {"time": time})
    data = xr.DataArray(table.stacked(channels), coords, ["time", "channel"])
    if totals := _totals(table, time):
        data = data[:-totals]
        remarks.append(f"{rows_left_out(np.array(table.rows[-totals:]))}, as set apart at the end")
    return Channels(data, table, channels, remarks)


def _totals(table: Table, time: Array | None) -> int:
    """How many last rows follow the table's only break, unless the time runs on into them."""
    rows = table.rows
    if len(rows) < 3 * _MOST_TOTALS or rows[-1] - rows[0] < len(rows):
        return 0
    breaks = np.flatnonzero(np.diff(rows) > 1)
    if len(breaks) != 1 or (count := len(rows) - 1 - int(breaks[0])) > _MOST_TOTALS:
        return 0
    return count if time is None or uneven_steps(time)[breaks[0]] else 0


def picked(field: xr.DataArray, columns: tuple[str, ...]) -> xr.DataArray:
    """The channels of a field that the option `column` names."""
    if field.ndim != 2:
        raise InputError(f"column needs a variable with two dimensions, not {field.dims}")
    labels = field[field.dims[1]].values if field.dims[1] in field.coords else [""] * field.shape[1]
    table = Table([Column(str(label), k, np.empty(0)) for k, label in enumerate(labels, 1)], [])
    return field[:, [table.find(wanted).number - 1 for wanted in columns]]
