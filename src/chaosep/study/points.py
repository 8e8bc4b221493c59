"""Find the full datasets of a point of an experiment."""

import functools
import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from chaosep.errors import InputError
from chaosep.io.atomic import PathLike
from chaosep.io.bundles import FAILURE, OPEN_BUNDLES, Bundle
from chaosep.io.netcdf import load
from chaosep.parameters import as_number, suggestion
from chaosep.study.places import result_names


class Points:
    """The points of the experiment in a folder. Quicker than `open_point` for opening many."""

    def __init__(self, folder: PathLike) -> None:
        self._folder = folder
        self._grid = load(Path(folder) / "summary.nc")["failed"]
        self._table = pd.read_csv(Path(folder) / "points.csv", dtype=str, keep_default_na=False)
        self.results = result_names(list(self._table))
        self._bundle = functools.lru_cache(OPEN_BUNDLES)(lambda file: Bundle(Path(folder) / file))

    def open(self, result: str, /, **values: Any) -> xr.Dataset:
        return self.in_row(self._row(values), result)

    def has(self, row: int, result: str) -> bool:
        return result in self.results and bool(self._table.loc[row, f"{result}_file"])

    def in_row(self, row: int, result: str) -> xr.Dataset:
        """A result of the point in this row of points.csv, counted from 0."""
        if result not in self.results:
            raise InputError(f"the points have no result '{result}'; choose from {self.results}")
        file, key = self._table.loc[row, [f"{result}_file", f"{result}_key"]]
        if not file:
            raise InputError(f"this point has no result '{result}'")
        if not (Path(self._folder) / file).is_file():
            raise InputError(f"the store no longer has '{file}'; run the study again")
        dataset = self._bundle(file)[key]
        if FAILURE in dataset.attrs:
            raise InputError(f"this point failed in {dataset.attrs[FAILURE]}")
        return dataset

    def _row(self, values: dict[str, Any]) -> int:
        grid = self._grid
        matches = xr.ones_like(grid.variable)
        for name, value in values.items():
            if name not in grid.coords:
                hint = suggestion(name, map(str, grid.coords))
                raise InputError(f"'{name}' is not swept; {hint}")
            same = _equal(grid[name].variable, value)
            if not same.any():
                raise InputError(f"{name}={value} is not among the values {grid[name].values}")
            matches = matches & same
        rows = np.flatnonzero(matches)
        if len(rows) != 1:
            raise InputError(f"{len(rows)} points match; give a value for each of {grid.dims}")
        return int(rows[0])


def _equal(coordinate: xr.Variable, value: Any) -> xr.Variable:
    if coordinate.dtype.kind in "iuf" and isinstance(number := as_number(value), int | float):
        if coordinate.dtype.kind != "f":
            return coordinate == (value if isinstance(value, int) else number)
        return abs(coordinate - number) <= 1e-12 * abs(coordinate)
    if coordinate.dtype.kind in "OU" and not isinstance(value, str):
        value = json.dumps(value)
    return coordinate == value


def open_point(folder: PathLike, result: str, /, **values: Any) -> xr.Dataset:
    """One result of the point with these values of the summary's coordinates.

    For example, `open_point("results/hole_width", "ica", diffusion=5e-5, seed=0)`.
    """
    return Points(folder).open(result, **values)
