"""Call a measuring function of the user's, and turn what it returns into a dataset."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import xarray as xr

from chaosep.errors import InputError
from chaosep.io.bundles import STACKED
from chaosep.provenance import provenance

_NAME = re.compile(r"\w([\w .+-]*\w)?")


def measured(
    function: Callable[..., Any], name: str, reference: str, **datasets: Any
) -> xr.Dataset:
    # The function may change what it is given, which other points may share.
    found = function(**{key: each.copy(deep=True) for key, each in datasets.items()})
    parts = dict(found) if isinstance(found, Mapping) else {name: found}
    if not parts:
        raise InputError(f"{reference} returned nothing to record")
    given = [
        each for dataset in datasets.values() for each in getattr(dataset, "data_vars", {}).values()
    ]
    inherited = {each.attrs.get("long_name") for each in given}
    result = xr.Dataset(attrs=provenance("measure", {"function": reference}))
    for key, value in parts.items():
        key = f"{name}_{key}" if key == STACKED else str(key)
        result[key] = _numbers(value, key, reference)
        if result[key].attrs["long_name"] in inherited:  # true of what it was computed from
            result[key].attrs = {"long_name": key.replace("_", " ")}
    for key in map(str, result.variables):
        if not _NAME.fullmatch(key) or key == STACKED:
            raise InputError(f"{reference}: '{key}' cannot name a variable; use letters and digits")
    return result


def _numbers(value: Any, name: str, reference: str) -> xr.DataArray:
    is_labelled = isinstance(value, xr.DataArray)
    values = np.asarray(value.values if is_labelled else value)
    if values.dtype.kind not in "biuf" or (values.size != 1 and not is_labelled):
        shape = f" of shape {values.shape}" if values.ndim else ""
        raise InputError(
            f"{reference} returned {type(value).__name__}{shape} as '{name}'; "
            "return a real number, a dict of them or a Dataset"
        )
    if not is_labelled:
        value, values = xr.DataArray(), values.reshape(())
    # Every dimension gets labels, by which the points' results are aligned.
    coords = {dim: (dim, value[dim].values, _texts(value[dim], dim)) for dim in value.dims}
    return xr.DataArray(values.astype(float), coords, value.dims, attrs=_texts(value, name))


def _texts(value: xr.DataArray, name: Any) -> dict[str, str]:
    attrs = value.attrs
    kept = {key: attrs[key] for key in ("long_name", "units") if isinstance(attrs.get(key), str)}
    return {"long_name": str(name).replace("_", " ")} | kept
