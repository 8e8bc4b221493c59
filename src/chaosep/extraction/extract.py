"""Blind extraction of deterministic sources."""

from dataclasses import dataclass

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.decomposition.samples import Samples
from chaosep.decomposition.whitening import peak_signs, whitening
from chaosep.errors import InputError
from chaosep.extraction.description import summary, traits
from chaosep.extraction.neighbours import Candidate, assess, find_sources
from chaosep.extraction.options import FEWEST_SAMPLES, MOST_CHANNELS, ExtractOptions
from chaosep.extraction.search import search, search_frame
from chaosep.extraction.significance import matching_rank, p_value
from chaosep.intake.series import complete, time_first
from chaosep.labelled import Data, described
from chaosep.parameters import takes
from chaosep.provenance import provenance

_SAMPLES_PER_CHANNEL = 20
_RUNNERS_UP = 3


@dataclass(frozen=True)
class _Found:
    white: Array
    sources: list[Candidate]
    others: list[Candidate]
    unmixing: Array
    threshold: float | None = None


@takes(ExtractOptions)
def extract(mixtures: Data, options: ExtractOptions) -> xr.Dataset:
    """Find the most deterministic linear combinations of the mixtures, best first.

    Returns `sources`, `basis`, `unmixing` and `mean`, and for each component its `p_value` against
    linear noise, its forecast `gain`, `period` and `kurtosis`. The attribute `summary` gives the
    verdict in words, with the runners-up.
    """
    data = time_first(mixtures)
    _check(data)
    data = complete(data)
    samples = Samples(data)
    found = _find(samples, options)
    sources = samples.centred @ found.unmixing.T
    basis = np.linalg.lstsq(sources, samples.centred)[0]
    signs = peak_signs(basis)[:, None]
    used = options.model_dump() | {"threshold": found.threshold}
    attrs = provenance("extract", used, options.seed)
    result = samples.decomposition(signs * found.unmixing, signs * basis, attrs)

    p_values = _p_values(samples, sources, options) if options.test else np.full(len(basis), np.nan)
    result = result.assign(
        {"p_value": described("component", p_values, "p-value against linear noise")}
        | traits(found.white, found.sources, "component")
        | traits(found.white, found.others[:_RUNNERS_UP], "runner_up", "runner_up_")
    )
    return result.assign_attrs(summary=summary(result))


def _check(data: xr.DataArray) -> None:
    channels = data.size // len(data)
    if channels < 2:
        raise InputError("extraction needs at least two channels, as an array of (time, channel)")
    needed = max(FEWEST_SAMPLES, _SAMPLES_PER_CHANNEL * channels)
    if len(data) < needed:
        raise InputError(
            f"{len(data):,} samples are too few for {channels:,} channels, which need {needed:,}; "
            "time must be the first dimension"
        )
    if channels > MOST_CHANNELS:
        raise InputError(f"{channels} channels exceed the limit of {MOST_CHANNELS}; use pca first")


def _find(samples: Samples, options: ExtractOptions) -> _Found:
    frame = whitening(samples)
    rank = len(frame.basis)
    if rank < 2:
        raise InputError("extraction needs two channels that vary and differ by more than a factor")
    if options.components > rank:
        raise InputError(f"components={options.components} exceeds the rank of the data, {rank}")
    white = samples.centred @ frame.unmixing.T
    if options.method == "neighbours":
        sources, others = find_sources(white, options.components)
        unmixing = np.array([each.direction for each in sources]) @ frame.unmixing
        return _Found(white, sources, others, unmixing)
    unmixing, threshold = search(search_frame(samples, options), samples.centred, options)
    directions = unmixing @ frame.basis.T
    sources = [assess(white, each / np.linalg.norm(each)) for each in directions]
    return _Found(white, sources, [], unmixing, threshold)


def _p_values(samples: Samples, sources: Array, options: ExtractOptions) -> list[float]:
    half = len(sources) // 2
    try:
        rehearsal = _find(Samples(samples.centred[:half]), options)
    except InputError:  # what the first half cannot show, the second cannot confirm
        return [1.0] * sources.shape[1]
    outputs = samples.centred @ rehearsal.unmixing.T
    ranks = (matching_rank(source, outputs) for source in sources.T)
    return [
        p_value(outputs[half:, rank - 1], rehearsal.sources[rank - 1].embedding, rank, options.seed)
        if rank
        else 1.0
        for rank in ranks
    ]
