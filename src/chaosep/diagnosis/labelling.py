"""The Dataset of a diagnosis, in the user's units of time."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.diagnosis.dimension import RADII
from chaosep.diagnosis.evidence import Evidence, Verdict
from chaosep.diagnosis.ranges import Ranged
from chaosep.diagnosis.reasons import explained
from chaosep.diagnosis.variables import DIAGNOSIS
from chaosep.labelled import described, envelope, is_dated, spacing

_SHOWN_STATES, _SHOWN_AXES = 4000, 4


class Report:
    """Results for one recording, whose first variable each of them carries in outline."""

    def __init__(self, data: xr.DataArray, attrs: dict[str, Any]) -> None:
        self._data, self._attrs = data, attrs
        self._time = data[data.dims[0]]
        self._step = spacing(data, data.dims[0])

    @property
    def unit(self) -> str:
        if self._time.name not in self._data.coords:
            return "sample"
        if self._time.dtype.kind == "m" or is_dated(self._time):
            return "day"
        return str(self._time.attrs.get("units", "unit of time"))

    def when(self, sample: int) -> str:
        time = self._time.values[sample]
        if time.dtype.kind == "M":
            return str(np.datetime_as_string(time, "auto"))
        return f"{time:.8g}" if time.dtype.kind == "f" else str(time)

    def without_evidence(
        self, verdict: Verdict, *lines: str, stretch: slice | None = None
    ) -> xr.Dataset:
        result = self._dataset(verdict, list(lines), {})
        if stretch is None:
            return result
        ends = {"stretch_start": stretch.start, "stretch_stop": stretch.stop}
        meaning = "index of an end of a stretch that could be diagnosed"
        return result.assign({name: described((), end, meaning) for name, end in ends.items()})

    def of(self, evidence: Evidence, remarks: list[str]) -> xr.Dataset:
        space, verdict = evidence.model.space, evidence.verdict
        step = self._step * space.record.stride
        exponent = evidence.exponent.divided(step) if verdict == "chaotic" else Ranged()
        dimension = evidence.scaling.dimension if verdict in ("chaotic", "regular") else Ranged()
        numbers = {
            "p_value": evidence.p_value,
            "gain": evidence.gain,
            "period": step * space.record.period,
        }
        for name, ranged in ("lyapunov", exponent), ("dimension", dimension):
            numbers |= dict(zip((name, f"{name}_low", f"{name}_high"), ranged, strict=True))
        lines = explained(evidence, exponent, dimension, self.unit) + remarks
        return self._dataset(verdict, lines, numbers).merge(_curves(evidence, step))

    def _dataset(self, verdict: Verdict, lines: list[str], numbers: dict[str, float]) -> xr.Dataset:
        values = {"verdict": verdict, "chaotic": int(verdict == "chaotic"), **numbers}
        variables = {
            name: described((), values.get(name, np.nan), meaning)
            for name, meaning in DIAGNOSIS.items()
        }
        samples, outline = envelope(self._data.values.reshape(len(self._data), -1)[:, 0])
        variables["outline"] = described("sample", outline, "the first variable, or its extremes")
        coords: dict[Hashable, Any] = {
            "sample": described("sample", samples, "index of the sample"),
            "time": described("sample", self._time.values[samples], "time"),
        }
        words = {"verdict": verdict, "summary": "\n".join(lines), "time_unit": self.unit}
        return xr.Dataset(variables, coords, words | self._attrs)


def _curves(evidence: Evidence, step: float) -> xr.Dataset:
    space, parting, scaling = evidence.model.space, evidence.divergence, evidence.scaling
    shown = space.record.usable(space.view.window, 0)[:_SHOWN_STATES]
    states = space.states if space.states.shape[1] > 1 else space.record.states(2)

    def fitted(count: int, first: int | None, last: int | None, is_used: bool) -> Array:
        places = np.arange(count)
        return (places >= (first or 0)) & (places <= (last or 0)) & is_used

    has_dimension = scaling.first is not None and evidence.verdict in ("chaotic", "regular")
    lags = fitted(len(parting.lags), parting.first, parting.last, evidence.verdict == "chaotic")
    radii = fitted(len(RADII), scaling.first, scaling.last, has_dimension)
    variables = {
        "states": described(("elapsed", "axis"), states[shown, :_SHOWN_AXES], "states"),
        "divergence": described("lag", parting.curve, "mean log distance of neighbours"),
        "fitted_lags": described("lag", lags, "in the exponent's scaling range"),
        "correlation_sum": described(("window", "radius"), scaling.sums, "correlation sum"),
        "fitted_radii": described("radius", radii, "in the dimension's scaling range"),
        "tested_gain": described((), evidence.tested_gain, "gain of the tested stretch (dB)"),
        "surrogate_gain": described("surrogate", evidence.surrogate_gains, "gain of noise (dB)"),
        "agreement": described((), evidence.agreement, "agreement on the direction of growth"),
    }
    coords = {
        "elapsed": described("elapsed", step * (shown - shown[0]), "time since the first state"),
        "lag": described("lag", step * parting.lags, "lag"),
        "window": described("window", step * np.array(scaling.windows), "length of a state"),
        "radius": described("radius", RADII, "radius, as a share of the attractor's size"),
    }
    return xr.Dataset(variables, coords)
