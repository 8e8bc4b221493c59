"""Ridge regression on smooth functions of states, judged on samples that it was not fitted to."""

import itertools
from dataclasses import dataclass

import numpy as np
import scipy

from chaosep.arrays import Array

_FOLDS = 5  # consecutive stretches, since neighbouring samples of a flow give each other away
_RIDGES = (1e-3, 0.1, 3.0, 100.0)
_FEWEST_ROWS = 50
_STRETCHES = 20
_LEAST_ERROR = 0.01  # below it, errors show the limits of the model and not those of its inputs
_WIDTH, _STEEPNESS = 0.5, 9.0  # of a bump, for mean squared distances between standardised states
_MOST_CENTRES, _ROWS_PER_CENTRE = 60, 12


class Bumps:
    """Multiquadrics around some of the states. Their sums can follow any smooth function."""

    def __init__(self, states: Array, seed: int) -> None:
        whole = states[np.isfinite(states).all(axis=1)]
        count = min(_MOST_CENTRES, len(whole) // _ROWS_PER_CENTRE)
        self._centres = whole[np.random.default_rng(seed).choice(len(whole), count, replace=False)]

    def __call__(self, states: Array) -> Array:
        centres, weight = self._centres.astype(float), _STEEPNESS / states.shape[1]
        states = states.astype(float)
        squares = states @ (-2 * weight * centres.T)
        squares += weight * (states**2).sum(axis=1, keepdims=True)
        squares += weight * (centres**2).sum(axis=1) + _STEEPNESS * _WIDTH
        return np.sqrt(squares, out=squares)


def bumps(states: Array, seed: int) -> Array:
    return Bumps(states, seed)(states)


@dataclass(frozen=True)
class Fit:
    """`errors` are absolute and cross-validated, one for each row, and NaN where a gap falls."""

    errors: Array
    weights: Array
    offset: Array

    @property
    def error(self) -> float:
        known = self.errors[~np.isnan(self.errors)]
        return float(known.mean()) if len(known) else np.inf


def gain(before: Fit, after: Fit) -> float:
    """In decibels, by how much the errors fall."""
    errors = _shared(before, after)
    if not errors.size:
        return 0.0
    worse, better = errors.mean(axis=1) + _LEAST_ERROR
    return float(20 * np.log10(worse / better))


def certainty(before: Fit, after: Fit) -> float:
    """The fall of the errors in standard errors, from its scatter between stretches."""
    errors = _shared(before, after)
    if not errors.size:
        return 0.0
    falls = np.array([each.mean() for each in np.array_split(errors[0] - errors[1], _STRETCHES)])
    return float(falls.mean() / (falls.std() or np.inf) * np.sqrt(_STRETCHES - 1))


def _shared(*fits: Fit) -> Array:
    errors = np.array([each.errors for each in fits])
    errors = errors[:, ~np.isnan(errors).any(axis=0)]
    return errors if errors.shape[1] >= _FEWEST_ROWS else errors[:, :0]


def best(*fits: Fit) -> Fit:
    return min(fits, key=lambda each: each.error)


def fit(target: Array, *inputs: Array) -> Fit:
    """`target` and each of the `inputs` are (row, column)."""
    features = np.concatenate(inputs, axis=1, dtype=float)
    is_whole = np.isfinite(features.sum(axis=1) + target.sum(axis=1))
    errors = np.full(len(target), np.nan)
    if is_whole.sum() < _FEWEST_ROWS:
        return Fit(errors, np.zeros((features.shape[1], target.shape[1])), np.zeros(1))
    features, target = features[is_whole], target[is_whole].astype(float)
    means = features.mean(axis=0), target.mean(axis=0)
    features -= means[0]
    target -= means[1]

    edges = np.linspace(0, len(target), _FOLDS + 1).astype(int)
    folds = [slice(*ends) for ends in itertools.pairwise(edges)]
    grams = np.array([features[fold].T @ features[fold] for fold in folds])
    moments = np.array([features[fold].T @ target[fold] for fold in folds])
    gram, moment = grams.sum(axis=0), moments.sum(axis=0)
    misses = np.empty((len(_RIDGES), len(target)))
    for k, fold in enumerate(folds):
        for row, ridge in zip(misses, _RIDGES, strict=True):
            weights = _solve(gram - grams[k], moment - moments[k], ridge)
            row[fold] = np.linalg.norm(target[fold] - features[fold] @ weights, axis=1)
    chosen = misses.mean(axis=1).argmin()
    errors[is_whole] = misses[chosen]
    weights = _solve(gram, moment, _RIDGES[chosen])
    return Fit(errors, weights, means[1] - means[0] @ weights)


def mean_of(target: Array) -> Fit:
    """The fit that knows nothing."""
    return fit(target, np.zeros((len(target), 1)))


def _solve(gram: Array, moment: Array, ridge: float) -> Array:
    return scipy.linalg.lapack.dposv(gram + ridge * np.eye(len(gram)), moment)[1]
