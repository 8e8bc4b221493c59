import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg
from sklearn.decomposition import PCA

import chaosep as cs
from chaosep.decomposition import principal


def correlated(samples=500, channels=6, seed=0):
    generator = np.random.default_rng(seed)
    return (
        generator.laplace(size=(samples, channels)) @ generator.normal(size=(channels, channels))
        + 3
    )


def test_whitening_is_the_inverse_square_root():
    data = correlated()
    expected = linalg.inv(linalg.sqrtm(np.cov(data.T, bias=True)))
    np.testing.assert_allclose(cs.whiten(data).unmixing, expected, atol=1e-9)


def test_pca_agrees_with_scikit_learn():
    data = correlated()
    ours, theirs = cs.pca(data, components=4), PCA(4, svd_solver="full").fit(data)
    np.testing.assert_allclose(ours.basis, theirs.components_, atol=1e-9)
    np.testing.assert_allclose(ours.variance, theirs.explained_variance_ * 499 / 500)


@given(
    st.sampled_from([cs.whiten, cs.pca]),
    st.integers(3, 40),
    st.integers(1, 30),
    st.integers(1, 30),
    st.integers(0, 1000),
)
def test_the_rank_is_found_and_the_data_reconstructs(decompose, samples, cells, rank, seed):
    generator = np.random.default_rng(seed)
    data = generator.normal(size=(samples, rank)) @ generator.normal(size=(rank, cells))
    result = decompose(data)
    assert result.sizes["component"] == min(samples - 1, cells, rank)
    np.testing.assert_allclose(
        result["mean"].values + result.sources.values @ result.basis.values, data, atol=1e-7
    )


def test_units_far_apart_are_whitened_exactly():
    sources = cs.whiten(correlated() * [1, 1e-9, 1e-6, 1e3, 1, 1]).sources
    np.testing.assert_allclose(np.cov(sources.T, bias=True), np.eye(6), atol=1e-9)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_an_average_reference_costs_one_component(dtype):
    data = correlated(channels=10)
    assert cs.whiten((data - data.mean(1, keepdims=True)).astype(dtype)).sizes["component"] == 9


def test_the_local_field_keeps_all_directions_in_single_precision():
    field = cs.observe(cs.simulate(cs.LocalCGL(), duration=4000).amplitude)
    assert cs.whiten(field.astype(np.float32)).sizes["component"] == 128


@pytest.mark.parametrize("decompose", [cs.pca, cs.ica])
def test_a_land_mask_stays_a_mask_and_a_stray_gap_is_an_error(decompose):
    field = xr.DataArray(correlated(channels=12).reshape(-1, 3, 4), dims=["time", "lat", "lon"])
    field[:, 1, 2] = np.nan
    result = decompose(field.transpose("lat", "time", "lon"))
    np.testing.assert_array_equal(result.basis.isnull().any("component"), field[0].isnull())
    field[7, 0, 3] = np.nan
    with pytest.raises(cs.InputError, match="time index 7, lat index 0, lon index 3"):
        decompose(field)


def test_many_more_cells_than_samples():
    data = np.random.default_rng(0).normal(size=(20, 100_000))
    np.testing.assert_allclose(
        cs.pca(data).variance, np.linalg.svd(data - data.mean(0), compute_uv=False)[:19] ** 2 / 20
    )


@pytest.mark.parametrize("shape", [(300, 120), (120, 300)], ids=["tall", "wide"])
@pytest.mark.parametrize("kind", [float, complex])
@pytest.mark.parametrize(("components", "small_gram"), [(3, 10), (3, 1000), (40, 1000)])
def test_leading_components_are_those_of_the_svd(monkeypatch, shape, kind, components, small_gram):
    monkeypatch.setattr(principal, "_SMALL_GRAM", small_gram)
    parts = np.random.default_rng(0).normal(size=(shape[0], 2 * shape[1])).cumsum(axis=1)
    data = parts.view(complex) if kind is complex else parts[:, ::2]
    left, sizes, right = np.linalg.svd(data - data.mean(axis=0), full_matrices=False)
    best = left[:, :components] * sizes[:components] @ right[:components] + data.mean(axis=0)
    result = cs.pca(data, components=components)
    np.testing.assert_allclose(result.variance, sizes[:components] ** 2 / len(data))
    np.testing.assert_allclose(cs.reconstruct(result), best, atol=1e-7)
