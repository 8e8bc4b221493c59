"""The compiled part of an exponential step: all that lies between two calls of `nonlinear`."""

import math
from typing import Any

import numba
import numpy as np
import rocket_fft
from numba.extending import overload, register_jitable

from chaosep.arrays import Array
from chaosep.systems.compiling import FUSED

# The rows of `work`, each (variable, wave): the state, a stage's state, and the stages' slopes.
STATE, TRIAL, SLOPES = 0, 1, 2
ROWS = SLOPES + 4
NONE = -1
_FAINT = 1e-6  # of the whole state; smaller parts of it need no accuracy of their own


def _transform(source: Array, target: Array, axes: Array, is_forward: bool, factor: float) -> None:
    """A Fourier transform between real or complex arrays. It exists only in compiled code."""


@overload(_transform)
def _typed_transform(source, target, axes, is_forward, factor):  # type: ignore[no-untyped-def]
    is_complex = [isinstance(each.dtype, numba.types.Complex) for each in (source, target)]
    kind = (
        rocket_fft.c2c if all(is_complex) else rocket_fft.c2r if is_complex[0] else rocket_fft.r2c
    )
    return lambda source, target, axes, is_forward, factor: kind(
        source, target, axes, is_forward, factor, 1
    )


@numba.njit(cache=True, nogil=True)
def filtered(values: Array, symbol: Array, axes: Array) -> Array:
    """`values` (row, y, x), with each wave multiplied by its entry of `symbol`."""
    spectrum = np.empty((len(values), symbol.shape[0], symbol.shape[1]), np.complex128)
    _transform(values, spectrum, axes, True, len(values) / values.size)
    for row in range(len(values)):
        for y in range(symbol.shape[0]):
            for x in range(symbol.shape[1]):
                spectrum[row, y, x] *= symbol[y, x]
    result = np.empty_like(values)
    _transform(spectrum, result, axes, False, 1.0)
    return result


@register_jitable(fastmath=FUSED)
def _power(value: Any) -> float:
    return value.real * value.real + value.imag * value.imag


@numba.njit(cache=True, nogil=True, fastmath={"contract", "reassoc"})
def relative(change: Array, weights: Array, state: Array, mean: int, swing: float) -> float:
    """The weighted size of a change (variable, wave), relative to the state; the largest of all.

    A variable's pattern is measured apart from its `mean`, so that a faint one is followed too. For
    the same reason, a mean counts as no larger than the `swing`.
    """
    whole = 1e-290
    for variable in range(len(state)):
        for k in range(state.shape[1]):
            whole += _power(state[variable, k])
    largest = 0.0
    for variable in range(len(state)):
        pattern, moved = _FAINT**2 * whole, 0.0
        for k in range(state.shape[1]):
            pattern += _power(state[variable, k]) if k != mean else 0.0
        for k in range(change.shape[1]):
            moved += _power(change[variable, k]) * weights[variable, k]
        share = moved / pattern
        if change.shape[1] == state.shape[1]:
            shifted = _power(change[variable, mean]) * weights[variable, mean]
            share = max(moved - shifted, 0.0) / pattern + shifted / (
                pattern + min(_power(state[variable, mean]), swing * swing)
            )
        if not share <= largest:  # which keeps a NaN
            largest = share if largest == largest else largest
    return math.sqrt(largest)


@numba.njit(cache=True, nogil=True)
def step_error(work: Array, weights: Array, mean: int, swing: float) -> float:
    """After a step, from its last slope and the next one's first. It overwrites the former."""
    last = work[SLOPES + 3]
    for v in range(work.shape[1]):
        for k in range(work.shape[2]):
            last[v, k] -= work[SLOPES, v, k]
    return relative(last, weights, work[STATE], mean, swing)


@register_jitable(fastmath=FUSED)
def _combine(stage: int, work: Array, factors: Array) -> None:
    """A stage of Krogstad's fourth-order step. `factors` are those of `exponential._factors`."""
    for v in range(work.shape[1]):
        for k in range(work.shape[2]):
            first = work[SLOPES, v, k]
            if stage == 0:
                value = factors[0, v, k] * work[STATE, v, k] + factors[1, v, k] * first
            elif stage == 1:
                value = work[TRIAL, v, k] + factors[2, v, k] * (work[SLOPES + 1, v, k] - first)
            elif stage == 2:
                value = factors[3, v, k] * work[STATE, v, k] + factors[4, v, k] * first
                value += factors[5, v, k] * (2 * (work[SLOPES + 2, v, k] - first))
            else:
                second, third = work[SLOPES + 1, v, k], work[SLOPES + 2, v, k]
                outer = first + work[SLOPES + 3, v, k]
                value = work[TRIAL, v, k] + factors[5, v, k] * (second + second - outer)
                value += factors[6, v, k] * (outer - second - third)
            work[TRIAL, v, k] = value


@numba.njit(cache=True, nogil=True, fastmath=FUSED)
def between(
    slope: int,
    stage: int,
    factors: Array,
    values: Array,
    spectra: Array,
    work: Array,
    indices: Array,
    symbols: Array,
    sources: Array,
    axes: Array,
) -> None:
    """Take in a slope, make a stage's state, and put it on the grid. Either may be `NONE`.

    The rows of `values` and `spectra` are the nonlinear part of each variable, then the variables
    and their derivatives: those of the variables `sources`, by `symbols`. Stage 3 ends the step,
    and stage 4 shows the state as it is.
    """
    variables, waves = work.shape[1], work.shape[2]
    places, originals, signs = indices[0], indices[1], indices[2]
    flat = spectra.reshape(len(spectra), -1)
    if slope != NONE:
        _transform(values[:variables], spectra[:variables], axes, True, 1 / values[0].size)
        for v in range(variables):
            for k in range(waves):
                work[SLOPES + slope, v, k] = flat[v, np.uint64(places[k])]
    if stage == NONE:
        return
    if stage < 4:
        _combine(stage, work, factors)
    if stage >= 3:
        given = TRIAL if stage == 3 else STATE
        for v in range(variables):
            for k in range(waves):
                original = work[given, v, np.uint64(originals[k])]
                work[STATE, v, k] = complex(original.real, signs[k] * original.imag)
    shown = TRIAL if stage < 3 else STATE
    for v in range(variables):
        for k in range(waves):
            flat[variables + v, np.uint64(places[k])] = work[shown, v, k]
    for row in range(len(sources)):
        for k in range(waves):
            flat[2 * variables + row, np.uint64(places[k])] = (
                symbols[row, k] * work[shown, sources[row], k]
            )
    _transform(spectra[variables:], values[variables:], axes, False, 1.0)
