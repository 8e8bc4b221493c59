"""Central differences over `RADIUS` neighbours on each side."""

import math

import numpy as np

RADIUS = 8


def central_weights(derivative: int) -> tuple[float, ...]:
    """The weights of the neighbours 1 … RADIUS to the right, for the derivative 1, 2 or 4.

    Those to the left mirror them, with the opposite sign for the first derivative. The centre's
    weight makes the sum zero.
    """
    reach = range(1, RADIUS + 1)
    first = [
        (-1) ** (k + 1) * math.comb(2 * RADIUS, RADIUS + k) / math.comb(2 * RADIUS, RADIUS) / k
        for k in reach
    ]
    second = [2 * weight / k for k, weight in zip(reach, first, strict=True)]
    fourth = [
        -12 * weight * sum(j**-2 for j in reach if j != k)
        for k, weight in zip(reach, second, strict=True)
    ]
    return tuple({1: first, 2: second, 4: fourth}[derivative])


def fitted_weights(wavenumbers: tuple[float, ...]) -> tuple[float, ...]:
    """As many weights for the second derivative, exact for these waves, in radians per cell.

    They are rounded so that their sum is exact in single precision.
    """
    waves = np.array(wavenumbers)
    responses = 2 * (1 - np.cos(np.outer(waves, np.arange(1, len(waves) + 1))))
    return tuple(np.round(np.linalg.solve(responses, waves**2) * 2**23) / 2**23)
