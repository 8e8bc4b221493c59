"""The series that is most probable under local Gaussian models of its own windows.

A window's neighbours, from other passes of the orbit, give a mean and a covariance: wide along the
attractor and thin across it. All these models and the noise's make one banded system of equations.
Its solution gives better neighbours and a better idea of the noise, and so on for several rounds.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from chaosep.arrays import Array
from chaosep.extraction.denoising.noise import Noise
from chaosep.extraction.denoising.windows import neighbours, states, whole_starts, windows

# Each round's window, in periods, and how far a window's misfit loosens its model. At first the
# misfit is mostly noise; later it marks where the neighbours are too far off to be trusted.
_ROUNDS = ((1.8, 0.05), (1.8, 0.1), (2.6, 0.3), (2.6, 1), (2.6, 1), (3.4, 1), (2.6, 1), (3.4, 1))
_AVERAGED_ROUNDS = 2
_FREEING_FROM = 0.3  # the caution from which a large misfit is taken for signal
_LARGE_MISFIT = 40.0  # its summed squares, where a sample of noise has 1
_LONGEST_WINDOW = max(periods for periods, _ in _ROUNDS)
_AMPLE_PERIODS, _SHORTENING = 400, 0.45  # fewer periods shorten the windows, by this power
_FEWEST_SAMPLES = 8  # in a window: in fewer, neighbours would match the noise as well
_OVERLAP = 5  # windows that cover a sample
_COORDINATES, _NEIGHBOURS = 16, 28
_PASSES_FROM = 100  # periods: fewer cannot give each neighbour a pass of its own
_THICKNESS = 0.015  # the least variance across the attractor, where the noise has 1
_WEIGHT = 0.7  # of all the windows that cover a sample, whose models say much the same
_FLOW_FROM = 5  # samples in a period
_NOISE_MEMORY = 0.5  # periods


@dataclass(frozen=True)
class _Models:
    """Gaussians of the whitened windows at `starts`."""

    starts: Array
    means: Array
    precisions: Array


def smoothed(series: Array, whole: Array, period: float) -> Array:
    """The series has about unit variance, and is bridged wherever it is not `whole`."""
    noise = Noise.first_guess(series, whole, int(_NOISE_MEMORY * period) + 1)
    generator = np.random.default_rng(0)  # the probe only measures the smoother
    shortened = period * min(whole.sum() / period / _AMPLE_PERIODS, 1) ** _SHORTENING
    estimates = [series]
    for periods, caution in _ROUNDS:
        size = window_size(shortened, periods)
        starts, found = _neighbourhoods(estimates[-1], whole, size, period, len(estimates))
        models = _fitted(noise.whitened(estimates[-1]), size, starts, found, caution)
        probe = generator.normal(size=len(series))
        removed, probe_removed = _removed(models, noise.whitened(series), probe)
        estimates.append(series - noise.coloured(removed))
        noise = noise.revised(removed, probe, probe_removed, whole)
    return np.mean(estimates[-_AVERAGED_ROUNDS:], axis=0)


def window_size(period: float, periods: float = _LONGEST_WINDOW) -> int:
    return max(int(periods * period), _FEWEST_SAMPLES)


def _neighbourhoods(
    estimate: Array, whole: Array, size: int, period: float, shift: int
) -> tuple[Array, Array]:
    """Windows that cover all that is whole, and their neighbours. `shift` moves the seams."""
    usable = whole_starts(whole, size)
    is_end = ~(np.isin(usable - 1, usable) & np.isin(usable + 1, usable))
    starts = usable[is_end | ((usable + shift) % _stride(size) == 0)]
    library = usable[usable > _NOISE_MEMORY * period]  # the whitening filter has settled
    passes = period > _FLOW_FROM and len(library) >= _PASSES_FROM * period
    points = states(estimate, size, library, _COORDINATES)
    return starts, neighbours(points, starts, library, size // 2, _NEIGHBOURS, passes)


def _fitted(white: Array, size: int, starts: Array, found: Array, caution: float) -> _Models:
    """`spread` is (window, direction, sample), and its product with itself is the covariance."""
    others = windows(white, size)[found]
    means = others.mean(axis=1, keepdims=True)
    spread = (others - means) / np.sqrt(_NEIGHBOURS)

    offsets = windows(white, size)[starts, None] - means
    weights = np.linalg.solve(_gram(spread, _THICKNESS), spread @ offsets.mT)
    misfits = offsets - weights.mT @ spread
    squares = np.sum(misfits**2, axis=2, keepdims=True)
    thickness = _THICKNESS + caution * squares / size
    if caution >= _FREEING_FROM:
        freed = misfits * np.sqrt(caution * squares / (squares + _LARGE_MISFIT))
        spread = np.concatenate([spread, freed], axis=1)

    # Woodbury's identity, for the inverse of the covariance with the thickness added.
    precisions = np.eye(size) - spread.mT @ (np.linalg.inv(_gram(spread, thickness)) @ spread)
    precisions *= _WEIGHT * _stride(size) / size / thickness
    return _Models(starts, means[:, 0], precisions)


def _gram(spread: Array, thickness: Array | float) -> Array:
    return spread @ spread.mT + thickness * np.eye(spread.shape[1])


def _removed(models: _Models, white: Array, probe: Array) -> Array:
    """What the most probable series lacks of `white`, and the same for the `probe`."""
    size = models.means.shape[1]
    bands = np.zeros((len(white), size))
    bands[:, 0] = 1  # the precision of the whitened noise
    for k in range(size):
        bands[models.starts + k, : size - k] += models.precisions[:, k, k:]
    times = models.starts[:, None] + np.arange(size)
    pulls = np.bincount(
        times.ravel(), (models.precisions @ models.means[..., None]).ravel(), len(white)
    )
    kept = scipy.linalg.solveh_banded(bands.T, np.c_[white + pulls, probe], lower=True)
    return (np.c_[white, probe] - kept).T


def _stride(size: int) -> int:
    return round(size / _OVERLAP)
