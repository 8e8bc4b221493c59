"""Whether a basis is borne by its record."""

import numpy as np
import pytest
import xarray as xr
from scipy import signal

import chaosep as cs
from chaosep.stats.decomposed import statistics


def mixed(sources, generator):
    return sources @ generator.normal(size=2 * sources.shape[1:])


@pytest.mark.parametrize("size", [2, 3, 6, 20])
def test_the_parts_agree_on_real_sources_and_rarely_on_gaussian_ones(size):
    generator = np.random.default_rng(size)

    def reproduced(draw):
        results = (cs.ica(mixed(draw(size=(3000, size)), generator), steps=100) for _ in range(10))
        return sum(bool(cs.agreement(each).reproduced) for each in results)

    assert reproduced(generator.laplace) == 10
    assert reproduced(generator.normal) <= 1


def test_a_mixing_that_changes_halfway_is_not_reproduced():
    generator = np.random.default_rng(0)
    halves = [mixed(generator.laplace(size=(4000, 8)), generator) for _ in range(2)]
    checked = cs.agreement(cs.ica(np.concatenate(halves)))
    assert not checked.reproduced
    assert "do not agree" in checked.summary


def test_it_names_the_components_that_are_found_again():
    generator = np.random.default_rng(0)
    sources = np.c_[generator.laplace(size=(6000, 2)), generator.normal(size=(6000, 18))]
    result = cs.ica(mixed(sources, generator), steps=200)
    is_real = np.abs(np.corrcoef(sources[:, :2].T, result.sources.T)[:2, 2:]).max(axis=0) > 0.9
    checked = cs.agreement(result)
    assert is_real.sum() == 2
    assert checked.agreed[is_real].all()
    assert not checked.reproduced


def test_ica_converges_beside_gaussian_sources():
    """Such a source may want the other sign of k at the optimum of each."""
    for seed in range(150):
        generator = np.random.default_rng(seed)
        sources = np.c_[generator.laplace(size=(1000, 2)), generator.normal(size=(1000, 2))]
        assert cs.ica(mixed(sources, generator)).residual <= 1e-6


def test_one_component_complex_sources_and_a_tiny_record():
    generator = np.random.default_rng(0)
    sources = generator.laplace(size=(3000, 3)) * np.exp(7j * generator.random((3000, 3)))
    assert cs.agreement(cs.ica(mixed(sources, generator))).reproduced
    assert cs.agreement(cs.ica(sources.real, components=1)).reproduced
    assert not cs.agreement(cs.ica(sources.real[:8], components=3, steps=5)).reproduced


def test_an_overfitted_basis_has_no_statistics_and_the_field_keeps_its_own():
    field = cs.observe(cs.simulate(cs.NonlocalCGL(points=256), duration=1500).amplitude, points=64)
    found = statistics(field, cs.ica(field, tol=1e-4))
    assert found[["laminar_exponent", "gapped_share", "kurtosis"]].to_array().isnull().all()
    assert "do not agree on the basis" in found.unsupported.item()
    assert found.field_spectrum_slope < -1


def test_gaps_are_left_out_of_the_checks_and_the_statistics():
    generator = np.random.default_rng(0)
    values = mixed(generator.laplace(size=(3000, 16)) ** 3, generator)
    values[[5, 700, 701, 2500], [0, 3, 3, 9]] = np.nan
    field = xr.DataArray(values, dims=["time", "x"])
    result, whole = cs.ica(field, gaps="skip"), cs.ica(field.dropna("time"))
    xr.testing.assert_allclose(cs.agreement(result), cs.agreement(whole))
    xr.testing.assert_allclose(cs.controls(result), cs.controls(whole))
    assert cs.stability(result, runs=2, nulls=1).stable.all()
    found, expected = statistics(field, result), statistics(field.dropna("time"), whole)
    for name in "kurtosis", "field_std", "field_spectrum_slope", "event_anomaly":
        assert found[name] == pytest.approx(expected[name].item())
    assert found.skipped == pytest.approx(4 / 3000)
    assert "mean_interval: gaps cut" in found.unsupported.item()


@pytest.mark.parametrize("gaussians", [1, 2, 3, 6])
def test_gaussian_directions_beside_real_components_are_not_stable(gaussians):
    generator = np.random.default_rng(gaussians)
    passed = 0
    for memory in 0, 0.5, 0.9:
        noise = signal.lfilter([1], [1, -memory], generator.normal(size=(gaussians, 3000))).T
        real = np.c_[generator.laplace(size=(3000, 5)), generator.random(3000)]
        result = cs.ica(mixed(np.c_[real, noise], generator), steps=300)
        is_real = np.abs(np.corrcoef(real.T, result.sources.T)[:6, 6:]).max(axis=0) > 0.9
        stable = cs.stability(result, runs=4, nulls=2).stable.values
        assert stable[is_real].tolist() == [True] * 6
        passed += stable[~is_real].sum()
    assert passed == 0
