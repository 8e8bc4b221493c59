"""Whatever a user passes in Python, as a DataArray with time first."""

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import ArrayLike

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.intake.channels import channels_of
from chaosep.intake.clocks import split_time, steps_evenly
from chaosep.intake.datasets import data_names, field_of
from chaosep.intake.dates import index_time
from chaosep.intake.dimensions import time_dimension, with_dates
from chaosep.intake.evenness import in_even_time
from chaosep.intake.gaps import skipping_offered
from chaosep.intake.missing import UNSEARCHED, require_finite, without_markers
from chaosep.intake.options import IntakeOptions
from chaosep.intake.repeats import refuse_stacked_index
from chaosep.intake.table import Column, Table, plain_values
from chaosep.labelled import MAIN_VARIABLES, Data, is_time_like, main_variable, without_phases

_USUAL = IntakeOptions()
_FEWEST_ROWS, _WIDEST_TABLE = 10, 64  # in which a plain array is searched for a clock


def time_first(data: Data, allow_complex: bool = False) -> xr.DataArray:
    """Label `data` and put its time first. Without a sign of another, the first axis is time."""
    field = labelled(data)
    if field.dtype.kind not in "biuf" + "c" * allow_complex:
        raise InputError(f"the data must be real numbers, not {field.dtype}")
    return field


def labelled(data: Data) -> xr.DataArray:
    """`time_first` for values of any kind."""
    if isinstance(data, xr.Dataset):
        is_clear = len(without_phases(data)) == 1 or not data.keys().isdisjoint(MAIN_VARIABLES)
        data = main_variable(data) if is_clear else field_of(data, data_names(data))
    if 0 in getattr(data, "shape", ()):
        raise InputError(f"the data has the shape {np.shape(data)}; pass samples along time")
    if isinstance(data, pd.DataFrame | pd.Series):
        refuse_stacked_index(data.index)
    if isinstance(data, pd.DataFrame):
        data = _from_frame(data)
    elif isinstance(data, pd.Series):
        time = index_time(data.index)
        data = xr.DataArray(
            plain_values(data), {} if time is None else {"time": time}, "time", data.name
        )
    elif not isinstance(data, xr.DataArray):
        data = _from_array(data)
    if data.ndim == 0 or data.size == 0:
        raise InputError(f"the data has the shape {data.shape}; pass samples along time")
    dim = time_dimension(data, data.dims)
    if dim and dim != data.dims[0]:
        data = data.transpose(dim, ...)
    return forwards(with_dates(data, data.dims[0]))


def complete(field: xr.DataArray, gaps: str | None = None, even: bool = True) -> xr.DataArray:
    """In even steps and with no value missing; or with `gaps="skip"`, NaN for each that is.

    A method that has no such option gives none.
    """
    field, found = unmarked(field)
    with skipping_offered(gaps is not None):
        field = in_even_time(field, gaps=gaps or "refuse")[0] if even else field
        if gaps != "skip":
            require_finite(field, found=found)
    return field


def forwards(field: xr.DataArray) -> xr.DataArray:
    """Turned round if it runs from the newest sample to the oldest, as a file is."""
    time = field.coords.variables.get(field.dims[0])
    if time is None or not is_time_like(values := time.values):
        return field
    is_backwards = values[-1] < values[0] and (values[1:] < values[:-1]).all()
    return field[::-1] if is_backwards and time_dimension(field, field.dims) else field


def unmarked(field: xr.DataArray) -> tuple[xr.DataArray, list[float]]:
    """With NaN for values such as −99.99, unless a reader has seen to those."""
    if UNSEARCHED not in field.attrs.get("reading", UNSEARCHED):
        return field, []
    values, found = without_markers(field.values)
    return field.copy(data=values) if found else field, found


def refuse_if_turned(data: Data, most_rows: int) -> None:
    """A plain array of a few long rows has its channels in those."""
    if isinstance(data, xr.DataArray | xr.Dataset | pd.DataFrame) or np.ndim(data) != 2:
        return
    rows, columns = np.shape(data)
    if rows <= most_rows and columns >= max(5 * rows, 20):
        raise InputError(
            f"an array of shape {(rows, columns)} would be {rows} samples; time must be the first "
            "dimension, so transpose it"
        )


def _from_array(data: ArrayLike) -> xr.DataArray:
    try:
        values = data if np.ma.isMaskedArray(data) else np.asarray(data)
    except ValueError as error:
        raise InputError(f"the data is not a rectangular array: {error}") from None
    rank = np.ndim(values)
    others = ["channel"] if rank == 2 else [f"channel_{axis}" for axis in range(rank - 1)]
    field = xr.DataArray(values, dims=["time", *others][:rank])
    return _without_clocks(field) if rank == 2 and _may_have_clock(field.values) else field


def _may_have_clock(values: Array) -> bool:
    """A quick look at the first rows. A clock never turns back in them, nor stands still."""
    rows, columns = values.shape
    if rows < _FEWEST_ROWS or not 1 < columns <= _WIDEST_TABLE or values.dtype.kind not in "iuf":
        return False
    head = values[:_FEWEST_ROWS].astype(float)
    steps = head[1:] - head[:-1]
    usual = np.abs(steps[0])
    is_year = steps[0, 0] in (0, 1) and 1000 < head[0, 0] < 3000
    return bool(
        is_year or ((np.abs(steps - steps[0]).max(axis=0) <= 0.51 * usual) & (usual > 0)).any()
    )


def _without_clocks(field: xr.DataArray) -> xr.DataArray:
    """With no file to name an option for, only what runs evenly one way is taken for a clock."""
    table = Table.of_matrix(field.values)
    try:
        time, clocks, spare = split_time(table, _USUAL)
    except InputError:
        return field
    kept = [column.number - 1 for column in table.columns if column not in clocks + spare]
    if (
        time is None
        or not kept
        or (np.diff(time.astype(float)) <= 0).any()
        or not steps_evenly(time.astype(float))
    ):
        return field
    return field[:, kept].assign_coords(time=time)


def _from_frame(frame: pd.DataFrame) -> xr.DataArray:
    is_unnamed = frame.columns.equals(pd.RangeIndex(frame.shape[1]))
    names = [" ".join(map(str, each)) if isinstance(each, tuple) else str(each) for each in frame]
    columns = [
        Column("" if is_unnamed else name.strip(), k + 1, plain_values(frame.iloc[:, k]))
        for k, name in enumerate(names)
    ]
    time = index_time(frame.index)
    is_clock = time is not None and (time.dtype.kind not in "iu" or frame.index.name is not None)
    found = channels_of(
        Table(columns, range(1, len(frame) + 1)), _USUAL, time if is_clock else None
    )
    data = found.data
    if is_unnamed and len(found.table.columns) == len(names):
        data["channel"] = [column.number - 1 for column in found.columns]
    # Numbers of rows are the time only if there is no other, and may then show that rows are gone.
    return data if "time" in data.coords or time is None else data.assign_coords(time=time)
