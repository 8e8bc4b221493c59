"""Where basis vectors sit, and the rule that fixes their order and signs."""

from dataclasses import dataclass

import numpy as np

from chaosep.arrays import Array
from chaosep.decomposition.whitening import peak_signs

HUMP_EXTENT = 0.25  # in each dimension; a sinusoid has 2/3, and random values 1/3
GAP_SHARE = 0.9
FEWEST_CELLS = 16  # fewer are separate channels rather than a space


def extent(vectors: Array) -> Array:
    """The share of the cells that each row occupies (its participation ratio)."""
    power = np.abs(vectors) ** 2
    return power.sum(axis=1) ** 2 / (power**2).sum(axis=1) / vectors.shape[1]


@dataclass(frozen=True)
class Gaps:
    """The largest step of each vector, between the cells `index` and `index + 1`."""

    index: Array
    share: Array  # of the summed squared steps, held by the three largest
    rises: Array
    reverses: Array  # the vector changes sign there

    @classmethod
    def of(cls, vectors: Array) -> "Gaps":
        power = np.diff(vectors) ** 2
        index = power.argmax(axis=1)
        before, after = (vectors[np.arange(len(vectors)), index + side] for side in (0, 1))
        largest = np.sort(power)[:, -3:].sum(axis=1)
        share = largest / np.maximum(power.sum(axis=1), np.finfo(float).tiny)
        return cls(index, share, after > before, before * after < 0)

    @property
    def two_tailed(self) -> Array:
        """Whether the step is sharp, with a tail of each sign beside it."""
        return (self.share >= GAP_SHARE) & self.reverses


def locate(basis: Array) -> tuple[Array, Array, Array]:
    """For each vector: whether it is localised, its cell, and the sign that sets it upright.

    If most vectors have a gap, the cell is the gap's and upright means rising there. Otherwise it
    is the peak's, and upright means a positive peak. `basis` is (component, …) with NaN if masked.
    """
    flat = basis.reshape(len(basis), -1)
    vectors = flat[:, ~np.isnan(flat[0])]
    is_space = vectors.shape[1] >= FEWEST_CELLS
    signs = peak_signs(vectors)
    if is_space and basis.ndim == 2 and not np.iscomplexobj(basis):
        gaps = Gaps.of(vectors)
        sharp = gaps.share >= GAP_SHARE
        if gaps.two_tailed.mean() > 0.5:
            return sharp, gaps.index, np.where(sharp, np.where(gaps.rises, 1, -1), signs)
    return (
        is_space & (extent(vectors) <= HUMP_EXTENT ** (basis.ndim - 1)),
        np.abs(vectors).argmax(axis=1),
        signs,
    )


def order_and_signs(
    basis: Array, source_variances: Array, weights: Array | None
) -> tuple[Array, Array]:
    """If most vectors are localised, those come first, by position. The rest go by variance."""
    localised, cell, signs = locate(basis)
    vectors = basis[:, ~np.isnan(basis[0])] * (1 if weights is None else weights)
    variances = source_variances * np.sum(np.abs(vectors) ** 2, axis=1)
    place = np.where(localised & (localised.mean() > 0.5), cell, np.inf)
    return np.lexsort([-variances, place]), signs
