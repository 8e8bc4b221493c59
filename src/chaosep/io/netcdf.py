"""Read and write netCDF."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import netCDF4
import xarray as xr

from chaosep.errors import InputError
from chaosep.io.atomic import PathLike, atomic
from chaosep.io.tables import result_table, save_csv
from chaosep.provenance import FORMAT_VERSION

_OTHER_FORMATS = (".txt", ".tsv", ".npy", ".npz", ".mat", ".wav", ".xlsx", ".json", ".zarr", ".edf")


def save(result: xr.Dataset | xr.DataArray | xr.DataTree, path: PathLike) -> None:
    """Write a result atomically: as a table if the name ends in `.csv`, and else as netCDF."""
    if (suffix := Path(path).suffix.lower()) in _OTHER_FORMATS:
        raise InputError(f"{path}: results are saved as .nc or .csv, not as {suffix}")
    if suffix == ".csv":
        save_csv(result_table(result), path)
        return
    if isinstance(result, xr.DataArray):
        result = result.to_dataset(name=result.name or "values")
    if isinstance(result, xr.Dataset):  # netCDF holds the levels of a stacked dimension alone
        indexes = result.indexes
        stacked = [dim for dim in result.dims if getattr(indexes.get(dim), "nlevels", 1) > 1]
        result = result.reset_index(stacked) if stacked else result
    if isinstance(result, xr.DataTree):
        parts = [node.to_dataset() for node in result.subtree]
        encoding = dict(zip(result.groups, map(_text_encoding, parts), strict=True))
    else:
        parts, encoding = [result], _text_encoding(result)
    is_complex = any(each.dtype.kind == "c" for part in parts for each in part.variables.values())
    with atomic(path) as scratch:
        result.to_netcdf(scratch, engine="netcdf4", encoding=encoding, auto_complex=is_complex)


def _text_encoding(dataset: xr.Dataset) -> dict[Any, Any]:
    """Fixed-width text: HDF5 crashes on a file with variable-length strings that is open twice."""
    return {
        name: {"dtype": "S1"}
        for name, variable in dataset.variables.items()
        if variable.dtype.kind in "OUT"
        and all(isinstance(each, str) for each in variable.values.flat[:1])
    }


def save_chunks(chunks: Iterable[xr.Dataset], path: PathLike) -> None:
    """Write consecutive pieces along `time` as one dataset, holding one piece at a time.

    The last piece may bring further attributes.
    """
    pieces = iter(chunks)
    first = next(pieces)
    growing = [name for name, variable in first.variables.items() if "time" in variable.dims]
    encoding = _text_encoding(first) | {name: {"chunksizes": first[name].shape} for name in growing}
    with atomic(path) as scratch:
        first.to_netcdf(scratch, engine="netcdf4", unlimited_dims=["time"], encoding=encoding)
        with netCDF4.Dataset(scratch, "a") as file:
            for name in growing:
                file[str(name)].set_var_chunk_cache(size=0)  # whole chunks go straight to disk
            piece = first
            for piece in pieces:
                end = len(file.dimensions["time"])
                for name in growing:
                    file[str(name)][end : end + piece.sizes["time"]] = piece[name].values
            file.setncatts(piece.attrs)


def opened(path: PathLike, **options: Any) -> xr.Dataset:
    """xarray's `open_dataset`, with complex values.

    Its `auto_complex` would also take a dimension `r` of length two for real and imaginary parts.
    """
    dataset = xr.open_dataset(path, engine="netcdf4", **options)
    for name, variable in list(dataset.variables.items()):
        if variable.dtype.names == ("r", "i"):
            values = variable.values["r"] + 1j * variable.values["i"]
            dataset[name] = xr.Variable(variable.dims, values, variable.attrs)
    return dataset


def open_lazily(path: PathLike) -> xr.Dataset:
    """Open a netCDF file. Values are read when they are used."""
    if not Path(path).is_file():
        raise InputError(f"there is no file '{path}'")
    try:
        dataset = opened(path, decode_coords="all")
    except (OSError, ValueError) as error:
        raise InputError(f"'{path}' cannot be read as netCDF: {error}") from None
    if "chaosep_version" in dataset.attrs and dataset.attrs["format_version"] > FORMAT_VERSION:
        raise InputError(f"'{path}' is from chaosep {dataset.chaosep_version}; upgrade to read it")
    return dataset


def load(path: PathLike) -> xr.Dataset:
    """Read a whole netCDF file."""
    with open_lazily(path) as dataset:
        return dataset.load()
