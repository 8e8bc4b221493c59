"""Between the plain arrays of the kernels and labelled data."""

import datetime
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from chaosep.arrays import Array
from chaosep.errors import InputError

Data = ArrayLike | xr.DataArray | xr.Dataset

_DAY = np.timedelta64(1, "D")
_PIECE_VALUES = 2**17
MAIN_VARIABLES = ("sources", "mixtures", "state", "amplitude")


def described(dims: str | Sequence[Hashable], values: Any, long_name: str) -> xr.Variable:
    """A variable with a long name."""
    return xr.Variable(dims, np.asarray(values), {"long_name": long_name}, fastpath=True)


def main_variable(dataset: xr.Dataset) -> xr.DataArray:
    """The variable that a Dataset stands for: its only one, or the signal in one of our results."""
    ours = [name for name in MAIN_VARIABLES if name in dataset]
    names = ours or without_phases(dataset)
    if len(names) != 1:
        raise InputError(f"the dataset holds the variables {names}; choose one of them")
    return dataset[names[0]]


def phase_of(name: Hashable) -> str:
    """The variable that holds the phase of a complex one, whose own name has its size."""
    return "phase" if name == "amplitude" else f"{name}_phase"


def without_phases(dataset: xr.Dataset) -> list[str]:
    phases = set(map(phase_of, dataset.data_vars))
    return [str(name) for name in dataset.data_vars if name not in phases]


def is_plane(data: xr.DataArray) -> bool:
    return data.dims[-2:] == ("y", "x")


def wraps_round(data: xr.DataArray, dim: Hashable) -> bool:
    """Whether the coordinate spans its whole `period`, so that its ends are neighbours."""
    period = data[dim].attrs.get("period")
    return bool(period and np.isclose(spacing(data, dim) * data.sizes[dim], period))


def in_pieces(stored: xr.Dataset) -> Iterator[xr.Dataset]:
    """A result that may be too large to load, a stretch of time at a time."""
    samples = stored.sizes["time"]
    rows = max(_PIECE_VALUES * samples // max(each.size for each in stored.values()), 1)
    for first in range(0, samples, rows):
        yield stored.isel(time=slice(first, first + rows)).load().drop_encoding()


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


def envelope(values: Array, most: int = 4000) -> tuple[Array, Array]:
    """Indices and values that draw a series: all, or the extremes of short stretches in turn."""
    if len(values) <= most:
        return np.arange(len(values)), values
    starts = np.linspace(0, len(values), most, endpoint=False).astype(int)
    extremes = [pick.reduceat(values, starts[::2]) for pick in (np.fmin, np.fmax)]
    return starts, np.ravel(extremes, "F")


def is_dated(time: xr.DataArray) -> bool:
    return time.dtype.kind == "M" or hasattr(time.values[0], "calendar")


def is_time_like(values: Array) -> bool:
    return values.dtype.kind in "iufmM" or hasattr(values[0], "calendar")


def as_numbers(values: Array) -> Array:
    """Dates of any span or calendar, and durations, in days from the first; labels by index."""
    if values.dtype.kind in "mM":
        # Whole days first, since a difference in nanoseconds holds only 292 years.
        days = values.astype(f"{values.dtype.kind}8[D]")
        return (days - days[0]) / _DAY + ((values - days) - (values[0] - days[0])) / _DAY
    if hasattr(values[0], "calendar"):
        return ((values - values[0]) / datetime.timedelta(days=1)).astype(float)
    return np.asarray(values if values.dtype.kind in "iuf" else range(len(values)), float)


def positions(data: xr.DataArray, dim: Hashable) -> Array:
    """The coordinate along `dim` as numbers."""
    return as_numbers(data[dim].values)


def spacing(data: xr.DataArray, dim: Hashable) -> float:
    """The mean step of the coordinate along `dim`."""
    if dim not in data.coords:
        return 1.0
    values = positions(data, dim)
    return abs(float(values[-1] - values[0])) / (len(values) - 1) if len(values) > 1 else 1.0
