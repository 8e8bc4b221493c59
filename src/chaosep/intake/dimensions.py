"""Find the time among the dimensions of labelled data."""

from collections.abc import Hashable, Sequence
from typing import Any

import xarray as xr

from chaosep.intake.calendars import compact_dates
from chaosep.intake.clocks import TIME_NAME
from chaosep.intake.dates import index_time
from chaosep.labelled import is_dated


def time_dimension(data: xr.Dataset | xr.DataArray, dims: Sequence[Hashable]) -> Hashable | None:
    """The one that is called `time`; else the one with dates or CF's mark, or named like a time."""
    if "time" in dims:
        return "time"

    def is_marked(dim: Hashable) -> bool:
        along = (each for each in data.coords.values() if each.dims == (dim,))
        return any(
            is_dated(each)
            or each.attrs.get("axis") == "T"
            or each.attrs.get("standard_name") == "time"
            or " since " in str(each.attrs.get("units"))
            for each in along
        )

    for test in is_marked, lambda dim: TIME_NAME.match(str(dim)):
        if len(matches := list(filter(test, dims))) == 1:
            return matches[0]
    return None


def with_dates(data: Any, dim: Hashable) -> Any:
    """Dates in UTC along this dimension, where they have a zone, are text or are like 195001.

    Clock times become seconds. A dimension without values of its own takes those of a time that
    lies along it.
    """
    if dim not in data.coords:
        along = (each for each in data.coords.values() if each.dims == (dim,))
        clock = next((each for each in along if each.name == "time" or is_dated(each)), None)
        if clock is None:
            return data
        data = data.assign_coords({dim: clock.variable})
    time = data.coords.variables[dim]
    if hasattr(time.dtype, "tz") or time.dtype.kind in "OU":
        dates = index_time(data.indexes[dim])
    else:
        dates = compact_dates(time.values)
    is_new = dates is not None and dates.dtype.kind != "O"
    return data.assign_coords({dim: dates}) if is_new else data
