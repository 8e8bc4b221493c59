"""The shape of basis vectors in one space dimension."""

import warnings

import numpy as np
import scipy
import xarray as xr

from chaosep.arrays import Array
from chaosep.decomposition.ordering import FEWEST_CELLS, Gaps, extent, locate
from chaosep.errors import InputError
from chaosep.labelled import coords_along, described, positions
from chaosep.provenance import provenance

FITTING_R2 = 0.8  # a curve that 1/cosh fits less well has no height, rate or centre
_BAND = 3  # cosine modes on each side of the strongest, which hold a sinusoid of any phase


def sech(x: Array, height: float, rate: float, centre: float) -> Array:
    """height / cosh[rate·(x − centre)]."""
    return height / np.cosh(np.minimum(np.abs(rate * (x - centre)), 700))


def fit_sech(x: Array, values: Array) -> tuple[float, float, float, float]:
    """The least-squares height, rate and centre of `sech`, NaN if it fits badly, and R²."""
    peak = np.abs(values).argmax()
    shape = values / values[peak]
    width = np.count_nonzero(shape > 0.5) * np.ptp(x) / (len(x) - 1)
    scaled = (x - x[peak]) / width

    def misses(guess: Array) -> Array:
        return sech(scaled, *guess) - shape

    def slopes(guess: Array) -> Array:
        height, rate, centre = guess
        unit = sech(scaled, 1, rate, centre)
        fall = height * unit * np.tanh(rate * (scaled - centre))
        return np.array([unit, fall * (centre - scaled), fall * rate])

    with warnings.catch_warnings(action="ignore"):  # R² tells of a fit that does not converge
        best, _ = scipy.optimize.leastsq(misses, [1, 2.6, 0], Dfun=slopes, col_deriv=True)
    (height, rate, centre), left = best, misses(best)
    r_squared = 1 - left @ left / max(shape.var() * len(x), np.finfo(float).tiny)
    if not r_squared >= FITTING_R2:
        return np.nan, np.nan, np.nan, r_squared
    return height * values[peak], abs(rate) / width, x[peak] + centre * width, r_squared


def has_profile(decomposition: xr.Dataset) -> bool:
    """Whether the basis vectors are unmasked curves along one dimension."""
    basis = decomposition["basis"]
    return basis.ndim == 2 and basis.shape[1] >= FEWEST_CELLS and not basis.isnull().any()


def basis_shape(decomposition: xr.Dataset) -> xr.Dataset:
    """Describe each basis vector as a hump, a gap and a sinusoid; a complex one by its size.

    Where 1/cosh fits badly, the hump's numbers are NaN, and the attribute `reason` says so.
    """
    if not has_profile(decomposition):
        raise InputError(
            f"shapes need one space dimension with at least {FEWEST_CELLS} cells and no mask"
        )
    basis = decomposition["basis"].transpose("component", ...)
    basis = abs(basis) if np.iscomplexobj(basis) else basis
    vectors, x = basis.values, positions(basis, basis.dims[1])
    height, rate, centre, r_squared = np.transpose([fit_sech(x, vector) for vector in vectors])
    gaps = Gaps.of(vectors)
    localised, cell, _ = locate(vectors)

    power = scipy.fft.dct(vectors, norm="ortho") ** 2
    near = np.abs(np.arange(len(x)) - power.argmax(axis=1, keepdims=True)) <= _BAND
    columns = {
        "localised": (localised, "the vector is a hump, or has a gap where most do"),
        "cell": (cell, "index of the cell at the hump or before the gap"),
        "extent": (extent(vectors), "share of the cells that the vector occupies"),
        "purity": (power.sum(1, where=near) / power.sum(1), "share of power near one wavenumber"),
        "hump_height": (height, "fitted height of 1/cosh[a(x − b)]"),
        "hump_rate": (rate, "fitted a of 1/cosh[a(x − b)]"),
        "hump_centre": (centre, "fitted b of 1/cosh[a(x − b)]"),
        "hump_r2": (r_squared, "R² of the 1/cosh fit"),
        "gap_position": ((x[gaps.index] + x[gaps.index + 1]) / 2, "position of the largest step"),
        "gap_share": (gaps.share, "share of the squared steps held by the three largest"),
        "gapped": (gaps.two_tailed, "the vector changes sign at a sharp step"),
    }
    variables = {name: described("component", *column) for name, column in columns.items()}
    unfit = np.count_nonzero(np.isnan(rate))
    reason = f"1/cosh fits {unfit} of the {len(rate)} vectors with R² below {FITTING_R2}"
    attrs = provenance("basis_shape", {}) | {"reason": reason if unfit else ""}
    return xr.Dataset(variables, coords_along(basis, ["component"]), attrs)
