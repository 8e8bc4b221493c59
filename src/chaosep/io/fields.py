"""The field in a user's netCDF file."""

import re
import warnings
from pathlib import Path

import netCDF4
import xarray as xr

from chaosep.errors import InputError
from chaosep.io.arrays import refuse_if_large
from chaosep.io.names import TIME_NAME, chosen
from chaosep.io.netcdf import opened
from chaosep.io.options import ReadOptions
from chaosep.labelled import MAIN_VARIABLES, is_dated

_BOUNDS = re.compile(r".*(bnds|bounds)", re.I)
_COUNTED = re.compile(r"(sample|step|frame|record|obs|index)s?", re.I)


def netcdf_field(path: Path, options: ReadOptions) -> xr.DataArray:
    """The field with its time first. Its values are read when they are used."""
    dataset = _decoded(path)
    names = [str(name) for name in dataset.data_vars]
    wanted = options.variable and chosen(options.variable, names, [], "variable")
    likely = [wanted] if wanted else [name for name in names if _may_be_data(dataset[name])]
    time = _time_dimension(dataset, [dataset[name] for name in likely], options)
    if time not in dataset.coords:  # its values may stand in a variable of another name
        along = [name for name, each in dataset.variables.items() if each.dims == (time,)]
        clocks = [name for name in along if TIME_NAME.match(str(name)) or is_dated(dataset[name])]
        dataset = dataset.assign_coords({time: dataset[clocks[0]].variable}) if clocks else dataset
        likely = [name for name in likely if name not in clocks]

    timed = [name for name in likely if time in dataset[name].dims]
    field = dataset[wanted] if wanted else _main_field(dataset, timed)
    refuse_if_large(field.shape)
    field = field.squeeze(
        [dim for dim, size in field.sizes.items() if size == 1 and dim != time], drop=True
    )
    field = field.transpose(time, ...)
    if time != "time":
        field = field.drop_vars("time", errors="ignore").rename({time: "time"})
    return field


def _may_be_data(variable: xr.DataArray) -> bool:
    is_numeric = variable.dtype.kind in "biufc"
    return variable.ndim > 0 and is_numeric and not _BOUNDS.fullmatch(str(variable.name))


def _main_field(dataset: xr.Dataset, names: list[str]) -> xr.DataArray:
    """The signal of one of our results, the only field, or all the series as channels."""
    if "chaosep_version" in dataset.attrs:
        names = [name for name in MAIN_VARIABLES if name in names] or names
    fields = [name for name in names if dataset[name].ndim > 1]
    if len(names) > 1 and not fields:
        return dataset[names].to_dataarray("channel", "series")
    return dataset[chosen(None, names, fields or names, "variable")]


def _decoded(path: Path) -> xr.Dataset:
    raw = opened(path, decode_cf=False)
    for variable in raw.data_vars.values():
        if variable.dtype.kind == "f" and "missing_value" not in variable.attrs:
            default = netCDF4.default_fillvals[f"f{variable.dtype.itemsize}"]  # of unwritten cells
            variable.attrs.setdefault("_FillValue", variable.dtype.type(default))
    with warnings.catch_warnings(action="ignore"):
        try:
            return xr.decode_cf(raw, decode_coords="all", decode_timedelta=False)
        except (ValueError, OverflowError):  # such as "months since …"; the numbers still serve
            return xr.decode_cf(
                raw, decode_coords="all", decode_times=False, decode_timedelta=False
            )


def _time_dimension(dataset: xr.Dataset, fields: list[xr.DataArray], options: ReadOptions) -> str:
    dims = list(
        dict.fromkeys(str(dim) for field in fields for dim in field.dims if field.sizes[dim] > 1)
    )
    if not dims:
        raise InputError("the file holds no variable with a series of numbers")
    if options.time:
        return chosen(options.time, dims, [], "dimension")

    def is_marked(dim: str) -> bool:
        attrs = dataset[dim].attrs
        return (
            is_dated(dataset[dim])
            or attrs.get("axis") == "T"
            or attrs.get("standard_name") == "time"
            or " since " in str(attrs.get("units"))
        )

    unlimited = dataset.encoding.get("unlimited_dims", ())
    for test in (
        lambda dim: dim == "time",
        is_marked,
        TIME_NAME.match,
        unlimited.__contains__,
        _COUNTED.fullmatch,
        bool,
    ):
        if len(matches := [dim for dim in dims if test(dim)]) == 1:
            return matches[0]
    raise InputError(f"which of the dimensions {dims} is the time? Name it as time")
