"""The uncertainty of a sum over all pairs of times, from its parts in square bins.

Such a sum varies through single times, each of which is a row and a column, and through pairs of
them. Weighting the times by a slow cosine gives a sum of mean zero that varies as the plain one
does, whatever the correlation within a half wave. So a few cosines stand in for repeated runs.
"""

from typing import NamedTuple

import numpy as np
import scipy

from chaosep.arrays import Array

_FINER = 4  # the stretches that show skewness and tails, for each block


class Spread(NamedTuple):
    error: Array
    below: Array  # how far the interval reaches
    above: Array


def spread(parts: Array, blocks: int, level: float) -> Spread:
    """`parts` is (measure, row bin, column bin), with sums of zero."""
    bins = parts.shape[-1]
    modes = bins * scipy.fft.dctn(parts + parts.swapaxes(1, 2), axes=(1, 2), norm="ortho")
    waves = np.arange(1, blocks)

    # The border cuts lines alike at both ends of every record, which shifts all even waves alike.
    single, is_even = modes[:, 0, waves], waves % 2 == 0
    single[:, is_even] -= single[:, is_even].mean(axis=1, keepdims=True)
    freedom = len(waves) - 1
    both = (single**2).sum(axis=1) / freedom
    # `both` holds the variance from pairs twice. Two different waves show it alone.
    first, second = np.triu_indices(len(waves), 1)
    pairwise = (modes[:, waves[first], waves[second]] ** 2).mean(axis=1) / 2
    error = np.sqrt(np.maximum(both - pairwise, pairwise))

    skewness, excess = _shape(modes[:, 0, : _FINER * blocks])
    # Long tails make the error less certain. Skewness moves a quantile, as in Cornish and Fisher's
    # series; only the side that it lengthens is trusted.
    quantile = scipy.special.stdtrit(1 / (1 / freedom + excess / 2), (1 + level) / 2)
    shift = skewness * (2 * quantile**2 + 1) / 6
    return Spread(error, *(error * (quantile + side.clip(0)) for side in (-shift, shift)))


def _shape(modes: Array) -> tuple[Array, Array]:
    """The skewness of the sum over time and its excess kurtosis, without the two ends."""
    terms = scipy.fft.idct(modes, norm="ortho")[:, 1:-1]
    terms -= terms.mean(axis=1, keepdims=True)
    terms /= np.linalg.norm(terms, axis=1, keepdims=True) + np.finfo(float).tiny
    return (terms**3).sum(axis=1), np.maximum((terms**4).sum(axis=1) - 3 / terms.shape[1], 0)
