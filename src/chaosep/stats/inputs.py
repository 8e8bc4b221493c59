"""What the statistics take from their input."""

import numpy as np
import xarray as xr

from chaosep.intake.series import complete, time_first
from chaosep.labelled import Data


def real_signals(data: Data, even: bool = True) -> xr.DataArray:
    """Finite values with time first, in even steps. Complex ones count by their size."""
    signals = complete(time_first(data, allow_complex=True), even=even)
    return abs(signals) if np.iscomplexobj(signals) else signals
