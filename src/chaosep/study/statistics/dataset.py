"""The statistics stage of a decomposition."""

import numpy as np
import xarray as xr

from chaosep.decomposition.shape import has_profile
from chaosep.labelled import Data, time_first
from chaosep.provenance import provenance
from chaosep.stats.events import event_intervals, laminar_lengths
from chaosep.stats.options import StatisticsOptions
from chaosep.study.statistics import signals, vectors
from chaosep.study.statistics.record import numbers
from chaosep.study.statistics.survey import survey

_NAMES = vectors.SECH_RATE | {
    "stability": "median stability of the components",
    "stable_share": "share of components more stable than Gaussian data",
    "components": "number of components",
    "ica_steps": "steps of the ICA solver",
    "ica_residual": "largest entry of I − E[φ(y)yᵀ]",
}


def statistics(
    data: Data,
    ica: xr.Dataset,
    pca: xr.Dataset,
    whiten: xr.Dataset,
    options: StatisticsOptions,
    stability: xr.Dataset | None = None,
    controls: xr.Dataset | None = None,
) -> xr.Dataset:
    """Measure an ICA beside its field, and beside the PCA and the whitening of that field."""
    field = time_first(data, allow_complex=True)
    field = abs(field) if np.iscomplexobj(field) else field
    variables = numbers(
        _NAMES,
        sech_rate=None,
        components=ica.sizes["component"],
        ica_steps=ica.attrs["steps"],
        ica_residual=ica.attrs["residual"],
    )
    variables |= survey(data).data_vars
    if stability is not None:
        variables["gaussian_stability"] = stability["gaussian_stability"]
        shares = {
            "stability": stability["stability"].median(),
            "stable_share": stability["stable"].mean(),
        }
        variables |= numbers(_NAMES, **shares)
    if controls is not None:
        variables |= {f"control_{name}": each for name, each in controls.data_vars.items()}
    if np.iscomplexobj(ica["basis"]):
        variables |= vectors.phases(ica["basis"]) if has_profile(ica) else {}
        ica, pca = (
            each.assign(basis=abs(each["basis"]), sources=abs(each["sources"]))
            for each in (ica, pca)
        )
        ica["solver_sign"] = abs(ica["solver_sign"])
    if has_profile(ica):
        variables |= vectors.shapes(ica, pca, whiten)
        cell, localised = variables["cell"].values, variables["localised"].values
        variables |= vectors.holes(field, ica["sources"].values, cell, options.events.threshold)
        if localised.mean() > 0.5:  # as in the paper, the exceptions are left out
            ica = ica.isel(component=localised)
        variables |= vectors.spectra(field, ica["basis"], pca["basis"], options.spectrum_range)

    sources = ica["sources"]
    variables |= signals.magnitudes(sources.values.ravel(), options.tail_range)
    variables |= signals.intervals(event_intervals(sources, **options.events.model_dump()))
    lengths = laminar_lengths(sources, **options.laminar.model_dump())
    variables |= signals.laminar(lengths, options.laminar_range)
    variables |= signals.spreading(sources, options.correlation)
    return xr.Dataset(variables, attrs=provenance("statistics", options.model_dump()))
