"""Estimate a method's open parameters on each recording, and agree on one value for all."""

import contextlib
import statistics
from collections.abc import Iterable
from typing import Any

import numpy as np
import xarray as xr

from chaosep.cohorts.variables import PER_FILE
from chaosep.decomposition.ica import usual_components
from chaosep.errors import InputError
from chaosep.labelled import described, spacing
from chaosep.provenance import provenance
from chaosep.recurrence.options import PlotOptions
from chaosep.recurrence.problem import Problem


def estimate(
    data: xr.DataArray, rqa: dict[str, Any] | None = None, ica: dict[str, Any] | None = None
) -> xr.Dataset:
    """The recording's length and step, and what `rqa` or `ica` would choose for it."""
    if (np.fmax.reduce(data.values.real) == np.fmin.reduce(data.values.real)).all():
        raise InputError("the recording is constant")
    found = {"length": len(data), "time_step": spacing(data, data.dims[0])}
    # A recording that gives no estimate may still do with the others'. If not, the method says why.
    with contextlib.suppress(InputError):
        if rqa is not None:
            found |= _embedding(data, PlotOptions(**rqa))
        if ica is not None:
            found["own_components"] = usual_components(data, **ica)
    variables = {name: described((), value, PER_FILE[name]) for name, value in found.items()}
    return xr.Dataset(variables, attrs=provenance("estimate", {}))


def _embedding(data: xr.DataArray, options: PlotOptions) -> dict[str, int]:
    problem = Problem(data, options)
    given = {name: max(options.listed(name)) for name in ("embedding", "delay", "theiler")}
    members = [k for k, values in enumerate(problem.first.values) if np.ptp(values) > 0]
    cases = [problem.case(member, **given, norm="euclidean") for member in members]
    return {
        f"own_{name}": statistics.median_high(getattr(case, name) for case in cases)
        for name, value in given.items()
        if value is None
    }


def share(estimates: Iterable[xr.Dataset]) -> xr.Dataset:
    """The median of each estimate; of the components the fewest, which every file supports."""
    pooled: dict[str, list[int]] = {}
    for each in estimates:
        for name in (name for name in each if str(name).startswith("own_")):
            pooled.setdefault(str(name).removeprefix("own_"), []).append(int(each[name]))
    variables = {}
    for name, values in sorted(pooled.items()):
        agreed = min(values) if name == "components" else statistics.median_high(values)
        variables[name] = described((), np.int64(agreed), f"{name} of the whole cohort")
    return xr.Dataset(variables, attrs=provenance("share", {}))
