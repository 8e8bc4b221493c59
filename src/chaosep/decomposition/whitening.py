"""Whitening, whatever the rank and the units of the channels."""

from dataclasses import dataclass

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.decomposition.options import FieldOptions
from chaosep.decomposition.products import gram
from chaosep.decomposition.samples import Samples
from chaosep.errors import InputError
from chaosep.labelled import Data
from chaosep.parameters import takes
from chaosep.provenance import provenance

_EPS = np.finfo(float).eps
LARGEST_GRAM = 20_000


@dataclass(frozen=True)
class Whitening:
    """Sources `centred @ unmixing.T` of unit covariance. Both matrices are (component, cell)."""

    unmixing: Array
    basis: Array

    def rotated(self, rotation: Array) -> "Whitening":
        return Whitening(rotation @ self.unmixing, rotation.conj() @ self.basis)

    def principal(self, components: int | None = None, weights: Array | None = None) -> "Whitening":
        """Turned to the principal axes, largest variance first, with each peak positive."""
        rank = len(self.basis)
        if components is not None and components > rank:
            raise InputError(f"components={components} exceeds the rank of the data, {rank}")
        weights = np.ones(1) if weights is None else weights
        turn, sizes, axes = np.linalg.svd(self.basis * weights, full_matrices=False)
        turned = self.rotated((turn * peak_signs(axes)).T[:components])
        if self.is_square or sizes[-1] < 1e-4 * sizes[0]:
            return turned
        # Many unmixings fit these samples. For new ones, the orthogonal projection is right.
        projection = turned.basis.conj() * weights**2 / sizes[:components, None] ** 2
        return Whitening(projection, turned.basis)

    def symmetric(self) -> "Whitening":
        """Turned as close to the cells as can be (ZCA). It needs one component for each cell."""
        turn, _, axes = np.linalg.svd(self.basis)
        return self.rotated((turn @ axes).T)

    @property
    def is_square(self) -> bool:
        return self.basis.shape[0] == self.basis.shape[1]


def peak_signs(vectors: Array) -> Array:
    """The sign or phase of each row's peak; of near ties the first, so rounding cannot flip it."""
    size = np.abs(vectors)
    peak = (size >= (1 - 1e-4) * size.max(axis=1, keepdims=True)).argmax(axis=1)
    signs = np.sign(vectors[np.arange(len(vectors)), peak])
    return signs if np.iscomplexobj(signs) else signs.astype(int)


def whitening(samples: Samples) -> Whitening:
    """Whiten every direction that stands above rounding error, whatever the channels' units.

    At full rank the result is the symmetric whitening of the standardised channels.
    """
    centred = samples.centred
    count, cells = centred.shape
    if min(count, cells) > LARGEST_GRAM:
        raise InputError(
            f"{count:,} samples of {cells:,} cells: the smaller may be at most {LARGEST_GRAM:,}; "
            "ask for a few components, or thin the field in time or space"
        )
    spread, rounding = np.sqrt(samples.variances), samples.rounding
    varies = spread > rounding
    if not varies.any():
        raise InputError("the data is constant in time, so there is nothing to decompose")
    weight = np.divide(1, spread, out=np.zeros(cells), where=varies)

    # The Gram matrix of the shorter side has the same eigenvalues as the correlation matrix.
    if cells <= count:
        variances, axes = np.linalg.eigh(gram(centred) / count * np.outer(weight, weight))
    else:
        scaled = centred * weight
        variances, series = np.linalg.eigh(gram(scaled.T).conj() / count)
        axes = scaled.conj().T @ series
        axes /= np.maximum(np.linalg.norm(axes, axis=0), _EPS)
    floor = (np.abs(axes * (rounding * weight)[:, None]) ** 2).sum(axis=0) * max(1, cells / count)
    kept = variances > np.maximum(4 * floor, 16 * _EPS * variances[-1])
    kept[-1] = True
    axes, deviations = axes[:, kept], np.sqrt(variances[kept])

    result = Whitening((axes / deviations).T * weight, (axes * deviations).conj().T * spread)
    if deviations[0] < 1e-4 * deviations[-1]:
        result = _polished(result, centred)
    return result.rotated(axes.conj()) if result.is_square else result


def _polished(rough: Whitening, centred: Array) -> Whitening:
    """Whiten once more: the first pass squared the condition number, and lost digits by it."""
    sources = centred @ rough.unmixing.T
    variances, axes = np.linalg.eigh(gram(sources) / len(sources))
    real = variances > 0.1  # the rest was rounding error in the Gram matrix
    correction = (axes[:, real] / np.sqrt(variances[real])).T
    if real.all():
        correction = axes.conj() @ correction
    basis = correction.conj() @ (sources.conj().T @ centred) / len(sources)
    return Whitening(correction @ rough.unmixing, basis)


@takes(FieldOptions)
def whiten(data: Data, options: FieldOptions) -> xr.Dataset:
    """Whiten symmetrically (ZCA), so that each source stays as close to its cell as it can.

    Data without full rank is whitened along its principal axes instead.
    Returns `sources`, `basis`, `unmixing` and `mean`.
    """
    samples = Samples(data, options)
    white = whitening(samples)
    white = white.symmetric() if white.is_square else white.principal(None, samples.weights)
    return samples.decomposition(
        white.unmixing, white.basis, provenance("whiten", options.model_dump())
    )
