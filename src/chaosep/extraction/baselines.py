"""The classical methods that extraction is compared with. They return every component."""

import warnings

import numpy as np
import xarray as xr
from sklearn.decomposition import FastICA
from sklearn.exceptions import ConvergenceWarning

from chaosep.decomposition.ica import ica
from chaosep.decomposition.principal import pca
from chaosep.decomposition.samples import Samples
from chaosep.decomposition.whitening import whitening
from chaosep.extraction.options import Baseline
from chaosep.extraction.starts import second_order_directions
from chaosep.labelled import Data
from chaosep.provenance import provenance

_STEPS = 500  # among Gaussian noises there is no optimum to converge to


def baseline(mixtures: Data, method: Baseline, seed: int) -> xr.Dataset:
    if method == "pca":
        return pca(mixtures)
    if method == "ica":
        return ica(mixtures, steps=_STEPS, seed=seed)
    samples = Samples(mixtures)
    frame = whitening(samples)
    white = samples.centred @ frame.unmixing.T
    if method == "amuse":
        rotation = second_order_directions(white, 1) * np.sqrt(len(white))
    else:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            solver = FastICA(whiten=False, max_iter=_STEPS, random_state=seed % 2**32)
            rotation = solver.fit(white).components_
    turned = frame.rotated(rotation)
    return samples.decomposition(turned.unmixing, turned.basis, provenance(method, {}, seed))
