"""Does a component come back when the start or the data changes?"""

import numpy as np
import scipy
import xarray as xr

from chaosep.arrays import Array
from chaosep.decomposition.gaussianity import non_gaussian
from chaosep.decomposition.options import SolverOptions, StabilityOptions
from chaosep.decomposition.solving import random_rotation, rewhitened, solve, sources_of
from chaosep.errors import InputError
from chaosep.labelled import described
from chaosep.parameters import takes
from chaosep.provenance import provenance
from chaosep.stats.correlations import autocorrelation_of, correlation_time
from chaosep.stats.randomised import random_phases

_SOLVER = SolverOptions(tol=1e-3, steps=300)
_FEWEST_BLOCKS = 10


@takes(StabilityOptions)
def stability(result: xr.Dataset, options: StabilityOptions) -> xr.Dataset:
    """How well each component of an ICA is found again, as a mean correlation from 0 to 1.

    Returns `restarts` (random starts on the same data) and `stability` (random starts on blocks
    resampled in time), each with the level that 95% of the components of Gaussian data of this
    size and memory stay below. `stable` says where the stability is above its level and the
    source is `non_gaussian`: beside real components, Gaussian directions have little room to move.
    """
    sources = sources_of(result, "stability")
    generator = np.random.default_rng(options.seed)
    block = options.block or _block_length(sources)
    if 2 * block > len(sources):
        raise InputError(f"block={block} is more than half of the {len(sources)} samples")
    found = _indices(sources, options.runs, block, generator)

    nulls = []
    for _ in range(options.nulls):
        drawn = np.transpose([_gaussian_like(each, generator) for each in sources.T])
        gaussian, _ = rewhitened(drawn)
        start = random_rotation(gaussian.shape[1], gaussian.dtype, generator)
        own = gaussian @ solve(gaussian, start, _SOLVER)[0].unmixing.T
        nulls.append(_indices(own, options.runs, block, generator))
    levels = np.quantile(np.concatenate(nulls, axis=1), 0.95, axis=1)

    is_real = non_gaussian(sources)
    is_stable = is_real & (found[1] > levels[1])
    variables = {
        "restarts": described("component", found[0], "mean correlation after a random start"),
        "stability": described("component", found[1], "mean correlation after block resampling"),
        "gaussian_restarts": described((), levels[0], "95% level of restarts for Gaussian data"),
        "gaussian_stability": described((), levels[1], "95% level of stability for Gaussian data"),
        "non_gaussian": described("component", is_real, "further from Gaussian than by chance"),
        "stable": described(
            "component", is_stable, "non-Gaussian, and more stable than Gaussian data"
        ),
    }
    attrs = provenance("stability", options.model_dump() | {"block": block}, options.seed)
    return xr.Dataset(variables, {"component": result["component"].variable}, attrs)


def _indices(sources: Array, runs: int, block: int, generator: np.random.Generator) -> Array:
    """Mean correlations (restarts or resamples, component) of the sources with their matches."""
    count, size = sources.shape
    scaled = sources / sources.std(axis=0)
    covariance = scaled.T @ scaled.conj() / count
    totals = np.zeros((2, size))
    for resampled, _ in np.ndindex(2, runs):
        starts = generator.integers(count, size=-(-count // block))
        rows = (starts[:, None] + np.arange(block)).ravel()[:count] % count
        white, whitening = rewhitened(scaled[rows] if resampled else scaled)
        start = random_rotation(size, sources.dtype, generator)
        unmixing = solve(white, start, _SOLVER)[0].unmixing @ whitening
        overlaps = unmixing @ covariance
        deviations = np.sqrt(np.sum(overlaps * unmixing.conj(), axis=1).real)
        correlations = (np.abs(overlaps) / deviations[:, None]).T
        totals[resampled] += correlations[scipy.optimize.linear_sum_assignment(-correlations)]
    return totals / runs


def _gaussian_like(source: Array, generator: np.random.Generator) -> Array:
    """Gaussian noise with about the source's spectrum. Its own phases make it independent."""
    draws = [random_phases(source.real, generator) for _ in range(1 + np.iscomplexobj(source))]
    return draws[0] + 1j * draws[1] if len(draws) == 2 else draws[0]


def _block_length(sources: Array) -> int:
    """Three correlation times of the typical source, within a tenth of the record."""
    typical = np.median(autocorrelation_of(sources.real), axis=1)
    return min(3 * correlation_time(typical), max(len(sources) // _FEWEST_BLOCKS, 1))
