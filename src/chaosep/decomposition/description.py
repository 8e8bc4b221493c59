"""How much each component of an ICA holds, and which say nothing new."""

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.decomposition import background
from chaosep.decomposition.samples import Samples
from chaosep.labelled import described, is_dated

_RESTATES = 0.5  # of a source's variance


def describe(
    samples: Samples, sources: Array, basis: Array, variances: Array
) -> tuple[dict[str, xr.Variable], list[str]]:
    """The shares of variance, and remarks on them. `variances` are the sources'."""
    weights = 1 if samples.weights is None else samples.weights**2
    shares = variances * np.sum(weights * np.abs(basis) ** 2, axis=1) / samples.total_variance
    variables = {"variance_share": described("component", shares, "share of the field's variance")}
    lines = []

    time = samples.time
    functions = {"trend": (background.years_or_units(time)[:, None], "a trend", "detrend")}
    if is_dated(time) and np.ptp(functions["trend"][0]) > 1.9:
        seasons = background.seasons(
            time, True, background.sampling_step(time), background.is_monthly(time)
        )
        functions["seasonal"] = (seasons, "the seasonal cycle", "anomalies")
    for name, (terms, subject, option) in functions.items():
        share = background.explained(sources, terms)
        variables[f"{name}_share"] = described("component", share, f"share explained by {subject}")
        if restating := np.flatnonzero(share > _RESTATES).tolist():
            lines.append(
                f"Components {restating} mostly restate {subject}; {option}=True removes it."
            )
    return variables, lines
