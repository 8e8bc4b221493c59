"""Principal components."""

import numpy as np
import scipy
import xarray as xr

from chaosep.arrays import Array
from chaosep.decomposition.options import PcaOptions
from chaosep.decomposition.products import gram
from chaosep.decomposition.samples import Samples
from chaosep.decomposition.whitening import LARGEST_GRAM, Whitening, peak_signs, whitening
from chaosep.labelled import Data, described
from chaosep.parameters import takes
from chaosep.provenance import provenance

_WEAKEST = 1e-8  # of the largest variance; a Gram matrix holds too few digits of a smaller one
_SMALL_GRAM, _FEW = 1500, 0.03  # beyond this side, so few components are found by iteration


@takes(PcaOptions)
def pca(data: Data, options: PcaOptions) -> xr.Dataset:
    """Principal components, largest variance first, orthonormal under any area weights.

    Returns `sources`, `basis`, `unmixing`, `mean`, `variance` and `variance_share`.
    """
    samples = Samples(data, options)
    white = leading(samples, options.components or samples.largest_rank)
    white = white or whitening(samples).principal(options.components, samples.weights)
    weights = 1 if samples.weights is None else samples.weights
    deviations = np.linalg.norm(white.basis * weights, axis=1, keepdims=True)
    axes = white.basis / deviations
    attrs = provenance("pca", options.model_dump() | {"components": len(axes)})
    with np.errstate(over="ignore"):
        variance = described(
            "component", (deviations[:, 0] / samples.scale) ** 2, "source variance"
        )
    attrs |= {"summary": samples.area_remark} if samples.area_remark else {}
    unmixing = axes.conj() * weights**2
    shares = described(
        "component", deviations[:, 0] ** 2 / samples.total_variance, "share of the field's variance"
    )
    return samples.decomposition(
        unmixing, axes, attrs, {"variance": variance, "variance_share": shares}, in_units=True
    )


def leading(samples: Samples, count: int) -> Whitening | None:
    """The first principal components alone; None if the last is too weak to be found that way."""
    weights = np.ones(1) if samples.weights is None else samples.weights
    matrix = samples.centred if samples.weights is None else samples.centred * weights
    is_wide = matrix.shape[1] > len(matrix)
    side = min(matrix.shape)
    if count > samples.largest_rank or (side > LARGEST_GRAM and count > _FEW * side):
        return None
    if not (samples.variances.max() > 0 and np.isfinite(samples.variances.sum())):
        return None

    powers, vectors = _eigenpairs(matrix.T if is_wide else matrix, count)
    variances = powers / len(matrix)
    if variances[-1] <= max(_WEAKEST * variances[0], 4 * np.sum((samples.rounding * weights) ** 2)):
        return None
    axes = vectors.T @ matrix / np.sqrt(powers[:, None]) if is_wide else vectors.T.conj()
    axes *= peak_signs(axes).conj()[:, None]
    deviations = np.sqrt(variances[:, None])
    return Whitening(axes.conj() * weights / deviations, axes * deviations / weights)


def _eigenpairs(tall: Array, count: int) -> tuple[Array, Array]:
    """The largest eigenvalues of the Gram matrix, first, and their vectors as columns."""
    side = tall.shape[1]
    if side > _SMALL_GRAM and count <= _FEW * side:
        operator = scipy.sparse.linalg.LinearOperator(
            (side, side), lambda vector: ((tall @ vector).conj() @ tall).conj(), dtype=tall.dtype
        )
        start = np.random.default_rng(0).standard_normal(side)
        values, vectors = scipy.sparse.linalg.eigsh(operator, count, v0=start, tol=1e-12)
    elif count <= _FEW * side:
        values, vectors = scipy.linalg.eigh(gram(tall), subset_by_index=(side - count, side - 1))
    else:
        values, vectors = np.linalg.eigh(gram(tall))
    order = np.argsort(-values)[:count]
    return values[order], vectors[:, order]
