"""Extraction from sensors that drift, spike, have gaps, and hear the source late."""

import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from mixtures import chaos, nuisance
from scipy import signal

import chaosep as cs
from chaosep.decomposition.filters import filtered
from chaosep.extraction.quality import evaluate, filtered_copy_ratio, signal_to_interference

SOURCE = chaos("lorenz", 4000, seed=3)
USUAL = {"channels": 4, "noises": 2, "noise": "coloured", "sensor_noise": 0.1, "seed": 3}


@pytest.fixture(scope="module")
def clean():
    mixed = cs.mix(SOURCE, **USUAL)
    return mixed, cs.extract(mixed.mixtures)


def ratio(output):
    return signal_to_interference(np.ravel(output), SOURCE)


def test_a_clean_record_is_left_alone(clean):
    mixed, result = clean
    assert not result.set_aside.any()
    assert np.isnan(result.drift_period)
    np.testing.assert_allclose(cs.transform(result, mixed.mixtures), result.sources, atol=1e-9)


@pytest.mark.parametrize("dirt", [{"drift": 3}, {"spikes": 12}, {"bursts": 0.1}], ids=str)
def test_dirt_is_set_aside_and_the_direction_survives(clean, dirt):
    mixed = cs.mix(SOURCE, **USUAL, **dirt)
    xr.testing.assert_allclose(mixed.mixtures - mixed.dirt, clean[0].mixtures)
    result = cs.extract(mixed.mixtures)
    assert result.verdict.item() == "found"
    found = evaluate(result, mixed).direction_sir
    assert ratio(result.sources) > ratio(cs.transform(result, mixed.mixtures)) + 3
    if "drift" in dirt:
        # The walk's steps are noise in every channel. These weights know the source despite it.
        weights = np.linalg.lstsq(np.diff(mixed.mixtures, axis=0), np.diff(SOURCE))[0]
        assert found > ratio(clean[0].mixtures.values @ weights)
        assert "drift" in result.summary
    else:
        assert found > ratio(clean[1].sources) - 3
        is_dirty = (mixed.dirt != 0).any("channel")
        assert result.set_aside[is_dirty].mean() > 0.99
        assert result.set_aside[~is_dirty].mean() < 0.03
        assert "Set aside" in result.summary
        assert cs.plots.extraction(result).axes[1].collections


def test_a_spiky_source_is_not_taken_for_dirt():
    source = chaos("spiky", 3000, seed=3)
    result = cs.extract(cs.mix(source, **USUAL | {"sensor_noise": 0.01}).mixtures, test=False)
    assert not result.set_aside.any()
    assert signal_to_interference(result.sources.values[:, 0], source) > 25


def test_gaps_are_skipped(clean):
    data = clean[0].mixtures.copy()
    data[1000:1300] = data[np.random.default_rng(0).random(len(data)) < 0.02, 1] = np.nan
    with pytest.raises(cs.InputError, match="skip"):
        cs.extract(data)
    result = cs.extract(data, gaps="skip")
    assert result.verdict.item() == "found"
    np.testing.assert_array_equal(result.sources.isnull()[:, 0], data.isnull().any("channel"))
    assert ratio(cs.transform(result, clean[0].mixtures)) > ratio(clean[1].sources) - 1


@pytest.mark.parametrize("paths", [{"delay": 4}, {"smoothing": 0.8}], ids=str)
def test_taps_cancel_what_one_cannot(paths, tmp_path):
    mixed = cs.mix(SOURCE, **USUAL | {"sensor_noise": 0}, **paths)
    single, several = cs.extract(mixed.mixtures), cs.extract(mixed.mixtures, taps="auto")
    assert "More taps" in single.summary
    assert several.unmixing.dims == ("component", "tap", "channel")
    assert several.verdict.item() == "found"
    assert evaluate(several, mixed).sir > max(35, evaluate(single, mixed).sir)
    cs.save(several, tmp_path / "a.nc")
    again = cs.transform(cs.load(tmp_path / "a.nc"), mixed.mixtures)
    np.testing.assert_allclose(again, several.sources, atol=1e-6)


def test_taps_are_not_taken_where_one_suffices():
    mixed = cs.mix(SOURCE, channels=3).mixtures
    single = cs.extract(mixed)
    assert "More taps" not in single.summary
    xr.testing.assert_equal(cs.extract(mixed, taps="auto").sources, single.sources)


def test_every_source_that_passes_is_returned():
    parts = [
        SOURCE[:2000],
        chaos("henon", 2000, 0),
        *np.random.default_rng(0).normal(size=(2, 2000)),
    ]
    mixed = np.transpose(parts) @ np.random.default_rng(1).normal(size=(4, 4))
    assert "further source" in cs.extract(mixed).summary
    result = cs.extract(mixed, components="auto")
    assert result.verdict.values.tolist() == ["found", "found"]
    assert (abs(np.corrcoef(result.sources.T, parts[:2])[:2, 2:]).max(axis=0) > 0.999).all()


def test_a_source_in_one_half_is_unconfirmed_not_absent():
    source = np.r_[SOURCE[:2000], nuisance("own", SOURCE[:2000], np.random.default_rng(0))]
    result = cs.extract(cs.mix(source, channels=3).mixtures)
    assert result.verdict.item() == "unconfirmed"
    assert "first half" in result.summary
    assert "Not confirmed" in cs.plots.extraction(result).get_suptitle()


def test_noise_whose_variance_changes_is_no_source():
    for seed in range(6):
        random = np.random.default_rng(seed)
        swell = np.exp(np.sin(np.linspace(0, random.uniform(3, 60, 3), 1500)))
        noises = np.transpose([nuisance("red", swell[:, 0], random) for _ in range(3)])
        assert cs.extract(swell * noises @ random.normal(size=(3, 3))).verdict.item() == "nothing"


def test_denoising_passes_the_best_linear_output():
    mixed = cs.mix(chaos("lorenz", 6000, 0), noise="surrogate", noises=2, ratio_db=5)
    assert evaluate(cs.extract(mixed.mixtures, denoise=True, test=False), mixed).shortfall < -2


@settings(max_examples=20)
@given(st.integers(0, 99), st.integers(2, 6), st.integers(1, 3))
def test_filters_match_scipy(seed, taps, channels):
    random = np.random.default_rng(seed)
    values, weights = random.normal(size=(100, channels)), random.normal(size=(1, taps, channels))
    expected = sum(signal.lfilter(weights[0, :, k], 1, values[:, k]) for k in range(channels))
    found = filtered(values, weights)[:, 0]
    np.testing.assert_allclose(found[taps - 1 :], expected[taps - 1 :], atol=1e-12)
    assert np.isfinite(found).all()


def test_mix_delays_and_filters_as_it_says():
    mixed = cs.mix(SOURCE[:300], delay=3, smoothing=0.5)
    expected = sum(
        weight * signal.lfilter([1 - pole], [1, -pole], np.roll(original, delay))
        for weight, pole, delay, original in zip(
            *(mixed[name].values[1] for name in ("mixing", "poles", "delays")),
            mixed.originals.values.T,
            strict=True,
        )
    )
    np.testing.assert_allclose(mixed.mixtures[50:, 1], expected[50:], atol=1e-9)
    late = np.roll(SOURCE, 5) + 0.01 * SOURCE.std() * np.random.default_rng(0).normal(size=4000)
    assert filtered_copy_ratio(late, SOURCE) == pytest.approx(40, abs=0.3)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"taps": "many"}, "whole number from 1, or 'auto'"),
        ({"taps": 30}, "fewer taps"),
        ({"taps": 2, "method": "search"}, "only with method 'neighbours'"),
    ],
)
def test_bad_options(options, words):
    with pytest.raises(cs.InputError, match=words):
        cs.extract(np.random.default_rng(0).normal(size=(500, 3)), **options)
