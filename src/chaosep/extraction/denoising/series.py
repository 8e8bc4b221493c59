"""Cleaning one plain series: what to try, at which pace, and whether to keep the outcome."""

import itertools
from dataclasses import dataclass
from typing import Literal

import numpy as np

from chaosep.arrays import Array
from chaosep.diagnosis.record import typical_period
from chaosep.extraction.denoising.evidence import least_skill, skill
from chaosep.extraction.denoising.linear import resampled, stands_on_floor, without_floor
from chaosep.extraction.denoising.smoothing import smoothed, window_size
from chaosep.extraction.denoising.windows import whole_starts
from chaosep.intake.bridging import in_runs_up_to
from chaosep.work import Work

Method = Literal["attractor", "linear", "none"]

FEWEST_SAMPLES = 256
_FEWEST_PERIODS = 20
_MAP_PERIOD, _FINEST, _THINNED = 2.0, 36, 25  # samples in a period
_BRIDGED = 0.15  # periods: a shorter gap is filled, and counts as whole
_BLOCK = 20_000  # samples after thinning; the search within a block takes the square of its length
_FAINT, _ABOVE_FLOOR = 3e-3, 1.6  # a share of the variance, and a ratio of powers
_SILENT = Work()


@dataclass(frozen=True)
class Cleaned:
    """`removed` is the power that was taken off, as a share of the series' variance."""

    values: Array
    method: Method
    removed: float = 0.0


def clean_series(values: Array, work: Work = _SILENT) -> Cleaned:
    """`denoise` for one plain series, in which NaN marks a gap. Reports a total of 1 to `work`."""
    values = np.asarray(values, float)
    known = np.isfinite(values)
    if known.sum() < FEWEST_SAMPLES or values[known].min() == values[known].max():
        return Cleaned(values.copy(), "none")
    size = np.abs(values[known]).max()  # squares of the values themselves might overflow
    series = np.interp(np.arange(len(values)), np.flatnonzero(known), values[known] / size)
    spread = series[known].std()
    series = (series - series[known].mean()) / spread

    method: Method = "attractor"
    linear = without_floor(series)
    estimate = _by_attractor(series, linear, known, work)
    if estimate is None or _takes_signal(series, estimate, linear):
        if not stands_on_floor(series):
            return Cleaned(values.copy(), "none")
        estimate, method = linear, "linear"
    removed = series - estimate
    removed -= removed[known].mean()
    return Cleaned(values - size * spread * removed, method, float(removed[known].var()))


def _takes_signal(series: Array, estimate: Array, linear: Array) -> bool:
    """Whether what was removed is faint, and yet well above a floor of white noise.

    Sparse neighbours then err by more than the noise, and their error was taken for it.
    """
    removed, floor = np.var(series - estimate), np.var(series - linear)
    return bool(_ABOVE_FLOOR * floor < removed < _FAINT and stands_on_floor(series))


def _by_attractor(series: Array, linear: Array, known: Array, work: Work) -> Array | None:
    """None if the series shows no attractor."""
    period = max(typical_period((linear if linear.any() else series)[:, None]), _MAP_PERIOD)
    size = len(series) if period <= _FINEST else round(len(series) * _THINNED / period)
    whole = _whole(known, period, size)
    period *= size / len(series)
    if size < _FEWEST_PERIODS * period:
        return None
    estimate = _in_blocks(resampled(series, size), whole, period, work)
    if estimate is None:
        return None
    # What is too fast for the thinned series is left to the linear filter.
    return linear + resampled(estimate - resampled(linear, size), len(series))


def _in_blocks(series: Array, whole: Array, period: float, work: Work) -> Array | None:
    """Each block is cleaned with a margin, since the ends of a stretch come out worst."""
    cuts = np.linspace(0, len(series), -(-len(series) // _BLOCK) + 1).astype(int)
    blocks = [slice(first, last) for first, last in itertools.pairwise(cuts)]
    margin = window_size(period)
    joined = series.copy()

    def clean(block: slice, work: Work) -> bool:
        wider = slice(max(block.start - margin, 0), block.stop + margin)
        estimate = _checked(series[wider], whole[wider], period)
        if estimate is not None:
            joined[block] = estimate[block.start - wider.start : block.stop - wider.start]
        work.done(1 / len(blocks))
        return estimate is not None

    were_cleaned = list(work.map(clean, blocks))
    return joined if any(were_cleaned) else None


def _checked(series: Array, whole: Array, period: float) -> Array | None:
    """The smoothed series, if the noisy one bears out an attractor with that much noise."""
    periods = len(whole_starts(whole, window_size(period))) / period
    if periods < _FEWEST_PERIODS or (found := skill(series, whole, period)) < least_skill(periods):
        return None
    estimate = smoothed(series, whole, period)
    noise = max(np.var((series - estimate)[whole]), np.finfo(float).eps)
    decibels = 10 * np.log10(estimate[whole].var() / noise)
    return estimate if found >= least_skill(periods, decibels) else None


def _whole(known: Array, period: float, size: int) -> Array:
    """Which of `size` evenly spread samples lie in no long gap."""
    whole = known | in_runs_up_to(~known, _BRIDGED * period)
    return whole[((np.arange(size) + 0.5) * len(known) / size).astype(int)]
