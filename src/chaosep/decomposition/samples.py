"""A field as a centred matrix, and the way back to a labelled decomposition."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr

from chaosep.errors import InputError
from chaosep.labelled import Array, Data, coords_along, described, require_finite, time_first


class Samples:
    """`centred` is (time, cell), without the cells that are missing at all times."""

    def __init__(self, data: Data) -> None:
        field = time_first(data)
        if "component" in field.dims[1:]:
            field = field.rename(component="channel")
        if field.ndim < 2:
            raise InputError("one series cannot be decomposed; pass an array of (time, channel)")
        if len(field) < 3:
            raise InputError(f"{len(field)} samples are too few; time must be the first dimension")
        values = field.values
        self.present = ~np.isnan(values[0])
        if not self.present.all():
            self.present = ~np.isnan(values).all(axis=0)
        if not self.present.any():
            raise InputError("every value of the data is missing (NaN)")
        require_finite(field, exempt=~self.present)

        matrix = values.reshape(len(field), -1) if self.present.all() else values[:, self.present]
        self.field = field
        self.mean: Array = matrix.mean(axis=0, dtype=float)
        self.centred: Array = np.subtract(matrix, self.mean, order="C")
        self.precision = float(np.finfo(values.dtype if values.dtype.kind == "f" else float).eps)

    def on_grid(self, vectors: Array) -> Array:
        """Put vectors over the cells (last axis) back on the input's grid, with NaN in the mask."""
        grid = np.full(vectors.shape[:-1] + self.present.shape, np.nan)
        grid[..., self.present] = vectors
        return grid

    def decomposition(self, unmixing: Array, basis: Array, attrs: Mapping[str, Any]) -> xr.Dataset:
        """The Dataset that all decompositions return. Both matrices are (component, cell)."""
        time, *space = self.field.dims
        vectors = ["component", *space]
        sources = self.centred @ unmixing.T
        numbers = described("component", np.arange(len(basis)), "component")
        coords = coords_along(self.field, [time]) | coords_along(self.field, space)
        variables = {
            "sources": described((time, "component"), sources, "decomposed signals"),
            "basis": described(vectors, self.on_grid(basis), "basis vectors"),
            "unmixing": described(vectors, self.on_grid(unmixing), "unmixing vectors"),
            "mean": described(space, self.on_grid(self.mean), "time mean"),
        }
        coords = {name: coord for name, coord in coords.items() if name not in variables}
        return xr.Dataset(variables, coords | {"component": numbers}, attrs)
