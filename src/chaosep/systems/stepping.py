"""The compiled time steppers that all systems share."""

import functools
import math
from typing import Any

import numba
import numpy as np
from numba import types

from chaosep.arrays import Array
from chaosep.systems.base import Equation, Scheme

_VECTOR = types.float64[::1]
_EQUATION = types.void(_VECTOR, _VECTOR, _VECTOR)
# Equations arrive as function pointers, so that one cached stepper serves them all.
_COMMON = (types.FunctionType(_EQUATION), _VECTOR, _VECTOR, types.float64[:, ::1], types.int64)
_FUSED = {"contract"}  # full fastmath would hide the NaNs that reveal a blow-up
_MOST_HALVINGS, _MOST_SLOWDOWN = 24, 2000  # beyond these, the solution is running away


def advance(scheme: Scheme, state: Array, interval: float, count: int) -> Array:
    """Move `state` on by `count` intervals in place, and return it after each one.

    Fewer rows come back if the state blows up.
    """
    states = np.empty((count, state.size))
    equation, constants = _compiled(scheme.equation, scheme.step is None), scheme.constants
    steps = math.ceil(interval / (scheme.step or 1) * (1 - 1e-12))
    if callable(constants):
        done = _iterate(equation, constants(interval / steps), state, states, steps)
    elif scheme.step is None:
        done = _iterate(equation, constants, state, states, steps)
    else:
        done = _runge_kutta(equation, constants, state, states, steps, interval, scheme.tolerance)
    return states[:done]


@functools.cache
def _compiled(equation: Equation, is_map: bool) -> Any:
    # A user's equation may lie in no file, or use constants that the cache would not watch.
    is_ours = str(equation.__module__).startswith("chaosep.")
    # Maps round as written, so that their orbits are the same on every processor.
    return numba.cfunc(_EQUATION, cache=is_ours, fastmath=set() if is_map else _FUSED)(equation)


@numba.njit(types.int64(*_COMMON), cache=True, nogil=True)
def _iterate(equation: Equation, constants: Array, state: Array, states: Array, steps: int) -> int:
    following = np.empty_like(state)
    for sample in range(len(states)):
        for _ in range(steps):
            equation(state, constants, following)
            for i in range(state.size):
                state[i] = following[i]
        for i in range(state.size):
            if not math.isfinite(state[i]):
                return sample
            states[sample, i] = state[i]
    return len(states)


@numba.njit(
    types.int64(*_COMMON, types.float64, types.float64), cache=True, nogil=True, fastmath=_FUSED
)
def _runge_kutta(
    equation: Equation,
    constants: Array,
    state: Array,
    states: Array,
    usual_steps: int,
    interval: float,
    tolerance: float,
) -> int:
    """Classical fourth-order steps, halved where they are too coarse and doubled again after.

    The last slope of a step and the first of the next differ by six times a third-order estimate
    of the error per unit time, so the check needs no evaluation of its own.
    """
    size = state.size
    first, middle, last, trial = np.empty(size), np.empty(size), np.empty(size), np.empty(size)
    equation(state, constants, first)
    for sample in range(len(states)):
        step, left, halvings, tries = interval / usual_steps, usual_steps, 0, 0
        while left:
            for i in range(size):
                trial[i] = state[i] + 0.5 * step * first[i]
            equation(trial, constants, middle)
            for i in range(size):
                trial[i] = state[i] + 0.5 * step * middle[i]
            equation(trial, constants, last)
            for i in range(size):
                middle[i] += last[i]
                trial[i] = state[i] + step * last[i]
            equation(trial, constants, last)
            for i in range(size):
                trial[i] = state[i] + step / 6 * (first[i] + 2 * middle[i] + last[i])
            equation(trial, constants, middle)

            accurate = ample = True
            for i in range(size):
                error, allowed = abs(last[i] - middle[i]), 6 * tolerance * (1 + abs(state[i]))
                accurate &= error < allowed
                ample &= 16 * error < allowed
            if accurate:
                for i in range(size):
                    state[i], first[i] = trial[i], middle[i]
                left -= 1
                if halvings and ample and left % 2 == 0:
                    step, left, halvings = 2 * step, left // 2, halvings - 1
            else:
                step, left, halvings = step / 2, 2 * left, halvings + 1
            tries += 1
            if halvings > _MOST_HALVINGS or tries > _MOST_SLOWDOWN * usual_steps:
                return sample
        for i in range(size):
            states[sample, i] = state[i]
    return len(states)
