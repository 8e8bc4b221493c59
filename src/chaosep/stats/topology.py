"""Space-time defects: the points at which a complex field vanishes and its phase slips by 2π."""

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.intake.missing import require_finite
from chaosep.intake.series import time_first
from chaosep.labelled import Data, described, positions
from chaosep.provenance import provenance


def defects(field: Data) -> xr.Dataset:
    """Find the defects of a smooth complex field (time, x), or of a result with a `phase`.

    Returns the `charge` of each, ±1, at the middle of the cell of samples round which the phase
    winds, and their `rate` per unit of time and length. An opposite pair in one hole and one
    interval goes unseen.
    """
    has_phase = isinstance(field, xr.Dataset) and "phase" in field
    data = time_first(field["phase"] if has_phase else field, allow_complex=True)  # type: ignore[call-overload,index]
    if not (has_phase or np.iscomplexobj(data)) or data.ndim != 2 or min(data.shape) < 2:
        raise InputError("defects needs complex values along (time, x), or a dataset with a phase")
    require_finite(data)
    phase = data.values if has_phase else np.angle(data.values)

    laps = winding(phase)
    cells = np.nonzero(laps)
    coords, area = {}, 1.0
    for dim, cell in zip(data.dims, cells, strict=True):
        places = positions(data, dim)
        coords[dim] = described("defect", (places[cell] + places[cell + 1]) / 2, str(dim))
        area *= np.ptp(places)
    variables = {
        "charge": described("defect", laps[cells], "winding number of the phase"),
        "rate": described((), len(cells[0]) / area, "defects per unit time and length"),
    }
    return xr.Dataset(variables, coords, provenance("defects", {}))


def winding(phase: Array) -> Array:
    """The laps of the phase round each cell between two times and two places."""
    # The turn that all places share may be near π, where it would wrap some and not others.
    turns = np.diff(phase, axis=0)
    turns -= np.angle(np.exp(1j * turns[:, :: phase.shape[1] // 16 + 1]).sum(axis=1, keepdims=True))
    charges = np.diff(_laps(np.diff(phase, axis=1)), axis=0) - np.diff(_laps(turns), axis=1)

    # A passing hole turns a stretch by about π. Where that is a little more, it looks like a pair.
    time, place = np.nonzero(charges)
    for k in np.flatnonzero(np.diff(time) == 0):
        row, left, right = time[k], place[k], place[k + 1]
        is_pair = charges[row, left] == -charges[row, right]
        if is_pair and (np.cos(turns[row, left + 1 : right + 1]) < 0).all():
            charges[row, [left, right]] = 0
    return charges


def _laps(angles: Array) -> Array:
    return np.rint(angles / (2 * np.pi)).astype(np.int8)
