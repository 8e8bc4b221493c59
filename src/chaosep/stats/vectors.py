"""Statistics of basis vectors on a line or in a plane."""

from typing import Any

import numpy as np
import scipy
import xarray as xr

from chaosep.arrays import Array
from chaosep.decomposition.shape import FITTING_R2, basis_shape, fit_sech, places_of
from chaosep.labelled import is_plane
from chaosep.stats.record import Reason, Variables, curve, fitted, numbers, value_of
from chaosep.stats.slopes import fit_slope
from chaosep.stats.spectra import spectrum

_HOLE_DEPTH = 3  # standard deviations below the mean
_LINE_REACHES, _PLANE_REACHES = 8, 3  # across a window; a hole's profile has one on each side


def shapes(ica: xr.Dataset) -> Variables:
    shape = basis_shape(ica)
    rate, cell, localised = (shape[name].values for name in ("hump_rate", "cell", "localised"))
    forms = _forms(shape)
    alike = (shape["hump_r2"] >= 0.9) & (np.abs(rate / value_of(forms["sech_rate"]) - 1) <= 0.25)
    variables = dict(shape.data_vars) | numbers(
        **forms,
        localised_share=localised.mean(),
        alike_share=alike.mean(),
        upright_share=(ica["solver_sign"] > 0).mean(),
    )
    if is_plane(ica["basis"]):
        return variables
    voids = np.diff(np.sort(cell[localised]), prepend=-1, append=ica["basis"].shape[1]) - 1
    in_order = np.abs(cell - ica["solver_index"]) <= 2
    return variables | numbers(ordered_share=in_order.mean(), largest_void=voids.max())


def whitening_shapes(whiten: xr.Dataset) -> Variables:
    forms = _forms(basis_shape(whiten))
    return numbers(**{f"whitening_{name}": value for name, value in forms.items()})


def principal_shapes(pca: xr.Dataset, modes: tuple[float, float]) -> Variables:
    shape = basis_shape(pca)
    return numbers(
        pca_extent=shape["extent"].median(),
        pca_purity=shape["purity"].median(),
        pca_spectrum_r2=_straightness(pca["basis"], modes).median(),
    )


def _forms(shape: xr.Dataset) -> dict[str, Any]:
    r_squared = shape["hump_r2"].median()
    forms = {
        "sech_rate": _if_fitting(shape["hump_rate"].median(), float(r_squared)),
        "sech_r2": r_squared,
    }
    if "gapped" in shape:
        return forms | {"gapped_share": shape["gapped"].mean()}
    return forms | {"elongation": shape["hump_elongation"].median()}


def _if_fitting(rate: Any, r_squared: float) -> Any:
    return rate if r_squared >= FITTING_R2 else Reason(f"1/cosh fits badly (R² {r_squared:.2f})")


def phases(basis: xr.DataArray) -> Variables:
    """How far the phase of complex vectors varies where they are large: 0 for a real vector."""
    values = basis.values.reshape(len(basis), -1)
    realness = np.abs(np.sum(values**2, axis=1)) / np.sum(np.abs(values) ** 2, axis=1)
    return numbers(phase_spread=np.median(1 - realness))


def events(field: Array, sources: Array, cell: Array, threshold: float) -> Variables:
    """What the field does during the sources' events."""
    under = field.reshape(len(field), -1)[:, cell][
        sources < threshold if threshold < 0 else sources > threshold
    ]
    return numbers(
        event_anomaly=(under.mean() - field.mean()) / field.std() if under.size else None
    )


def holes(field: xr.DataArray) -> Variables:
    """How wide the field's own holes are."""
    anomaly = (field.values - field.values.mean()) / field.values.std()
    reach = min(anomaly.shape[1:]) // (_PLANE_REACHES if is_plane(field) else _LINE_REACHES)
    side, space = 2 * reach + 1, tuple(range(1, field.ndim))
    lowest = anomaly == scipy.ndimage.minimum_filter(anomaly, side, axes=space)
    around = np.lib.stride_tricks.sliding_window_view(anomaly, [side] * len(space), space)
    inside = (slice(None), *[slice(reach, -reach)] * len(space))
    holes = around[(lowest & (anomaly < -_HOLE_DEPTH))[inside]]
    if not len(holes):
        return numbers(hole_rate=None)
    places = places_of(field.isel(dict.fromkeys(field.dims[1:], slice(side))))
    _, rate, _, r_squared = fit_sech(places, holes.mean(axis=0).ravel())
    return numbers(hole_rate=_if_fitting(rate, r_squared))


def mean_spectrum(name: str, data: xr.DataArray, modes: tuple[float, float]) -> Variables:
    rows = spectrum(data, average=False).swap_dims(wavenumber="mode")
    mean = rows.mean(rows.dims[:1], dtype=float, keep_attrs=True)
    drawn = curve(mean, "mode", "wavenumber, in cycles per window")
    return {name: drawn} | fitted(name, fit_slope, rows, modes)


def single_spectra(basis: xr.DataArray, modes: tuple[float, float]) -> Variables:
    r_squared = _straightness(basis, modes)
    each = r_squared.assign_attrs(long_name="R² of a power law for the spectrum")
    return {"spectrum_r2": each} | numbers(ica_spectrum_r2=r_squared.median())


def _straightness(basis: xr.DataArray, modes: tuple[float, float]) -> xr.DataArray:
    power = spectrum(basis, average=False).swap_dims(wavenumber="mode").sel(mode=slice(*modes))
    y, x = (xr.apply_ufunc(np.log, each + 1e-300) for each in (power, power["mode"]))
    return (xr.corr(x, y, "mode") ** 2).reset_coords(drop=True)
