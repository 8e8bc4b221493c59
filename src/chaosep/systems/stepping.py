"""The compiled time steppers for a scheme's `equation`.

Each fills a row of `states` for each interval, and returns how many it did before any blow-up.
Given room for one `nudged` state, the state is followed by perturbations. They obey the
equation's linearisation, which is found by nudging the state along each of them.
"""

import functools
import math
from typing import Any

import numba
from numba import types
from numba.extending import register_jitable

from chaosep.arrays import Array
from chaosep.systems.base import Equation
from chaosep.systems.compiling import EQUATION, FUSED, VECTOR

ROOM = 6  # the rows, each like the state, in which a stepper works
_MOST_HALVINGS, _MOST_SLOWDOWN = 24, 2000  # beyond these, the solution is running away
_NUDGE, _LEAST_NUDGE = 3e-8, 1e-11  # of the state's size; the first is near the root of rounding
_LEAST_SIZE = 1e-3  # nudges must not vanish with a state that comes to rest at zero

_MATRIX, _COUNT, _NUMBER = types.float64[:, ::1], types.int64, types.float64
# Equations arrive as function pointers, so that one cached stepper serves them all.
_COMMON = (types.FunctionType(EQUATION), VECTOR, VECTOR, _MATRIX, _MATRIX, _COUNT, _NUMBER, _NUMBER)
_FURTHER = {
    "take_steps": (),
    "take_noisy_steps": (_MATRIX,),
    "take_stretching_steps": (_COUNT[::1],),
}
# They allocate nothing. Counting references to their arrays would take longer than a small system.
_kernel = functools.partial(numba.njit, cache=True, nogil=True, _nrt=False)


@functools.cache
def ready(stepper: Any) -> Any:
    """A stepper, compiled when it is first needed."""
    stepper.compile((*_COMMON, *_FURTHER[stepper.__name__]))
    stepper.disable_compile()
    return stepper


@register_jitable(_nrt=False, forceinline=True)
def _evaluate(
    equation: Equation, state: Array, constants: Array, out: Array, nudged: Array | None
) -> None:
    if nudged is None:
        equation(state, constants, out)
    else:
        _linearised(equation, state, constants, out, nudged)


@register_jitable(_nrt=False)
def _linearised(
    equation: Equation, state: Array, constants: Array, out: Array, nudged: Array
) -> None:
    width = nudged.size
    equation(state[:width], constants, out[:width])
    size = _LEAST_SIZE
    for i in range(width):
        size = max(size, abs(state[i]))
    # A large value may be an angle, on which the equation still depends at a scale of 1.
    nudge = max(_NUDGE * min(size, math.sqrt(size)), _LEAST_NUDGE * size)
    inverse, first = 1 / nudge, width
    while first < state.size:  # a range with a step would cost a division
        vector, change = state[first : first + width], out[first : first + width]
        for i in range(width):
            nudged[i] = state[i] + nudge * vector[i]
        equation(nudged, constants, change)
        for i in range(width):
            change[i] = (change[i] - out[i]) * inverse
        first += width


@register_jitable(_nrt=False)
def _iterate(
    equation: Equation,
    constants: Array,
    state: Array,
    states: Array,
    room: Array,
    steps: int,
    nudged: Array | None,
) -> int:
    following = room[0]
    for sample in range(len(states)):
        for _ in range(steps):
            _evaluate(equation, state, constants, following, nudged)
            for i in range(state.size):
                state[i] = following[i]
        for i in range(state.size):
            if not math.isfinite(state[i]):
                return sample
            states[sample, i] = state[i]
    return len(states)


@register_jitable(_nrt=False, fastmath=FUSED)
def _runge_kutta(
    equation: Equation,
    constants: Array,
    state: Array,
    states: Array,
    room: Array,
    usual_steps: int,
    interval: float,
    tolerance: float,
    nudged: Array | None,
) -> int:
    """Classical fourth-order steps, halved where they are too coarse and doubled again after.

    The last slope of a step and the first of the next differ by six times a third-order estimate
    of the error per unit time, so the check needs no evaluation of its own.
    """
    size = state.size
    first, middle, last, trial = room[0], room[1], room[2], room[3]
    _evaluate(equation, state, constants, first, nudged)
    for sample in range(len(states)):
        step, left, halvings, tries = interval / usual_steps, usual_steps, 0, 0
        while left:
            for i in range(size):
                trial[i] = state[i] + 0.5 * step * first[i]
            _evaluate(equation, trial, constants, middle, nudged)
            for i in range(size):
                trial[i] = state[i] + 0.5 * step * middle[i]
            _evaluate(equation, trial, constants, last, nudged)
            for i in range(size):
                middle[i] += last[i]
                trial[i] = state[i] + step * last[i]
            _evaluate(equation, trial, constants, last, nudged)
            for i in range(size):
                trial[i] = state[i] + step / 6 * (first[i] + 2 * middle[i] + last[i])
            _evaluate(equation, trial, constants, middle, nudged)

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


@register_jitable(_nrt=False)
def _steps(
    equation: Equation,
    constants: Array,
    state: Array,
    states: Array,
    room: Array,
    steps: int,
    interval: float,
    tolerance: float,
    nudged: Array | None,
) -> int:
    """With a tolerance the equation gives the derivative, and else the next state."""
    if tolerance:
        return _runge_kutta(
            equation, constants, state, states, room, steps, interval, tolerance, nudged
        )
    return _iterate(equation, constants, state, states, room, steps, nudged)


@_kernel()
def take_steps(
    equation: Equation,
    constants: Array,
    state: Array,
    states: Array,
    room: Array,
    steps: int,
    interval: float,
    tolerance: float,
) -> int:
    return _steps(equation, constants, state, states, room, steps, interval, tolerance, None)


@_kernel()
def take_noisy_steps(
    equation: Equation,
    constants: Array,
    state: Array,
    states: Array,
    room: Array,
    steps: int,
    interval: float,
    tolerance: float,
    kicks: Array,
) -> int:
    """Each interval takes one more row of `kicks` than steps: before, between and after them."""
    size, after = state.size, room[ROOM - 1 :]
    for sample in range(len(states)):
        for step in range(steps + 1):
            if step and not _steps(
                equation, constants, state, after, room, 1, interval / steps, tolerance, None
            ):
                return sample
            for i in range(size):
                state[i] += kicks[sample * (steps + 1) + step, i]
        for i in range(size):
            states[sample, i] = state[i]
    return len(states)


@_kernel(fastmath={"contract", "reassoc"})
def orthonormalise(vectors: Array, growth: Array) -> None:
    """Gram–Schmidt on the rows. `growth` gets the logarithms of the lengths that were left."""
    count, size = vectors.shape
    for k in range(count):
        for j in range(k + 1):
            overlap = 0.0
            for i in range(size):
                overlap += vectors[k, i] * vectors[j, i]
            if j < k:
                for i in range(size):
                    vectors[k, i] -= overlap * vectors[j, i]
            elif overlap > 0:
                growth[k], shrink = 0.5 * math.log(overlap), 1 / math.sqrt(overlap)
                for i in range(size):
                    vectors[k, i] *= shrink
            else:
                growth[k] = -math.inf


@_kernel()
def take_stretching_steps(
    equation: Equation,
    constants: Array,
    state: Array,
    growth: Array,
    room: Array,
    steps: int,
    interval: float,
    tolerance: float,
    originals: Array,
) -> int:
    """The rows that it fills are those of `Stepper.stretch`."""
    width = len(originals)
    vectors = state[width:].reshape(-1, width)
    nudged, after = room[ROOM - 2, :width], room[ROOM - 1 :]
    for sample in range(len(growth)):
        if not _steps(equation, constants, state, after, room, steps, interval, tolerance, nudged):
            return sample
        # A copy that rounding has parted from its original would pass for a neutral direction.
        for k in range(len(vectors)):
            for i in range(width):
                vectors[k, i] = vectors[k, originals[i]]
        orthonormalise(vectors, growth[sample])
    return len(growth)
