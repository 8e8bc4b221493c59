"""An extraction in numbers and words."""

import numpy as np
import scipy
import xarray as xr

from chaosep.arrays import Array
from chaosep.extraction.neighbours import Candidate
from chaosep.labelled import described
from chaosep.stats.correlations import autocorrelation_of

LEVEL = 0.05


def period(series: Array) -> float:
    """The lag in samples of the first clear repeat, or NaN if the series has none."""
    correlation = autocorrelation_of(series)[: len(series) // 3]
    peaks = scipy.signal.find_peaks(correlation, height=0.1, prominence=0.1)[0]
    if not len(peaks):
        return np.nan
    return float(peaks[np.argmax(correlation[peaks] >= 0.7 * correlation[peaks].max())])


def traits(
    white: Array, candidates: list[Candidate], dim: str, prefix: str = ""
) -> dict[str, xr.Variable]:
    outputs = [white @ each.direction for each in candidates]
    columns = {
        "gain": ([each.gain for each in candidates], "gain over a linear forecast (dB)"),
        "period": ([period(each) for each in outputs], "period, in samples"),
        "kurtosis": ([scipy.stats.kurtosis(each) for each in outputs], "excess kurtosis"),
        "embedding": ([each.embedding.dimension for each in candidates], "embedding dimension"),
        "delay": ([each.embedding.delay for each in candidates], "embedding delay, in samples"),
    }
    return {prefix + name: described(dim, *column) for name, column in columns.items()}


def summary(result: xr.Dataset) -> str:
    """A verdict, and a line for each source and runner-up."""
    found = int((result["p_value"] < LEVEL).sum())
    lines = [
        "The sources were not tested."
        if result["p_value"].isnull().all()
        else f"Found {found} source{'s' * (found > 1)} with nonlinear determinism (p < {LEVEL})."
        if found
        else f"Nothing was found: no output is more deterministic than linear noise (p ≥ {LEVEL}).",
        f"{'':<12}{'p':>6}{'gain/dB':>9}{'period':>8}{'kurtosis':>10}{'embedding':>11}{'delay':>7}",
    ]
    for dim, prefix in ("component", ""), ("runner_up", "runner_up_"):
        for k in range(result.sizes[dim]):
            gain, lag, kurtosis, embedding, delay = (
                result[prefix + name].values[k]
                for name in ("gain", "period", "kurtosis", "embedding", "delay")
            )
            name, p = (
                ("runner-up", "") if prefix else (f"source {k}", f"{result['p_value'][k]:.2f}")
            )
            lag = "none" if np.isnan(lag) else f"{lag:.0f}"
            lines.append(
                f"{name:<12}{p:>6}{gain:>9.1f}{lag:>8}{kurtosis:>10.2f}{embedding:>11}{delay:>7}"
            )
    return "\n".join(lines)
