"""Use a finished decomposition: on new data, or to rebuild a field."""

import json
from collections.abc import Sequence

import numpy as np
import xarray as xr

from chaosep.decomposition import background
from chaosep.errors import InputError
from chaosep.labelled import Data, require_finite, time_first


def transform(result: xr.Dataset, data: Data) -> xr.DataArray:
    """The sources (time, component) of new data on the result's grid."""
    mean, field = result["mean"], time_first(data, allow_complex=True)
    if not isinstance(data, xr.DataArray | xr.Dataset) and field.shape[1:] == mean.shape:
        field = xr.DataArray(field.values, mean.coords, ["time", *mean.dims])
    if set(field.dims[1:]) != set(mean.dims):
        raise InputError(f"the data must have the dimensions {dict(mean.sizes)} beside time")
    field = field.transpose(field.dims[0], *mean.dims)
    if field.shape[1:] != mean.shape or not all(_same(field[dim], mean[dim]) for dim in mean.dims):
        raise InputError("the data lies on another grid than the result; regrid it first")
    require_finite(field, exempt=mean.isnull().values)

    present = mean.notnull().values
    baseline = _baseline(result, field[field.dims[0]]).transpose(..., *mean.dims)
    sources = (field.values - baseline.values)[:, present] @ result["unmixing"].values[:, present].T
    coords = {**field[field.dims[0]].coords, **result["component"].coords}
    return xr.DataArray(
        sources, coords, [field.dims[0], "component"], "sources", result["sources"].attrs
    )


def reconstruct(
    result: xr.Dataset,
    components: int | Sequence[int] | None = None,
    *,
    sources: xr.DataArray | None = None,
) -> xr.DataArray:
    """The field from the chosen components, or all, with its mean and any background put back.

    `sources` replaces the result's own, for instance by those of `transform`.
    """
    sources = result["sources"] if sources is None else sources
    chosen = result["component"].values if components is None else np.atleast_1d(components)
    if unknown := set(chosen.tolist()) - set(result["component"].values.tolist()):
        raise InputError(f"the result has no component {unknown.pop()}")
    part = xr.dot(
        sources.sel(component=chosen),
        result["basis"].sel(component=chosen),
        dim="component",
        optimize=True,
    )
    field = part + _baseline(result, sources[sources.dims[0]])
    return (
        field.rename("field").drop_attrs(deep=False).assign_attrs(long_name="reconstructed field")
    )


def _baseline(result: xr.Dataset, time: xr.DataArray) -> xr.DataArray:
    if "background" not in result:
        return result["mean"]
    used = list(json.loads(result.attrs["parameters"]).values())[-1]
    terms = background.terms(
        time, used["anomalies"], used["detrend"], float(result["sampling_step"])
    )
    centred = xr.DataArray(terms, time.coords, [*time.dims, "term"]) - result["term_mean"]
    return xr.dot(centred, result["background"], dim="term") + result["mean"]


def _same(first: xr.DataArray, second: xr.DataArray) -> bool:
    if first.dtype.kind == second.dtype.kind == "f":
        return np.allclose(first, second, rtol=1e-6, atol=1e-6 * np.ptp(second.values))
    return np.array_equal(first, second)
