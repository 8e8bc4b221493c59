"""The shape of basis vectors on a line or in a plane."""

import warnings

import numpy as np
import scipy
import xarray as xr

from chaosep.arrays import Array
from chaosep.decomposition.ordering import FEWEST_CELLS, Gaps, extent, locate
from chaosep.errors import InputError
from chaosep.labelled import coords_along, described, is_plane, positions
from chaosep.provenance import provenance

FITTING_R2 = 0.8  # a curve that 1/cosh fits less well has no height, rate or centre
_BAND = 3  # cosine modes on each side of the strongest, which hold a sinusoid of any phase


def sech(x: Array, height: float, rate: float, centre: float) -> Array:
    """height / cosh[rate·(x − centre)]."""
    return height / np.cosh(np.minimum(np.abs(rate * (x - centre)), 700))


def fit_sech(places: Array, values: Array) -> tuple[float, float, Array, float]:
    """The height, rate and centre of `sech` of the distance, NaN if it fits badly, and R².

    `places` has a row for each axis of a regular grid, with the position of each value.
    """
    peak, dimensions = np.abs(values).argmax(), len(places)
    shape = values / values[peak]
    volume = np.prod(np.ptp(places, axis=1)) * np.count_nonzero(shape > 0.5) / (len(values) - 1)
    width = volume ** (1 / dimensions)
    scaled = (places - places[:, [peak]]) / width

    def distances(away: Array) -> Array:
        return np.abs(away[0]) if dimensions == 1 else np.hypot(*away)

    def misses(guess: Array) -> Array:
        return sech(distances(scaled - guess[2:, None]), guess[0], guess[1], 0) - shape

    def slopes(guess: Array) -> Array:
        height, rate, away = guess[0], guess[1], scaled - guess[2:, None]
        distance = distances(away) + 1e-300
        unit = sech(distance, 1, rate, 0)
        fall = height * unit * np.tanh(rate * distance)
        return np.concatenate([[unit, -fall * distance], fall * rate / distance * away])

    with warnings.catch_warnings(action="ignore"):  # R² tells of a fit that does not converge
        start = [1, 2.6, *[0] * dimensions]
        best, _ = scipy.optimize.leastsq(misses, start, Dfun=slopes, col_deriv=True)
    left = misses(best)
    r_squared = 1 - left @ left / max(shape.var() * len(shape), np.finfo(float).tiny)
    best = best if r_squared >= FITTING_R2 else best * np.nan
    return (
        best[0] * values[peak],
        abs(best[1]) / width,
        places[:, peak] + best[2:] * width,
        r_squared,
    )


def _elongation(places: Array, values: Array) -> float:
    """From the second moments of the fourth power, in which the tails count for little."""
    moments = np.linalg.eigvalsh(
        np.cov(places, aweights=(values / np.abs(values).max()) ** 4, ddof=0)
    )
    return np.sqrt(moments[1] / moments[0]) if moments[0] > 0 else np.nan


def places_of(data: xr.DataArray) -> Array:
    """The positions (axis, cell) of the cells of a field or a basis."""
    axes = np.meshgrid(*(positions(data, dim) for dim in data.dims[1:]), indexing="ij")
    return np.reshape(axes, (len(axes), -1))


def has_profile(decomposition: xr.Dataset) -> bool:
    """Whether the basis vectors are unmasked, and lie on a line or in a plane (y, x)."""
    basis = decomposition["basis"]
    is_space = basis.ndim == 2 or (basis.ndim == 3 and is_plane(basis) and min(basis.shape[1:]) > 2)
    return is_space and basis[0].size >= FEWEST_CELLS and not basis.isnull().any()


def basis_shape(decomposition: xr.Dataset) -> xr.Dataset:
    """Describe each basis vector as a hump, a gap and a sinusoid; a complex one by its size.

    In a plane the fitted hump is round, and an elongation takes the gap's place.
    Where 1/cosh fits badly, the hump's numbers
    are NaN, and the attribute `reason` says so.
    """
    if not has_profile(decomposition):
        raise InputError(
            f"shapes need a line, or a plane (y, x), with at least {FEWEST_CELLS} cells and no mask"
        )
    basis = decomposition["basis"].transpose("component", ...)
    basis = abs(basis) if np.iscomplexobj(basis) else basis
    vectors, places = basis.values.reshape(len(basis), -1), places_of(basis)
    fits = zip(*(fit_sech(places, vector) for vector in vectors), strict=True)
    height, rate, centre, r_squared = map(np.array, fits)
    localised, cell, _ = locate(basis.values)

    power = scipy.fft.dctn(basis.values, axes=range(1, basis.ndim), norm="ortho") ** 2
    power, modes = power.reshape(vectors.shape), np.linalg.norm(np.indices(basis.shape[1:]), axis=0)
    near = np.abs(modes.ravel() - modes.ravel()[power.argmax(axis=1), None]) <= _BAND
    columns = {
        "localised": (localised, "the vector is a hump, or has a gap where most do"),
        "cell": (cell, "index of the cell at the hump or before the gap"),
        "extent": (extent(vectors), "share of the cells that the vector occupies"),
        "purity": (power.sum(1, where=near) / power.sum(1), "share of power near one wavenumber"),
        "hump_height": (height, "fitted height of 1/cosh[a(x − b)]"),
        "hump_rate": (rate, "fitted a of 1/cosh[a(x − b)]"),
        "hump_centre": (centre[:, -1], "fitted b of 1/cosh[a(x − b)]"),
        "hump_r2": (r_squared, "R² of the 1/cosh fit"),
    }
    if basis.ndim == 3:
        columns["hump_centre_y"] = centre[:, 0], "fitted centre of the hump along y"
        elongations = [_elongation(places, vector) for vector in vectors]
        columns["hump_elongation"] = np.array(elongations), "length over width of the hump"
    else:
        gaps, (x,) = Gaps.of(vectors), places
        columns |= {
            "gap_position": (
                (x[gaps.index] + x[gaps.index + 1]) / 2,
                "position of the largest step",
            ),
            "gap_share": (gaps.share, "share of the squared steps held by the three largest"),
            "gapped": (gaps.two_tailed, "the vector changes sign at a sharp step"),
        }
    variables = {name: described("component", *column) for name, column in columns.items()}
    unfit = np.count_nonzero(np.isnan(rate))
    reason = f"1/cosh fits {unfit} of the {len(rate)} vectors with R² below {FITTING_R2}"
    attrs = provenance("basis_shape", {}) | {"reason": reason if unfit else ""}
    return xr.Dataset(variables, coords_along(basis, ["component"]), attrs)
