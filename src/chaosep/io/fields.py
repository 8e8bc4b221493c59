"""The field in a user's netCDF, HDF5 or Zarr data."""

import re
import warnings
from collections.abc import Hashable
from pathlib import Path

import netCDF4
import numpy as np
import scipy
import xarray as xr

from chaosep.errors import InputError
from chaosep.intake.clocks import TIME_NAME
from chaosep.intake.dimensions import COUNTED, time_dimension, with_dates
from chaosep.io.arrays import Timed, one_of, refuse_if_large
from chaosep.io.names import chosen
from chaosep.io.options import ReadOptions
from chaosep.labelled import MAIN_VARIABLES, is_dated

_BOUNDS = re.compile(r".*(bnds|bounds)", re.I)


def stored_field(path: Path, options: ReadOptions) -> xr.DataArray | Timed:
    """The field with its time first; or a plain array, if the file does not name its dimensions."""
    _require_whole(path)
    groups = _groups(path)
    try:
        every = {
            f"{group}/{name}".lstrip("/"): (group, each)
            for group, dataset in groups.items()
            for name, each in dataset.data_vars.items()
        }
        if all(str(dim).startswith("phony") for _, each in every.values() for dim in each.dims):
            refuse_if_large((sum(each.size for _, each in every.values()),))
            return one_of(
                {name: _masked(path, *each).values for name, each in every.items()}, options
            )
        likely = {group for group, each in every.values() if _may_be_data(each)}
        if options.variable or len(likely) > 1:
            group, wanted = every[chosen(options.variable, list(every), list(every), "variable")]
            return _field(path, group, groups[group], [str(wanted.name)], options)
        group = next(iter(likely), "/")
        names = [str(name) for name, each in groups[group].items() if _may_be_data(each)]
        return _field(path, group, groups[group], names, options)
    finally:
        for dataset in groups.values():
            dataset.close()


def _require_whole(path: Path) -> None:
    """The netCDF library reads zeros beyond the end of a classic file, where SciPy stops."""
    if path.is_file():
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            try:
                if file.read(4) in (b"CDF\x01", b"CDF\x02"):
                    scipy.io.netcdf_file(path, mmap=True).close()
            except (ValueError, TypeError, IndexError):
                raise InputError("the file is cut short or damaged") from None


def _groups(path: Path) -> dict[str, xr.Dataset]:
    """Each group, with the coordinates of those above it. Values are read when they are used."""
    engine = "zarr" if path.is_dir() else "netcdf4"
    settings = {"engine": engine, "decode_coords": "all", "decode_timedelta": False}
    with warnings.catch_warnings(action="ignore"):
        try:
            groups = xr.open_groups(path, **settings)  # type: ignore[arg-type]
        except (ValueError, OverflowError):  # such as "months since …"; the numbers still serve
            groups = xr.open_groups(path, **settings, decode_times=False)  # type: ignore[arg-type]
    for name, dataset in groups.items():
        for above in (groups[each] for each in groups if name.startswith(each) and each != name):
            for dim in (dataset.sizes.keys() & above.coords.keys()) - dataset.coords.keys():
                dataset.coords[dim] = above[dim].variable
    return groups


def _masked(path: Path, group: str, variable: xr.DataArray) -> xr.DataArray:
    """The values as netCDF4 masks them. xarray leaves out valid ranges and default fill values."""
    refuse_if_large(variable.shape)
    if path.is_dir():
        return variable.load()
    with netCDF4.Dataset(path) as file, warnings.catch_warnings(action="ignore"):
        stored = (file if group == "/" else file[group])[str(variable.name)]
        stored.set_always_mask(False)
        values = stored[...]
    if getattr(values, "dtype", np.dtype(float)).names == ("r", "i"):
        values = values["r"] + 1j * values["i"]
    return variable.copy(data=values) if variable.dtype.kind in "iufcV" else variable.load()


def _may_be_data(variable: xr.DataArray) -> bool:
    is_numeric = variable.dtype.kind in "biufc" or variable.dtype.names == ("r", "i")
    return variable.ndim > 0 and is_numeric and not _BOUNDS.fullmatch(str(variable.name))


def _field(
    path: Path, group: str, dataset: xr.Dataset, names: list[str], options: ReadOptions
) -> xr.DataArray:
    time = _time_dimension(dataset, [dataset[name] for name in names], options)
    along = [name for name, each in dataset.variables.items() if each.dims == (time,)]
    clocks = [name for name in along if _is_clock(dataset[name]) and [name] != names]
    if time not in dataset.coords and clocks:  # its values may stand in a variable of another name
        dataset = dataset.assign_coords({time: dataset[clocks[0]].variable})
    names = [name for name in names if time in dataset[name].dims and name not in clocks]
    if "chaosep_version" in dataset.attrs:
        names = [name for name in MAIN_VARIABLES if name in names] or names
    fields = [name for name in names if dataset[name].ndim > 1]
    if len(names) > 1 and not fields:
        series = {name: _masked(path, group, dataset[name]) for name in names}
        field = xr.Dataset(series).to_dataarray("channel", "series")
    else:
        field = _masked(path, group, dataset[chosen(None, names, fields or names, "variable")])
    lone = [dim for dim, size in field.sizes.items() if size == 1 and dim != time]
    field = with_dates(field.load().squeeze(lone, drop=True).transpose(time, ...), time)
    return (
        field if time == "time" else field.drop_vars("time", errors="ignore").rename({time: "time"})
    )


def _is_clock(variable: xr.DataArray) -> bool:
    """A temperature called T goes up and down."""
    if is_dated(variable) or not (TIME_NAME.match(str(variable.name)) and _may_be_data(variable)):
        return is_dated(variable)
    steps = np.diff(variable.values)
    return bool((steps > 0).all() or (steps < 0).all())


def _time_dimension(
    dataset: xr.Dataset, fields: list[xr.DataArray], options: ReadOptions
) -> Hashable:
    dims = list(
        dict.fromkeys(str(dim) for field in fields for dim in field.dims if field.sizes[dim] > 1)
    )
    if not dims:
        raise InputError("the file holds no variable with a series of numbers")
    if options.time:
        return chosen(options.time, dims, [], "dimension")
    if time := time_dimension(dataset, dims):
        return time
    for test in dataset.encoding.get("unlimited_dims", ()).__contains__, COUNTED.fullmatch, bool:
        if len(matches := [dim for dim in dims if test(dim)]) == 1:
            return matches[0]
    raise InputError(f"which of the dimensions {dims} is the time? Name it as time")
