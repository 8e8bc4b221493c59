"""Keep the squares of very large or very small numbers in range."""

import math

import numpy as np

from chaosep.arrays import Array

_USUAL = 1e-60, 1e60


def safe_scale(values: Array) -> float:
    """A power of two, so that multiplying by it rounds nothing; 1 unless the values are extreme."""
    size = float(np.abs(values).max())
    if _USUAL[0] < size < _USUAL[1] or not 0 < size < math.inf:
        return 1.0
    return 2.0 ** -max(math.frexp(size)[1], -1000)
