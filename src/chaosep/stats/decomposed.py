"""Everything that is measured on a decomposition: curves, and numbers that sum them up."""

from typing import Any

import numpy as np
import xarray as xr

from chaosep.decomposition.agreement import agreement
from chaosep.decomposition.shape import has_profile
from chaosep.intake.series import forwards, time_first
from chaosep.labelled import Data, spacing
from chaosep.provenance import provenance
from chaosep.stats import signals, vectors
from chaosep.stats.events import CutByGaps, event_intervals, laminar_lengths
from chaosep.stats.inputs import windows_of
from chaosep.stats.options import StatisticsOptions
from chaosep.stats.record import Reason, Variables, numbers, value_of, with_reasons
from chaosep.stats.survey import moments
from chaosep.stats.variables import STATISTICS
from chaosep.stats.whole_field import whole_field

_MOST_VARIANCE = 0.95
_STRETCHES_IN_A_RECORD = 10
_NOT_REPRODUCED = Reason(
    "the parts of the record do not agree on the basis; take a longer one or fewer components"
)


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
    """Measure an ICA beside its field, and beside the other results that are at hand.

    If the parts of the record do not agree on the basis, its numbers are NaN. Its curves remain.
    """
    options = StatisticsOptions(**given)
    field = _field(data, ica)
    agreed = agreement(ica)
    variables = numbers(
        components=ica.sizes["component"],
        ica_steps=ica.attrs["steps"],
        ica_residual=ica.attrs["residual"],
        agreement=agreed["agreement"].median(),
        agreement_level=agreed["level"],
        reproduced=agreed["reproduced"],
    )
    if "skipped" in ica:
        variables |= numbers(skipped=ica["skipped"])
    variables["component_agreement"] = agreed["agreement"]
    variables |= moments(field).data_vars
    whole = whole_field(data)  # a window may be too coarse to show the defects
    variables |= numbers(**{name: whole[name] for name in whole if not name.startswith("field_")})
    shares = np.cumsum(pca["variance_share"].values if pca and "variance_share" in pca else 0)
    if shares[-1] >= _MOST_VARIANCE:
        variables |= numbers(pca_dimension=np.searchsorted(shares, _MOST_VARIANCE) + 1)
    variables |= _checks(stability, controls)
    if has_profile(ica):
        variables |= vectors.holes(field)
        variables |= vectors.mean_spectrum("field_spectrum", field, options.spectrum_range)
        if whiten is not None:
            variables |= vectors.whitening_shapes(whiten)
        if pca is not None:
            variables |= vectors.principal_shapes(_real(pca), options.spectrum_range)

    found = _of_the_basis(field, ica, options)
    if not agreed["reproduced"]:
        found |= {name: _NOT_REPRODUCED for name in found if name in STATISTICS}
    attrs = provenance("statistics", options.model_dump())
    return xr.Dataset(with_reasons(variables | found), attrs=attrs)


def _field(data: Data, ica: xr.Dataset) -> xr.DataArray:
    """The sizes of the samples that were decomposed."""
    field = forwards(time_first(data, allow_complex=True))
    field = abs(field) if np.iscomplexobj(field) else field
    is_kept = ica["sources"][:, 0].notnull().values
    return field if is_kept.all() else field[is_kept]


def _of_the_basis(field: xr.DataArray, ica: xr.Dataset, options: StatisticsOptions) -> Variables:
    variables = numbers(sech_rate=None)
    if has_profile(ica) and np.iscomplexobj(ica["basis"]):
        variables |= vectors.phases(ica["basis"])
    ica = _real(ica)
    is_kept = ica["sources"][:, 0].notnull().values
    if has_profile(ica):
        variables |= vectors.shapes(ica)
        cell, localised = variables["cell"].values, variables["localised"].values
        kept = ica["sources"].values[is_kept]
        variables |= vectors.events(field.values, kept, cell, options.events.threshold)
        if localised.mean() > 0.5:  # the exceptions are left out
            ica = ica.isel(component=localised)
        variables |= vectors.mean_spectrum("basis_spectrum", ica["basis"], options.spectrum_range)
        variables |= vectors.single_spectra(ica["basis"], options.spectrum_range)

    sources = ica["sources"]
    variables |= signals.magnitudes(sources.values[is_kept].ravel(), options.tail_range)
    try:
        waits = event_intervals(sources, **options.events.model_dump(), gaps="skip")
        variables |= signals.intervals(waits)
    except CutByGaps as error:
        variables["mean_interval"] = Reason(error)
    try:
        lengths = laminar_lengths(sources, **options.laminar.model_dump(), gaps="skip")
        variables |= signals.laminar(lengths, options.laminar_range)
    except CutByGaps as error:
        variables["laminar_exponent"] = Reason(error)
    variables |= _cut_by_joints(sources, variables, options)
    return variables | signals.spreading(ica, options.correlation)


def _cut_by_joints(
    sources: xr.DataArray, found: Variables, options: StatisticsOptions
) -> Variables:
    """A pool has many events, but none of its stretches is longer than one window's record."""
    windows = windows_of(sources)
    if windows[0] == windows[-1]:
        return {}
    longest = np.count_nonzero(windows == windows[0]) / _STRETCHES_IN_A_RECORD
    names = []
    if options.laminar_range[1] > longest:
        names += [name for name in found if str(name).startswith("laminar")]
    if value_of(found["mean_interval"]) > longest * spacing(sources, sources.dims[0]):
        names += [name for name in found if "interval" in str(name)]
    reason = Reason("each window's record is too short for such stretches")
    return {name: reason for name in names if name in STATISTICS}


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
