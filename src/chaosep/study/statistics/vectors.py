"""Statistics of basis vectors along one space dimension."""

import numpy as np
import scipy
import xarray as xr

from chaosep.arrays import Array
from chaosep.decomposition.shape import basis_shape, fit_sech
from chaosep.labelled import positions
from chaosep.stats.fits import fit_slope
from chaosep.stats.spectra import spectrum
from chaosep.study.statistics.record import Variables, curve, fitted, numbers

SECH_RATE = {"sech_rate": "median fitted a of 1/cosh[a(x − b)]"}
_FORMS = SECH_RATE | {
    "sech_r2": "median R² of the 1/cosh fit",
    "gapped_share": "share of vectors that change sign at a gap",
}
_NAMES = {
    "localised_share": "share of localised vectors",
    "alike_share": "share of humps with R² ≥ 0.9 and a within 25% of the median",
    "ordered_share": "share of vectors within 2 cells of the solver's index",
    "upright_share": "share of vectors that the solver left upright",
    "largest_void": "most cells in a row without a vector",
    "pca_extent": "median share of the cells that a PCA vector occupies",
    "pca_purity": "median share of a PCA vector's power near one wavenumber",
    "event_anomaly": "the field under a vector during its events, in standard deviations",
    "phase_spread": "median of 1 − |Σa²|/Σ|a|² over the complex vectors",
    "hole_rate": "fitted a of the mean profile of deep holes",
    "ica_spectrum_r2": "median R² of a power law for one ICA vector's spectrum",
    "pca_spectrum_r2": "median R² of a power law for one PCA vector's spectrum",
}
_HOLE_DEPTH = 3  # standard deviations below the mean


def shapes(ica: xr.Dataset, pca: xr.Dataset, whiten: xr.Dataset) -> Variables:
    shape, principal = basis_shape(ica), basis_shape(pca)
    rate, cell, localised = (shape[name].values for name in ("hump_rate", "cell", "localised"))
    alike = (shape["hump_r2"] >= 0.9) & (np.abs(rate / np.median(rate) - 1) <= 0.25)
    voids = np.diff(np.sort(cell[localised]), prepend=-1, append=ica["basis"].shape[1]) - 1
    control: Variables = {
        f"whitening_{name}": value
        for name, value in _forms(basis_shape(whiten), ", whitening alone").items()
    }
    variables: Variables = dict(shape.data_vars) | _forms(shape) | control
    return variables | numbers(
        _NAMES,
        localised_share=localised.mean(),
        alike_share=alike.mean(),
        ordered_share=(np.abs(cell - ica["solver_index"]) <= 2).mean(),
        upright_share=(ica["solver_sign"] > 0).mean(),
        largest_void=voids.max(),
        pca_extent=principal["extent"].median(),
        pca_purity=principal["purity"].median(),
    )


def _forms(shape: xr.Dataset, remark: str = "") -> Variables:
    return numbers(
        {name: long_name + remark for name, long_name in _FORMS.items()},
        sech_rate=shape["hump_rate"].median(),
        sech_r2=shape["hump_r2"].median(),
        gapped_share=shape["gapped"].mean(),
    )


def phases(basis: xr.DataArray) -> Variables:
    """How far the phase of complex vectors varies where they are large: 0 for a real vector."""
    values = basis.values
    realness = np.abs(np.sum(values**2, axis=1)) / np.sum(np.abs(values) ** 2, axis=1)
    return numbers(_NAMES, phase_spread=np.median(1 - realness))


def holes(field: xr.DataArray, sources: Array, cell: Array, threshold: float) -> Variables:
    """What the field does during the sources' events, and how wide its own holes are."""
    anomaly = (field.values - field.values.mean()) / field.values.std()
    under = anomaly[:, cell][sources < threshold if threshold < 0 else sources > threshold]
    reach = anomaly.shape[1] // 8
    lowest = anomaly == scipy.ndimage.minimum_filter1d(anomaly, 2 * reach + 1)
    times, starts = np.nonzero((lowest & (anomaly < -_HOLE_DEPTH))[:, reach:-reach])
    rate = None
    if len(times):
        offsets = np.arange(2 * reach + 1)
        profile = anomaly[times[:, None], starts[:, None] + offsets].mean(axis=0)
        rate = fit_sech(positions(field, field.dims[1])[offsets], profile)[1]
    return numbers(_NAMES, event_anomaly=under.mean() if under.size else None, hole_rate=rate)


def spectra(
    field: xr.DataArray, ica: xr.DataArray, pca: xr.DataArray, modes: tuple[float, float]
) -> Variables:
    variables: Variables = {}
    for name, data in ("field", field), ("basis", ica):
        mean = spectrum(data).swap_dims(wavenumber="mode")
        variables[f"{name}_spectrum"] = curve(mean, "mode", "wavenumber, in cycles per window")
        variables |= fitted(f"{name}_spectrum", f"the {name} spectrum", fit_slope, mean, modes)
    ica_r2, pca_r2 = _straightness(ica, modes), _straightness(pca, modes)
    variables["spectrum_r2"] = ica_r2.assign_attrs(long_name="R² of a power law for the spectrum")
    medians = {"ica_spectrum_r2": ica_r2.median(), "pca_spectrum_r2": pca_r2.median()}
    return variables | numbers(_NAMES, **medians)


def _straightness(basis: xr.DataArray, modes: tuple[float, float]) -> xr.DataArray:
    power = spectrum(basis, average=False).swap_dims(wavenumber="mode").sel(mode=slice(*modes))
    y, x = (xr.apply_ufunc(np.log, each + 1e-300) for each in (power, power["mode"]))
    return (xr.corr(x, y, "mode") ** 2).reset_coords(drop=True)
