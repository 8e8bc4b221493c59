"""Blind extraction of deterministic sources."""

import numpy as np
import xarray as xr

from chaosep.decomposition.samples import Samples
from chaosep.decomposition.whitening import peak_signs
from chaosep.errors import InputError
from chaosep.extraction.options import ExtractOptions
from chaosep.extraction.search import search, search_frame
from chaosep.labelled import Data
from chaosep.parameters import takes
from chaosep.provenance import provenance


@takes(ExtractOptions)
def extract(mixtures: Data, options: ExtractOptions) -> xr.Dataset:
    """Find the most deterministic linear combinations of the mixtures, best first.

    Returns `sources`, `basis`, `unmixing` and `mean`.
    """
    samples = Samples(mixtures)
    frame = search_frame(samples, options)
    if options.components > len(frame):
        raise InputError(f"components={options.components} exceeds the rank, {len(frame)}")
    unmixing = search(frame, samples.centred, options)
    basis = np.linalg.lstsq(samples.centred @ unmixing.T, samples.centred)[0]
    signs = peak_signs(basis)[:, None]
    attrs = provenance("extract", options.model_dump(), options.seed)
    return samples.decomposition(signs * unmixing, signs * basis, attrs)
