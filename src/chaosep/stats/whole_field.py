"""Numbers of a field that passes in pieces, of which only a window is kept."""

import json
from typing import Any

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.stats.topology import winding

_ATTRIBUTE = "whole_field"


class FieldTally:
    """Each sample is summed up alone, so the result does not depend on where the pieces part."""

    def __init__(self, count_defects: bool) -> None:
        self._count_defects = count_defects
        self._samples: list[Array] = []  # their time, mean, variance, minimum and maximum
        self._last_phase: list[Array] = []
        self._defects = 0
        self._length = 0.0

    def add(self, piece: xr.Dataset) -> None:
        values = piece["amplitude"].values
        moments = values.mean(1), values.var(1), values.min(1), values.max(1)
        self._samples.append(np.array([piece["time"].values, *moments]))
        if self._count_defects:
            phase = np.concatenate([*self._last_phase, piece["phase"].values])
            self._defects += int(np.count_nonzero(winding(phase)))
            self._last_phase, self._length = [phase[-1:]], np.ptp(piece["x"].values)

    def attributes(self) -> dict[str, str]:
        """For the window, from which `whole_field` reads the numbers again."""
        time, mean, variance, least, most = np.concatenate(self._samples, axis=1)
        numbers = {
            "field_mean": mean.mean(),
            "field_std": np.sqrt(variance.mean() + mean.var()),
            "field_min": least.min(),
            "field_max": most.max(),
        }
        if self._count_defects and len(time) > 1:
            numbers["defect_rate"] = self._defects / (np.ptp(time) * self._length)
        return {_ATTRIBUTE: json.dumps(numbers)}


def whole_field(window: Any) -> dict[str, float]:
    """The numbers of the field that the window was cut from; none for other data."""
    return json.loads(getattr(window, "attrs", {}).get(_ATTRIBUTE, "{}"))
