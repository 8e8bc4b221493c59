"""Use a finished decomposition: on new data, or to rebuild a field."""

import json
import warnings
from collections.abc import Sequence, Set

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.decomposition import background
from chaosep.decomposition.filters import filtered
from chaosep.errors import InputError
from chaosep.intake.missing import require_finite
from chaosep.intake.series import time_first, unmarked
from chaosep.labelled import Data, coords_along, is_dated

Numbers = int | Sequence[int] | Set[int]

_NEGLIGIBLE_SHARE = 1e-9  # of the variance: rounding


def transform(result: xr.Dataset, data: Data) -> xr.DataArray:
    """The sources (time, component) of new data on the result's grid."""
    field, mean = _on_grid(result, data), result["mean"]
    absent = np.isnan(mean.values)
    centred = field.values - _baseline(result, field[field.dims[0]])
    centred[:, absent] = 0
    if "skipped" in result:
        centred[np.isinf(centred)] = np.nan
    unmixing = np.where(absent.ravel(), 0, _rows(result["unmixing"], mean))
    taps = result["unmixing"].sizes.get("tap", 1) if "tap" not in mean.dims else 1
    sources = filtered(centred.reshape(len(field), -1), unmixing.reshape(-1, taps, mean.size))
    coords = {**field[field.dims[0]].coords, **result["component"].coords}
    return xr.DataArray(
        sources, coords, [field.dims[0], "component"], "sources", result["sources"].attrs
    )


def reconstruct(
    result: xr.Dataset,
    components: Numbers | None = None,
    *,
    exclude: Numbers | None = None,
    sources: xr.DataArray | None = None,
    data: Data | None = None,
) -> xr.DataArray:
    """The field from the chosen components, or all, with its mean and any background put back.

    `exclude` names the components to leave out instead, such as an eye blink. With `data` they are
    subtracted from it, which keeps whatever lies outside the result's components.
    `sources` replaces the result's own, for instance by those of `transform`.
    """
    if components is not None and exclude is not None:
        raise InputError("give the components to keep or those to exclude, not both")
    if data is not None:
        if exclude is None or sources is not None:
            raise InputError("data is what exclude is subtracted from; give it with exclude alone")
        return _without(result, component_numbers(result, exclude), data)
    sources = (result["sources"] if sources is None else sources).transpose(..., "component")
    mean, basis = result["mean"], result["basis"]
    chosen = component_numbers(result, sources["component"] if components is None else components)
    if exclude is not None:
        excluded = component_numbers(result, exclude)
        chosen = [number for number in chosen if number not in excluded]
        _warn_if_partial(result)
    if not (chosen == basis["component"].values.tolist() == sources["component"].values.tolist()):
        labels = {"component": np.array(chosen, int)}
        sources, basis = sources.sel(labels), basis.sel(labels)
    if sources.ndim == 1:  # of one moment
        return reconstruct(result, sources=sources.expand_dims("time"))[0]
    time = sources.dims[0]
    values = (sources.values @ _rows(basis, mean)).reshape(len(sources), *mean.shape)
    values += _baseline(result, sources[time])
    coords = coords_along(sources, [time]) | coords_along(mean, mean.dims)
    attrs = {"long_name": "reconstructed field"}
    return xr.DataArray(values, coords, [time, *mean.dims], "field", attrs)


def component_numbers(result: xr.Dataset, wanted: Numbers | xr.DataArray) -> list[int]:
    """As a list in which each stands once."""
    numbers = np.ravel(list(wanted) if isinstance(wanted, Set) else wanted)
    if numbers.size and numbers.dtype.kind not in "iuf":
        raise InputError(f"components go by their numbers, as in [0, 2], not by {wanted!r}")
    known = result["component"].values.tolist()
    for number in numbers.tolist():
        if number not in known:
            raise InputError(
                f"the result has no component {number}; "
                f"its components run from {min(known)} to {max(known)}"
            )
    return list(dict.fromkeys(map(int, numbers)))


def _without(result: xr.Dataset, excluded: list[int], data: Data) -> xr.DataArray:
    field, labels = _on_grid(result, data), {"component": np.array(excluded, int)}
    sources = transform(result, field).sel(labels).values
    part = sources @ _rows(result["basis"].sel(labels), result["mean"])
    # A cell that was masked in the fit has no part in any component.
    part[:, np.isnan(result["mean"].values).ravel()] = 0
    cleaned = field.copy(data=field.values - part.reshape(field.shape))
    return cleaned.drop_encoding().assign_attrs(excluded=", ".join(map(str, excluded)))


def _warn_if_partial(result: xr.Dataset) -> None:
    """Whoever removes one component does not expect to lose all that the components never held."""
    if result.sizes["component"] >= result["mean"].count() or "variance_share" not in result:
        return
    lost = float(result.get("outside_share", 1 - result["variance_share"].sum()))
    if lost > _NEGLIGIBLE_SHARE:
        warnings.warn(
            f"{100 * lost:.2g}% of the variance lies outside the result's components and is left "
            "out too; pass data= to subtract the excluded components from the data instead",
            stacklevel=3,
        )


def _on_grid(result: xr.Dataset, data: Data) -> xr.DataArray:
    """The data with the result's dimensions and order of channels."""
    mean, is_plain = result["mean"], not hasattr(data, "dims") and not hasattr(data, "columns")
    is_on_grid = is_plain and np.shape(data)[1:] == mean.shape
    field = xr.DataArray(data, mean.coords, ["time", *mean.dims]) if is_on_grid else data
    field = time_first(field, allow_complex=True)
    if mean.ndim == 1 == field.ndim - 1 and not isinstance(data, xr.DataArray | xr.Dataset):
        field = field.rename({field.dims[1]: mean.dims[0]})
        is_unnamed = is_plain or mean.dims[0] not in mean.coords
        field = field.drop_vars(mean.dims, errors="ignore") if is_unnamed else field
    if set(field.dims[1:]) != set(mean.dims):
        raise InputError(f"the data must have the dimensions {dict(mean.sizes)} beside time")
    field = field.transpose(field.dims[0], *mean.dims)
    field = _by_name(field, mean)
    labelled = [dim for dim in mean.dims if dim in field.coords]
    if field.shape[1:] != mean.shape or not all(_same(field[dim], mean[dim]) for dim in labelled):
        raise InputError("the data lies on another grid than the result; regrid it first")
    field, markers = unmarked(field)
    require_finite(field, np.isnan(mean.values) | ("skipped" in result), markers)
    return field


def _by_name(field: xr.DataArray, mean: xr.DataArray) -> xr.DataArray:
    """Named channels in the order of the result's."""
    for dim in (dim for dim in mean.dims if mean[dim].dtype.kind in "OU" and dim in field.coords):
        names = mean[dim].values.tolist()
        if lacking := [name for name in names if name not in field[dim].values.tolist()]:
            raise InputError(
                f"the data lacks the channels {lacking}, which the result was fitted to"
            )
        field = field.sel({dim: names}) if len(set(names)) == len(names) else field
    return field


def _rows(vectors: xr.DataArray, mean: xr.DataArray) -> Array:
    """Vectors as the rows of a matrix, with their cells in the order of the mean's."""
    return vectors.variable.transpose(..., *mean.dims).values.reshape(-1, mean.size)


def _baseline(result: xr.Dataset, time: xr.DataArray) -> Array:
    """The mean, with any background at these times along a first axis."""
    mean = result["mean"]
    if "background" not in result:
        return mean.values
    used = list(json.loads(result.attrs["parameters"]).values())[-1]
    fitted = result["sources"][result["sources"].dims[0]]
    if is_dated(fitted) != is_dated(time) or (fitted.name in fitted.coords) != (
        time.name in time.coords
    ):
        raise InputError(
            "the result has a trend or cycle, so the data needs times of the kind that it was "
            "fitted on; pass it with its time coordinate"
        )
    step = float(result["sampling_step"])
    monthly = bool(result.get("monthly", step > 27 / 365))  # the rule of files that do not say
    terms = background.terms(time, used["anomalies"], used["detrend"], step, monthly)
    varying = (terms - result["term_mean"].values) @ _rows(result["background"], mean)
    return varying.reshape(len(time), *mean.shape) + mean.values


def _same(first: xr.DataArray, second: xr.DataArray) -> bool:
    if first.dtype.kind == second.dtype.kind == "f":
        return np.allclose(first, second, rtol=1e-6, atol=1e-6 * np.ptp(second.values))
    return np.array_equal(first, second)
