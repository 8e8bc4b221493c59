"""How well an extraction did, where the true source is known."""

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.labelled import described
from chaosep.provenance import provenance

TOLERANCE_DEGREES = 3  # an angle so near the right one is a success
_TRAITS = {
    "p_value": "p-value",
    "gain": "gain over a linear forecast (dB)",
    "period": "period, in samples",
}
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


def evaluate(
    extracted: xr.Dataset | None = None,
    mixture: xr.Dataset | None = None,
    angles: xr.Dataset | None = None,
) -> xr.Dataset:
    """The figures of merit of an extraction's first source, as far as the truth is known."""
    variables = {}
    if extracted is not None:
        is_ranked = "p_value" in extracted  # a baseline is not, so it is given its best component
        for name, long_name in _TRAITS.items():
            variables[name] = described((), extracted[name][0] if is_ranked else np.nan, long_name)
        if mixture is not None:
            source = mixture["originals"].values[:, 0]
            outputs = extracted["sources"].values.T[: 1 if is_ranked else None]
            found = max(signal_to_interference(output, source) for output in outputs)
            best = signal_to_interference(
                best_linear_output(mixture["mixtures"].values, source), source
            )
            variables["sir"] = described((), found, "SIR of the output (dB)")
            variables["best_sir"] = described((), best, "SIR of the best linear output (dB)")
            variables["shortfall"] = described(
                (),
                best - found if best < _CEILING_DB - 1 else np.nan,
                "shortfall from the best linear output (dB)",
            )
    if angles is not None:
        variables |= {name: angles[name].variable for name in ("score", "best_angle")}
        if mixture is not None and mixture["mixing"].shape == (2, 2):
            errors = angle_errors(angles, mixture["mixing"].values)
            variables["angle_error"] = described("score", errors, "angle error (°)")
            hits = (errors <= TOLERANCE_DEGREES + 1e-9).astype(float)
            variables["success"] = described("score", hits, "success rate")
    return xr.Dataset(variables, attrs=provenance("evaluate", {}))
