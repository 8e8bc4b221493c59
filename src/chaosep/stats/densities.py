"""Probability densities of pooled values."""

import math

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.intake.missing import markers
from chaosep.intake.series import time_first
from chaosep.labelled import Data, described
from chaosep.parameters import takes
from chaosep.stats.options import DensityOptions


def as_values(data: Data) -> xr.DataArray:
    """Time first, and no value missing. One row of values may be in any order, or empty."""
    is_row = not isinstance(data, xr.Dataset) and np.ndim(data) == 1
    values = xr.DataArray(data) if is_row else time_first(data, allow_complex=True)
    if values.dtype.kind not in "biufc":
        raise InputError(f"the values must be numbers, not {values.dtype}")
    # A far value is what these fits are about, so only the customary marks count.
    if values.size and values.dtype.kind in "if" and (found := markers(values.values.ravel())):
        raise InputError(f"{found[0]:g} looks like a mark for a missing value; drop those first")
    return values


def pooled(data: xr.DataArray) -> tuple[Array, float | None]:
    """All values in one row, and the step of the lattice on which they lie, if they do."""
    values = data.values.ravel()
    values = np.abs(values) if np.iscomplexobj(values) else values.astype(float, copy=False)
    if not np.isfinite(values).all():
        raise InputError("the values hold NaN or infinity; drop those first")
    step = data.attrs.get("resolution", 1.0)
    is_lattice = all(_is_whole(part / step) for part in (values[:100], values[100:]))
    return values, step if is_lattice else None


def times_of(data: xr.DataArray, places: Array) -> Array | None:
    """The sample in time of each of these `pooled` values; None if each has its own."""
    if data.ndim == 1:
        return data["sample"].values[places] if "sample" in data.coords else None
    axis = 0 if "time" in data.coords else int(np.argmax(data.shape))
    return places // math.prod(data.shape[axis + 1 :]) % data.shape[axis]


def _is_whole(values: Array) -> bool:
    """Tiny values are not zeros, and huge ones are whole only for want of digits."""
    sizes = np.abs(values)
    is_near = np.abs(values - values.round()) <= np.minimum(1e-6, 1e-6 * sizes)
    return bool(is_near.all() and sizes.max(initial=0) < 1e15)


@takes(DensityOptions)
def density(values: Data, options: DensityOptions) -> xr.DataArray:
    """A histogram against `value`, normalised by all values, also those outside the range.

    Bins of whole numbers, or of durations, hold whole lattice steps, so that none is favoured.
    """
    sample, step = pooled(as_values(values))
    logarithmic = options.scale == "log"
    usable = sample[sample > 0] if logarithmic and sample.min(initial=1) <= 0 else sample
    if usable.size == 0 and None in (options.low, options.high):
        raise InputError(f"there are no {'positive ' * logarithmic}values to count")
    low = usable.min() if options.low is None else options.low
    high = usable.max() if options.high is None else options.high
    if high < low or (high == low and not step) or (logarithmic and low <= 0):
        raise InputError(f"the range {low:g} to {high:g} cannot be divided; set low and high")

    edges = (np.geomspace if logarithmic else np.linspace)(
        low, high + (step or 0), options.bins + 1
    )
    if step:
        edges = np.unique(np.ceil(edges / step - 1e-6)) * step
    first, last = edges[:-1], edges[1:] - (step or 0)
    counts, _ = np.histogram(sample, edges - (step or 0) / 2)
    centres = np.sqrt(first) * np.sqrt(last) if logarithmic else (first + last) / 2
    return xr.DataArray(
        counts / np.diff(edges) / max(sample.size, 1),
        {
            "value": described("value", centres, "value"),
            "count": described("value", counts, "count"),
        },
        "value",
        attrs={"long_name": "probability density"},
    )
