"""L-BFGS in relative coordinates, preconditioned by a block approximation of the Hessian.

The method is that of Ablin, Cardoso and Gramfort's Picard.
"""

from collections import deque
from collections.abc import Iterator

import numpy as np

from chaosep.arrays import Array
from chaosep.decomposition.infomax import Objective, Point

_MEMORY = 20
_SMALLEST_CURVATURE = 0.04
_CURVATURE_RANGE = 0.35  # how far W may move before its curvature is computed again
_HALVINGS = 12
_FIRST_REACH, _LEAST_REACH, _GROWTH = 0.3, 0.02, 1.25  # of the largest entry of a step

History = deque[tuple[Array, Array, float]]


def descend(objective: Objective, point: Point) -> Iterator[Point]:
    """Yield the point after each step, until no step lowers the loss."""
    history: History = deque(maxlen=_MEMORY)
    curvature, moved, reach = None, 0.0, _FIRST_REACH
    while True:
        if point.curvature is None and curvature is None:
            point = objective.at(point.unmixing, curved=True)
        if point.curvature is not None:
            curvature, moved = _regularised(point.curvature), 0.0
        assert curvature is not None
        direction = _direction(point.gradient, history, curvature)
        size = float(np.abs(direction).max())
        direction *= min(reach / size, 1)
        moved += min(size, reach)
        found = _line_search(objective, point, direction, curved=moved > _CURVATURE_RANGE)
        if found is None:
            if not history and point.curvature is not None:
                return
            history.clear()
            curvature = None
            continue

        step, following = found
        # A step that had to be halved shows how far the model holds; one that did not may grow.
        taken = float(np.abs(step).max())
        reach = max(reach, _GROWTH * taken) if step is direction else max(taken, _LEAST_REACH)
        change = following.gradient_with(point.signs) - point.gradient
        if (agreement := _inner(step, change)) > 0:
            history.append((step, change, 1 / agreement))
        if (following.signs != point.signs).any():
            history.clear()
            moved = _CURVATURE_RANGE
        point = following
        yield point


def _inner(first: Array, second: Array) -> float:
    return float(np.vdot(first, second).real)


def _regularised(curvature: Array) -> Array:
    """Make each block [[hᵢⱼ, 1], [1, hⱼᵢ]] positive definite."""
    smallest = (curvature + curvature.T - np.sqrt((curvature - curvature.T) ** 2 + 4)) / 2
    return curvature + np.maximum(_SMALLEST_CURVATURE - smallest, 0)


def _direction(gradient: Array, history: History, curvature: Array) -> Array:
    """The two-loop recursion, with the inverse of the blocks as its first guess."""
    rest, shares = gradient.copy(), []
    for step, change, scale in reversed(history):
        shares.append(scale * _inner(step, rest))
        rest -= shares[-1] * change
    direction = (curvature.T * rest - rest.conj().T) / (curvature * curvature.T - 1)
    for (step, change, scale), share in zip(history, reversed(shares), strict=True):
        direction += (share - scale * _inner(change, direction)) * step
    return -direction


def _line_search(
    objective: Objective, point: Point, step: Array, curved: bool
) -> tuple[Array, Point] | None:
    loss = point.loss_with(point.signs)
    noise = len(step) * (1e-14 if objective.exact else 1e-7)
    for _ in range(_HALVINGS):
        trial = objective.at(point.unmixing + step @ point.unmixing, curved)
        change = trial.loss_with(point.signs) - loss
        if abs(change) < noise:
            # The loss is too coarse here; the mean slope along the step still shows its change.
            change = _inner(step, point.gradient + trial.gradient_with(point.signs)) / 2
        if change < 0:
            return step, trial
        step = step / 2
    return None
