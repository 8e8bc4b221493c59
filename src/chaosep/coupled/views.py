"""Several views of how two series go together, each at every lag."""

from dataclasses import dataclass

import numpy as np

from chaosep.arrays import Array
from chaosep.coupled.cells import cells_of
from chaosep.coupled.dynamics import Dynamics
from chaosep.coupled.lagged import Lagged, lagged
from chaosep.coupled.pair import Series

CROSS, JOINT = "cross recurrence", "joint recurrence"
FORTH, BACK, SURPRISES = "surprises of y against x", "surprises of x against y", "surprises of both"
_LEAST_SIZE, _CLOSEST = 1e-6, 0.995


@dataclass(frozen=True)
class Views:
    """All curves cover the null's lags too."""

    profile: Array
    likeness: Array  # the correlation between the recurrence plots of the two series' values
    evidence: dict[str, Array]


def views(x: Dynamics, y: Dynamics, reach: int) -> Views:
    cells = cells_of(x.series), cells_of(y.series)
    surprises = x.surprises(), y.surprises()
    values, both = lagged(*cells, reach), lagged(*surprises, reach)
    forth, back = lagged(cells[0], surprises[1], reach), lagged(surprises[0], cells[1], reach)
    profile, excess = _cross_recurrence(x.series, y.series, values)
    sizes = _size(*cells, reach) * _size(*cells[::-1], reach)[::-1]
    likeness = _dependence(values) / sizes.clip(_LEAST_SIZE)

    # Weighted by the count, a squared covariance is alike at all lags. Slow or spiky series give
    # chance peaks with long tails; the root allows for them, as it favours the null's lags.
    evidence = {
        CROSS: excess * np.sqrt(values.counts),
        JOINT: -np.log1p(-likeness.clip(max=_CLOSEST)) * np.sqrt(values.counts),
        FORTH: _dependence(forth) * forth.counts,
        BACK: _dependence(back) * back.counts,
        SURPRISES: _dependence(both) * np.sqrt(both.counts),
    }
    return Views(profile.clip(0, 1), likeness, evidence)


def tamed(evidence: dict[str, Array]) -> dict[str, Array]:
    """On scales with shorter tails.

    Two unrelated orbits of few dimensions may run side by side for long, and their surprises, which
    are only the forecasts' faults, then agree too.
    """
    logarithms = {k: np.log(evidence[k] + _LEAST_SIZE**2) for k in (FORTH, BACK, SURPRISES)}
    return evidence | logarithms | {JOINT: np.sqrt(evidence[JOINT])}


def _cross_recurrence(x: Series, y: Series, cells: Lagged) -> tuple[Array, Array]:
    """The share of the samples that recur in the other series, and its excess over chance."""
    if x.labels is None and y.labels is None:
        return np.einsum("lcc->l", cells.products), np.einsum("lcc->l", cells.covariances)
    rate, excess = np.zeros((2, len(cells.counts)))
    if x.labels is not None and y.labels is not None:
        # One at a time, since the cells lump rare categories together.
        for k, j in np.argwhere(x.labels[:, None] == y.labels):
            label = lagged(x.marks(k), y.marks(j), len(rate) // 2)
            rate += label.products.ravel()
            excess += label.covariances.ravel()
    return rate, excess


def _dependence(products: Lagged) -> Array:
    """For cells, the excess of the joint recurrence rate over that of independent series."""
    return (products.covariances**2).sum(axis=(1, 2))


def _size(cells: Array, other: Array, reach: int) -> Array:
    """The norm of the cells' own covariance, over the samples that meet the other's at each lag."""
    count = cells.shape[1]
    # A sample lies in two neighbouring cells at most, so the other products vanish.
    columns = np.concatenate([cells, cells**2, cells[:, 1:] * cells[:, :-1]], axis=1)
    firsts = lagged(columns, other[:, :1], reach).firsts
    means, squares, beside = np.split(firsts, [count, 2 * count], axis=1)
    covariance, k = -means[:, :, None] * means[:, None, :], np.arange(count)
    covariance[:, k, k] += squares
    covariance[:, k[1:], k[:-1]] += beside
    covariance[:, k[:-1], k[1:]] += beside
    return np.linalg.norm(covariance, axis=(1, 2))
