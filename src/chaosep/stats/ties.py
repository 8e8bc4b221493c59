"""Rounded values, spread over the step of their rounding.

Ties would count as dependence, and as neighbours at no distance.
"""

import numpy as np

from chaosep.arrays import Array

_UNTIED = 0.99


def untied(channels: Array) -> Array:
    """Each column spread over its own rounding. Once they are mixed, its step no longer shows."""
    return np.transpose([untied_values(each, k) for k, each in enumerate(channels.T)])


def untied_values(values: Array, stream: int) -> Array:
    steps = np.diff(np.sort(values))
    if np.count_nonzero(steps) > _UNTIED * len(steps) or not steps.any():
        return values
    noise = np.random.default_rng([len(values), stream]).uniform(-0.5, 0.5, len(values))
    return values + np.median(steps[steps > 0]) * noise
