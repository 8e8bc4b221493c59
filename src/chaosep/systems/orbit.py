"""A system's inner state as it moves, from a new start or from the end of an earlier run."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import DivergenceError, InputError
from chaosep.systems.base import Noise, Scheme, System
from chaosep.systems.compiling import try_out
from chaosep.systems.endings import Clock, Ending
from chaosep.systems.equation_stepper import stepper_of
from chaosep.systems.labelling import as_state, checksum_of, last_values
from chaosep.systems.options import StartOptions

CHUNK_VALUES = 2**17
_MOST_STEPS = 10**13
INHERITED = ("interval", "refine", "noise", "seed")


class Orbit:
    """`sample` is the number of the sample at which `state` stands, once it has settled."""

    def __init__(
        self, system: System, options: StartOptions, interval: float, noise: float, is_general: bool
    ) -> None:
        self.system, self._is_general = system, is_general
        self._options = dict(
            zip(INHERITED, (interval, options.refine, noise, options.seed), strict=True)
        )
        self.scheme = _scheme(system, options.refine, is_general)
        self.transient = options.transient_of(system)
        self._generator = np.random.default_rng([options.seed, 1])  # apart from the first state's
        self._noise = Noise(noise, self._generator) if noise else None
        self.sample, self.clock = 0, Clock(interval, self.transient)
        self.initial: Array | None = None  # in the user's form, if the orbit is new

        if isinstance(options.initial, xr.Dataset):
            self.state = self._go_on(options.initial)
        else:
            given = options.initial
            given = (
                system.random_state(np.random.default_rng(options.seed)) if given is None else given
            )
            self.initial = np.array(given, complex if system.is_complex else float)
            if self.initial.size != system.size:
                raise InputError(
                    f"random_state should give {system.size} values, not {self.initial.size}"
                )
            self.state = self._encode(self.initial.reshape(system.state_shape))
        try_out(self.scheme, self.state)
        self.stepper = stepper_of(self.scheme)
        self.rows = max(1, CHUNK_VALUES // max(self.state.size, system.size))

    def refuse_if_endless(self, duration: float) -> None:
        if (duration + self.transient) / (self.scheme.step or 1) > _MOST_STEPS:
            raise InputError(
                f"duration, interval or transient takes more than the limit of {_MOST_STEPS:.0e} "
                "steps; shorten it"
            )

    def settle(self) -> None:
        """Pass the transient, in pieces of its own, so that it is alike at any interval."""
        pieces = math.ceil(self.transient / self.system.default_interval)
        for first in range(0, pieces, self.rows):
            piece = self.transient / pieces
            self._advance(piece, min(self.rows, pieces - first), (first - pieces) * piece)

    def following(self, count: int) -> Array:
        """Move on by so many samples, and return the inner state at each."""
        states = self._advance(self.clock.interval, count, self.clock.times(self.sample))
        self.sample += count
        return states

    def decoded(self, states: Array) -> Array:
        """The user's form of the inner states of the latest samples."""
        ages = self.clock.ages(self.latest(len(states)))
        return self.scheme.decode(_at_rest(self.scheme, states, ages))

    def latest(self, count: int) -> Array:
        """The numbers of the latest samples."""
        return np.arange(self.sample + 1 - count, self.sample + 1)

    def resume(self, ending: Ending) -> None:
        """Stand where this very orbit once stood."""
        self.state, self.sample, self.clock = ending.state, ending.sample, ending.clock
        self._generator.bit_generator.state = ending.stream
        self.transient, self.initial = 0, None

    def ending(self, last_sample: Array) -> Ending:
        options = self._options | {"is_general": self._is_general}
        stream = dict(self._generator.bit_generator.state)
        system, checksum = _described(self.system), checksum_of(last_sample)
        return Ending(self.state, self.sample, self.clock, system, options, stream, checksum)

    def diverged(self, time: float) -> DivergenceError:
        return DivergenceError(
            f"{self.system!r} diverged near t = {time:g}, counted from the end of the transient; "
            "check the parameters and the initial state"
        )

    def _advance(self, interval: float, count: int, time: float) -> Array:
        states = np.empty((count, self.state.size))
        done = self.stepper.advance(self.state, states, interval, self._noise)
        if done < count:
            raise self.diverged(time + (done + 1) * interval)
        return states

    def _encode(self, state: Array) -> Array:
        return np.array(self.scheme.encode(state), float).ravel()

    def _go_on(self, earlier: xr.Dataset) -> Array:
        ending = Ending.of(earlier)
        if ending is None:
            return self._go_on_from_the_last_sample(earlier, is_edited=False)
        is_alike = ending.system == _described(self.system)
        before = self.system if is_alike else _rebuilt(self.system, ending.system)
        shown = last_values(before, earlier)
        if shown is not None and checksum_of(shown) != ending.checksum:
            return self._go_on_from_the_last_sample(earlier, is_edited=True)
        if ending.options["seed"] == self._options["seed"]:
            self._generator.bit_generator.state = ending.stream
        refine, is_general = ending.options["refine"], ending.options["is_general"]
        is_same = is_alike and (refine, is_general) == (self._options["refine"], self._is_general)
        if is_same and not self.transient and ending.clock.interval == self.clock.interval:
            self.sample, self.clock = ending.sample, ending.clock
            return ending.state
        age = ending.clock.ages(ending.sample)
        self.clock = replace(self.clock, origin=ending.time + self.transient)
        if is_same:
            self.clock = replace(self.clock, age=age + self.transient)
            return ending.state

        scheme = _scheme(before, refine, is_general)
        state = _at_rest(scheme, ending.state[None], np.array([age]))
        if scheme.in_full and len(before.state_shape) == len(self.system.state_shape):
            return self._encode(scheme.in_full(state[0]))
        if before.state_shape != self.system.state_shape:
            shapes = f"{before.state_shape}, not {self.system.state_shape}"
            raise InputError(f"initial has states of the shape {shapes}")
        values = scheme.decode(state)[0]
        return self._encode(values[0] + 1j * values[1] if self.system.is_complex else values)

    def _go_on_from_the_last_sample(self, earlier: xr.Dataset, is_edited: bool) -> Array:
        if (values := last_values(self.system, earlier)) is None:
            raise InputError(f"initial should be a result of simulate for {self.system!r}")
        state, in_full = self._encode(as_state(self.system, values)), self.scheme.in_full
        if not is_edited and in_full and in_full(state).size > self.system.size:
            raise InputError(
                "initial does not end where its run did, and its samples may lack the inner grid's "
                "detail; pass the last result as it came, or an array of values to start anew from"
            )
        time = float(earlier["time"].values.ravel()[-1]) if "time" in earlier.coords else 0.0
        self.clock = replace(self.clock, origin=time + self.transient)
        return state


def _scheme(system: System, refine: int, is_general: bool) -> Scheme:
    return system.general_scheme(refine) if is_general else system.scheme(refine)


def _described(system: System) -> dict[str, Any]:
    return system.model_dump(mode="json", exclude={"kind"}) | {"class": type(system).__name__}


def _rebuilt(system: System, earlier: dict[str, Any]) -> System:
    parameters = dict(earlier)
    if (name := parameters.pop("class")) != type(system).__name__:
        raise InputError(
            f"initial is a run of {name}, not of {type(system).__name__}; "
            "to start anew from its values, pass them as an array"
        )
    return type(system)(**parameters)


def _at_rest(scheme: Scheme, states: Array, elapsed: Array) -> Array:
    """Inner states, turned back from the scheme's rotating frame."""
    if not scheme.frequency:
        return states
    turned = scheme.frequency * elapsed
    cos, sin = np.cos(turned), np.sin(turned)
    rotations = np.stack([cos, -sin, sin, cos], axis=1).reshape(-1, 2, 2)
    return (rotations @ states.reshape(len(states), 2, -1)).reshape(states.shape)
