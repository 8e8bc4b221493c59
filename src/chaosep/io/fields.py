"""The field in a user's netCDF, HDF5 or Zarr data."""

import functools
import warnings
from pathlib import Path

import netCDF4
import scipy
import xarray as xr

from chaosep.errors import InputError
from chaosep.intake.datasets import data_names, field_of
from chaosep.io.arrays import Timed, one_of, refuse_if_large
from chaosep.io.names import chosen
from chaosep.io.options import ReadOptions


def stored_field(path: Path, options: ReadOptions) -> xr.DataArray | Timed:
    """The field with its time first; or a plain array, if the file does not name its dimensions."""
    if path.is_file():
        _require_whole(path)
    groups = _groups(path)
    try:
        every = {
            f"{group}/{name}".lstrip("/"): (group, dataset[name])
            for group, dataset in groups.items()
            for name in data_names(dataset)
        }
        if all(str(dim).startswith("phony") for _, each in every.values() for dim in each.dims):
            refuse_if_large((sum(each.size for _, each in every.values()),))
            return one_of({k: _masked(path, *each).values for k, each in every.items()}, options)
        if options.variable or len({group for group, _ in every.values()}) > 1:
            group, wanted = every[chosen(options.variable, list(every), list(every), "variable")]
            names = [str(wanted.name)]
        else:
            group = next(name for name, dataset in groups.items() if data_names(dataset))
            names = data_names(groups[group])
        dims = list(map(str, groups[group].dims))
        time = options.time and chosen(options.time, dims, [], "dimension")
        return field_of(groups[group], names, time, functools.partial(_masked, path, group)).load()
    finally:
        for dataset in groups.values():
            dataset.close()


def _require_whole(path: Path) -> None:
    """The netCDF library reads zeros beyond the end of a classic file, where SciPy stops."""
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            if (version := file.read(4)) in (b"CDF\x01", b"CDF\x02"):
                scipy.io.netcdf_file(path, mmap=True).close()
        except (ValueError, TypeError, IndexError):
            raise InputError("the file is cut short or damaged") from None
    if version == b"CDF\x05":  # which SciPy does not know
        with netCDF4.Dataset(path) as dataset:
            size = sum(each.size * each.dtype.itemsize for each in dataset.variables.values())
        if size > path.stat().st_size:
            raise InputError("the file is cut short")


def _groups(path: Path) -> dict[str, xr.Dataset]:
    """Each group, with the coordinates of those above it. Values are read when they are used."""
    engine = "zarr" if path.is_dir() else "netcdf4"
    durations = xr.coders.CFTimedeltaCoder(decode_via_units=False)  # data may be in "days" too
    settings = {"engine": engine, "decode_coords": "all", "decode_timedelta": durations}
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
    """netCDF4 is slower than xarray, but also masks valid ranges and default fill values."""
    refuse_if_large(variable.shape)
    has_range = not variable.attrs.keys().isdisjoint(["valid_range", "valid_min", "valid_max"])
    is_plain = "_FillValue" in variable.encoding and not has_range
    if path.is_dir() or is_plain or variable.dtype.kind == "b":
        return variable.load()
    with netCDF4.Dataset(path) as file, warnings.catch_warnings(action="ignore"):
        stored = (file if group == "/" else file[group])[str(variable.name)]
        stored.set_always_mask(False)
        values = stored[...]
    return variable.copy(data=values["r"] + 1j * values["i"] if values.dtype.names else values)
