"""The compiled time steppers that all systems share."""

import math

import numba
import numpy as np
from numba import types

from chaosep.arrays import Array
from chaosep.systems.base import Equation, Scheme
from chaosep.systems.compiling import EQUATION, FUSED, VECTOR, compiled

# Equations arrive as function pointers, so that one cached stepper serves them all.
_COMMON = (types.FunctionType(EQUATION), VECTOR, VECTOR, types.float64[:, ::1], types.int64)
_AT_ONCE = 2 * 10**7  # steps of one value, between chances to interrupt
_MOST_HALVINGS, _MOST_SLOWDOWN = 24, 2000  # beyond these, the solution is running away


def advance(scheme: Scheme, state: Array, interval: float, count: int) -> Array:
    """Move `state` on by `count` intervals in place, and return it after each one.

    Fewer rows come back if the state blows up.
    """
    states = np.empty((count, state.size))
    steps = math.ceil(interval / (scheme.step or 1) * (1 - 1e-12))
    most_steps = max(_AT_ONCE // state.size, 1)
    rows = most_steps // steps
    for first in range(0, count, rows or 1):
        part = states[first : first + (rows or 1)]
        if rows:
            done = _take_steps(scheme, state, part, interval, steps)
        else:  # one interval is too long already
            shares = (min(most_steps, steps - taken) for taken in range(0, steps, most_steps))
            done = all(_take_steps(scheme, state, part, interval * n / steps, n) for n in shares)
        if done < len(part):
            return states[: first + done]
    return states


def _take_steps(scheme: Scheme, state: Array, states: Array, interval: float, steps: int) -> int:
    """Fill the rows of `states`, and return how many there were before any blow-up."""
    constants = scheme.constants
    stepper, settings = _iterate, ()
    if callable(constants):
        constants = constants(interval / steps)
    elif scheme.step is not None:
        stepper, settings = _runge_kutta, (interval, scheme.tolerance)  # type: ignore[assignment]
    equation = compiled(scheme.equation, scheme.step is None)
    try:
        return stepper(equation, constants, state, states, steps, *settings)
    except Exception as error:
        # Compiled code cannot say which line raised, so Python takes the next interval again.
        with np.errstate(
            all="raise" if isinstance(error, ZeroDivisionError) else "ignore", under="ignore"
        ):
            stepper.py_func(scheme.equation, constants, state, states[:1], steps, *settings)
        raise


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
    types.int64(*_COMMON, types.float64, types.float64), cache=True, nogil=True, fastmath=FUSED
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
