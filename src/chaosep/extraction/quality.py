"""How well an extraction did, where the true source is known."""

from typing import Any

import numpy as np
import scipy
import xarray as xr

from chaosep.arrays import Array
from chaosep.decomposition.applying import transform
from chaosep.extraction.variables import EVALUATION
from chaosep.labelled import described
from chaosep.provenance import provenance
from chaosep.recurrence.embedding import embed

TOLERANCE_DEGREES = 3  # an angle so near the right one is a success
_REACH = 16  # samples each way, of the filter that a copy may have passed
_CEILING_DB = 120  # beyond it the ratio only shows rounding error


def signal_to_interference(output: Array, source: Array) -> float:
    """10·log₁₀[r²/(1 − r²)] in dB, with r the correlation of the output with the source."""
    unexplained = max(1 - np.corrcoef(output, source)[0, 1] ** 2, 10 ** (-_CEILING_DB / 10))
    return float(10 * np.log10((1 - unexplained) / unexplained))


def best_linear_output(mixtures: Array, source: Array) -> Array:
    """The combination of the mixtures that is closest to the source."""
    centred = mixtures - mixtures.mean(axis=0)
    return centred @ np.linalg.lstsq(centred, source - source.mean())[0]


def angle_errors(angles: xr.Dataset, mixing: Array) -> Array:
    """Degrees from each score's best angle to the one that cancels the noise of a 2 × 2 mixture."""
    noise = angles["frame"].values @ mixing[:, 1]
    miss = np.degrees(angles["best_angle"].values - np.arctan2(noise[0], -noise[1]))
    # The mutual information cannot tell the two outputs apart.
    period = np.where(angles["score"] == "mutual_information", 90, 180)
    return np.abs((miss + period / 2) % period - period / 2)


def filtered_copy_ratio(output: Array, source: Array) -> float:
    """`signal_to_interference`, where any short filter of the source counts as signal."""
    copies = embed(source[:, None], 2 * _REACH + 1, 1)[_REACH:]
    output = output[2 * _REACH : -_REACH]
    return signal_to_interference(best_linear_output(copies, output), output)


def best_filtered_copy(mixtures: Array, source: Array, taps: int) -> float:
    """The highest `filtered_copy_ratio` of any filter, from the first canonical correlation."""
    copies = embed(source[:, None], 2 * _REACH + 1, 1)[_REACH:]
    stacked = embed(np.pad(mixtures, ((taps - 1, 0), (0, 0))), taps, 1)[2 * _REACH : -_REACH]
    first, second = (scipy.linalg.orth(each - each.mean(axis=0)) for each in (stacked, copies))
    turn, _, back = np.linalg.svd(first.T @ second)
    return signal_to_interference(first @ turn[:, 0], second @ back[0])


def _against_the_truth(
    extracted: xr.Dataset, mixture: xr.Dataset, is_ranked: bool
) -> dict[str, float]:
    source, mixtures = mixture["originals"].values[:, 0], mixture["mixtures"]
    taps = extracted.sizes.get("tap", 1)
    is_filtered = taps > 1 or "delays" in mixture
    ratio = filtered_copy_ratio if is_filtered else signal_to_interference
    clean = mixtures - mixture.get("dirt", 0)

    def of_the_best(outputs: xr.DataArray) -> float:
        return max(ratio(each, source) for each in outputs.values.T[: 1 if is_ranked else None])

    sir = of_the_best(extracted["sources"])
    if is_filtered:
        best = best_filtered_copy(clean.values, source, taps)
    else:
        best = ratio(best_linear_output(clean.values, source), source)
    found = {
        "sir": sir,
        "best_sir": best,
        "shortfall": best - sir if best < _CEILING_DB - 1 else np.nan,
    }
    if "dirt" in mixture:
        found["direction_sir"] = of_the_best(transform(extracted, clean))
    return found


def evaluate(
    extracted: xr.Dataset | None = None,
    mixture: xr.Dataset | None = None,
    angles: xr.Dataset | None = None,
) -> xr.Dataset:
    """The figures of merit of an extraction's first source, as far as the truth is known."""
    found: dict[str, Any] = {}
    if extracted is not None:
        is_ranked = "p_value" in extracted  # a baseline is not, so it is given its best component
        for name in "p_value", "gain", "period":
            found[name] = extracted[name][0] if is_ranked else np.nan
        if mixture is not None:
            found |= _against_the_truth(extracted, mixture, is_ranked)
    if angles is not None:
        found["best_angle"] = angles["best_angle"]
        if mixture is not None and mixture["mixing"].shape == (2, 2):
            errors = found["angle_error"] = angle_errors(angles, mixture["mixing"].values)
            found["success"] = (errors <= TOLERANCE_DEGREES + 1e-9).astype(float)
    variables = {
        name: described(["score"] * np.ndim(values), values, EVALUATION[name])
        for name, values in found.items()
    }
    coords = {} if angles is None else {"score": angles["score"].variable}
    return xr.Dataset(variables, coords, provenance("evaluate", {}))
