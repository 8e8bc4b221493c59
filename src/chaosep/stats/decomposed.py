"""Everything that is measured on a decomposition: curves, and numbers that sum them up."""

from typing import Any

import numpy as np
import xarray as xr

from chaosep.decomposition.shape import has_profile
from chaosep.intake.series import time_first
from chaosep.labelled import Data
from chaosep.provenance import provenance
from chaosep.stats import signals, vectors
from chaosep.stats.events import event_intervals, laminar_lengths
from chaosep.stats.options import StatisticsOptions
from chaosep.stats.record import Variables, numbers
from chaosep.stats.survey import moments
from chaosep.stats.whole_field import whole_field


def statistics(
    data: Data,
    ica: xr.Dataset,
    *,
    pca: xr.Dataset | None = None,
    whiten: xr.Dataset | None = None,
    stability: xr.Dataset | None = None,
    controls: xr.Dataset | None = None,
    **given: Any,
) -> xr.Dataset:
    """Measure an ICA beside its field, and beside the other results that are at hand."""
    options = StatisticsOptions(**given)
    variables = numbers(
        sech_rate=None,
        components=ica.sizes["component"],
        ica_steps=ica.attrs["steps"],
        ica_residual=ica.attrs["residual"],
    )
    variables |= moments(data).data_vars
    if (rate := whole_field(data).get("defect_rate")) is not None:
        variables |= numbers(defect_rate=rate)  # a window may be too coarse to show them
    variables |= _checks(stability, controls)
    if has_profile(ica) and np.iscomplexobj(ica["basis"]):
        variables |= vectors.phases(ica["basis"])
    ica = _real(ica)
    if has_profile(ica):
        field = time_first(data, allow_complex=True)
        field = abs(field) if np.iscomplexobj(field) else field
        variables |= vectors.shapes(ica)
        if whiten is not None:
            variables |= vectors.whitening_shapes(whiten)
        if pca is not None:
            variables |= vectors.principal_shapes(_real(pca), options.spectrum_range)
        cell, localised = variables["cell"].values, variables["localised"].values
        variables |= vectors.holes(field, ica["sources"].values, cell, options.events.threshold)
        if localised.mean() > 0.5:  # the exceptions are left out
            ica = ica.isel(component=localised)
        variables |= vectors.spectra(field, ica["basis"], options.spectrum_range)

    sources = ica["sources"]
    variables |= signals.magnitudes(sources.values.ravel(), options.tail_range)
    variables |= signals.intervals(event_intervals(sources, **options.events.model_dump()))
    lengths = laminar_lengths(sources, **options.laminar.model_dump())
    variables |= signals.laminar(lengths, options.laminar_range)
    variables |= signals.spreading(sources, options.correlation)
    return xr.Dataset(variables, attrs=provenance("statistics", options.model_dump()))


def _checks(stability: xr.Dataset | None, controls: xr.Dataset | None) -> Variables:
    variables: Variables = {}
    if stability is not None:
        variables |= numbers(
            gaussian_stability=stability["gaussian_stability"],
            stability=stability["stability"].median(),
            stable_share=stability["stable"].mean(),
        )
    if controls is not None:
        variables |= {f"control_{name}": each for name, each in controls.data_vars.items()}
    return variables


def _real(result: xr.Dataset) -> xr.Dataset:
    """A complex decomposition is measured by its sizes."""
    if not np.iscomplexobj(result["basis"]):
        return result
    names = [name for name in ("basis", "sources", "solver_sign") if name in result]
    return result.assign({name: abs(result[name]) for name in names})
