"""Read a user's file, whatever its format, as a DataArray with time first."""

import zipfile
from pathlib import Path

import numpy as np
import scipy
import xarray as xr

from chaosep.errors import InputError
from chaosep.io import arrays
from chaosep.io.atomic import PathLike
from chaosep.io.cells import Cells, text_cells, workbook_cells
from chaosep.io.columns import Column, Table, table_of, width_of
from chaosep.io.options import ReadOptions
from chaosep.io.times import TIME_NAME, find_column, in_even_time, split_time
from chaosep.labelled import Array, time_first
from chaosep.parameters import takes

_NETCDF = (".nc", ".nc3", ".nc4", ".cdf", ".netcdf", ".h5", ".hdf5")
_ARRAYS = {".npy": arrays.npy_array, ".mat": arrays.mat_array, ".wav": arrays.wav_array}
_WORKBOOKS = (".xlsx", ".xlsm")
_SURELY_CHANNELS = 32  # so few rows are too few to be the times


@takes(ReadOptions)
def read(path: PathLike, options: ReadOptions) -> xr.DataArray:
    """Read netCDF, text, .xlsx, .npy, .mat or .wav, with `time` as the first dimension.

    The attribute `reading` says in words what was found. Uneven times are an error.
    """
    file = Path(path)
    try:
        if not file.is_file():
            raise InputError("there is no such file")
        data, table, remarks = _read(file, options)
        data, timing = in_even_time(data, options.uneven, table)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (
        OSError,
        ValueError,
        EOFError,
        KeyError,
        zipfile.BadZipFile,
        scipy.io.matlab.MatReadError,
    ) as error:
        raise InputError(f"{path}: it cannot be read as {file.suffix or 'text'}: {error}") from None

    what = (
        " × ".join(f"{size:,} {dim}" for dim, size in list(data.sizes.items())[1:]) or "one series"
    )
    if "channel" in data.coords and data.sizes["channel"] <= 12:
        what = f"the channels {', '.join(map(str, data['channel'].values))}"
    name = f" of '{data.name}'" if data.name else ""
    words = "; ".join([f"{len(data):,} samples{name}: {what}", *remarks, timing])
    return data.assign_attrs(reading=f"{file.name}: {words}.")


def _read(file: Path, options: ReadOptions) -> tuple[xr.DataArray, Table | None, list[str]]:
    suffix = file.suffix.lower()
    if suffix in _NETCDF:
        from chaosep.io.fields import netcdf_field  # slow to import

        field = netcdf_field(file, options)
        return _picked(field, options.column) if options.column else field, None, []
    if suffix in _ARRAYS:
        values, time = _ARRAYS[suffix](file, options)
        values = time_first(np.squeeze(values), allow_complex=True).values
        if values.ndim > 2 or np.iscomplexobj(values):
            field = time_first(values, allow_complex=True)
            return (
                field.assign_coords(time=time)
                if time is not None and len(time) == len(field)
                else field,
                None,
                [],
            )
        return _from_table(_array_table(values, time, options), options, time)
    cells = (workbook_cells if suffix in _WORKBOOKS else text_cells)(file, options)
    return _from_table(table_of(cells, _cells_are_turned(cells, options)), options)


def _picked(field: xr.DataArray, columns: tuple[str, ...]) -> xr.DataArray:
    if field.ndim != 2:
        raise InputError(f"column needs a variable with two dimensions, not {field.dims}")
    labels = field[field.dims[1]].values if field.dims[1] in field.coords else [""] * field.shape[1]
    table = Table([Column(str(label), k, np.empty(0)) for k, label in enumerate(labels, 1)], [])
    return field[:, [find_column(table, wanted).number - 1 for wanted in columns]]


def _is_turned(rows: int, columns: int, options: ReadOptions) -> bool:
    if options.channels or rows >= columns:
        return options.channels == "rows"
    if rows <= _SURELY_CHANNELS and columns > 2 * rows:
        return True
    raise InputError(
        f"{rows:,} rows of {columns:,} values may be channels or times; "
        "give channels as rows or columns"
    )


def _cells_are_turned(cells: Cells, options: ReadOptions) -> bool:
    if not cells.rows:
        raise InputError("the file holds no data")
    width, last = width_of(cells), cells.rows[-1]
    if not options.channels and len(cells.rows) < width:
        if last[0][:1].isalpha() and not any(cell[:1].isalpha() for cell in cells.rows[0][1:]):
            return True  # each row starts with its name
        if TIME_NAME.match(cells.rows[0][0]) and not cells.is_number(cells.rows[0][-1]):
            return False
    return _is_turned(len(cells.rows), width, options)


def _array_table(values: Array, time: Array | None, options: ReadOptions) -> Table:
    values = values.reshape(len(values), -1)
    is_turned = len(time) != len(values) if time is not None else _is_turned(*values.shape, options)
    values = values.T if is_turned else values
    columns = [
        Column("", k, column)
        for k, column in enumerate(values.T.astype(np.result_type(values, 1.0)), 1)
    ]
    return Table(columns, range(1, len(values) + 1), is_turned)


def _from_table(
    table: Table, options: ReadOptions, time: Array | None = None
) -> tuple[xr.DataArray, Table, list[str]]:
    used: list[Column] = []
    if time is None:
        time, used = split_time(table, options)
    others = [column for column in table.columns if column not in used]
    channels = [find_column(table, wanted) for wanted in options.column] or [
        column for column in others if column.values.dtype != object
    ]
    if not channels:
        raise InputError("the file holds a time but no channel")
    for column in channels:
        if column.values.dtype == object:
            raise InputError(f"{table.place(0, column)}: '{column.values[0][:40]}' is not a number")
        missing = ~np.isfinite(column.values)
        if missing.any() and not (missing.all() and len(channels) > 1):  # a whole column is a mask
            raise InputError(
                f"{table.place(int(missing.argmax()), column)}: the value is missing or infinite "
                f"({missing.sum()} in this channel); fill it in, or leave it out"
            )

    def name(column: Column) -> str:
        twice = sum(each.name == column.name for each in channels) > 1
        return (
            f"{column.name} ({column.number})"
            if column.name and twice
            else column.name or str(column.number)
        )

    line = "row" if table.is_turned else "column"
    remarks = ["channels are in rows"] * table.is_turned
    remarks += [f"{line} {name(column)} is taken as time" for column in used]
    remarks += [
        f"{line} {name(column)} is text and left out"
        for column in others
        if column.values.dtype == object
    ]
    coords = {"channel": [name(column) for column in channels]} | (
        {} if time is None else {"time": time}
    )
    values = np.column_stack([column.values for column in channels])
    return xr.DataArray(values, coords, ["time", "channel"]), table, remarks
