"""What the statistics take from their input."""

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.intake.series import complete, time_first
from chaosep.labelled import Data


def real_signals(data: Data, gaps: str = "refuse", even: bool = True) -> xr.DataArray:
    """Values with time first, in even steps; NaN for skipped gaps. Complex ones count by size."""
    signals = complete(time_first(data, allow_complex=True), gaps, even)
    return abs(signals) if np.iscomplexobj(signals) else signals


def windows_of(signals: xr.DataArray) -> Array:
    """For each sample, its window of a pool. Time does not run on from one to the next."""
    window = signals.coords.get("window")
    is_pooled = window is not None and window.dims == signals.dims[:1]
    return signals["window"].values if is_pooled else np.zeros(len(signals), int)
