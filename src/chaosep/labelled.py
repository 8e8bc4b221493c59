"""Between what users pass in, the plain arrays of the kernels, and labelled results."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from chaosep.arrays import Array
from chaosep.errors import InputError

Data = ArrayLike | xr.DataArray | xr.Dataset

MAIN_VARIABLES = ("sources", "mixtures", "state", "amplitude")


def described(dims: str | Sequence[Hashable], values: Any, long_name: str) -> xr.Variable:
    """A variable with a long name."""
    return xr.Variable(dims, np.asarray(values), {"long_name": long_name}, fastpath=True)


def main_variable(dataset: xr.Dataset) -> xr.DataArray:
    """The variable that a Dataset stands for: its only one, or the signal in one of our results."""
    ours = [name for name in MAIN_VARIABLES if name in dataset]
    names = ours or [str(name) for name in dataset.data_vars]
    if len(names) != 1:
        raise InputError(f"the dataset holds the variables {names}; choose one of them")
    return dataset[names[0]]


def time_first(data: Data, allow_complex: bool = False) -> xr.DataArray:
    """Label `data` and put time first: the dimension called `time`, or else the first one."""
    if isinstance(data, xr.Dataset):
        data = main_variable(data)
    if not isinstance(data, xr.DataArray):
        data = _label(data)
    if data.dtype.kind not in "biuf" + "c" * allow_complex:
        raise InputError(f"the data must be real numbers, not {data.dtype}")
    if data.ndim == 0 or data.size == 0:
        raise InputError(f"the data has the shape {data.shape}; pass samples along time")
    return data.transpose("time", ...) if "time" in data.dims[1:] else data


def _label(data: ArrayLike) -> xr.DataArray:
    try:
        values = data if np.ma.isMaskedArray(data) else np.asarray(data)
    except ValueError as error:
        raise InputError(f"the data is not a rectangular array: {error}") from None
    rank = np.ndim(values)
    others = ["channel"] if rank == 2 else [f"channel_{axis}" for axis in range(rank - 1)]
    return xr.DataArray(values, dims=["time", *others][:rank])


def require_finite(data: xr.DataArray, exempt: Array | bool = False) -> None:
    """Refuse NaN and infinity outside the `exempt` cells, and say where the first one is."""
    fine = np.isfinite(data.values)
    if not fine.all() and not (fine := fine | exempt).all():
        first = np.unravel_index(fine.argmin(), fine.shape)
        where = ", ".join(f"{dim} index {i}" for dim, i in zip(data.dims, first, strict=True))
        raise InputError(
            f"the data holds {np.count_nonzero(~fine)} missing (NaN) or infinite value(s), "
            f"the first at {where}; fill or cut them out"
        )


def coords_along(data: xr.DataArray, dims: Sequence[Hashable]) -> dict[Hashable, xr.Variable]:
    """The coordinates of `data` that depend on no dimension outside `dims`."""
    coords = data.coords.variables.items()
    return {name: _unbounded(each) for name, each in coords if set(each.dims) <= set(dims)}


def _unbounded(coord: xr.Variable) -> xr.Variable:
    """Without its reference to a variable of cell bounds, which results do not carry."""
    if "bounds" in coord.attrs or "bounds" in coord.encoding:
        coord = coord.copy(deep=False)
        coord.attrs.pop("bounds", None)
        coord.encoding.pop("bounds", None)
    return coord


def is_dated(time: xr.DataArray) -> bool:
    return time.dtype.kind == "M" or hasattr(time.values[0], "calendar")


def positions(data: xr.DataArray, dim: Hashable) -> Array:
    """The coordinate along `dim` as numbers: dates in days from the first, labels by index."""
    values = data[dim].values
    if values.dtype.kind == "m" or is_dated(data[dim]):
        return (values - values[0]).astype("timedelta64[ns]") / np.timedelta64(1, "D")
    return np.asarray(values if values.dtype.kind in "iuf" else range(len(values)), float)


def spacing(data: xr.DataArray, dim: Hashable) -> float:
    """The mean step of the coordinate along `dim`."""
    if dim not in data.coords:
        return 1.0
    values = positions(data, dim)
    return abs(float(values[-1] - values[0])) / (len(values) - 1) if len(values) > 1 else 1.0
