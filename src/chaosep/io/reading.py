"""Read a user's file, whatever its format, as a DataArray with time first."""

import zipfile
from pathlib import Path

import numpy as np
import xarray as xr

from chaosep.errors import InputError
from chaosep.io import arrays
from chaosep.io.atomic import PathLike
from chaosep.io.channels import channels_of
from chaosep.io.columns import Column, Table, array_table, cell_table
from chaosep.io.evenness import in_even_time
from chaosep.io.options import ReadOptions
from chaosep.io.text import text_cells
from chaosep.io.workbooks import WORKBOOKS, workbook_cells
from chaosep.labelled import time_first
from chaosep.parameters import takes

_NETCDF = (".nc", ".nc3", ".nc4", ".cdf", ".netcdf", ".h5", ".hdf5")
_ARRAYS = {".npy": arrays.npy_array, ".mat": arrays.mat_array, ".wav": arrays.wav_array}
_MOST_NAMED = 12


@takes(ReadOptions)
def read(path: PathLike, options: ReadOptions) -> xr.DataArray:
    """Read netCDF, text, .xlsx, .npy, .mat or .wav, with `time` as the first dimension.

    The attribute `reading` says in words what was found. Uneven times are an error.
    """
    file = Path(path)
    try:
        if not file.is_file():
            raise InputError("there is no such file")
        data, remarks = _read(file, options)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (OSError, ValueError, EOFError, KeyError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: it cannot be read as {file.suffix or 'text'}: {error}") from None
    data.attrs["reading"] = f"{file.name}: {'; '.join([_contents(data), *remarks])}."
    return data


def _read(file: Path, options: ReadOptions) -> tuple[xr.DataArray, list[str]]:
    suffix = file.suffix.lower()
    if suffix in _NETCDF:
        from chaosep.io.fields import netcdf_field  # slow to import

        field = netcdf_field(file, options)
        field = _picked(field, options.column) if options.column else field
    elif suffix in _ARRAYS:
        values, time = _ARRAYS[suffix](file, options)
        field = time_first(np.squeeze(values), allow_complex=True)
        if field.ndim <= 2 and not np.iscomplexobj(values):
            samples = None if time is None else len(time)
            return channels_of(array_table(field.values, samples, options), options, time)
        if time is not None and len(time) == len(field):
            field = field.assign_coords(time=time)
    else:
        cells = (workbook_cells if suffix in WORKBOOKS else text_cells)(file, options)
        return channels_of(cell_table(cells, options), options)
    field, timing = in_even_time(field, options.uneven)
    return field, [timing]


def _picked(field: xr.DataArray, columns: tuple[str, ...]) -> xr.DataArray:
    if field.ndim != 2:
        raise InputError(f"column needs a variable with two dimensions, not {field.dims}")
    labels = field[field.dims[1]].values if field.dims[1] in field.coords else [""] * field.shape[1]
    table = Table([Column(str(label), k, np.empty(0)) for k, label in enumerate(labels, 1)], [])
    return field[:, [table.find(wanted).number - 1 for wanted in columns]]


def _contents(data: xr.DataArray) -> str:
    sizes = " × ".join(f"{size:,} {dim}" for dim, size in list(data.sizes.items())[1:])
    if "channel" in data.coords and data["channel"].size <= _MOST_NAMED:
        sizes = f"the channels {', '.join(map(str, data['channel'].values.ravel()))}"
    name = f" of '{data.name}'" if data.name else ""
    return f"{len(data):,} samples{name}: {sizes or 'one series'}"
