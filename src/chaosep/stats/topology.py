"""Defects: the points at which a complex field vanishes, and round which its phase winds by 2π."""

import math

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.intake.missing import require_finite
from chaosep.intake.series import time_first
from chaosep.labelled import Data, described, positions, wraps_round
from chaosep.provenance import provenance


def defects(field: Data, periodic: bool | None = None) -> xr.Dataset:
    """Find the defects of a smooth complex field, or of a result with a `phase`.

    Returns the `charge` of each, ±1, at the middle of the cell of samples round which the phase
    winds. On a line (time, x) they are events, with a `rate` per unit of time and length; an
    opposite pair in one hole and one interval goes unseen. In a plane (time, y, x) they are points
    of each sample, with their `count(sample)` and their mean `density`; x + i·y has the charge 1.
    A simulation knows if it is `periodic`, and then the cells across its seams count too.
    """
    has_phase = isinstance(field, xr.Dataset) and "phase" in field
    given = field["phase"] if has_phase else field  # type: ignore[call-overload,index]
    if isinstance(given, xr.DataArray) and given.dims == ("y", "x"):
        given = given.expand_dims("time")
    data = time_first(given, allow_complex=True)
    if (
        not (has_phase or np.iscomplexobj(data))
        or data.ndim not in (2, 3)
        or min(data.shape[-2:]) < 2
    ):
        raise InputError(
            "defects needs complex values along (time, x) or (time, y, x), or a result with a phase"
        )
    require_finite(data)
    phase = data.values if has_phase else np.angle(data.values)
    if periodic is None:
        periodic = all(wraps_round(data, dim) for dim in data.dims[1:])

    laps = (winding_in_time if data.ndim == 2 else winding_in_plane)(phase, periodic)
    cells, coords = np.nonzero(laps), {}
    for dim, cell in zip(data.dims, cells, strict=True):
        places = positions(data, dim)
        if dim in data.dims[-2:]:
            places = places + np.diff(places, append=2 * places[-1] - places[-2]) / 2
        coords[dim] = described("defect", places[cell], str(dim))
    variables = {"charge": described("defect", laps[cells], "winding number of the phase")}
    per_size = len(cells[0]) / extent_of(data, periodic)
    if data.ndim == 2:
        rate = per_size / np.ptp(positions(data, data.dims[0]))
        variables["rate"] = described((), rate, "defects per unit time and length")
    else:
        variables["count"] = described(
            "sample", np.count_nonzero(laps, (1, 2)), "number of defects"
        )
        variables["density"] = described((), per_size / len(data), "defects per unit area")
    return xr.Dataset(variables, coords, provenance("defects", {"periodic": periodic}))


def extent_of(field: xr.DataArray, is_periodic: bool) -> float:
    """The length or the area that the cells between the grid's points cover."""
    sides = (positions(field, dim) for dim in field.dims[1:])
    return math.prod(np.ptp(each) * (1 + is_periodic / (len(each) - 1)) for each in sides)


def winding_in_plane(phase: Array, is_periodic: bool) -> Array:
    """The laps of the phase (time, y, x) round each cell between four places."""
    if is_periodic:
        phase = np.pad(phase, [(0, 0), (0, 1), (0, 1)], "wrap")
    along_y, along_x = (_laps(np.diff(phase, axis=axis)) for axis in (1, 2))
    return np.diff(along_x, axis=1) - np.diff(along_y, axis=2)


def winding_in_time(phase: Array, is_periodic: bool) -> Array:
    """The laps of the phase (time, x) round each cell between two times and two places."""
    if is_periodic:
        phase = np.pad(phase, [(0, 0), (0, 1)], "wrap")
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
