"""Check that a file's time runs evenly."""

from collections.abc import Callable

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.labelled import is_dated, positions

_JITTER = 0.1  # of a step; calendar months vary by as much
_UNNOTICED = 0.01


def uneven_steps(time: xr.DataArray) -> Array:
    places = positions(time, time.dims[0])
    steps = np.diff(places)
    usual = np.median(steps)
    # Times rounded for printing, or to single precision, step unevenly by their last digit.
    digits = next(
        (d for d in range(12) if np.allclose(places, places.round(d), 0, 10.0 ** -(d + 3))), 12
    )
    rounding = np.spacing(np.abs(time.values).max()) if time.dtype == np.float32 else 10.0**-digits
    allowed = max(_JITTER * abs(usual), rounding if rounding < 0.51 * abs(usual) else 0)
    return ~(np.abs(steps - usual) <= 1.001 * allowed) | (steps == 0)


def in_even_time(
    data: xr.DataArray, uneven: bool, place: Callable[[int], str] = "index {}".format
) -> tuple[xr.DataArray, str]:
    """The data with time running forwards, and a few words on it. `place` names a sample."""
    time = data["time"] if "time" in data.coords else None
    if time is None or len(time) < 3 or not (time.dtype.kind in "iufm" or is_dated(time)):
        return data, "no time is given, so it counts samples"
    steps = np.diff(positions(time, "time"))
    is_exact = np.ptp(steps) < _UNNOTICED * abs(steps[0])
    usual = steps.mean() if is_exact else np.nanmedian(steps)
    words = f"the time step is {abs(usual):.6g}{' days' * (time.dtype.kind in 'mMO')}"
    if not is_exact and (odd := uneven_steps(time)).any():
        k = int(odd.argmax()) + 1
        if not uneven:
            raise InputError(
                f"the time is uneven at {place(k)}: it goes from {time.values[k - 1]} to "
                f"{time.values[k]}, but {words}. Fill or cut out the gap, "
                "or give uneven to ignore it"
            )
        words += f", with {odd.sum()} uneven steps ignored"
    elif not is_exact and (spread := np.abs(steps / usual - 1).max()) > _UNNOTICED:
        words += f", within {spread:.0%}"
    if usual < 0:
        return data[::-1], f"{words}; it ran backwards and was turned round"
    return data, words
