"""The variables of a statistics dataset. A number that the data cannot give is NaN."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
import xarray as xr

from chaosep.errors import InputError
from chaosep.labelled import described
from chaosep.stats.fits import fit_slope
from chaosep.stats.variables import LAW_PARTS, SLOPE_PARTS, STATISTICS

Variables = dict[Hashable, Any]


def numbers(**values: Any) -> Variables:
    return {
        name: described((), np.nan if value is None else float(value), STATISTICS[name])
        for name, value in values.items()
    }


def curve(values: xr.DataArray, dim: str, long_name: str) -> xr.DataArray:
    """A curve on a dimension of its own name, so that it can stand beside others."""
    values = values.reset_coords(drop=True).rename({values.dims[-1]: dim})
    return values.assign_coords({dim: values[dim].assign_attrs(long_name=long_name)})


def fitted(name: str, fit: Callable[..., xr.Dataset], data: Any, ends: Any) -> Variables:
    """A power-law fit over a range, as the variables `<name>_<part>`."""
    parts = SLOPE_PARTS if fit is fit_slope else LAW_PARTS
    try:
        result: Any = fit(data, low=ends[0], high=ends[1])
    except InputError:
        result = dict.fromkeys(parts)
    return numbers(**{f"{name}_{part}": result[part] for part in parts})
