"""Noise sources of zero mean and unit variance."""

import numpy as np
import scipy

from chaosep.arrays import Array
from chaosep.errors import InputError


def standardised(values: Array) -> Array:
    """Shift and scale each column to zero mean and unit variance."""
    return (values - values.mean(axis=0)) / values.std(axis=0)


def coloured_noise(source: Array, order: int, count: int, generator: np.random.Generator) -> Array:
    """Gaussian series from the Yule–Walker autoregression of a centred source, as columns."""
    samples = len(source)
    if order >= samples:
        raise InputError(f"order {order} needs more than {samples} samples; lower it")
    # The biased estimate keeps the filter stable.
    covariance = np.array([source[lag:] @ source[: samples - lag] for lag in range(order + 1)])
    weights = scipy.linalg.solve_toeplitz(covariance[:-1], covariance[1:])
    warm_up = max(samples, 1000)
    shocks = generator.standard_normal((count, warm_up + samples))
    return scipy.signal.lfilter([1.0], np.r_[1.0, -weights], shocks)[:, warm_up:].T
