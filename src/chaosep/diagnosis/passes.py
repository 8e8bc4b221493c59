"""Kernels that treat an orbit as a curve between its samples."""

import numba
import numpy as np

from chaosep.arrays import Array

_NEWTON_STEPS, _CLOSE_ENOUGH = 4, 0.02  # samples
_kernel = numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


@numba.njit(inline="always")
def _cubic(orbit: Array, time: float, k: int) -> tuple[float, float]:
    """Coordinate `k` and its rate of change, on the cubic through the four nearest samples."""
    j = min(max(int(time), 1), len(orbit) - 3)
    before, here, after, last = orbit[j - 1, k], orbit[j, k], orbit[j + 1, k], orbit[j + 2, k]
    square = (before + after) / 2 - here
    cube = (last - before) / 6 + (here - after) / 2
    line, part = after - here - square - cube, time - j
    return (
        here + part * (line + part * (square + part * cube)),
        line + part * (2 * square + 3 * part * cube),
    )


@_kernel
def offsets(orbit: Array, times: Array, others: Array) -> Array:
    """(time, other, coordinate): the orbit at the fractional times `others`, less at `times`."""
    found = np.empty((*others.shape, orbit.shape[1]))
    for q, time in enumerate(times):
        for n, other in enumerate(others[q]):
            for k in range(orbit.shape[1]):
                found[q, n, k] = _cubic(orbit, min(other, len(orbit) - 1), k)[0] - orbit[time, k]
    return found


@_kernel
def abreast(orbit: Array, times: Array, others: Array, longest_step: float) -> Array:
    """Slide each of `others` along the orbit to its closest approach to the state at its time."""
    found = np.empty_like(others)
    for q, time in enumerate(times):
        for n, other in enumerate(others[q]):
            for _ in range(_NEWTON_STEPS):
                other, lead, speed = min(max(other, 0), len(orbit) - 1), 0.0, 1e-20
                for k in range(orbit.shape[1]):
                    value, rate = _cubic(orbit, other, k)
                    lead += (value - orbit[time, k]) * rate
                    speed += rate * rate
                other -= min(max(lead / speed, -longest_step), longest_step)
                if abs(lead) < _CLOSE_ENOUGH * speed:
                    break
            found[q, n] = max(other, 0)
    return found
