"""Second-order decompositions: whitening and principal components."""

from dataclasses import dataclass

import numpy as np
import xarray as xr

from chaosep.decomposition.options import PcaOptions
from chaosep.decomposition.samples import Samples
from chaosep.errors import InputError
from chaosep.labelled import Array, Data, described
from chaosep.parameters import takes
from chaosep.provenance import provenance

_EPS = np.finfo(float).eps
_LARGEST_GRAM = 20_000


@dataclass(frozen=True)
class Whitening:
    """Sources `centred @ unmixing.T` of unit covariance. Both matrices are (component, cell)."""

    unmixing: Array
    basis: Array

    def rotated(self, rotation: Array) -> "Whitening":
        return Whitening(rotation @ self.unmixing, rotation @ self.basis)

    def principal(self, components: int | None = None) -> "Whitening":
        """Turned to the principal axes, largest variance first, with each peak positive."""
        rank = len(self.basis)
        if components is not None and components > rank:
            raise InputError(f"components={components} exceeds the rank of the data, {rank}")
        turn, _, axes = np.linalg.svd(self.basis, full_matrices=False)
        return self.rotated((turn * peak_signs(axes)).T[:components])

    def symmetric(self) -> "Whitening":
        """Turned as close to the cells as can be (ZCA). It needs one component for each cell."""
        turn, _, axes = np.linalg.svd(self.basis)
        return self.rotated((turn @ axes).T)

    @property
    def is_square(self) -> bool:
        return self.basis.shape[0] == self.basis.shape[1]


def peak_signs(vectors: Array) -> Array:
    """The sign of each row's largest entry; of near ties the first, so rounding cannot flip it."""
    size = np.abs(vectors)
    peak = (size >= (1 - 1e-4) * size.max(axis=1, keepdims=True)).argmax(axis=1)
    return np.where(vectors[np.arange(len(vectors)), peak] < 0, -1, 1)


def whitening(samples: Samples) -> Whitening:
    """Whiten every direction that stands above rounding error, whatever the channels' units.

    At full rank the result is the symmetric whitening of the standardised channels.
    """
    centred = samples.centred
    count, cells = centred.shape
    if min(count, cells) > _LARGEST_GRAM:
        raise InputError(
            f"{count:,} samples of {cells:,} cells: the smaller may be at most {_LARGEST_GRAM:,}; "
            "thin the field in time or space"
        )
    spread = np.sqrt(np.einsum("tc,tc->c", centred, centred) / count)
    rounding = samples.precision * np.hypot(samples.mean, spread)
    varies = (spread > rounding) & (centred != centred[0]).any(axis=0)
    if not varies.any():
        raise InputError("the data is constant in time, so there is nothing to decompose")
    weight = np.divide(1, spread, out=np.zeros(cells), where=varies)

    # The Gram matrix of the shorter side has the same eigenvalues as the correlation matrix.
    if cells <= count:
        variances, axes = np.linalg.eigh(centred.T @ centred / count * np.outer(weight, weight))
    else:
        scaled = centred * weight
        variances, series = np.linalg.eigh(scaled @ scaled.T / count)
        axes = scaled.T @ series
        axes /= np.maximum(np.linalg.norm(axes, axis=0), _EPS)
    floor = ((axes * (rounding * weight)[:, None]) ** 2).sum(axis=0) * max(1, cells / count)
    kept = variances > np.maximum(4 * floor, 16 * _EPS * variances[-1])
    kept[-1] = True
    axes, deviations = axes[:, kept], np.sqrt(variances[kept])

    result = Whitening((axes / deviations).T * weight, (axes * deviations).T * spread)
    if deviations[0] < 1e-3 * deviations[-1]:
        result = _polished(result, centred)
    return result.rotated(axes) if result.is_square else result


def _polished(rough: Whitening, centred: Array) -> Whitening:
    """Whiten once more: the first pass squared the condition number, and lost digits by it."""
    sources = centred @ rough.unmixing.T
    variances, axes = np.linalg.eigh(sources.T @ sources / len(sources))
    real = variances > 0.1  # the rest was rounding error in the Gram matrix
    correction = (axes[:, real] / np.sqrt(variances[real])).T
    if real.all():
        correction = axes @ correction
    return Whitening(correction @ rough.unmixing, correction @ (sources.T @ centred) / len(sources))


def whiten(data: Data) -> xr.Dataset:
    """Whiten symmetrically (ZCA), so that each source stays as close to its cell as it can.

    Data without full rank is whitened along its principal axes instead.
    Returns `sources`, `basis`, `unmixing` and `mean`.
    """
    samples = Samples(data)
    white = whitening(samples)
    white = white.symmetric() if white.is_square else white.principal()
    return samples.decomposition(white.unmixing, white.basis, provenance("whiten", {}))


@takes(PcaOptions)
def pca(data: Data, options: PcaOptions) -> xr.Dataset:
    """Principal components: orthonormal basis vectors, largest variance first.

    Returns `sources`, `basis`, `unmixing`, `mean` and `variance`.
    """
    samples = Samples(data)
    scaled = whitening(samples).principal(options.components).basis
    deviations = np.linalg.norm(scaled, axis=1)
    axes = scaled / deviations[:, None]
    result = samples.decomposition(axes, axes, provenance("pca", {"components": len(axes)}))
    return result.assign(variance=described("component", deviations**2, "variance of the source"))
