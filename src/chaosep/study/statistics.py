"""Everything that is measured on one decomposition: curves, and the numbers that sum them up.

A number that the data cannot give, such as a fit to too few events, is NaN.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy
import xarray as xr

from chaosep.decomposition.shape import basis_shape, fit_sech, has_profile
from chaosep.errors import InputError
from chaosep.labelled import Array, Data, described, positions, time_first
from chaosep.provenance import provenance
from chaosep.stats.correlations import correlation
from chaosep.stats.densities import density
from chaosep.stats.events import event_intervals, laminar_lengths
from chaosep.stats.fits import PowerLaw, fit_power_law, fit_slope
from chaosep.stats.options import StatisticsOptions
from chaosep.stats.spectra import spectrum

MAGNITUDES = (1e-3, 1e2)
FLAT_RANGE = (1e-3, 2e-2)
DIP_LENGTHS, DIP_WIDTH, PLATEAU = (1, 19), 5, (25, 59)  # in samples
FAR_OFFSET = 10
_HOLE_DEPTH = 3  # standard deviations below the mean
_FEWEST_EVENTS = 30


class _Record:
    """Collects the variables of the result."""

    def __init__(self) -> None:
        self.variables: dict[str, Any] = {}

    def number(self, name: str, value: Any, long_name: str) -> None:
        self.variables[name] = described((), np.nan if value is None else float(value), long_name)

    def curve(self, name: str, curve: xr.DataArray, dim: str, dim_long_name: str) -> None:
        curve = curve.reset_coords(drop=True).rename({curve.dims[-1]: dim})
        self.variables[name] = curve.assign_coords(
            {dim: curve[dim].assign_attrs(long_name=dim_long_name)}
        )

    def fit(self, name: str, fit: xr.Dataset | None, estimate: str, subject: str) -> None:
        parts = {
            estimate: estimate,
            "error": "standard error",
            "low": "lower end",
            "high": "upper end",
        }
        parts |= {"distance": "Kolmogorov–Smirnov distance"} if estimate == "exponent" else {}
        for part, meaning in parts.items():
            value = None if fit is None else fit[part]
            self.number(f"{name}_{part}", value, f"power-law fit to {subject}: {meaning}")


def _if_possible(function: Callable[..., Any], data: Any, ends: Any) -> Any:
    try:
        return function(data, low=ends[0], high=ends[1])
    except InputError:
        return None


def statistics(
    data: Data, ica: xr.Dataset, pca: xr.Dataset, whiten: xr.Dataset, options: StatisticsOptions
) -> xr.Dataset:
    """Measure an ICA beside its field, and beside the PCA and the whitening of that field."""
    field = time_first(data)
    record = _Record()
    record.number("components", ica.sizes["component"], "number of components")
    record.number("ica_steps", ica.attrs["steps"], "steps of the ICA solver")
    record.number("ica_residual", ica.attrs["residual"], "largest entry of I − E[φ(y)yᵀ]")
    for name in ("mean", "std", "min"):
        record.number(f"field_{name}", getattr(field, name)(), f"{name} of the observed field")

    record.number("sech_rate", None, "median fitted a of 1/cosh[a(x − b)]")
    if has_profile(ica):
        shape = basis_shape(ica)
        record.variables |= shape.data_vars
        _shapes(record, ica, shape, basis_shape(pca), basis_shape(whiten))
        _holes(record, field, ica["sources"].values, shape["cell"].values, options.events.threshold)
        if shape["localised"].mean() > 0.5:  # as in the paper, the exceptions are left out
            ica = ica.isel(component=shape["localised"].values)
        _spectra(record, field, ica["basis"], pca["basis"], options)

    sources = ica["sources"]
    _magnitudes(record, sources.values.ravel(), options)
    _intervals(record, event_intervals(sources, **options.events.model_dump()))
    _laminar(record, laminar_lengths(sources, **options.laminar.model_dump()), options)
    _correlation(record, sources, options)
    return xr.Dataset(record.variables, attrs=provenance("statistics", options.model_dump()))


def _shapes(
    record: _Record, ica: xr.Dataset, shape: xr.Dataset, pca: xr.Dataset, white: xr.Dataset
) -> None:
    rate, cell, localised = (shape[name].values for name in ("hump_rate", "cell", "localised"))
    alike = (shape["hump_r2"] >= 0.9) & (np.abs(rate / np.median(rate) - 1) <= 0.25)
    in_place = np.abs(cell - ica["solver_index"]) <= 2
    voids = np.diff(np.sort(cell[localised]), prepend=-1, append=ica["basis"].shape[1]) - 1
    for prefix, each, whose in ("", shape, ""), ("whitening_", white, ", whitening alone"):
        gapped = each["localised"] & each["gap_reverses"]
        record.number(
            f"{prefix}sech_rate",
            each["hump_rate"].median(),
            f"median fitted a of 1/cosh[a(x − b)]{whose}",
        )
        record.number(
            f"{prefix}sech_r2", each["hump_r2"].median(), f"median R² of the 1/cosh fit{whose}"
        )
        record.number(
            f"{prefix}gapped_share",
            gapped.mean(),
            f"share of vectors that change sign at a gap{whose}",
        )
    record.number("localised_share", localised.mean(), "share of localised vectors")
    record.number(
        "alike_share", alike.mean(), "share of humps with R² ≥ 0.9 and a within 25% of the median"
    )
    record.number(
        "ordered_share", in_place.mean(), "share of vectors within 2 cells of the solver's index"
    )
    record.number(
        "upright_share",
        (ica["solver_sign"] > 0).mean(),
        "share of vectors that the solver left upright",
    )
    record.number("largest_void", voids.max(), "most cells in a row without a vector")
    record.number(
        "pca_extent", pca["extent"].median(), "median share of the cells that a PCA vector occupies"
    )
    record.number(
        "pca_purity",
        pca["purity"].median(),
        "median share of a PCA vector's power near one wavenumber",
    )


def _holes(
    record: _Record, field: xr.DataArray, sources: Array, cell: Array, threshold: float
) -> None:
    anomaly = (field.values - field.values.mean()) / field.values.std()
    under = anomaly[:, cell][sources < threshold if threshold < 0 else sources > threshold]
    record.number(
        "event_anomaly",
        under.mean() if under.size else None,
        "field at a vector during its events, in standard deviations",
    )

    reach = anomaly.shape[1] // 8
    lowest = anomaly == scipy.ndimage.minimum_filter1d(anomaly, 2 * reach + 1)
    times, starts = np.nonzero((lowest & (anomaly < -_HOLE_DEPTH))[:, reach:-reach])
    rate = None
    if len(times):
        offsets = np.arange(2 * reach + 1)
        profile = anomaly[times[:, None], starts[:, None] + offsets].mean(axis=0)
        rate = fit_sech(positions(field, field.dims[1])[offsets], profile)[1]
    record.number("hole_rate", rate, "fitted a of the mean profile of deep holes")


def _spectra(
    record: _Record,
    field: xr.DataArray,
    basis: xr.DataArray,
    pca: xr.DataArray,
    options: StatisticsOptions,
) -> None:
    def by_mode(data: xr.DataArray, average: bool) -> xr.DataArray:
        return spectrum(data, average=average).swap_dims(wavenumber="mode")

    vectors = by_mode(basis, average=False)
    curves = {
        "field": by_mode(field, average=True),
        "basis": vectors.mean("component", keep_attrs=True),
    }
    for name, curve in curves.items():
        record.curve(f"{name}_spectrum", curve, "mode", "wavenumber, in cycles per window")
        fit = _if_possible(fit_slope, curve, options.spectrum_range)
        record.fit(f"{name}_spectrum", fit, "slope", f"the spectrum of the {name}")
    for name, each in ("ica", vectors), ("pca", by_mode(pca, average=False)):
        inside = each.sel(mode=slice(*options.spectrum_range))
        r_squared = xr.corr(np.log(inside + 1e-300), np.log(inside["mode"]), "mode") ** 2
        record.number(
            f"{name}_spectrum_r2",
            r_squared.median(),
            f"median R² of a power law for one {name.upper()} vector's spectrum",
        )


def _magnitudes(record: _Record, values: Array, options: StatisticsOptions) -> None:
    record.number("skewness", scipy.stats.skew(values), "skewness of the sources")
    record.number("kurtosis", scipy.stats.kurtosis(values), "excess kurtosis of the sources")
    for name, side in ("positive", values[values > 0]), ("negative", -values[values < 0]):
        curve = density(side, scale="log", bins=50, low=MAGNITUDES[0], high=MAGNITUDES[1])
        record.curve(f"{name}_density", curve, "magnitude", "|s|")
        record.fit(
            f"{name}_tail",
            _if_possible(fit_power_law, side, options.tail_range),
            "exponent",
            f"{name} s",
        )
    sizes = np.abs(values)
    flat = _if_possible(fit_power_law, sizes, FLAT_RANGE)
    record.fit("small_magnitude", flat, "exponent", "small |s|")
    tail = _if_possible(fit_power_law, sizes, options.tail_range)
    record.fit("tail", tail, "exponent", "|s|")
    record.number(
        "tail_excess",
        _excess(sizes, tail),
        "values of |s| far beyond the fit, over the power law's number",
    )


def _excess(values: Array, fit: xr.Dataset | None) -> float | None:
    """How many values lie from 5 to 50 times the fit's upper end, relative to its continuation."""
    if fit is None:
        return None
    low, high = float(fit["low"]), float(fit["high"])
    to_high, to_near, to_far = PowerLaw(low, high, False).mass(
        float(fit["exponent"]), high * np.array([1, 5, 50])
    )
    expected = float(fit["count"]) * (to_far - to_near) / to_high
    return (
        np.count_nonzero((values > 5 * high) & (values <= 50 * high)) / expected
        if expected >= 10
        else None
    )


def _intervals(record: _Record, intervals: xr.DataArray) -> None:
    step = intervals.attrs["resolution"]
    lengths = (intervals.values / step).round()
    short = density(intervals, bins=100, low=step, high=100 * step)
    record.curve("interval_density", short, "interval", "interval between events")
    longest = max(np.quantile(lengths, 0.999), 100) if len(lengths) else 100
    record.curve(
        "long_interval_density",
        density(intervals, low=step, high=longest * step),
        "long_interval",
        "interval between events",
    )

    mean = dip = early = variation = None
    excess = lengths[lengths > PLATEAU[1]] - PLATEAU[1]
    level = short.values[PLATEAU[0] - 1 : PLATEAU[1]].mean()
    if len(excess) >= _FEWEST_EVENTS and level > 0:
        relative = short.values[DIP_LENGTHS[0] - 1 : DIP_LENGTHS[1]] / level
        # Two crossings cannot be one sample apart, so the first length says nothing.
        dip = np.convolve(relative[1:], np.ones(DIP_WIDTH) / DIP_WIDTH, "valid").min()
        mean, early, variation = intervals.mean(), relative[1:].mean(), excess.std() / excess.mean()
    record.number("mean_interval", mean, "mean interval between events")
    record.number("interval_dip", dip, "lowest density over 5 lengths below 20, relative to 25–59")
    record.number("interval_early", early, "mean density over lengths 2–19, relative to 25–59")
    record.number(
        "interval_variation", variation, "s.d. over mean of the intervals' excess over 59"
    )


def _laminar(record: _Record, lengths: xr.DataArray, options: StatisticsOptions) -> None:
    step = lengths.attrs["resolution"]
    curve = density(lengths, scale="log", low=step, high=1e4 * step)
    record.curve("laminar_density", curve, "laminar_length", "laminar length")
    fit = _if_possible(fit_power_law, lengths, np.multiply(options.laminar_range, step))
    record.fit("laminar", fit, "exponent", "laminar lengths")
    record.number(
        "laminar_excess",
        _excess(lengths.values, fit),
        "laminar lengths far beyond the fit, over the power law's number",
    )


def _correlation(record: _Record, sources: xr.DataArray, options: StatisticsOptions) -> None:
    lags = sorted({0, *(lag for lag in options.correlation.lags if lag < len(sources))})
    curves = correlation(sources, **options.correlation.model_dump() | {"lags": lags})
    record.variables["correlation"] = curves
    far = curves.values[1:, np.abs(curves["offset"].values) >= FAR_OFFSET]
    spread = np.abs(far).max() / curves.values[0].max() if far.size else None
    record.number(
        "correlation_spread", spread, "largest delayed |C| at |Δj| ≥ 10, relative to C(0, 0)"
    )
