"""Run a system and label its output."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.parameters import takes
from chaosep.provenance import provenance
from chaosep.systems.base import System, require_system
from chaosep.systems.endings import Ending
from chaosep.systems.labelling import labelled, room_for, store
from chaosep.systems.options import SimulateOptions
from chaosep.systems.orbit import INHERITED, Orbit

MOST_IN_MEMORY = 10**9


@takes(SimulateOptions)
def simulate(system: System, options: SimulateOptions) -> xr.Dataset:
    """Simulate a system on its attractor, or go on from an earlier result.

    A field gives `amplitude(time, x)` or `(time, y, x)`, and `phase` if complex, or one variable of
    each name if it has several; a flow or map gives `state(time, variable)`.
    Raises `DivergenceError` if the solution blows up.
    """
    run = Run(system, options)
    if run.samples * system.size > MOST_IN_MEMORY:
        raise InputError(
            f"{run.samples:,} samples of {system.size} values exceed the limit of "
            f"{MOST_IN_MEMORY:.0e} in memory; shorten the duration or use simulate_chunks"
        )
    whole, filled = room_for(system, run.samples), 0
    for states in run.chunks():
        store(system, states, whole[:, filled : filled + len(states)])
        filled += len(states)
    return run.label(whole)


@takes(SimulateOptions)
def simulate_chunks(system: System, options: SimulateOptions) -> Iterator[xr.Dataset]:
    """Yield the result of `simulate` in consecutive pieces of a few megabytes."""
    return Run(system, options).pieces()


class Run:
    """A simulation whose `samples` are yet to come."""

    def __init__(self, system: System, options: SimulateOptions) -> None:
        require_system(system)
        if isinstance(options.initial, xr.Dataset) and (ending := Ending.of(options.initial)):
            unset = set(INHERITED) - {
                name for name in options.model_fields_set if getattr(options, name) is not None
            }
            options = options.model_copy(update={name: ending.options[name] for name in unset})
        self.system, self.options = system, options
        interval, transient, self.samples = options.timing(system)
        self.orbit = Orbit(system, options, interval, options.noise, is_general=options.noise > 0)
        self.orbit.refuse_if_endless(max(options.duration, interval))

        used = options.model_dump(exclude={"initial"}) | {
            "interval": interval,
            "transient": transient,
        }
        self._attributes: dict[str, Any] = provenance(
            "simulate", {"system": system.model_dump(), **used}, options.seed
        )
        if options.initial is not None and self.orbit.initial is not None:
            self._attributes["initial"] = self.orbit.initial.ravel().view(
                float
            )  # too long for the text

    def count_from_zero(self) -> None:
        """Let the first sample's time be 0, even if the run goes on from another."""
        orbit = self.orbit
        orbit.clock = replace(orbit.clock, origin=0.0, first=orbit.sample + (orbit.initial is None))

    def resume(self, piece: xr.Dataset) -> None:
        """Skip the samples up to the end of a piece of this run, which counts from zero."""
        ending = Ending.of(piece)
        assert ending is not None
        self.orbit.resume(ending)
        self.samples -= ending.sample + 1 - ending.clock.first

    def pieces(self) -> Iterator[xr.Dataset]:
        for states in self.chunks():
            yield self.label(store(self.system, states, room_for(self.system, len(states))))

    def chunks(self) -> Iterator[Array]:
        """The decoded states. A new orbit's first sample is its start."""
        orbit, initial = self.orbit, self.orbit.initial
        orbit.settle()
        for first in range(0, self.samples, orbit.rows):
            count = min(orbit.rows, self.samples - first)
            if first or initial is None:
                yield orbit.decoded(orbit.following(count))
                continue
            start = orbit.state.copy()
            states = orbit.decoded(np.concatenate([start[None], orbit.following(count - 1)]))
            if orbit.transient == 0:  # with detail that an inner grid may lack
                flat = initial.ravel()
                states[0] = (flat.real, flat.imag) if self.system.is_complex else flat
            yield states

    def label(self, values: Array) -> xr.Dataset:
        """The latest samples."""
        orbit = self.orbit
        times = orbit.clock.times(orbit.latest(values.shape[1]))
        return labelled(
            self.system, times, values, self._attributes | orbit.ending(values[:, -1]).attributes()
        )
