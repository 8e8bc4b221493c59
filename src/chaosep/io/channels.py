"""The channels of a table, against its time."""

from collections import Counter

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.io.columns import Column, Table
from chaosep.io.evenness import in_even_time
from chaosep.io.options import ReadOptions
from chaosep.io.times import split_time


def channels_of(
    table: Table, options: ReadOptions, time: Array | None = None
) -> tuple[xr.DataArray, list[str]]:
    """The data (time, channel), and remarks on how it was read."""
    time, used = split_time(table, options) if time is None else (time, [])
    others = [column for column in table.columns if column not in used]
    channels = [table.find(wanted) for wanted in options.column]
    channels = channels or [column for column in others if not column.is_text]
    values = _checked(table, channels)

    counts = Counter(column.name for column in channels)

    def name(column: Column) -> str:
        if column.name and counts[column.name] > 1:
            return f"{column.name} ({column.number})"
        return column.name or str(column.number)

    remarks = ["channels are in rows"] * table.is_turned
    remarks += [f"{table.across} {name(each)} is taken as time" for each in used]
    remarks += [
        f"{table.across} {name(each)} is text and left out" for each in others if each.is_text
    ]
    coords = {"channel": list(map(name, channels))} | ({} if time is None else {"time": time})
    data = xr.DataArray(values, coords, ["time", "channel"])
    data, timing = in_even_time(data, options.uneven, table.row)
    return data, [*remarks, timing]


def _checked(table: Table, channels: list[Column]) -> Array:
    if not channels:
        raise InputError("the file holds a time but no channel")
    for column in channels:
        if column.is_text:
            raise InputError(f"{table.place(0, column)}: '{column.values[0][:40]}' is not a number")
    values = table.stacked(channels)
    if np.isfinite(values).all():
        return values
    for column in channels:
        missing = ~np.isfinite(column.values)
        if missing.any() and not (missing.all() and len(channels) > 1):  # a whole column is a mask
            raise InputError(
                f"{table.place(int(missing.argmax()), column)}: the value is missing or infinite "
                f"({missing.sum()} in this channel); fill it in, or leave it out"
            )
    return values
