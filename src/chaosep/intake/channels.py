"""The channels of a table, against its time."""

from collections import Counter
from dataclasses import dataclass

import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.intake.calendars import by_month
from chaosep.intake.clocks import split_time
from chaosep.intake.options import IntakeOptions
from chaosep.intake.table import Column, Table


@dataclass
class Channels:
    data: xr.DataArray  # (time, channel)
    table: Table
    columns: list[Column]
    remarks: list[str]  # on every column that is no channel


def channels_of(table: Table, options: IntakeOptions, time: Array | None = None) -> Channels:
    if time is None and not options.column:
        table, time = by_month(table, options) or (table, None)
    time, clocks = split_time(table, options, time)
    others = (
        [column for column in table.columns if column not in set(clocks)]
        if clocks
        else table.columns
    )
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
        f"{table.across} {name(each)} holds no series of numbers and is left out"
        for each in others
        if not each.is_numeric
    ]
    coords = {"channel": list(map(name, channels))} | ({} if time is None else {"time": time})
    data = xr.DataArray(table.stacked(channels), coords, ["time", "channel"])
    return Channels(data, table, channels, remarks)
