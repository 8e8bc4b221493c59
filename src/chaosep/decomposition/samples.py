"""A field as a centred matrix, and the way back to a labelled decomposition."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy
import xarray as xr

from chaosep.arrays import Array
from chaosep.decomposition import background
from chaosep.decomposition.areas import cell_areas
from chaosep.decomposition.options import FieldOptions
from chaosep.decomposition.products import powers
from chaosep.errors import InputError
from chaosep.intake.missing import require_finite
from chaosep.intake.series import time_first, unmarked
from chaosep.labelled import Data, coords_along, described
from chaosep.scaling import safe_scale

_AS_IT_IS = FieldOptions(area_weights=False)


class Samples:
    """`centred` is (time, cell), without the background and the cells that are always missing."""

    def __init__(self, data: Data, options: FieldOptions = _AS_IT_IS) -> None:
        field, markers = unmarked(time_first(data, allow_complex=True))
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

        matrix = values.reshape(len(field), -1) if self.present.all() else values[:, self.present]
        self.field, self.time = field, field[field.dims[0]]
        self.kept = np.isfinite(matrix).all(axis=1) if options.gaps == "skip" else None
        if self.kept is not None:
            matrix, self.time = matrix[self.kept], self.time[self.kept]
            if len(matrix) < 3:
                raise InputError(
                    f"only {len(matrix)} samples have no missing value; drop a channel"
                )
        with np.errstate(invalid="ignore"):
            self.mean: Array = matrix.mean(axis=0, dtype=np.result_type(matrix, float))
        if not np.isfinite(self.mean).all():
            require_finite(field, ~self.present, markers)
        self.centred: Array = np.subtract(matrix, self.mean, order="C")
        self.scale = safe_scale(self.centred[:: len(matrix) // 3 + 1])  # of `centred`
        if self.scale != 1:
            self.centred *= self.scale
        self.largest_rank = min(len(matrix) - 1, matrix.shape[1])
        del matrix  # a copy, if there is a mask
        areas, self.area_remark = cell_areas(field) if options.area_weights else (None, "")
        self.weights = None if areas is None else np.sqrt(areas[self.present])
        self._precision = np.finfo(values.dtype if values.dtype.kind in "fc" else float).eps
        self._size = np.abs(self.mean) * self.scale  # of what was taken off
        self._background: dict[str, xr.Variable] = {}
        if options.anomalies or options.detrend:
            self._remove_background(options)

    @functools.cached_property
    def variances(self) -> Array:
        return powers(self.centred) / len(self.centred)

    @functools.cached_property
    def rounding(self) -> Array:
        """The size of each cell's rounding error: the input's own, or that of taking off a mean."""
        own = self._precision * np.hypot(self._size, np.sqrt(self.variances))
        summing = np.sqrt(len(self.centred)) * np.finfo(float).eps * self._size
        left = np.abs(np.ones(len(self.centred)) @ self.centred) / len(self.centred)
        return np.maximum(own, summing + 2 * left)

    def _remove_background(self, options: FieldOptions) -> None:
        background.check_period(self.time, options.anomalies)
        step, monthly = background.sampling_step(self.time), background.is_monthly(self.time)
        terms = background.terms(self.time, options.anomalies, options.detrend, step, monthly)
        offsets = terms.mean(axis=0)
        inverse, rank = scipy.linalg.pinv(terms - offsets, rtol=1e-9, return_rank=True)
        patterns = inverse @ self.centred
        if len(terms) < 2 * (rank + 1):
            raise InputError(f"{len(terms)} samples are too few for anomalies; cover two cycles")
        self._size = np.hypot(self._size, np.sqrt(powers(self.centred) / len(terms)))
        self.centred -= (terms - offsets) @ patterns
        dims = ["term", *self.field.dims[1:]]
        self._background = {
            "background": described(
                dims, self.on_grid(patterns / self.scale), "seasonal and trend patterns"
            ),
            "term_mean": described("term", offsets, "mean of each pattern's function of time"),
            "sampling_step": described((), step, "sampling step, in years for dates"),
            "monthly": described((), int(monthly), "whether the cycle goes by calendar months"),
        }

    def on_grid(self, vectors: Array) -> Array:
        """Put vectors over the cells (last axis) back on the input's grid, with NaN in the mask."""
        if self.present.all():
            return vectors.reshape(vectors.shape[:-1] + self.present.shape)
        grid = np.full(vectors.shape[:-1] + self.present.shape, np.nan, vectors.dtype)
        grid[..., self.present] = vectors
        return grid

    @property
    def total_variance(self) -> float:
        return float(np.sum((1 if self.weights is None else self.weights**2) * self.variances))

    def decomposition(
        self,
        unmixing: Array,
        basis: Array,
        attrs: Mapping[str, Any],
        more: Mapping[str, xr.Variable] | None = None,
        more_coords: Mapping[str, xr.Variable] | None = None,
        sources: Array | None = None,
        in_units: bool = False,
    ) -> xr.Dataset:
        """The Dataset that all decompositions return. Both matrices are (component, cell).

        With `in_units`, it is the sources that carry the data's units, and not the basis.
        """
        time, *space = self.field.dims
        vectors = ["component", *space]
        sources = self.centred @ unmixing.T if sources is None else sources
        if self.scale != 1 and in_units:
            sources = sources / self.scale
        elif self.scale != 1:
            unmixing, basis = unmixing * self.scale, basis / self.scale
        if self.kept is not None:
            every = np.full((len(self.kept), len(basis)), np.nan, sources.dtype)
            every[self.kept], sources = sources, every
            skipped = described((), 1 - self.kept.mean(), "share of the samples left out for gaps")
            more = {**(more or {}), "skipped": skipped}
        numbers = described("component", np.arange(len(basis)), "component")
        coords = coords_along(self.field, [time]) | coords_along(self.field, space)
        variables = {
            "sources": described((time, "component"), sources, "decomposed signals"),
            "basis": described(vectors, self.on_grid(basis), "basis vectors"),
            "unmixing": described(vectors, self.on_grid(unmixing), "unmixing vectors"),
            "mean": described(space, self.on_grid(self.mean), "time mean"),
            **self._background,
            **(more or {}),
        }
        coords = {name: coord for name, coord in coords.items() if name not in variables}
        return xr.Dataset(variables, {**coords, "component": numbers, **(more_coords or {})}, attrs)
