"""The field among the variables of a Dataset, be it from a file or from Python."""

import re
from collections.abc import Callable, Hashable

import numpy as np
import xarray as xr

from chaosep.errors import InputError
from chaosep.intake.clocks import TIME_NAME
from chaosep.intake.dates import SURELY_TIME
from chaosep.intake.dimensions import time_dimension, with_dates
from chaosep.intake.steps import numbers_rows
from chaosep.labelled import MAIN_VARIABLES, is_dated

_BOUNDS = re.compile(r".*(bnds|bounds)", re.I)
_COUNTED = re.compile(r"(sample|step|frame|record|obs|index)s?", re.I)


def data_names(dataset: xr.Dataset) -> list[str]:
    """The variables that hold numbers, other than the bounds of cells."""
    return [
        str(name)
        for name, each in dataset.items()
        if each.ndim and not _BOUNDS.fullmatch(str(name))
        if each.dtype.kind in "biufc" or each.dtype.names == ("r", "i")
    ]


def field_of(
    dataset: xr.Dataset,
    names: list[str],
    time: Hashable | None = None,
    load: Callable[[xr.DataArray], xr.DataArray] = lambda variable: variable,
) -> xr.DataArray:
    """The one field among these variables, or else all their series as channels; time first."""
    time = time or _time_of(dataset, names)
    along = [name for name, each in dataset.variables.items() if each.dims == (time,)]
    clocks = [name for name in along if _is_clock(dataset[name]) and [name] != names]
    # Its values may stand in a variable of another name, while it only numbers the rows itself.
    if clocks and time not in clocks and numbers_rows(dataset[time].values):
        dataset = dataset.assign_coords({time: dataset[clocks[0]].variable})
    names = [name for name in names if time in dataset[name].dims and name not in clocks]
    if "chaosep_version" in dataset.attrs:
        names = [name for name in MAIN_VARIABLES if name in names] or names
    fields = [name for name in names if dataset[name].ndim > 1]
    if len(fields) > 1:
        raise InputError(f"it holds several variables, {fields}; choose one as variable")
    if not names:
        raise InputError(f"it holds no variable of numbers along {time}")
    if fields or len(names) == 1:
        field = load(dataset[(fields or names)[0]])
    else:
        series = xr.Dataset({name: load(dataset[name]) for name in names})
        field = series.to_dataarray("channel", "series")
    lone = [dim for dim, size in field.sizes.items() if size == 1 and dim != time]
    field = with_dates(field.squeeze(lone, drop=True).transpose(time, ...), time)
    if time == "time":
        return field
    return field.drop_vars("time", errors="ignore").rename({time: "time"})


def _is_clock(variable: xr.DataArray) -> bool:
    """A temperature called T goes up and down."""
    if variable.dtype.kind in "OU" and SURELY_TIME.match(str(variable.name)):
        return any(map(str.isdigit, str(variable.values[0])))
    if variable.dtype.kind not in "iuf" or not TIME_NAME.match(str(variable.name)):
        return is_dated(variable)
    steps = np.diff(variable.values.astype(float))
    return bool((steps > 0).all() or (steps < 0).all())


def _time_of(dataset: xr.Dataset, names: list[str]) -> Hashable:
    used = {dim for name in names for dim in dataset[name].dims}
    dims = [str(dim) for dim, size in dataset.sizes.items() if dim in used and size > 1]
    if not dims:
        raise InputError("it holds no variable with a series of numbers")
    if time := time_dimension(dataset, dims):
        return time
    unlimited = [dim for dim in dims if dim in dataset.encoding.get("unlimited_dims", ())]
    for matches in unlimited, list(filter(_COUNTED.fullmatch, dims)), dims:
        if len(matches) == 1:
            return matches[0]
    raise InputError(f"which of the dimensions {dims} is the time? Name it as time")
