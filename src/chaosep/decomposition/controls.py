"""What ICA adds to methods that use second-order statistics alone."""

import numpy as np
import scipy
import xarray as xr

from chaosep.arrays import Array
from chaosep.decomposition.ica import ica
from chaosep.decomposition.options import ControlOptions
from chaosep.decomposition.ordering import Gaps, extent, locate
from chaosep.decomposition.solving import sources_of
from chaosep.decomposition.whitening import Whitening
from chaosep.errors import InputError
from chaosep.labelled import described
from chaosep.parameters import takes
from chaosep.provenance import provenance
from chaosep.stats.randomised import random_phases
from chaosep.stats.variables import CONTROLS

_SURROGATE_STEPS = 300  # a Gaussian field has no optimum to converge to


@takes(ControlOptions)
def controls(result: xr.Dataset, options: ControlOptions) -> xr.Dataset:
    """An ICA beside PCA, symmetric whitening, and the ICA of a field with random phases in time.

    Returns, along `control`, how localised the vectors are, and the mutual information among the
    sources that the method removes beyond PCA, in nats per component.
    """
    sources, basis = sources_of(result, "controls"), result["basis"]
    if np.iscomplexobj(sources):
        raise InputError("controls takes the result of ica on real data")
    flat = basis.values.reshape(len(basis), -1)
    vectors = flat[:, ~np.isnan(flat[0])]
    shuffled = random_phases(sources.T, np.random.default_rng(options.seed)).T

    # All four span the ICA's own subspace, so each is a matrix that remixes its sources.
    principal, symmetric = _second_order(sources, vectors)
    by_chance = ica(shuffled @ symmetric.T, components=len(basis), steps=_SURROGATE_STEPS)
    remixings = {
        "ica": (sources, np.eye(len(basis))),
        "pca": (sources, principal),
        "whitening": (sources, symmetric),
        "surrogate": (shuffled, by_chance["unmixing"].values @ symmetric),
    }
    rows = []
    for signals, remixing in remixings.values():
        remixed = np.linalg.solve(remixing.T, vectors)
        localised = locate(remixed if basis.ndim == 2 else remixed[..., None])[0]
        gapped = Gaps.of(remixed).two_tailed.mean() if basis.ndim == 2 else np.nan
        removed = _dependence(signals, principal) - _dependence(signals, remixing)
        rows.append((np.median(extent(remixed)), localised.mean(), gapped, removed / len(basis)))

    variables = {
        name: described("control", column, long_name)
        for (name, long_name), column in zip(CONTROLS.items(), np.transpose(rows), strict=True)
    }
    coords = {"control": described("control", list(remixings), "method")}
    return xr.Dataset(variables, coords, provenance("controls", options.model_dump(), options.seed))


def _second_order(sources: Array, vectors: Array) -> tuple[Array, Array]:
    """The remixings that give principal components, and white sources that are closest to cells.

    With fewer components than cells, those are the cells that a pivoted QR finds most distinct.
    """
    factor = np.linalg.cholesky(sources.T @ sources / len(sources))
    whitening, basis = np.linalg.inv(factor), factor.T @ vectors
    cells = np.sort(scipy.linalg.qr(basis, mode="r", pivoting=True)[1][: len(vectors)])
    principal = np.linalg.svd(basis, full_matrices=False)[0].T @ whitening
    return principal, Whitening(whitening, basis[:, cells]).symmetric().unmixing


def _dependence(signals: Array, remixing: Array) -> float:
    """The mutual information of the remixed signals, plus a constant: their joint entropy."""
    entropies = scipy.stats.differential_entropy(signals @ remixing.T, method="ebrahimi")
    return float(entropies.sum() - np.linalg.slogdet(remixing)[1])
