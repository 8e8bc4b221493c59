"""What the statistics take from their input."""

import numpy as np
import xarray as xr

from chaosep.labelled import Data, require_finite, time_first


def real_signals(data: Data) -> xr.DataArray:
    """Finite values with time first. Complex ones count by their size."""
    signals = time_first(data, allow_complex=True)
    require_finite(signals)
    return abs(signals) if np.iscomplexobj(signals) else signals
