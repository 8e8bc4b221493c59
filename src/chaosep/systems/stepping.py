"""The compiled time steppers that all systems share."""

import functools
import math
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba import types

from chaosep.systems.base import Array, Equation, Scheme

_VECTOR = types.float64[::1]
_EQUATION = types.void(_VECTOR, _VECTOR, _VECTOR)
# Equations arrive as function pointers, so that one cached stepper serves them all.
_COMMON = (types.FunctionType(_EQUATION), _VECTOR, _VECTOR, types.float64[:, ::1], types.int64)
_FUSED = {"contract"}  # full fastmath would hide the NaNs that reveal a blow-up
_MOST_SHORTENING = 4096


def advance(scheme: Scheme, state: Array, interval: float, count: int) -> Array:
    """Move `state` on by `count` intervals in place, and return it after each one.

    Fewer rows come back if the state blows up.
    """
    states = np.empty((count, state.size))
    arguments = (_compiled(scheme.equation, scheme.step is None), scheme.constants, state, states)
    if scheme.step is None:
        return states[: _iterate(*arguments, round(interval))]
    steps = math.ceil(interval / scheme.step * (1 - 1e-12))
    return states[: _runge_kutta(*arguments, steps, interval, scheme.tolerance)]


@functools.cache
def _compiled(equation: Equation, is_map: bool) -> Any:
    has_file = Path(equation.__code__.co_filename).is_file()
    # Maps round as written, so that their orbits are the same on every processor.
    return numba.cfunc(_EQUATION, cache=has_file, fastmath=set() if is_map else _FUSED)(equation)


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
    """Classical fourth-order steps. An interval is redone with more of them if one is too coarse.

    The last slope of a step and the first of the next differ by six times a third-order estimate
    of the error per unit time, so the check needs no evaluation of its own.
    """
    size = state.size
    first, slope, total, trial = np.empty(size), np.empty(size), np.empty(size), np.empty(size)
    for sample in range(len(states)):
        now = states[sample]
        steps, accepted = usual_steps, False
        while not accepted:
            if steps > _MOST_SHORTENING * usual_steps:
                return sample
            step = interval / steps
            for i in range(size):
                now[i] = state[i]
            equation(now, constants, first)
            for _ in range(steps):
                for i in range(size):
                    trial[i] = now[i] + 0.5 * step * first[i]
                equation(trial, constants, total)
                for i in range(size):
                    trial[i] = now[i] + 0.5 * step * total[i]
                equation(trial, constants, slope)
                for i in range(size):
                    total[i] += slope[i]
                    trial[i] = now[i] + step * slope[i]
                equation(trial, constants, slope)
                for i in range(size):
                    now[i] += step / 6 * (first[i] + 2 * total[i] + slope[i])
                equation(now, constants, first)
                accepted = True
                for i in range(size):
                    accepted &= abs(slope[i] - first[i]) < 6 * tolerance * (1 + abs(state[i]))
                if not accepted:
                    break
            steps *= 2
        for i in range(size):
            state[i] = now[i]
    return len(states)
