"""The uncertainty of a success rate."""

import numpy as np
import scipy

from chaosep.arrays import Array


def wilson_interval(hits: Array, trials: Array | int) -> tuple[Array, Array]:
    """The ends of the 95% interval for each number of hits; NaN without trials."""
    z = scipy.special.ndtri(0.975)
    trials = np.where(np.equal(trials, 0), np.nan, trials)
    middle, reach = hits + z**2 / 2, z * np.sqrt(hits * (trials - hits) / trials + z**2 / 4)
    low, high = ((middle + sign * reach) / (trials + z**2) for sign in (-1, 1))
    return low.clip(0, 1), high.clip(0, 1)
