"""L-BFGS in relative coordinates, preconditioned by a block approximation of the Hessian.

The method is that of Ablin, Cardoso and Gramfort's Picard.
"""

from collections import deque
from collections.abc import Iterator

import numpy as np

from chaosep.decomposition.infomax import Objective, Point
from chaosep.labelled import Array

_MEMORY = 10
_SMALLEST_CURVATURE = 0.01
_STEPS_PER_CURVATURE = 6
_HALVINGS = 12

History = deque[tuple[Array, Array, float]]


def descend(objective: Objective, point: Point) -> Iterator[Point]:
    """Yield the point after each step, until no step lowers the loss."""
    history: History = deque(maxlen=_MEMORY)
    age = _STEPS_PER_CURVATURE
    while True:
        if age >= _STEPS_PER_CURVATURE:
            curvature, age = _regularised(objective.curvature(point)), 0
        found = _line_search(objective, point, _direction(point.gradient, history, curvature))
        if found is None:
            if not history and age == 0:
                return
            history.clear()
            age = _STEPS_PER_CURVATURE
            continue

        step, following = found
        change = following.gradient_with(point.signs) - point.gradient
        if (agreement := float(np.vdot(step, change))) > 0:
            history.append((step, change, 1 / agreement))
        # Far from the optimum, the curvature soon goes out of date.
        age += _STEPS_PER_CURVATURE if np.abs(step).max() > 0.2 else 1
        if (following.signs != point.signs).any():
            history.clear()
            age = _STEPS_PER_CURVATURE
        point = following
        yield point


def _regularised(curvature: Array) -> Array:
    """Make each block [[hᵢⱼ, 1], [1, hⱼᵢ]] positive definite."""
    smallest = (curvature + curvature.T - np.hypot(curvature - curvature.T, 2)) / 2
    return curvature + np.maximum(_SMALLEST_CURVATURE - smallest, 0)


def _direction(gradient: Array, history: History, curvature: Array) -> Array:
    """The two-loop recursion, with the inverse of the blocks as its first guess."""
    rest, shares = gradient.copy(), []
    for step, change, scale in reversed(history):
        shares.append(scale * np.vdot(step, rest))
        rest -= shares[-1] * change
    direction = (curvature.T * rest - rest.T) / (curvature * curvature.T - 1)
    for (step, change, scale), share in zip(history, reversed(shares), strict=True):
        direction += (share - scale * np.vdot(change, direction)) * step
    return -direction


def _line_search(objective: Objective, point: Point, step: Array) -> tuple[Array, Point] | None:
    loss = point.loss_with(point.signs)
    noise = len(step) * (1e-14 if objective.exact else 1e-7)
    for _ in range(_HALVINGS):
        trial = objective.at(point.unmixing + step @ point.unmixing)
        change = trial.loss_with(point.signs) - loss
        if abs(change) < noise:
            # The loss is too coarse here; the mean slope along the step still shows its change.
            change = float(np.vdot(step, point.gradient + trial.gradient_with(point.signs))) / 2
        if change < 0:
            return step, trial
        step = step / 2
    return None
