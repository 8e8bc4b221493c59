"""Stand-ins for missing samples, for methods that filter a record before they skip its gaps."""

import numpy as np
import scipy

from chaosep.arrays import Array


def bridged(values: Array, whole: Array, brief: float) -> Array:
    """(time, anything) with a spline across holes up to `brief` samples, and a line across others.

    The same rule serves every channel, so linear relations between them hold in the holes too.
    """
    if whole.all():
        return values
    known, lacking = np.flatnonzero(whole), np.flatnonzero(~whole)
    values = values.copy()
    for order, times in (1, lacking), (3, np.flatnonzero(in_runs_up_to(~whole, brief))):
        if len(times):
            spline = scipy.interpolate.make_interp_spline(known, values[known], k=order)
            values[times] = spline(times.clip(known[0], known[-1]))
    return values


def in_runs_up_to(marked: Array, longest: float) -> Array:
    runs, _ = scipy.ndimage.label(marked)
    return marked & (np.bincount(runs)[runs] <= longest)
