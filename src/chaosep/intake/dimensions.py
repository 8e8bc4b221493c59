"""Find the time among the dimensions of labelled data."""

import re
from collections.abc import Hashable, Sequence
from typing import Any

import pandas as pd
import xarray as xr

from chaosep.intake.calendars import compact_dates
from chaosep.intake.clocks import TIME_NAME
from chaosep.intake.table import plain_values
from chaosep.labelled import is_dated

COUNTED = re.compile(r"(sample|step|frame|record|obs|index)s?", re.I)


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
    """Dates in UTC along this dimension, where they have a zone or are numbers such as 195001."""
    time = data.coords.variables.get(dim)
    if time is None:
        return data
    if hasattr(time.dtype, "tz") or time.dtype.kind == "O":
        index = data.indexes[dim]
        dates = (
            plain_values(index) if isinstance(index, pd.DatetimeIndex | pd.PeriodIndex) else None
        )
    else:
        dates = compact_dates(time.values)
    return data if dates is None else data.assign_coords({dim: dates})
