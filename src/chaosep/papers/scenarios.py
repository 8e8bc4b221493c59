"""Datasets of the second paper that draw on many points of its experiment."""

from typing import Any

import numpy as np
import xarray as xr

from chaosep.extraction.quality import TOLERANCE_DEGREES
from chaosep.labelled import described
from chaosep.provenance import provenance, with_lineage
from chaosep.recurrence.analysis import rqa
from chaosep.recurrence.matrix import recurrence_matrix
from chaosep.stats.correlations import autocorrelation_of
from chaosep.stats.proportions import wilson_interval

_FIGURE_1: dict[str, Any] = {"embedding": 3, "delay": 3, "threshold": 0.5}
_LAGS = 101


def success_rates(summary: xr.Dataset) -> xr.Dataset:
    """The share of seeds whose best angle is right, with Wilson's 95% interval."""
    hits = summary["success"].sum("seed")
    trials = summary["success"].count("seed")  # a failed point is neither a hit nor a miss
    low, high = wilson_interval(hits.values, trials.values)
    variables = {
        "rate": described(hits.dims, hits / trials, f"share of seeds within {TOLERANCE_DEGREES}°"),
        "low": described(hits.dims, low, "lower end of the 95% interval"),
        "high": described(hits.dims, high, "upper end of the 95% interval"),
    }
    own = provenance(
        "success_rates", {"tolerance_degrees": TOLERANCE_DEGREES, "seeds": summary.sizes["seed"]}
    )
    coords = {dim: summary[dim].variable for dim in hits.dims}
    return xr.Dataset(variables, coords, with_lineage(own, [summary.attrs]))


def shown_seed(summary: xr.Dataset) -> int:
    """The first seed for which no score of the Lorenz source is flat; it need not succeed."""
    has_curves = summary["best_angle"].sel(chaos="lorenz").notnull().all(["scenario", "score"])
    return int(summary["seed"][has_curves.values.argmax()])


def examples(white: xr.Dataset, coloured: dict[int, xr.Dataset]) -> xr.Dataset:
    """The recurrence plots of a mixture's parts, and the autocorrelations in coloured mixtures."""
    source, noise = white["originals"].values.T
    signals = {
        "periodic": np.sin(10 * white["time"].values),
        "Lorenz": source,
        "Gaussian noise": noise / noise.std(),
        "mixture": white["mixtures"].values[:, 0],
    }
    matrices = [recurrence_matrix(series, **_FIGURE_1) for series in signals.values()]
    lengths = [rqa(series, **_FIGURE_1)["L"] for series in signals.values()]
    curves = [autocorrelation_of(each["originals"].values)[:_LAGS] for each in coloured.values()]
    variables = {
        "recurrence": described(("signal", "i", "j"), matrices, "recurrence"),
        "L": described("signal", lengths, "mean diagonal line length"),
        "autocorrelation": described(("seed", "lag", "source"), curves, "autocorrelation"),
    }
    coords = {
        "signal": described("signal", list(signals), "signal"),
        "seed": described("seed", list(coloured), "seed"),
        "lag": described("lag", np.arange(len(curves[0])), "lag, in samples"),
        "source": described("source", ["chaos", "coloured noise"], "source"),
    }
    return xr.Dataset(
        variables, coords, with_lineage(provenance("examples", _FIGURE_1), [white.attrs])
    )
