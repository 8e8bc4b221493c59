"""Directions from which a search is worth starting: those that the classical methods find."""

import numpy as np
import scipy

from chaosep.arrays import Array
from chaosep.decomposition.ica import ica
from chaosep.extraction.analogues import regression

_MOST_SAMPLES, _ICA_STEPS = 20_000, 150
_ORDERS = (0, 1, 5, 14)
_MOST_OF_A_KIND = 8


def second_order_directions(mixtures: Array, lag: int) -> Array:
    """AMUSE: the rows diagonalise the covariance at a lag, most correlated first."""
    lagged = mixtures[lag:].T @ mixtures[:-lag]
    values, vectors = scipy.linalg.eigh(lagged + lagged.T, mixtures.T @ mixtures)
    return vectors.T[np.argsort(-np.abs(values))]


def starting_directions(mixtures: Array) -> Array:
    """Unit rows from AMUSE and from ICA, for centred mixtures of full rank."""
    kinds = [second_order_directions(mixtures, 1)]
    kinds += [_least_gaussian(_innovations(mixtures, order)) for order in _ORDERS]
    directions = np.concatenate([kind[:_MOST_OF_A_KIND] for kind in kinds])
    return directions / np.linalg.norm(directions, axis=1, keepdims=True)


def _least_gaussian(data: Array) -> Array:
    result = ica(data, steps=_ICA_STEPS, tol=1e-3)
    sources = result["sources"].values
    contrast = np.abs(np.abs(sources).mean(axis=0) / sources.std(axis=0) - np.sqrt(2 / np.pi))
    return result["unmixing"].values[np.argsort(-contrast)]


def _innovations(mixtures: Array, order: int) -> Array:
    """Samples of what one autoregression, shared by all channels, fails to predict.

    The mixing is unchanged, but a smooth chaotic source becomes spiky, which ICA can see.
    """
    windows = np.lib.stride_tricks.sliding_window_view(mixtures, order + 1, axis=0)
    windows = windows[:: -(-len(windows) // _MOST_SAMPLES)]
    pooled = windows.reshape(-1, order + 1)
    return windows @ np.r_[-regression(pooled[:, :-1], pooled[:, -1]), 1]
