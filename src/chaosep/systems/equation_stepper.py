"""Drive the compiled steppers, in pieces that leave chances to interrupt."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from chaosep.arrays import Array
from chaosep.systems import stepping
from chaosep.systems.base import Noise, Scheme, Stepper
from chaosep.systems.compiling import compiled

_AT_ONCE = 2 * 10**7  # steps of one value
_NOISY_AT_ONCE = 2**18


def stepper_of(scheme: Scheme) -> Stepper:
    return scheme.stepper() if scheme.stepper else EquationStepper(scheme)


class EquationStepper(Stepper):
    def __init__(self, scheme: Scheme) -> None:
        self._scheme = scheme
        self._equation = compiled(scheme.equation, scheme.step is None)
        gives_derivative = scheme.step is not None and not callable(scheme.constants)
        self._tolerance = scheme.tolerance if gives_derivative else 0.0

    def advance(self, state: Array, states: Array, interval: float, noise: Noise | None) -> int:
        def take(part: Array, interval: float, steps: int) -> int:
            if noise is None:
                return self._call(stepping.take_steps, state, part, steps, interval)
            steps *= 1 if self._scheme.step is None else 2
            kicks = self._kicks(noise, len(part), steps, interval, state.size)
            return self._call(stepping.take_noisy_steps, state, part, steps, interval, kicks)

        steps = self._steps(interval)
        most_steps = max((_NOISY_AT_ONCE if noise else _AT_ONCE) // state.size, 1)
        rows = most_steps // steps
        for first in range(0, len(states), rows or 1):
            part = states[first : first + (rows or 1)]
            if rows:
                done = take(part, interval, steps)
            else:  # one interval is too long already
                shares = (min(most_steps, steps - taken) for taken in range(0, steps, most_steps))
                done = all(take(part, interval * n / steps, n) for n in shares)
            if done < len(part):
                return first + done
        return len(states)

    def perturbations(self, state: Array, count: int, generator: np.random.Generator) -> Array:
        return generator.standard_normal((count, state.size))[:, self._originals(state.size)].copy()

    def stretch(self, state: Array, vectors: Array, growth: Array, interval: float) -> int:
        joined, steps = np.concatenate([state, vectors.ravel()]), self._steps(interval)
        originals = self._originals(state.size)
        rows, done = max(_AT_ONCE // (joined.size * steps), 1), 0
        for first in range(0, len(growth), rows):
            if done == first:
                part = growth[first : first + rows]
                kernel = stepping.take_stretching_steps
                done += self._call(
                    kernel, joined, part, steps, interval, originals, width=state.size
                )
        state[:], vectors[:] = joined[: state.size], joined[state.size :].reshape(vectors.shape)
        return done

    def _steps(self, interval: float) -> int:
        return math.ceil(interval / (self._scheme.step or 1) * (1 - 1e-12))

    def _originals(self, size: int) -> Array:
        return np.arange(size) if self._scheme.originals is None else self._scheme.originals

    def _kicks(self, noise: Noise, rows: int, steps: int, interval: float, size: int) -> Array:
        """A map is kicked after each step. A flow's noise is shared out by Simpson's rule.

        For a linear equation, that gives the variance to the fourth order in the step.
        """
        shares = np.ones(steps + 1)
        if self._scheme.step is None:
            shares[0] = 0
        else:
            shares[1::2], shares[2:-1:2] = 4, 2
            shares *= interval / steps / 3
        kicks = noise.generator.standard_normal((rows, steps + 1, size))
        kicks *= noise.strength * np.sqrt(shares / self._scheme.cell)[:, None]
        return kicks.reshape(-1, size).take(self._originals(size), axis=1)

    def _call(
        self,
        kernel: Callable[..., int],
        state: Array,
        out: Array,
        steps: int,
        interval: float,
        *settings: Any,
        width: int | None = None,
    ) -> int:
        constants = self._scheme.constants
        constants = constants(interval / steps) if callable(constants) else constants
        common = steps, interval, self._tolerance
        room = np.empty((stepping.ROOM, state.size))
        try:
            return stepping.ready(kernel)(
                self._equation, constants, state, out, room, *common, *settings
            )
        except Exception as error:
            # Compiled code cannot say which line raised, so Python takes the next interval again.
            state, room = state[:width], room[:, :width]
            errors: Any = "raise" if isinstance(error, ZeroDivisionError) else "ignore"
            with np.errstate(all=errors, under="ignore"):
                arguments = constants, state, room[-1:], room, *common
                stepping.take_steps.py_func(self._scheme.equation, *arguments)
            raise
