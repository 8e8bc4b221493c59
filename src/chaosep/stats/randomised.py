"""Surrogate series that keep the values, the spectrum or the cycle of the data."""

from collections.abc import Iterator

import numpy as np
import scipy
import xarray as xr

from chaosep.arrays import Array
from chaosep.intake.series import complete
from chaosep.scaling import safe_scale
from chaosep.stats.cycles import periodic_part
from chaosep.stats.options import WALKS, SurrogateOptions

_MOST_CUTS, _JOINED_SAMPLES = 500, 4
_MOST_ITERATIONS, _LEAST_GAIN = 200, 1e-3
_BATCH_VALUES, _LARGEST_BATCH = 2**15, 20


def trimmed(series: xr.DataArray, options: SurrogateOptions) -> xr.DataArray:
    """The part of the series that the surrogates imitate, with its time coordinate."""
    series = complete(series)
    time = series.dims[0]
    if time not in series.coords:
        series = series.assign_coords({time: range(len(series))})
    if not options.match_ends or options.kind in ("shuffle", "periodic"):
        return series
    return series[matching_ends(series.values.reshape(len(series), -1))]


def matching_ends(values: Array, quick: bool = False) -> slice:
    """The stretch that would best run on into its own start, as a Fourier series assumes.

    With `quick`, it is the best of those whose length suits the fast Fourier transform.
    """
    count = len(values)
    reach = count // 10 - _JOINED_SAMPLES
    if reach < 1:
        return slice(0, count)
    values = values * safe_scale(values)
    scaled = values / (values.std(axis=0) + np.finfo(float).tiny)
    starts = np.unique(np.linspace(0, reach, _MOST_CUTS).astype(int))
    ends = count - _JOINED_SAMPLES - starts
    heads, tails = (
        scaled[cuts[:, None] + np.arange(_JOINED_SAMPLES)].reshape(len(cuts), -1)
        for cuts in (starts, ends)
    )
    mismatch = scipy.spatial.distance.cdist(heads, tails)
    if quick:
        lengths = ends - starts[:, None]
        suited = [each for each in np.unique(lengths) if scipy.fft.next_fast_len(each) == each]
        mismatch[~np.isin(lengths, suited)] = np.inf
    head, tail = np.unravel_index(mismatch.argmin(), mismatch.shape)
    return slice(int(starts[head]), int(ends[tail]))


def draw(values: Array, options: SurrogateOptions) -> Iterator[Array]:
    """Yield the surrogates of an array with time first. They are made a few at a time."""
    if options.kind in WALKS:
        raise ValueError(f"{options.kind} surrogates come from recurrence.walks.draw_any")
    generator = np.random.default_rng(options.seed)
    rows = np.ascontiguousarray(values.reshape(len(values), -1).T, float)
    rows = rows * (scale := safe_scale(rows))
    cycle = periodic_part(rows) if options.kind == "periodic" else None
    at_once = int(np.clip(_BATCH_VALUES // rows.size, 1, _LARGEST_BATCH))
    for first in range(0, options.count, at_once):
        count = min(at_once, options.count - first)
        if options.kind == "phase":
            batch = random_phases(rows, generator, (count, 1))
        elif cycle is not None:
            batch = cycle + _shuffled(rows - cycle, generator, count)
        else:
            batch = _shuffled(rows, generator, count)
            batch = _iaaft(rows, batch) if options.kind == "iaaft" else batch
        yield from (
            each.T.reshape(values.shape) for each in (batch if scale == 1 else batch / scale)
        )


def _shuffled(rows: Array, generator: np.random.Generator, count: int) -> Array:
    return np.array([rows[:, generator.permutation(rows.shape[1])] for _ in range(count)])


def random_phases(
    rows: Array, generator: np.random.Generator, copies: tuple[int, ...] = ()
) -> Array:
    """Turn each frequency by a random angle, the same in all rows and another in each copy."""
    modes = scipy.fft.rfft(rows)
    slopes = np.tan(np.pi * generator.random((*copies, modes.shape[-1])))
    turns = (1 + 1j * slopes) ** 2 / (1 + slopes**2)  # far quicker than a complex exponential
    turns[..., 0] = 1
    if rows.shape[-1] % 2 == 0:
        turns[..., -1] = np.sign(turns[..., -1].real)
    return scipy.fft.irfft(modes * turns, rows.shape[-1])


def _iaaft(rows: Array, trials: Array) -> Array:
    """Impose the spectrum and the values in turn, until a trial's spectrum stops getting closer."""
    target, ordered = scipy.fft.rfft(rows), np.sort(rows)
    weights = np.conj(target) / np.where(np.ptp(rows, axis=1), rows.var(axis=1), np.inf)[:, None]
    active, errors = np.arange(len(trials)), np.full(len(trials), np.inf)
    for _ in range(_MOST_ITERATIONS):
        modes = scipy.fft.rfft(trials[active])
        overlap = np.einsum("trf,rf->tf", modes, weights)
        overlap[overlap == 0] = 1
        adjusted = target * (overlap * (1 / np.abs(overlap)))[:, None]
        misses = (adjusted - modes).view(float)
        before, errors = errors, np.sqrt(np.einsum("trf,trf->t", misses, misses))
        gains = errors < (1 - _LEAST_GAIN) * before
        active, errors = active[gains], errors[gains]
        if not len(active):
            break
        adjusted[..., 0] = 0  # an offset would use up the digits that tell values apart
        orders = _rough_order(scipy.fft.irfft(adjusted[gains], rows.shape[1]))
        for trial, order in zip(active, orders, strict=True):
            for row, places, sorted_row in zip(trials[trial], order, ordered, strict=True):
                row[places] = sorted_row
    return trials


def _rough_order(values: Array) -> Array:
    """`argsort`, at thrice its speed: the indices replace the last bits of the values."""
    last_bits = 2 ** values.shape[-1].bit_length() - 1
    bits = values.view(np.int64)
    bits &= ~last_bits
    bits |= np.arange(values.shape[-1])
    values.sort()
    return bits & last_bits
