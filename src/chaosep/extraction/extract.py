"""Blind extraction of deterministic sources."""

from dataclasses import replace

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.decomposition.filters import filtered
from chaosep.decomposition.options import FieldOptions
from chaosep.decomposition.samples import Samples
from chaosep.decomposition.whitening import peak_signs, whitening
from chaosep.errors import InputError
from chaosep.extraction.denoising.cleaning import denoise
from chaosep.extraction.description import description, summary
from chaosep.extraction.dirt import Cleaning, across_bursts, drift_in, no_cleaning
from chaosep.extraction.finding import Findings, find
from chaosep.extraction.options import (
    FEWEST_SAMPLES,
    MOST_CHANNELS,
    SAMPLES_PER_WEIGHT,
    ExtractOptions,
)
from chaosep.intake.series import complete, time_first
from chaosep.labelled import Data, described
from chaosep.parameters import takes
from chaosep.provenance import provenance


@takes(ExtractOptions)
def extract(mixtures: Data, options: ExtractOptions) -> xr.Dataset:
    """Find the most deterministic linear combinations of the mixtures, best first.

    Returns `sources`, `basis`, `unmixing` and `mean`, and for each component its `verdict`, its
    `p_value` against linear noise, its forecast `gain`, `period` and `kurtosis`. With several taps,
    `unmixing` has a dimension `tap`. The attribute `summary` gives the verdict in words, with what
    was set aside and the runners-up.
    """
    data = time_first(mixtures)
    _check(data.size // len(data), len(data), options)
    data = complete(data, options.gaps)
    samples = Samples(data, FieldOptions(gaps=options.gaps, area_weights=False))
    _check(samples.centred.shape[1], len(samples.centred), options)
    whole = np.ones(len(data), bool) if samples.kept is None else samples.kept
    values = np.zeros((len(data), samples.centred.shape[1]))
    values[whole] = _above_rounding(samples)

    found = find(values, ~whole, options)
    used = options.model_dump() | {"threshold": found.threshold}
    result = _decomposition(samples, values, found, provenance("extract", used, options.seed))
    result = result.assign(description(found))
    result.attrs["summary"] = summary(result, found)
    return _denoised(result) if options.denoise else result


def _check(channels: int, samples: int, options: ExtractOptions) -> None:
    if channels < 2:
        raise InputError("extraction needs at least two channels, as an array of (time, channel)")
    taps = 1 if options.taps == "auto" else options.taps
    weights = f"{channels:,} channels" + f" with {taps} taps" * (taps > 1)
    needed = max(FEWEST_SAMPLES, SAMPLES_PER_WEIGHT * channels * taps)
    if samples < needed:
        raise InputError(
            f"{samples:,} samples are too few for {weights}, which need {needed:,}; "
            + ("give fewer taps" if taps > 1 else "time must be the first dimension")
        )
    if channels * taps > MOST_CHANNELS:
        raise InputError(f"{weights} exceed the limit of {MOST_CHANNELS}; use pca first")


def _above_rounding(samples: Samples) -> Array:
    """Channels that depend on others to within the input's precision then do so exactly."""
    frame = whitening(samples)
    return samples.centred if frame.is_square else samples.centred @ frame.unmixing.T @ frame.basis


def _decomposition(
    samples: Samples, values: Array, found: Findings, attrs: dict[str, object]
) -> xr.Dataset:
    cleaning, whole = found.cleaning, ~found.cleaning.missing
    taps = max(len(each.weights) for each in found.sources)
    weights = np.array(
        [np.pad(each.weights, ((0, taps - len(each.weights)), (0, 0))) for each in found.sources]
    )
    calm = replace(cleaning, drift_period=None).applied(values)
    outputs = filtered(calm, weights)
    sources = _without_drift(outputs, cleaning)
    if cleaning.set_aside.any():
        plain = filtered(no_cleaning(cleaning.missing).applied(values), weights)
        sources = across_bursts(sources, plain - outputs, cleaning)
    sources = sources[whole]
    basis = np.linalg.lstsq(sources, calm[whole])[0]
    factors = peak_signs(basis) / (sources.std(axis=0) if found.threshold is None else 1)
    weights, basis = weights * factors[:, None, None], basis / factors[:, None]

    result = samples.decomposition(weights[:, 0], basis, attrs, sources=sources * factors)
    time, *space = samples.field.dims
    if taps > 1:
        unmixing = samples.on_grid(weights * samples.scale)
        result["unmixing"] = described(["component", "tap", *space], unmixing, "unmixing filters")
        result.coords["tap"] = described("tap", np.arange(taps), "delay, in samples")
    result["set_aside"] = described([time], cleaning.set_aside, "taken for a spike or a burst")
    period = cleaning.drift_period or np.nan
    result["drift_period"] = described(
        (), period, "period beyond which drift was filtered, in samples"
    )
    return result


def _denoised(result: xr.Dataset) -> xr.Dataset:
    cleaned = denoise(result["sources"].assign_attrs(reading="checked"), gaps="skip")
    result["sources"].values = cleaned.values
    return result.assign_attrs(summary=f"{result.attrs['summary']}\n{cleaned.attrs['summary']}")


def _without_drift(outputs: Array, cleaning: Cleaning) -> Array:
    if not cleaning.drift_period:
        return outputs
    return outputs - np.transpose([drift_in(each, cleaning.drift_period) for each in outputs.T])
