"""Whether the steps in time are even, and what to do about those that are not."""

from collections.abc import Callable

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.intake.gaps import missing_values, remedy
from chaosep.intake.steps import step_in_words, uneven_steps
from chaosep.labelled import as_numbers, is_time_like

_UNNOTICED = 0.01
_GAP = 1.5  # steps
_MOST_FILLED = 10**6, 10  # samples, or as many times as there are
ACCEPTED = "uneven"  # the attribute of a time coordinate whose steps need no further check

Place = Callable[[int], str]


def in_even_time(
    data: xr.DataArray, uneven: bool = False, gaps: str = "refuse", place: Place = "index {}".format
) -> tuple[xr.DataArray, str]:
    """The data with its first dimension running forwards evenly, and a few words on it.

    With `gaps="skip"`, missing times get rows of NaN. `place` names a sample.
    """
    dim = data.dims[0]
    time = data.coords.variables.get(dim)
    if time is None or len(time) < 3 or not is_time_like(values := time.values):
        return data, "no time is given, so it counts samples"
    steps = np.diff(places := as_numbers(values))
    if not (uneven or ACCEPTED in time.attrs or (known := np.isfinite(places)).all()):
        raise InputError(f"the time is missing at {place(int(known.argmin()))}; mend or delete it")
    is_exact = np.ptp(steps) < _UNNOTICED * abs(steps[0])
    usual = steps[0] if is_exact else np.nanmedian(steps)
    words = step_in_words(steps.mean() if is_exact else usual, values)
    if not is_exact and ACCEPTED not in time.attrs:
        odd = uneven_steps(values)
        usual = usual if odd.all() else steps[~odd].mean()  # which evens out any rounding
        words = step_in_words(usual, values)
        is_jump = odd & (steps / (usual or np.nan) > _GAP)
        is_gap = is_jump & (gaps == "skip")
        if (wrong := odd & ~is_gap).any() and not uneven:
            k = int(wrong.argmax()) + 1
            advice = remedy(data, missing_values(data)) if is_jump[k - 1] else "resample it"
            raise InputError(
                f"the time is uneven at {place(k)}: it goes from {values[k - 1]} to {values[k]}, "
                f"but {words}. To go on, {advice}; or to treat it as even, give uneven when it is "
                "read or drop the time coordinate"
            )
        if is_gap.any():
            data = _filled(data, np.where(is_gap, np.round(steps / usual), 1))
            words += f", with {is_gap.sum()} gaps"
        if wrong.any():
            words += f", with {wrong.sum()} uneven steps ignored"
        elif not odd.any() and (spread := np.abs(steps / usual - 1).max()) > _UNNOTICED:
            words += f", within {spread:.0%}"
        if odd.any() and uneven_steps(data[dim].values).any():
            data = data.assign_coords({dim: data[dim].assign_attrs({ACCEPTED: "taken as even"})})
    if usual < 0:
        return data[::-1], f"{words}; it ran backwards and was turned round"
    return data, words


def _filled(data: xr.DataArray, steps: Array) -> xr.DataArray:
    """With rows of NaN wherever a step is more than 1."""
    dim, rows = data.dims[0], np.r_[0, np.cumsum(steps)].astype(int)
    if rows[-1] > max(_MOST_FILLED[0], _MOST_FILLED[1] * len(data)):
        raise InputError(
            "the gaps are far longer than the record; give start and stop to pick a part"
        )
    every, time = np.arange(rows[-1] + 1), data[dim].values
    before = np.searchsorted(rows, every, "right") - 1
    after = np.minimum(before + 1, len(rows) - 1)
    share = (every - rows[before]) / np.maximum(rows[after] - rows[before], 1)
    filled = xr.Variable(dim, time[before] + (time[after] - time[before]) * share, data[dim].attrs)
    return data[before].where(xr.Variable(dim, share == 0)).assign_coords({dim: filled})
