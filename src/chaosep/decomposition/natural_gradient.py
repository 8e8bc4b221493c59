"""Amari's natural-gradient rule, W ← W + η(I − E[φ(y)yᵀ])W."""

from collections.abc import Iterator

import numpy as np

from chaosep.decomposition.infomax import Objective, Point
from chaosep.errors import DivergenceError

_USUAL_RATE = 0.2
_LARGEST_VARIANCE = 1e30  # beyond it single precision overflows


def descend(objective: Objective, point: Point, learning_rate: float | None) -> Iterator[Point]:
    """Yield the point after each step, for ever."""
    safe_rate = _USUAL_RATE
    while True:
        # Left to us, a step changes W by at most a half, so that W cannot turn singular.
        rate = learning_rate or min(safe_rate, 0.5 / _norm_bound(point))
        unmixing = point.unmixing - rate * point.gradient @ point.unmixing
        if learning_rate and not np.vdot(unmixing, unmixing).real < _LARGEST_VARIANCE:
            raise DivergenceError(
                f"the natural gradient diverged at learning_rate={learning_rate}; "
                "lower it or leave it out"
            )
        previous, point = point, objective.at(unmixing)
        overshot = np.vdot(point.gradient, previous.gradient).real < 0
        safe_rate = 0.8 * safe_rate if overshot else min(1.02 * safe_rate, _USUAL_RATE)
        yield point


def _norm_bound(point: Point) -> float:
    return float(np.linalg.norm(point.gradient)) + np.finfo(float).tiny ** 0.5
