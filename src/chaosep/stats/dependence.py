"""The uncertainty of a sum whose terms are correlated in time."""

import numpy as np
import scipy

from chaosep.arrays import Array

_FEWEST_BLOCKS = 16
_LEVEL = 0.05


def variance_of_sum(terms: Array) -> tuple[float, float]:
    """The variance of the sum of terms with mean zero, and the estimate's degrees of freedom.

    Neighbouring terms are joined in pairs, again and again. The blocks that count are the shortest
    from which on neighbours look uncorrelated, as in Jonsson's automated blocking.
    """
    levels = [terms]
    while len(levels[-1]) >= 2 * _FEWEST_BLOCKS:
        paired = levels[-1][::2].copy()
        paired[: len(levels[-1]) // 2] += levels[-1][1::2]
        levels.append(paired)
    blocks = np.array([len(each) for each in levels])
    squares = np.array([each @ each for each in levels])
    if not squares.all():
        return 0, np.inf
    # Taking off the mean makes even independent neighbours look opposed, by one part in `blocks`.
    neighbours = np.array([each[1:] @ each[:-1] for each in levels]) / squares + 1 / blocks
    evidence = np.cumsum((blocks * neighbours**2)[::-1])[::-1]
    is_clear = evidence < scipy.special.chdtri(np.arange(len(levels), 0, -1), _LEVEL)
    if is_clear[0]:
        return squares[0] * blocks[0] / max(blocks[0] - 1, 1), blocks[0] - 1
    level = int(is_clear.argmax()) if is_clear.any() else -1
    # What correlation is too slight to see still adds up, so that of neighbours is kept.
    variance = squares[level] * (1 + 2 * max(neighbours[level], 0))
    return variance * blocks[level] / (blocks[level] - 1), (blocks[level] - 1) / 3
