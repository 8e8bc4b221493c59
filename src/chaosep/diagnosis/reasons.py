"""A diagnosis in words."""

import math

from chaosep.diagnosis.evidence import LEAST_GAIN, LEVEL, Evidence
from chaosep.diagnosis.ranges import Ranged

_HEADLINES = {
    "chaotic": "Chaotic: the record follows a rule, and nearby states part at an exponential rate.",
    "regular": "Regular: a cycle or a torus, perhaps with noise. Nearby states do not part.",
    "noise": "Noise: there is no sign of a rule in few dimensions. Chaos in many looks the same.",
    "undecided": "Undecided: the record has nonlinear structure, but does not show chaos. "
    "A longer or cleaner one may.",
}


def explained(evidence: Evidence, exponent: Ranged, dimension: Ranged, unit: str) -> list[str]:
    """The verdict, its reasons and the estimates."""
    lines = [_HEADLINES[evidence.verdict], *(f"- {each}" for each in _reasons(evidence))]
    if evidence.verdict == "chaotic":
        lines.append(f"Largest Lyapunov exponent: {exponent} per {unit}.")
    if math.isfinite(dimension.value):
        lines.append(f"Correlation dimension: {dimension}.")
    elif evidence.verdict in ("chaotic", "regular"):
        lines.append("Correlation dimension: none, since the correlation sum has no scaling range.")
    return lines


def _reasons(evidence: Evidence) -> list[str]:
    if evidence.verdict == "regular":
        return [
            *["Close neighbours stay close for as long as they are followed."]
            * evidence.stays_close,
            *["It is as like itself after a long time as after a few periods."] * evidence.repeats,
        ]
    reasons = [_forecasts(evidence)]
    if evidence.verdict == "noise":
        return reasons
    factor = math.exp(evidence.divergence.rise)
    if not evidence.diverges:
        return [*reasons, "There is no range in which neighbours part at a steady rate."]
    reasons.append(f"Neighbours part by a factor of {factor:.1f} before the distance saturates.")
    if evidence.verdict == "chaotic":
        reasons.append("Independent sets of neighbours agree on the direction in which they part.")
    elif not evidence.agrees:
        reasons.append("But independent sets of them disagree on the direction, as chance would.")
    elif not evidence.has_attractor:
        reasons.append("But forecasts fail within two periods, and there is no fractal dimension.")
    return reasons


def _forecasts(evidence: Evidence) -> str:
    gain, p = evidence.gain, evidence.p_value
    if p >= LEVEL:
        return f"Neighbours forecast it no better than noise with its spectrum (p = {p:.2g})."
    words = f"Neighbours forecast it {gain:.1f} dB better than a linear rule"
    if gain < LEAST_GAIN:
        return f"{words} (p = {p:.2g}), but distorted noise can too; chaos needs {LEAST_GAIN:g} dB."
    return f"{words}, which no surrogate matches (p = {p:.2g})."
