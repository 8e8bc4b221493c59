"""Find the full datasets of a point of an experiment."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from chaosep.errors import InputError
from chaosep.io.atomic import PathLike
from chaosep.io.bundles import Bundle
from chaosep.io.netcdf import load
from chaosep.parameters import as_number, suggestion
from chaosep.study.jobs import FAILURE


def open_point(folder: PathLike, result: str, /, **values: Any) -> xr.Dataset:
    """One result of the point with these values of the summary's coordinates.

    For example, `open_point("results/hole_width", "ica", diffusion=5e-5, seed=0)`.
    """
    summary = load(Path(folder) / "summary.nc")
    table = pd.read_csv(Path(folder) / "points.csv", dtype=str, keep_default_na=False)
    names = [column.removesuffix("_key") for column in table if column.endswith("_key")]
    if result not in names:
        raise InputError(f"the points have no result '{result}'; choose from {names}")

    grid = summary["failed"]
    matches = xr.ones_like(grid)
    for name, value in values.items():
        if name not in grid.coords:
            raise InputError(f"'{name}' is not swept; {suggestion(name, map(str, grid.coords))}")
        coordinate = grid[name]
        if coordinate.dtype.kind == "f":
            same = np.abs(coordinate - as_number(value)) <= 1e-12 * np.abs(coordinate)
        else:
            same = (
                coordinate.astype(str) == str(value)
                if coordinate.dtype.kind in "OU"
                else coordinate == value
            )
        if not same.any():
            raise InputError(f"{name}={value} is not among the values {coordinate.values}")
        matches = matches & same
    rows = np.flatnonzero(matches)
    if len(rows) != 1:
        raise InputError(f"{len(rows)} points match; give a value for each of {list(grid.dims)}")

    file, key = table.loc[rows[0], [f"{result}_file", f"{result}_key"]]
    if not file:
        raise InputError(f"this point has no result '{result}'")
    dataset = Bundle(Path(folder) / file)[key]
    if FAILURE in dataset.attrs:
        raise InputError(f"this point failed in {dataset.attrs[FAILURE]}")
    return dataset
