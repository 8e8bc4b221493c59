"""The uncertainty of a success rate."""

import numpy as np
import scipy

from chaosep.arrays import Array


def wilson_interval(hits: Array, trials: int) -> tuple[Array, Array]:
    """The ends of the 95% interval for each number of hits."""
    tests = (scipy.stats.binomtest(count, trials) for count in range(trials + 1))
    low, high = np.transpose([test.proportion_ci(method="wilson") for test in tests])
    return low[hits.astype(int)], high[hits.astype(int)]
