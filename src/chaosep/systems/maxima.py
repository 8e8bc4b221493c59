"""The maxima of a flow's variable, which its bifurcation diagram shows."""

from typing import Any

import numpy as np
import xarray as xr

from chaosep.labelled import described
from chaosep.provenance import provenance
from chaosep.systems.base import Flow
from chaosep.systems.simulation import simulate_chunks

MOST_MAXIMA = 300
_STEPS_APART = 2  # a record's own samples may be too far apart to show the maxima


def maxima_after(
    run: xr.Dataset, *, equation: type[Flow], system: dict[str, Any], duration: float
) -> xr.Dataset:
    """Those of the run's first variable, from its end on; the last value if there are none."""
    flow, name = equation.named(**system), str(run["variable"].values.flat[0])
    interval, column = _STEPS_APART * flow.step, flow.variables.index(name)
    found: list[float] = []
    values = np.empty(0)
    for piece in simulate_chunks(flow, duration=duration, interval=interval, initial=run):
        values = np.concatenate([values[-2:], piece["state"].values[:, column]])
        before, middle, after = values[:-2], values[1:-1], values[2:]
        is_peak = (middle > before) & (middle >= after)
        slope, curve = (
            (after - before)[is_peak] / 2,
            ((after - middle) + (before - middle))[is_peak],
        )
        found += list(middle[is_peak] - slope**2 / (2 * curve))  # the top of a parabola
        if len(found) >= MOST_MAXIMA:
            break
    maxima = np.full(MOST_MAXIMA, np.nan)  # of one size, so that many points share a file's layout
    maxima[: len(found) or 1] = found[:MOST_MAXIMA] or values[-1]
    variables = {"maxima": described("peak", maxima, f"maxima of {name}")}
    return xr.Dataset(variables, attrs=provenance("flow_maxima", {"duration": duration}))
