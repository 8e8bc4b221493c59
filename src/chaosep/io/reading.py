"""Read a user's file, whatever its format, as a DataArray with time first."""

import zipfile
from pathlib import Path

import xarray as xr

from chaosep.errors import InputError
from chaosep.intake.channels import Channels, channels_of, picked
from chaosep.intake.evenness import in_even_time
from chaosep.intake.missing import UNSEARCHED, require_complete, without_markers
from chaosep.intake.ranges import within
from chaosep.intake.table import Table
from chaosep.io import arrays
from chaosep.io.atomic import PathLike
from chaosep.io.columns import cell_table
from chaosep.io.dialects import cells_of
from chaosep.io.lines import Lines
from chaosep.io.names import is_zarr
from chaosep.io.options import ReadOptions
from chaosep.io.workbooks import WORKBOOKS, workbook_cells
from chaosep.parameters import takes

_LABELLED = (".nc", ".nc3", ".nc4", ".cdf", ".netcdf", ".h5", ".hdf5")
_ARRAYS = {
    ".npy": arrays.npy_array,
    ".npz": arrays.npz_array,
    ".mat": arrays.mat_array,
    ".wav": arrays.wav_array,
    ".edf": arrays.edf_array,
    ".bdf": arrays.edf_array,
}
_MOST_NAMED = 12
_MOST_SEARCHED = 10**6  # values


@takes(ReadOptions)
def read(path: PathLike, options: ReadOptions) -> xr.DataArray:
    """Read text, a workbook, netCDF, HDF5, Zarr, NumPy, MATLAB, WAV or EDF, with `time` first.

    The attribute `reading` says in words what was found, and what was left out. Uneven times and
    missing values in a table are errors.
    """
    file = Path(path)
    try:
        if not (file.is_file() or is_zarr(file)):
            raise InputError("there is no such file")
        data, remarks = _settled(*_contents(file, options), options)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (OSError, ValueError, EOFError, KeyError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: it cannot be read as {file.suffix or 'text'}: {error}") from None
    data.attrs["reading"] = f"{file.name}: {'; '.join([_described(data), *remarks])}."
    return data


def _contents(file: Path, options: ReadOptions) -> tuple[xr.DataArray | Channels, list[float]]:
    """A field or a table, and the numbers that the file mentions as missing."""
    suffix = file.suffix.lower()
    if suffix in _LABELLED or file.is_dir():
        from chaosep.io.fields import stored_field  # slow to import

        found = stored_field(file, options)
    elif suffix in _ARRAYS:
        found = _ARRAYS[suffix](file, options)
    else:
        sheet = workbook_cells(file, options) if suffix in WORKBOOKS else None
        table, mentioned = cell_table(sheet or cells_of(Lines(file, options), options), options)
        return channels_of(table, options), mentioned
    if isinstance(found, xr.DataArray):
        return picked(found, options.column) if options.column else found, []
    values, time = found
    if isinstance(values, Table):
        return channels_of(values, options, time), []
    dims = ["time", *(f"channel_{axis}" for axis in range(values.ndim - 1))]
    return xr.DataArray(values, {} if time is None else {"time": time}, dims), []


def _settled(
    found: xr.DataArray | Channels, mentioned: list[float], options: ReadOptions
) -> tuple[xr.DataArray, list[str]]:
    """The range of time that is wanted, in even steps and with its missing values seen to."""
    table = found if isinstance(found, Channels) else None
    data, remarks = (found.data, found.remarks) if isinstance(found, Channels) else (found, [])
    samples = range(len(data))
    if options.start or options.stop:
        samples = within(data, options.start, options.stop)  # type: ignore[assignment]
        data = data[samples]
    values, markers = data.values, list[float]()
    if data.size <= _MOST_SEARCHED or options.missing or (table and table.table.matrix is None):
        values, markers = without_markers(values, options.missing, mentioned)
    else:
        remarks.append(UNSEARCHED)
    if markers:
        data = data.copy(data=values)
        remarks.append(f"{', '.join(f'{each:.7g}' for each in markers)} marks missing values")
    if options.gaps == "refuse" and (table or markers):
        cell = (lambda k, j: table.table.place(samples[k], table.columns[j])) if table else None
        require_complete(data, markers, cell, samples[0])
    place = table.table.row if table else "index {}".format
    data, timing = in_even_time(data, options.uneven, options.gaps, lambda k: place(samples[k]))
    return data, [*remarks, timing]


def _described(data: xr.DataArray) -> str:
    sizes = " × ".join(f"{size:,} {dim}" for dim, size in list(data.sizes.items())[1:])
    if "channel" in data.coords and data["channel"].size <= _MOST_NAMED:
        sizes = f"the channels {', '.join(map(str, data['channel'].values.ravel()))}"
    name = f" of '{data.name}'" if data.name else ""
    return f"{len(data):,} samples{name}: {sizes or 'one series'}"
