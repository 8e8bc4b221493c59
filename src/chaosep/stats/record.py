"""The variables of a statistics dataset. A number that the data cannot give is NaN."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
import xarray as xr

from chaosep.errors import InputError
from chaosep.labelled import described
from chaosep.stats.slopes import fit_slope
from chaosep.stats.variables import LAW_PARTS, SLOPE_PARTS, STATISTICS

Variables = dict[Hashable, Any]

_MOST_NAMED = 4


class Reason(str):
    """Stands in place of a number that the data does not bear."""


def numbers(**values: Any) -> Variables:
    return {
        name: value
        if isinstance(value, Reason)
        else described((), np.nan if value is None else float(value), STATISTICS[name])
        for name, value in values.items()
    }


def value_of(variable: Any) -> float:
    return np.nan if isinstance(variable, Reason) else float(variable)


def with_reasons(variables: Variables) -> Variables:
    """NaN for each `Reason`, and all of those in words in the variable `unsupported`."""
    reasons = {str(name): each for name, each in variables.items() if isinstance(each, Reason)}
    lines = []
    for reason in dict.fromkeys(reasons.values()):
        names = [name for name in reasons if reasons[name] == reason]
        subject = ", ".join(names) if len(names) <= _MOST_NAMED else f"{len(names)} statistics"
        lines.append(f"{subject}: {reason}")
    words = described((), np.array("; ".join(lines), object), STATISTICS["unsupported"])
    return variables | numbers(**dict.fromkeys(reasons)) | {"unsupported": words}


def curve(values: xr.DataArray, dim: str, long_name: str) -> xr.DataArray:
    """A curve on a dimension of its own name, so that it can stand beside others."""
    values = values.reset_coords(drop=True).rename({values.dims[-1]: dim})
    return values.assign_coords({dim: values[dim].assign_attrs(long_name=long_name)})


def fitted(name: str, fit: Callable[..., xr.Dataset], data: Any, ends: Any) -> Variables:
    """A power-law fit over a range, as the variables `<name>_<part>`."""
    parts = SLOPE_PARTS if fit is fit_slope else LAW_PARTS
    try:
        result = fit(data, low=ends[0], high=ends[1])
        values: dict[str, Any] = {part: result[part] for part in parts}
        reason = result.attrs["reason"]
    except InputError:
        values, reason = dict.fromkeys(parts), "the range holds too few values"
    if reason:
        values[next(iter(parts))] = Reason(reason)
    return numbers(**{f"{name}_{part}": value for part, value in values.items()})
