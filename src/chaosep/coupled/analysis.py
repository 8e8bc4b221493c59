"""Test whether two series are coupled."""

import inspect
from typing import Any

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.coupled.description import summary
from chaosep.coupled.direction import Side, direction
from chaosep.coupled.drive import drive, shifted_gains
from chaosep.coupled.dynamics import Dynamics
from chaosep.coupled.options import CouplingOptions
from chaosep.coupled.pair import lag_unit, paired
from chaosep.coupled.peaks import best_lag, echoes, leads
from chaosep.coupled.shifts import LEAST_P, LEVEL, Shifts, chance
from chaosep.coupled.variables import COUPLING
from chaosep.coupled.views import Views, tamed, views
from chaosep.errors import InputError
from chaosep.labelled import Data, described, spacing
from chaosep.parameters import takes
from chaosep.provenance import provenance

_WAYS = ("x_to_y", "y_to_x")
_FORECASTS = ("forecast of y from x", "forecast of x from y")
_USUAL_PART, _LARGEST_PART = 10, 4  # of the record, for the longest lag
_USUAL_LAGS, _USUAL_HORIZONS, _MOST_LAGS = 300, 50, 10_000
_BAND = (0.025, 0.975)


def coupling(x: Data, y: Data | None = None, **options: Any) -> xr.Dataset:
    return _coupling((x, y), **options)


@takes(CouplingOptions)
def _coupling(given: tuple[Data, Data | None], options: CouplingOptions) -> xr.Dataset:
    """Test whether two series are coupled, at which lag and in which direction.

    Give two series of numbers or categories on the same times, or data with two channels. Returns
    the cross recurrence `profile(lag)`, the `best_lag`, which is positive if y follows x, and the
    `p_value` against unrelated series with the same dynamics. The `direction` is "x_to_y",
    "y_to_x", "both" or "undecided". The attribute `summary` gives the verdict and its reasons.
    """
    *series, clock = paired(*given, options.gaps)
    x, y = (Dynamics(each, options.seed) for each in series)
    step = spacing(clock, clock.dims[0])
    shifts = Shifts.of(len(x.series.values), _searched(options.max_lag, step, x, y))

    seen = views(x, y, shifts.reach)
    curves = tamed(seen.evidence) if x.is_predictable and y.is_predictable else seen.evidence
    p_values = {name: shifts.p_value(each, options.seed) for name, each in curves.items()}
    gains = shifted_gains(x, y), shifted_gains(y, x)
    nulls = [null for _, null in gains]
    for name, (gain, null) in zip(_FORECASTS, gains, strict=True):
        p_values[name] = chance(gain, null, options.seed) if gain > 0 else 1.0
    adjusted = np.clip(len(p_values) * np.array([*p_values.values()]), LEAST_P, 1)  # Bonferroni

    lag, lag_view = best_lag(seen, p_values, shifts)
    lead, has_echo = leads(seen, shifts), echoes(seen, shifts)
    sides = (
        Side(x, drive(x, y, lead[0], lag), nulls[0], has_echo[0]),
        Side(y, drive(y, x, lead[1], -lag), nulls[1], has_echo[1]),
    )
    way, reason = "undecided", "there is no sign of coupling"
    if adjusted.min() < LEVEL:
        way, reason = direction(*sides)

    scalars = {"p_value": adjusted.min(), "best_lag": lag * step, "direction": way}
    scalars |= {f"gain_{k}": side.drive.gain for k, side in zip(_WAYS, sides, strict=True)}
    variables = {name: described((), scalars[name], words) for name, words in COUPLING.items()}
    variables |= _curves(seen, shifts) | {
        "test_p_value": described("test", adjusted, "p-value, allowing for all tests"),
        "null_gain": described(("source", "shift"), nulls, "gain from a shifted source (dB)"),
        "embedding": described("source", [k.embedding.dimension for k in (x, y)], "embedding"),
        "delay": described("source", [k.embedding.delay for k in (x, y)], "delay, in samples"),
    }
    lags = np.arange(-shifts.searched, shifts.searched + 1) * step
    coords = {
        "lag": described("lag", lags, "lag by which y follows x"),
        "source": described("source", [each.name for each in series], "series"),
        "view": described("view", list(seen.evidence), "view"),
        "test": described("test", list(p_values), "test"),
        "edge": described("edge", _BAND, "quantile"),
    }
    attrs = provenance("coupling", options.model_dump() | {"max_lag": lags[-1]}, options.seed)
    attrs |= {"direction": way, "lag_view": lag_view, "lag_unit": lag_unit(clock)}
    result = xr.Dataset(variables, coords, attrs)
    return result.assign_attrs(
        summary=summary(result, min(p_values, key=p_values.__getitem__), reason)
    )


# `takes` serves functions of one subject. This one has two, so it borrows the keywords and text.
_keywords = list(inspect.signature(_coupling).parameters.values())[1:]
_subjects = list(inspect.signature(coupling).parameters.values())[:2]
vars(coupling).update(
    __signature__=inspect.Signature([*_subjects, *_keywords]), options=CouplingOptions
)
coupling.__doc__ = _coupling.__doc__


def _searched(max_lag: float | None, step: float, x: Dynamics, y: Dynamics) -> int:
    """The longest lag, in samples."""
    samples = len(x.series.values)
    most = min(samples // _LARGEST_PART, _MOST_LAGS)
    if max_lag is None:
        usual = max(_USUAL_LAGS, _USUAL_HORIZONS * max(x.horizon, y.horizon))
        return min(usual, samples // _USUAL_PART, most)
    searched = round(min(max_lag / step, samples))
    if not 1 <= searched <= most:
        raise InputError(
            f"max_lag={max_lag:g} must lie between the time step, {step:g}, and {most * step:g}: "
            f"at most {_MOST_LAGS:,} steps, and a quarter of the record, as the null needs the rest"
        )
    return searched


def _curves(seen: Views, shifts: Shifts) -> dict[str, xr.Variable]:
    def in_peaks(curve: Array) -> Array:
        return shifts.near(curve) / max(shifts.far(curve).max(), np.finfo(np.float32).eps)

    return {
        "profile": described("lag", shifts.near(seen.profile), "cross recurrence rate"),
        "null_band": described(
            "edge", np.quantile(shifts.far(seen.profile), _BAND), "rate for shifted series"
        ),
        "evidence": described(
            ("view", "lag"),
            [in_peaks(curve) for curve in seen.evidence.values()],
            "dependence, relative to the highest for shifted series",
        ),
    }
