"""The statistics stage of a decomposition."""

import xarray as xr

from chaosep.decomposition.shape import has_profile
from chaosep.labelled import Data, time_first
from chaosep.provenance import provenance
from chaosep.stats.events import event_intervals, laminar_lengths
from chaosep.stats.options import StatisticsOptions
from chaosep.study.statistics import signals, vectors
from chaosep.study.statistics.record import numbers

_NAMES = vectors.SECH_RATE | {
    "components": "number of components",
    "ica_steps": "steps of the ICA solver",
    "ica_residual": "largest entry of I − E[φ(y)yᵀ]",
    "field_mean": "mean of the observed field",
    "field_std": "s.d. of the observed field",
    "field_min": "minimum of the observed field",
}


def statistics(
    data: Data, ica: xr.Dataset, pca: xr.Dataset, whiten: xr.Dataset, options: StatisticsOptions
) -> xr.Dataset:
    """Measure an ICA beside its field, and beside the PCA and the whitening of that field."""
    field = time_first(data)
    variables = numbers(
        _NAMES,
        sech_rate=None,
        components=ica.sizes["component"],
        ica_steps=ica.attrs["steps"],
        ica_residual=ica.attrs["residual"],
        field_mean=field.mean(),
        field_std=field.std(),
        field_min=field.min(),
    )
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
