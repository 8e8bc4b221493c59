"""A range of time."""

import re

import numpy as np
import pandas as pd
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.labelled import is_dated


def within(data: xr.DataArray, start: str | None, stop: str | None) -> Array:
    """The samples from `start` to `stop`, both included. A date stands for all of its span."""
    time = data["time"]
    try:
        if not is_dated(time):
            values = time.values / np.timedelta64(1, "s") if time.dtype.kind == "m" else time.values
            inside = (values >= float(start or "-inf")) & (values <= float(stop or "inf"))
            samples = np.flatnonzero(inside)
        else:
            ordered = time.copy(data=np.arange(len(time))).sortby("time")
            samples = np.sort(ordered.sel(time=slice(_in_utc(start), _in_utc(stop))).values)
    except (ValueError, TypeError, KeyError):
        wanted = "dates such as 2001-12-31" if is_dated(time) else "numbers"
        raise InputError(f"start and stop should be {wanted}, as the times are") from None
    if not len(samples):
        ends = f"{time.values[0]} to {time.values[-1]}"
        raise InputError(f"no sample lies from start to stop; the time runs from {ends}")
    return samples


def _in_utc(moment: str | None) -> str | None:
    # pandas is not asked without a zone, since it knows no 30th of February.
    if moment and re.search(r":.*[-+A-Za-z]", moment) and (stamp := pd.Timestamp(moment)).tz:
        return stamp.tz_convert(None).isoformat()
    return moment
