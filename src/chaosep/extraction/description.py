"""An extraction in numbers and words."""

import json
import math

import numpy as np
import scipy
import xarray as xr

from chaosep.arrays import Array
from chaosep.extraction.finding import RUNNERS_UP, Findings, Source
from chaosep.extraction.significance import LEAST_GAIN, LEVEL
from chaosep.labelled import described
from chaosep.stats.correlations import autocorrelation_of

_SAME_PERIOD = 0.05
_COLUMNS = ("gain", "period", "kurtosis", "embedding", "delay")


def period(series: Array) -> float:
    """The lag in samples of the first clear repeat, or NaN if the series has none."""
    correlation = autocorrelation_of(series)[: len(series) // 3]
    peaks = scipy.signal.find_peaks(correlation, height=0.1, prominence=0.1)[0]
    if not len(peaks):
        return np.nan
    return float(peaks[np.argmax(correlation[peaks] >= 0.7 * correlation[peaks].max())])


def verdict(source: Source) -> str:
    if math.isnan(source.p_value):
        return "untested"
    if source.is_found:
        return "found"
    return "unconfirmed" if source.candidate.gain >= LEAST_GAIN else "nothing"


def description(found: Findings) -> dict[str, xr.Variable]:
    sources = found.sources
    chances = [each.p_value for each in sources]
    return {
        "verdict": described("component", list(map(verdict, sources)), "verdict"),
        "p_value": described("component", chances, "p-value against linear noise"),
        **_traits(sources, "component", ""),
        **_traits(_most_varied(found), "runner_up", "runner_up_"),
    }


def _traits(sources: list[Source], dim: str, prefix: str) -> dict[str, xr.Variable]:
    outputs, candidates = [each.output for each in sources], [each.candidate for each in sources]
    columns = {
        "gain": ([each.gain for each in candidates], "gain over a linear forecast (dB)"),
        "period": ([period(each) for each in outputs], "period, in samples"),
        "kurtosis": ([scipy.stats.kurtosis(each) for each in outputs], "excess kurtosis"),
        "embedding": ([each.embedding.dimension for each in candidates], "embedding dimension"),
        "delay": ([each.embedding.delay for each in candidates], "embedding delay, in samples"),
    }
    return {prefix + name: described(dim, *column) for name, column in columns.items()}


def _most_varied(found: Findings) -> list[Source]:
    """One heart gives several outputs, which must not crowd out another rhythm."""
    seen = [period(each.output) for each in found.sources]
    new, repeated = list[Source](), list[Source]()
    for other in found.others:
        lag = period(other.output)
        is_repeat = any(abs(lag / each - 1) < _SAME_PERIOD for each in seen)
        (repeated if is_repeat or other.candidate.gain < LEAST_GAIN else new).append(other)
        seen.append(lag)
    return sorted((new + repeated)[:RUNNERS_UP], key=lambda each: -each.candidate.gain)


def summary(result: xr.Dataset, found: Findings) -> str:
    """A verdict, a line for each source and runner-up, and what was done or could be."""
    lines = [
        _headline(result["verdict"].values.tolist()),
        f"{'':<12}{'p':>6}{'gain/dB':>9}{'period':>8}{'kurtosis':>10}{'embedding':>11}{'delay':>7}",
    ]
    for dim, prefix in ("component", ""), ("runner_up", "runner_up_"):
        for k in range(result.sizes[dim]):
            gain, lag, kurtosis, embedding, delay = (result[prefix + n].values[k] for n in _COLUMNS)
            name, p = (
                ("runner-up", "") if prefix else (f"source {k}", f"{result['p_value'][k]:.2f}")
            )
            lag = "none" if np.isnan(lag) else f"{lag:.0f}"
            lines.append(
                f"{name:<12}{p:>6}{gain:>9.1f}{lag:>8}{kurtosis:>10.2f}{embedding:>11}{delay:>7}"
            )
    return "\n".join([*lines, "Periods and delays count samples.", *_remarks(result, found)])


def _headline(verdicts: list[str]) -> str:
    if "untested" in verdicts:
        return "The sources were not tested."
    doubtful = ", ".join(str(k) for k, each in enumerate(verdicts) if each == "unconfirmed")
    doubt = (
        f"source {doubtful} looks deterministic, but a fit to the first half of the record was not "
        "confirmed on the second."
    )
    if count := verdicts.count("found"):
        words = f"Found {count} source{'s' * (count > 1)} with nonlinear determinism (p < {LEVEL})."
        return words + f" Also, {doubt}" * bool(doubtful)
    if doubtful:
        return f"Not confirmed: {doubt}"
    return f"Nothing was found: no output is more deterministic than linear noise (p ≥ {LEVEL})."


def _remarks(result: xr.Dataset, found: Findings) -> list[str]:
    cleaning, remarks = found.cleaning, []
    if cleaning.missing.any():
        remarks.append(f"Skipped {cleaning.missing.mean():.1%} of the samples, which have gaps.")
    if cleaning.set_aside.any():
        count = scipy.ndimage.label(cleaning.set_aside)[1]
        remarks.append(
            f"Set aside {count} spikes or bursts, {cleaning.set_aside.mean():.1%} of the samples. "
            "Where they disturb a source, it is filled in."
        )
    if cleaning.drift_period:
        remarks.append(
            f"The channels drift, so the search ignored periods over {cleaning.drift_period:.0f} "
            "samples, and the drift was taken off the sources."
        )
    if "tap" in result.dims:
        remarks.append(f"The sources are filtered copies, from {result.sizes['tap']} taps.")
    elif json.loads(result.attrs["parameters"])["extract"]["taps"] == "auto":
        remarks.append("More taps did no better than one.")
    if found.wants_taps:
        remarks.append("More taps may cancel more interference; set taps to auto.")
    if found.may_have_more and (result["runner_up_gain"] >= LEAST_GAIN).any():
        remarks.append("A runner-up may be a further source; set components to auto to test it.")
    return remarks
