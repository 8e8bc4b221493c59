"""Numbers of a field that passes in pieces, of which only a window is kept."""

import json
from typing import Any

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.labelled import is_plane, main_variable, phase_of, without_phases, wraps_round
from chaosep.stats.topology import extent_of, winding_in_plane, winding_in_time

_NUMBERS, _SUMS, _LAST_PHASE = "whole_field", "whole_field_sums", "last_phase"
_HOLE_DEPTH = 0.5  # of a lone oscillator's amplitude


class FieldTally:
    """Samples are added one by one, so the result does not depend on where the pieces part.

    It can go on from a window that has its `attributes`.
    """

    def __init__(self, count_defects: bool, so_far: xr.Dataset | None = None) -> None:
        self._count_defects = count_defects
        attributes = {} if so_far is None else so_far.attrs
        self._sums: dict[str, Any] = json.loads(attributes.get(_SUMS, "{}"))
        self._last_phase = (
            [np.array([attributes[_LAST_PHASE]])] if _LAST_PHASE in attributes else []
        )
        self._numbers: dict[str, Any] = {}

    def add(self, piece: xr.Dataset) -> None:
        names, time, sums = without_phases(piece), piece["time"].values, self._sums
        values = np.stack([piece[name].values.reshape(len(time), -1) for name in names], axis=1)
        means = values.mean(axis=2)
        shifts = means - sums.setdefault("first_mean", means[0].tolist())  # which keeps the digits
        count = self._add("count", np.ones(len(time)))
        shift = self._add("shift", shifts) / count
        variance = self._add("squares", values.var(axis=2) + shifts**2) / count - shift**2
        sums["min"] = np.minimum(values.min(axis=(0, 2)), sums.get("min", np.inf)).tolist()
        sums["max"] = np.maximum(values.max(axis=(0, 2)), sums.get("max", -np.inf)).tolist()
        moments = (
            shift + sums["first_mean"],
            np.sqrt(np.maximum(variance, 0)),
            sums["min"],
            sums["max"],
        )
        self._numbers = {
            f"field_{name}": dict(zip(names, each, strict=True)) if len(names) > 1 else each[0]
            for name, each in zip(("mean", "std", "min", "max"), moments, strict=True)
        }
        if self._count_defects:
            self._add_defects(piece, count, time[-1] - sums.setdefault("first_time", time[0]))

    def attributes(self) -> dict[str, Any]:
        """For the window, from which `whole_field` reads the numbers again."""
        texts = {_NUMBERS: json.dumps(self._numbers), _SUMS: json.dumps(self._sums)}
        return texts | ({_LAST_PHASE: self._last_phase[0][0]} if self._last_phase else {})

    def _add(self, name: str, terms: Array) -> Any:
        start = np.broadcast_to(self._sums.get(name, 0), (1, *terms.shape[1:]))
        total = np.concatenate([start, terms]).cumsum(axis=0)[-1]
        self._sums[name] = total.tolist()
        return total

    def _add_defects(self, piece: xr.Dataset, count: float, duration: float) -> None:
        amplitude = main_variable(piece)
        phase, is_periodic = piece[phase_of(amplitude.name)].values, wraps_round(amplitude, "x")
        size = extent_of(amplitude, is_periodic)
        if is_plane(amplitude):
            found = np.count_nonzero(winding_in_plane(phase, is_periodic), axis=(1, 2))
            self._numbers["defect_density"] = self._add("defects", found) / (count * size)
            return
        phase = np.concatenate([*self._last_phase, phase])
        defects = self._add(
            "defects", np.count_nonzero(winding_in_time(phase, is_periodic), axis=1)
        )
        self._last_phase = [phase[-1:]]
        if duration:
            self._numbers["defect_rate"] = defects / (duration * size)
        is_deep = amplitude.values < _HOLE_DEPTH
        follows = np.roll(is_deep, 1, axis=1)
        follows[:, 0] &= is_periodic
        self._numbers["hole_count"] = self._add("holes", np.sum(is_deep & ~follows, axis=1)) / count


def whole_field(window: Any) -> dict[str, Any]:
    """The numbers of the field that the window was cut from; none for other data.

    With several variables, each number is a dictionary by their names.
    """
    return json.loads(getattr(window, "attrs", {}).get(_NUMBERS, "{}"))
