"""What an ICA kept, and which of its components say nothing new."""

import numpy as np
import xarray as xr

from chaosep.decomposition import background
from chaosep.decomposition.samples import Samples
from chaosep.labelled import Array, described, is_dated

_RESTATES = 0.5  # of a source's variance


def describe(result: xr.Dataset, samples: Samples, variances: Array, reason: str) -> xr.Dataset:
    """Add the shares of variance and the attribute `summary`. `variances` are the sources'."""
    weights = 1 if samples.weights is None else samples.weights**2
    basis = result["basis"].values[:, samples.present]
    total = np.sum(weights * samples.variances)
    shares = variances * np.sum(weights * np.abs(basis) ** 2, axis=1) / total
    variables = {"variance_share": described("component", shares, "share of the field's variance")}
    lines = [
        f"Kept {len(basis)} components ({reason}), from {len(samples.centred):,} samples "
        f"of {basis.shape[1]:,} cells{'' if samples.weights is None else ' weighted by area'}.",
        "The solver took {steps} steps to a residual of {residual:.1e}.".format(**result.attrs),
    ]

    time = samples.time
    functions = {"trend": (background.years_or_units(time)[:, None], "a trend", "detrend")}
    if is_dated(time) and np.ptp(functions["trend"][0]) > 1.9:
        seasons = background.seasons(time, True, background.sampling_step(time))
        functions["seasonal"] = (seasons, "the seasonal cycle", "anomalies")
    for name, (terms, subject, option) in functions.items():
        share = background.explained(result["sources"].values, terms)
        variables[f"{name}_share"] = described("component", share, f"share explained by {subject}")
        if restating := np.flatnonzero(share > _RESTATES).tolist():
            lines.append(
                f"Components {restating} mostly restate {subject}; {option}=True removes it."
            )
    return result.assign(variables).assign_attrs(summary="\n".join(lines))
