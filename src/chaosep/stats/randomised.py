"""Surrogate series, which keep the linear properties of the data and nothing else."""

from collections.abc import Iterator

import numpy as np
import scipy
import xarray as xr

from chaosep.errors import InputError
from chaosep.labelled import Array, Data, require_finite, time_first
from chaosep.parameters import takes
from chaosep.provenance import provenance
from chaosep.stats.options import SurrogateOptions

MOST_VALUES = 10**9
_MOST_CUTS, _JOINED_SAMPLES = 500, 4
_MOST_ITERATIONS, _LEAST_GAIN = 200, 1e-3


@takes(SurrogateOptions)
def surrogates(data: Data, options: SurrogateOptions) -> xr.DataArray:
    """Surrogates along a last dimension `surrogate`. Several channels keep their correlations.

    With matched ends they are shorter than the data; their time coordinate says which part it is.
    """
    series = trimmed(time_first(data), options)
    if series.size * options.count > MOST_VALUES:
        raise InputError(
            f"the surrogates exceed the limit of {MOST_VALUES:.0e} values; lower count"
        )
    values = np.stack(list(draw(series.values, options)), axis=-1)
    attrs = {
        "long_name": "surrogate",
        **provenance("surrogates", options.model_dump(), options.seed),
    }
    return xr.DataArray(values, series.coords, [*series.dims, "surrogate"], attrs=attrs)


def trimmed(series: xr.DataArray, options: SurrogateOptions) -> xr.DataArray:
    """The part of the series that the surrogates imitate, with its time coordinate."""
    require_finite(series)
    time = series.dims[0]
    series = series.assign_coords({time: series[time]})
    if not options.match_ends or options.kind == "shuffle":
        return series
    return series[matching_ends(series.values.reshape(len(series), -1))]


def matching_ends(values: Array) -> slice:
    """The stretch that would best run on into its own start, as a Fourier series assumes."""
    count = len(values)
    reach = count // 10 - _JOINED_SAMPLES
    if reach < 1:
        return slice(0, count)
    scaled = values / (values.std(axis=0) + np.finfo(float).tiny)
    starts = np.unique(np.linspace(0, reach, _MOST_CUTS).astype(int))
    ends = count - _JOINED_SAMPLES - starts
    heads, tails = (
        scaled[cuts[:, None] + np.arange(_JOINED_SAMPLES)].reshape(len(cuts), -1)
        for cuts in (starts, ends)
    )
    mismatch = scipy.spatial.distance.cdist(heads, tails)
    head, tail = np.unravel_index(mismatch.argmin(), mismatch.shape)
    return slice(int(starts[head]), int(ends[tail]))


def draw(values: Array, options: SurrogateOptions) -> Iterator[Array]:
    """Yield the surrogates of an array with time first, one at a time."""
    generator = np.random.default_rng(options.seed)
    rows = np.ascontiguousarray(values.reshape(len(values), -1).T, float)
    for _ in range(options.count):
        if options.kind == "shuffle":
            result = generator.permutation(rows, axis=1)
        elif options.kind == "phase":
            result = random_phases(rows, generator)
        else:
            result = _iaaft(rows, generator.permutation(rows, axis=1))
        yield result.T.reshape(values.shape)


def random_phases(rows: Array, generator: np.random.Generator) -> Array:
    """Turn each frequency by a random angle, the same in all rows."""
    modes = scipy.fft.rfft(rows)
    turns = np.exp(2j * np.pi * generator.random(modes.shape[-1]))
    turns[0] = 1
    if rows.shape[-1] % 2 == 0:
        turns[-1] = np.sign(turns[-1].real)
    return scipy.fft.irfft(modes * turns, rows.shape[-1])


def _iaaft(rows: Array, trial: Array) -> Array:
    """Impose the spectrum and the values in turn, until the spectrum stops getting closer."""
    target, ordered = scipy.fft.rfft(rows), np.sort(rows)
    weights = np.conj(target) / (rows.var(axis=1, keepdims=True) + np.finfo(float).tiny)
    error = np.inf
    for _ in range(_MOST_ITERATIONS):
        modes = scipy.fft.rfft(trial)
        overlap = (modes * weights).sum(axis=0)
        size = np.abs(overlap)
        turns = np.divide(overlap, size, out=np.ones_like(overlap), where=size > 0)
        adjusted = target * turns
        error, before = float(np.linalg.norm(adjusted - modes)), error
        if error >= (1 - _LEAST_GAIN) * before:
            break
        np.put_along_axis(trial, np.argsort(scipy.fft.irfft(adjusted, rows.shape[1])), ordered, 1)
    return trial
