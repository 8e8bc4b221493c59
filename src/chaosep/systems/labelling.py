"""Between a system's states and the variables of its result."""

from typing import Any

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.labelled import described, phase_of
from chaosep.systems.base import Flow, GridField, LowDimensional, System


def room_for(system: System, samples: int) -> Array:
    """For the states (part, time, value). Complex ones have amplitude and phase as their parts."""
    return np.empty((1 + system.is_complex, samples, system.size))


def store(system: System, states: Array, values: Array) -> Array:
    """Write decoded states into a stretch of such room."""
    if system.is_complex:
        np.sqrt(np.einsum("tpx,tpx->tx", states, states, out=values[0]), out=values[0])
        np.arctan2(states[:, 1], states[:, 0], out=values[1])
    else:
        values[0] = states
    return values


def labelled(system: System, times: Array, values: Array, attrs: dict[str, Any]) -> xr.Dataset:
    coords = {"time": described("time", times, "time")}
    if isinstance(system, LowDimensional):
        coords["variable"] = described("variable", system.variables, "state variable")
        attrs = attrs | {"is_flow": int(isinstance(system, Flow))}
        return xr.Dataset(
            {"state": described(("time", "variable"), values[0], "state")}, coords, attrs
        )

    assert isinstance(system, GridField)
    space = ("y", "x")[-len(system.shape) :]
    for dim in space:
        coords[dim] = described(dim, system.x, "position")
        coords[dim].attrs |= {"period": 1.0} if system.is_periodic else {}
    fields = values.reshape(len(values), len(times), -1, *system.shape)
    variables = {}
    for k, name in enumerate(system.variables):
        variables[name] = described(("time", *space), fields[0, :, k], name)
        if system.is_complex:
            variables[phase_of(name)] = described(
                ("time", *space), fields[1, :, k], "phase, in radians"
            )
    return xr.Dataset(variables, coords, attrs)


def last_state(system: System, result: xr.Dataset) -> Array:
    """The state at a result's last sample."""
    last = result.isel(time=-1, missing_dims="ignore")
    names = system.variables if isinstance(system, GridField) else ("state",)
    try:
        values = np.array([last[name].values for name in names])
        if system.is_complex:
            values = values * np.exp(1j * np.array([last[phase_of(name)] for name in names]))
        return values.reshape(system.state_shape)
    except (KeyError, ValueError):
        raise InputError(f"initial should be a result of simulate for {system!r}") from None
