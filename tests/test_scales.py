"""Results do not depend on the unit of the data, even where its squares leave the range."""

import numpy as np
import pytest
import xarray as xr

import chaosep as cs
from chaosep.extraction.information import mutual_information

# Near 1e160 and 1e-160. Powers of two round nothing, so no tie is broken differently.
scales = pytest.mark.parametrize("scale", [2.0**532, 2.0**-532], ids=["huge", "tiny"])
X = cs.simulate(cs.Lorenz(), duration=30, interval=0.05).state.values[:, 0]
MIXTURES = cs.mix(X, noise="uniform", channels=3).mixtures


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-6, atol=1e-6)


@scales
@pytest.mark.parametrize("kind", ["shuffle", "phase", "iaaft"])
def test_surrogates(scale, kind):
    found, expected = (cs.stats.surrogates(x, kind=kind, count=2) for x in (X * scale, X))
    assert_close(found / scale, expected)


@scales
@pytest.mark.parametrize("noise", ["gaussian", "coloured", "surrogate"])
def test_mix(scale, noise):
    xr.testing.assert_allclose(cs.mix(X * scale, noise=noise), cs.mix(X, noise=noise))


@scales
def test_ica(scale):
    found, expected = cs.ica(MIXTURES * scale), cs.ica(MIXTURES)
    assert_close(*(each.sources / each.sources.std("time") for each in (found, expected)))


@scales
@pytest.mark.parametrize("method", ["neighbours", "search"])
def test_extract(scale, method):
    found, expected = (cs.extract(x, method=method) for x in (MIXTURES * scale, MIXTURES))
    assert_close(found.sources, expected.sources)
    assert_close(found.p_value, expected.p_value)
    assert_close(found.basis / scale, expected.basis)
    assert_close(found.unmixing * scale, expected.unmixing)


@scales
def test_score_angles(scale):
    found, expected = (cs.score_angles(MIXTURES[:, :2] * each, angles=8) for each in (scale, 1))
    xr.testing.assert_allclose(found, expected)


@scales
@pytest.mark.parametrize(
    "options",
    [{}, {"neighbours": 9}, {"norm": "max"}, {"standardise": True}, {"convention": "pyunicorn"}],
    ids=str,
)
def test_rqa(scale, options):
    found, expected = (cs.rqa(x, **options).drop_vars("threshold") for x in (X * scale, X))
    xr.testing.assert_allclose(found, expected)


@scales
def test_rqa_intervals_and_significance(scale):
    for call in (
        lambda x: cs.rqa_intervals(x).error,
        lambda x: cs.rqa_significance(x, count=9).null,
        lambda x: cs.rqa(X, cross=x[::-1]).DET,
        lambda x: cs.choose_embedding(x).false_neighbours,
    ):
        assert_close(call(X * scale), call(X))


@pytest.mark.parametrize("step", [0.001, 0.01, 0.1, 1])
def test_rounding_does_not_pass_for_information(step):
    x, y = np.random.default_rng(0).normal(size=(2, 3000))
    related = 0.6 * x + 0.8 * y
    x, y, related = (np.round(each / step) * step for each in (x, y, related))
    assert abs(mutual_information(x, y)) < 0.04
    assert mutual_information(x, related) == pytest.approx(-np.log(0.8), abs=0.07)


@pytest.mark.parametrize("step", [0.1, 0.5])
def test_rounding_does_not_pass_for_information_at_any_angle(step):
    rounded = np.round(np.random.default_rng(0).normal(size=(3000, 2)) / step) * step
    assert abs(cs.score_angles(rounded, angles=8).mutual_information).max() < 0.05


def test_the_least_information_separates_rounded_mixtures():
    sources = np.random.default_rng(0).uniform(-1.7, 1.7, (3000, 2))
    rounded = np.round(sources @ [[1, 0.6], [-0.5, 1]], 1)
    found = cs.extract(rounded, method="search", score="mutual_information", test=False)
    assert abs(np.corrcoef(found.sources[:, 0], sources.T)[0, 1:]).max() > 0.99


def test_a_value_that_fills_half_the_record_does_not_pass_for_information():
    x, y = np.random.default_rng(0).normal(size=(2, 3000)).clip(0)
    assert abs(mutual_information(x, y)) < 0.04
