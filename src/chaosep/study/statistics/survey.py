"""Numbers that describe the data itself."""

import json

import numpy as np
import xarray as xr

from chaosep.labelled import Data, coords_along, described, time_first
from chaosep.provenance import provenance
from chaosep.stats.topology import defects

_MOMENTS = {"mean": "mean", "std": "s.d.", "min": "minimum", "max": "maximum"}


def survey(data: Data) -> xr.Dataset:
    """The moments of a field as a whole, or of each variable of a state; and any defects."""
    values = time_first(data, allow_complex=True)
    values = abs(values) if np.iscomplexobj(values) else values
    kept = ["variable"] if "variable" in values.dims else []
    subject = "state" if values.name == "state" else "field"
    pooled = [dim for dim in values.dims if dim not in kept]
    variables = {
        f"{subject}_{name}": described(
            kept, getattr(values, name)(pooled), f"{words} of the {subject}"
        )
        for name, words in _MOMENTS.items()
    }
    if _has_defects(data) and min(values.shape) > 1:
        variables["defect_rate"] = defects(data)["rate"].variable
    return xr.Dataset(variables, coords_along(values, kept), provenance("survey", {}))


def _has_defects(data: Data) -> bool:
    """The nonlocal field has a phase too, but it jumps, so no winding is defined."""
    steps = json.loads(getattr(data, "attrs", {}).get("parameters", "{}"))
    kind = steps.get("simulate", {}).get("system", {}).get("kind")
    return isinstance(data, xr.Dataset) and kind == "local_cgl"
