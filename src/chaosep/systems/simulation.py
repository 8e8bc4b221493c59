"""Run a system and label its output."""

import math
from collections.abc import Iterator

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import DivergenceError, InputError
from chaosep.labelled import described
from chaosep.parameters import takes
from chaosep.provenance import provenance
from chaosep.systems.base import ComplexField, GridField, LowDimensional, Scheme, System
from chaosep.systems.compiling import try_out
from chaosep.systems.options import SimulateOptions
from chaosep.systems.stepping import advance

MOST_IN_MEMORY = 10**9
_MOST_STEPS = 10**13
_CHUNK_VALUES = 2**17


@takes(SimulateOptions)
def simulate(system: System, options: SimulateOptions) -> xr.Dataset:
    """Simulate a system on its attractor.

    A field gives `amplitude(time, x)`, and `phase(time, x)` if complex;
    a flow or map gives `state(time, variable)`.
    Raises `DivergenceError` if the solution blows up.
    """
    run = _Run(system, options)
    if run.samples * system.size > MOST_IN_MEMORY:
        raise InputError(
            f"{run.samples:,} samples of {system.size} values exceed the limit of "
            f"{MOST_IN_MEMORY:.0e} in memory; shorten the duration or use simulate_chunks"
        )
    whole = run.space(run.samples)
    for first, states in run.chunks():
        run.store(states, whole[:, first : first + len(states)])
    return run.label(0, whole)


@takes(SimulateOptions)
def simulate_chunks(system: System, options: SimulateOptions) -> Iterator[xr.Dataset]:
    """Yield the result of `simulate` in consecutive pieces of a few megabytes."""
    run = _Run(system, options)
    return (
        run.label(first, run.store(states, run.space(len(states))))
        for first, states in run.chunks()
    )


class _Run:
    def __init__(self, system: System, options: SimulateOptions) -> None:
        if not isinstance(system, System):
            raise InputError(f"expected a system such as chaosep.Lorenz(), not {system!r}")
        self.system, self.options = system, options
        self.interval, self.transient, self.samples = options.timing(system)

    def chunks(self) -> Iterator[tuple[int, Array]]:
        """The index of each chunk's first sample, and its states."""
        scheme = self.system.scheme(self.options.refine)
        initial = self._initial()
        state = scheme.encode(initial).ravel()
        try_out(scheme, state)
        rows = max(1, _CHUNK_VALUES // max(state.size, self.system.size))
        longest = max(self.options.duration + self.transient, self.interval)
        if longest / (scheme.step or 1) > _MOST_STEPS:
            raise InputError(
                f"duration, interval or transient takes more than the limit of {_MOST_STEPS:.0e} "
                "steps; shorten it"
            )

        # The transient goes in pieces of its own, so that the orbit starts alike at any interval.
        pieces = math.ceil(self.transient / self.system.default_interval)
        for first in range(0, pieces, rows):
            piece = self.transient / pieces
            self._advance(scheme, state, piece, min(rows, pieces - first), (first - pieces) * piece)

        for first in range(0, self.samples, rows):
            count = min(rows, self.samples - first)
            if first == 0:
                start = state.copy()
                later = self._advance(scheme, state, self.interval, count - 1, 0)
                states = np.concatenate([start[None], later])
            else:
                time = (first - 1) * self.interval
                states = self._advance(scheme, state, self.interval, count, time)
            states = scheme.decode(self._at_rest(scheme, states, first))
            if first == 0 and self.transient == 0:  # with detail that an inner grid may lack
                states[0] = (initial.real, initial.imag) if np.iscomplexobj(initial) else initial
            yield first, states

    def space(self, samples: int) -> Array:
        """Room for the variables of so many samples."""
        return np.empty((1 + isinstance(self.system, ComplexField), samples, self.system.size))

    def store(self, states: Array, values: Array) -> Array:
        """Write the states into `values`, complex ones as amplitude and phase."""
        if isinstance(self.system, ComplexField):
            np.sqrt(np.einsum("tpx,tpx->tx", states, states, out=values[0]), out=values[0])
            np.arctan2(states[:, 1], states[:, 0], out=values[1])
        else:
            values[0] = states
        return values

    def label(self, first: int, values: Array) -> xr.Dataset:
        system = self.system
        coords = {"time": described("time", self._times(first, len(values[0])), "time")}
        if isinstance(system, LowDimensional):
            coords["variable"] = described("variable", system.variables, "state variable")
            variables = {"state": described(("time", "variable"), values[0], "state")}
        else:
            assert isinstance(system, GridField)
            coords["x"] = described("x", system.x, "position")
            names = {"amplitude": "amplitude", "phase": "phase, in radians"}
            variables = {
                name: described(("time", "x"), each, names[name])
                for name, each in zip(names, values, strict=False)
            }
        used = self.options.model_dump(exclude={"initial"})
        used |= {"interval": self.interval, "transient": self.transient}
        attributes = provenance("simulate", {"system": system.model_dump(), **used}, used["seed"])
        if self.options.initial is not None:  # too long for the text of the parameters
            attributes["initial"] = self._initial().view(float)
        return xr.Dataset(variables, coords, attributes)

    def _initial(self) -> Array:
        if self.options.initial is None:
            return self.system.random_state(np.random.default_rng(self.options.seed))
        kind = complex if isinstance(self.system, ComplexField) else float
        return np.array(self.options.initial, kind)

    def _times(self, first: int, count: int) -> Array:
        return np.arange(first, first + count) * self.interval

    def _advance(
        self, scheme: Scheme, state: Array, interval: float, count: int, time: float
    ) -> Array:
        states = advance(scheme, state, interval, count)
        if len(states) < count:
            raise DivergenceError(
                f"{self.system!r} diverged near t = {time + (len(states) + 1) * interval:g}, "
                "counted from the end of the transient; check the parameters and the initial state"
            )
        return states

    def _at_rest(self, scheme: Scheme, states: Array, first: int) -> Array:
        """Inner states, turned back from the scheme's rotating frame."""
        if not scheme.frequency:
            return states
        turned = scheme.frequency * (self.transient + self._times(first, len(states)))
        cos, sin = np.cos(turned), np.sin(turned)
        rotations = np.stack([cos, -sin, sin, cos], axis=1).reshape(-1, 2, 2)
        return (rotations @ states.reshape(len(states), 2, -1)).reshape(states.shape)
