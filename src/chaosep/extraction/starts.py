"""Directions from which a search is worth starting: those that the classical methods find."""

import numpy as np
import scipy

from chaosep.decomposition.ica import ica
from chaosep.labelled import Array

_ICA_SAMPLES, _ICA_STEPS = 20_000, 60


def second_order_directions(mixtures: Array, lag: int) -> Array:
    """AMUSE: the rows diagonalise the covariance at a lag, most correlated first."""
    lagged = mixtures[lag:].T @ mixtures[:-lag]
    return scipy.linalg.eigh(lagged + lagged.T, mixtures.T @ mixtures)[1].T[::-1]


def starting_directions(mixtures: Array) -> Array:
    """Unit rows from AMUSE and from ICA, for centred mixtures of full rank."""
    thinned = mixtures[:: len(mixtures) // _ICA_SAMPLES + 1]
    independent = ica(thinned, steps=_ICA_STEPS, tol=1e-3)["unmixing"].values
    directions = np.concatenate([second_order_directions(mixtures, 1), independent])
    return directions / np.linalg.norm(directions, axis=1, keepdims=True)
