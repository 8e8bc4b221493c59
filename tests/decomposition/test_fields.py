"""Climate-like fields, complex data, and the checks on a result."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy import signal

import chaosep as cs

LATITUDES = np.linspace(-80, 80, 9)


def climate(months=360, seed=0, season=5, trend=0.05):
    generator = np.random.default_rng(seed)
    patterns = np.random.default_rng(9).normal(size=(5, 9, 12))
    sources = generator.laplace(size=(months, 3))
    time = np.arange(months)
    series = np.column_stack([sources, season * (time % 12 < 5), trend * time])
    coords = {
        "time": pd.date_range("1990", periods=months, freq="MS"),
        "lat": LATITUDES,
        "lon": np.arange(12.0),
    }
    field = xr.DataArray(280 + np.tensordot(series, patterns, 1), coords)
    return field.where((field.lat < 50) | (field.lon > 3)), sources


def matches(found, sources):
    found, sources = (each - each.mean(0) for each in (np.asarray(found), sources))
    overlaps = abs(found.conj().T @ sources) / np.outer(
        np.linalg.norm(found, axis=0), np.linalg.norm(sources, axis=0)
    )
    return overlaps.max(axis=0)


def test_pca_weights_cells_by_their_area():
    field = climate()[0].fillna(0)
    weighted = (field - field.mean("time")) * np.sqrt(np.cos(np.radians(field.lat)))
    expected = np.linalg.svd(weighted.values.reshape(360, -1), compute_uv=False)[:5] ** 2 / 360
    np.testing.assert_allclose(cs.pca(field).variance, expected)
    np.testing.assert_allclose(cs.pca(field).sources.var("time"), expected)
    np.testing.assert_allclose(
        cs.pca(field, area_weights=False).variance, cs.pca(field.values).variance
    )


def test_the_summary_names_components_that_restate_the_background():
    result = cs.ica(climate()[0])
    assert result.sizes["component"] == 5
    assert [(result[share] > 0.5).sum() for share in ("seasonal_share", "trend_share")] == [1, 1]
    assert "anomalies=True" in result.summary
    assert "detrend=True" in result.summary


def test_anomalies_are_departures_from_the_monthly_means():
    field = climate(months=50, trend=0)[0]
    result = cs.pca(field, anomalies=True)
    expected = field.groupby("time.month") - field.groupby("time.month").mean()
    np.testing.assert_allclose(result.sources @ result.basis, expected, atol=1e-8)
    by_index = cs.pca(field.drop_vars("time"), anomalies=12)
    np.testing.assert_allclose(by_index.sources, result.sources, atol=1e-8)


@pytest.mark.parametrize("calendar", ["standard", "360_day"])
def test_a_stored_result_applies_to_later_data(tmp_path, calendar):
    field, sources = climate(months=720)
    field["time"] = xr.date_range("1990", periods=720, freq="MS", calendar=calendar)
    cs.save(cs.ica(field[:600], anomalies=True, detrend=True), tmp_path / "ica.nc")
    result = cs.load(tmp_path / "ica.nc")
    assert "restate" not in result.summary
    xr.testing.assert_allclose(cs.transform(result, field[:600]), result.sources, atol=1e-6)
    xr.testing.assert_allclose(cs.reconstruct(result), field[:600])
    later = cs.transform(result, field[600:].transpose("lon", "time", "lat"))
    assert matches(later, sources[600:]).min() > 0.95
    with pytest.raises(cs.InputError, match="another grid"):
        cs.transform(result, field.assign_coords(lon=field.lon + 1))


def test_components_add_up_to_the_reconstruction():
    field = climate()[0]
    result = cs.ica(field)
    xr.testing.assert_allclose(
        cs.reconstruct(result, [0, 3]) + cs.reconstruct(result, [1, 2, 4]) - result["mean"], field
    )


def test_few_samples_of_many_cells_in_three_dimensions():
    data = np.random.default_rng(0).laplace(size=(50, 20, 100, 100))
    result = cs.ica(data)
    assert result.basis.shape == (5, 20, 100, 100)
    assert "5 components (one for every ten samples)" in result.summary
    np.testing.assert_allclose(cs.transform(result, data), result.sources, atol=1e-8)


def test_rounding_errors_change_neither_order_nor_signs():
    field = climate()[0]
    first, second = cs.ica(field), cs.ica(field.astype(np.float32), initial="random", seed=3)
    np.testing.assert_allclose(first.sources, second.sources, atol=0.01)


def test_both_solvers_find_the_same_basis_of_the_local_field():
    amplitude = cs.simulate(cs.LocalCGL(), duration=20_000).amplitude
    field = cs.observe(amplitude, region=(0.4375, 0.5625), points=32)
    fast, slow = (
        cs.ica(field, solver=solver, tol=1e-4).basis for solver in ("lbfgs", "natural_gradient")
    )
    assert np.median(xr.corr(fast, slow, "x")) > 0.999
    assert xr.corr(fast, slow, "x").min() > 0.95


def complex_sources(kind, count, generator):
    turn = np.exp(2j * np.pi * generator.random(count))
    real, imag = generator.normal(size=(2, count))
    return {
        "heavy": generator.exponential(size=count) * turn,
        "ring": turn,
        "qpsk": np.sign(real) + 1j * np.sign(imag),
        "bpsk": np.sign(real) + 0.1j * imag,
        "flat heavy": generator.laplace(size=count) + 0.3j * generator.laplace(size=count),
        "flat gaussian": real + 0.2j * imag,
        "oval gaussian": real + 0.6j * imag,
        "gaussian": real + 1j * imag,
    }[kind]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "kinds",
    [
        ["heavy", "heavy", "ring", "qpsk"],
        ["bpsk", "bpsk", "flat heavy", "flat heavy"],
        ["flat gaussian", "oval gaussian", "gaussian", "heavy"],
    ],
    ids=["circular", "non-circular", "gaussian"],
)
def test_complex_sources_are_separated(tmp_path, kinds, seed):
    generator = np.random.default_rng(seed)
    sources = np.column_stack([complex_sources(kind, 5000, generator) for kind in kinds])
    data = sources @ generator.normal(size=(4, 8)).view(complex) + 1j
    cs.save(cs.ica(data), tmp_path / "ica.nc")
    result = cs.load(tmp_path / "ica.nc")
    assert matches(result.sources, sources).min() > 0.99
    np.testing.assert_allclose(cs.reconstruct(result), data, atol=1e-9)


@pytest.mark.parametrize("shape", [(200, 6), (6, 30)])
@pytest.mark.parametrize("decompose", [cs.whiten, cs.pca])
def test_complex_data_is_decorrelated(decompose, shape):
    data = np.random.default_rng(0).normal(size=(*shape, 2)).view(complex)[
        ..., 0
    ] * 0.5 ** np.arange(shape[1])
    result = decompose(data)
    covariance = np.cov(result.sources.values.T, bias=True)
    np.testing.assert_allclose(
        covariance, np.diag(result.get("variance", np.ones(len(covariance)))), atol=1e-9
    )
    np.testing.assert_allclose(cs.reconstruct(result), data, atol=1e-9)


def test_real_components_are_the_most_stable():
    generator = np.random.default_rng(0)
    gaussian = signal.lfilter([1], [1, -0.7], generator.normal(size=(1500, 4)), axis=0)
    sources = np.column_stack([generator.laplace(size=(1500, 2)), gaussian])
    result = cs.ica(sources @ generator.normal(size=(6, 6)))
    real = matches(sources[:, :2], result.sources.values) > 0.9
    checked = cs.stability(result)
    assert checked.stable[real].all()
    assert checked.stability[real].min() > 0.97 > checked.gaussian_stability
    assert checked.stability[~real].max() < checked.stability[real].min()


def test_gaussian_data_has_few_stable_components():
    draws = np.random.default_rng(0).normal(size=(12, 100, 5))
    stable = [cs.stability(cs.ica(data), runs=5, seed=k).stable for k, data in enumerate(draws)]
    assert np.mean(stable) <= 0.15


def test_the_controls_measure_the_information_that_ica_removes():
    # Two uniform sources turned by 45° have triangular densities, and share 1 − ln 2 nats.
    sources = np.random.default_rng(0).uniform(-1, 1, (50_000, 2))
    removed = cs.controls(cs.ica(sources @ [[2, 1], [2, -1]])).information
    assert removed.sel(control="ica").item() == pytest.approx((1 - np.log(2)) / 2, abs=0.01)
    np.testing.assert_allclose(removed.sel(control=["pca", "whitening", "surrogate"]), 0, atol=0.01)
