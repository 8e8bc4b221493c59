"""Numbers that describe the data itself."""

import numpy as np
import xarray as xr

from chaosep.intake.series import time_first
from chaosep.labelled import Data, coords_along, described
from chaosep.provenance import provenance
from chaosep.stats.variables import SURVEY
from chaosep.stats.whole_field import whole_field


def survey(data: Data) -> xr.Dataset:
    """`moments` and the rate of defects; of the whole field, if the data is a window on one."""
    whole = {
        name: xr.DataArray(
            described("variable", list(value.values()), SURVEY[name]),
            {"variable": described("variable", list(value), "variable")},
        )
        if isinstance(value, dict)
        else described((), value, SURVEY[name])
        for name, value in whole_field(data).items()
    }
    return (xr.Dataset(whole) if whole else moments(data)).assign_attrs(provenance("survey", {}))


def moments(data: Data) -> xr.Dataset:
    """The mean, s.d. and extremes of a field, or of each variable of a state."""
    values = time_first(data, allow_complex=True)
    values = abs(values) if np.iscomplexobj(values) else values
    kept = ["variable"] if "variable" in values.dims else []
    subject = "state" if values.name == "state" else "field"
    pooled = [dim for dim in values.dims if dim not in kept]
    found = {
        f"{subject}_{name}": getattr(values, name)(pooled) for name in ("mean", "std", "min", "max")
    }
    variables = {name: described(kept, each, SURVEY[name]) for name, each in found.items()}
    return xr.Dataset(variables, coords_along(values, kept))
