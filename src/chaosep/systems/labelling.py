"""Between a system's states and the variables of its result."""

import zlib
from typing import Any

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.labelled import described, phase_of
from chaosep.systems.base import GridField, LowDimensional, System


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


def last_values(system: System, result: xr.Dataset) -> Array | None:
    """A result's last sample (part, value), unless it has only some of the state."""
    names = list(system.variables if isinstance(system, GridField) else ["state"])
    names += list(map(phase_of, names)) * system.is_complex
    if not set(names) <= set(result.data_vars):
        return None
    last = [result.variables[name].isel(time=-1, missing_dims="ignore") for name in names]
    values = np.concatenate([each.values.ravel() for each in last])
    parts = 1 + system.is_complex
    return values.reshape(parts, -1) if values.size == parts * system.size else None


def checksum_of(values: Array) -> int:
    return zlib.crc32(values.astype(float, copy=False).tobytes())


def as_state(system: System, values: Array) -> Array:
    joined = values[0] * np.exp(1j * values[1]) if system.is_complex else values[0]
    return joined.reshape(system.state_shape)
