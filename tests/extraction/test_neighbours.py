import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from mixtures import SOURCES, chaos, mixture

import chaosep as cs
from chaosep.extraction.baselines import baseline
from chaosep.extraction.quality import best_linear_output, signal_to_interference
from chaosep.recurrence.nearest import nearest


def ratio(result, source, component=0):
    return signal_to_interference(result.sources.values[:, component], source)


@given(st.integers(0, 99), st.integers(40, 600), st.integers(1, 5), st.integers(1, 9))
def test_nearest_neighbours_match_sorting(seed, size, dimension, theiler):
    states = np.random.default_rng(seed).normal(size=(size, dimension)).astype(np.float32)
    times = np.arange(size)
    found = nearest(states[::7], times[::7].copy(), states, times, theiler, 3)
    squares = ((states[::7, None] - states) ** 2).sum(-1)
    squares[abs(times[::7, None] - times) < theiler] = np.inf
    np.testing.assert_allclose(
        np.take_along_axis(squares, found, 1), np.sort(squares)[:, :3], rtol=1e-5
    )


@pytest.mark.parametrize("name", SOURCES)
def test_a_source_among_noises_of_its_own_spectrum(name):
    source = chaos(name, 3000, seed=1)
    result = cs.extract(mixture(source, ["own"] * 3, seed=1))
    assert ratio(result, source) > 25
    assert result.p_value.item() < 0.05
    assert result.summary.startswith("Found 1 source")
    assert result.sources.std().item() == pytest.approx(1)


@pytest.mark.parametrize("name", ["lorenz", "rossler"])
def test_hum_and_drift_are_not_taken_for_the_source(name):
    source = chaos(name, 2000, seed=2)
    result = cs.extract(mixture(source, ["hum", "buzz", "drift", "walk"], seed=2), test=False)
    assert ratio(result, source) > 35
    assert result.sizes["runner_up"] == 3


@pytest.mark.parametrize(
    ("options", "allowed"),
    [({"channels": 3}, 1), ({"sensor_noise": 0.01}, 3), ({"sensor_noise": 0.3}, 3)],
)
def test_the_output_is_near_the_best_linear_one(options, allowed):
    shortfalls = []
    for seed in range(15):
        source = chaos("lorenz", 2000, seed)
        mixed = mixture(source, ["own"] * 3, seed, **options)
        best = signal_to_interference(best_linear_output(mixed, source), source)
        shortfalls.append(best - ratio(cs.extract(mixed, test=False), source))
    assert np.median(shortfalls) < allowed


def test_many_channels():
    source = chaos("lorenz", 5000, seed=0)
    assert ratio(cs.extract(mixture(source, ["own"] * 23, seed=0), test=False), source) > 35


def test_noise_alone_is_rarely_significant():
    kinds = [
        ["white"] * 2,
        ["red", "own"],
        ["walk"] * 3,
        ["hum", "drift", "white"],
        ["buzz", "walk"],
    ]
    results = [
        cs.extract(mixture(chaos("rossler", 800, seed), noises, seed, include=False))
        for seed in range(8)
        for noises in kinds
    ]
    assert np.mean([result.p_value < 0.05 for result in results]) <= 0.05
    assert all(
        result.summary.startswith("Found") == (result.p_value.item() < 0.05) for result in results
    )


def test_several_sources_come_best_first_with_their_periods():
    henon, rossler = chaos("henon", 2000, 0), chaos("rossler", 2000, 0)
    generator = np.random.default_rng(0)
    mixed = np.column_stack([henon, rossler, *generator.normal(size=(2, 2000))]) @ generator.normal(
        size=(4, 4)
    )
    result = cs.extract(mixed, components=3)
    assert min(ratio(result, henon, 0), ratio(result, rossler, 1)) > 35
    assert (result.p_value < 0.05).values.tolist() == [True, True, False]
    assert result.period[1] == pytest.approx(5.9 / 0.2, abs=1.5)


def test_dependent_and_constant_channels_and_labels():
    source = chaos("lorenz", 1000, 0)
    mixed = mixture(source, ["white"], 0)
    channels = np.column_stack([mixed, mixed.sum(axis=1) * 1e-6, np.full(1000, 7.0)])
    data = xr.DataArray(channels.T, {"electrode": list("abcd"), "time": np.arange(1000) / 20})
    result = cs.extract(data, components=2, test=False)
    assert ratio(result, source) > 45
    xr.testing.assert_allclose(result["mean"] + result.basis @ result.sources, data, atol=1e-8)


@pytest.mark.parametrize(("method", "least"), [("amuse", 30), ("fastica", 10), ("ica", 10)])
def test_the_baselines_separate_what_suits_them(method, least):
    source = chaos("lorenz", 5000, 0)
    result = baseline(mixture(source, ["white"] * 2, 0), method, seed=0)
    assert max(ratio(result, source, k) for k in range(3)) > least


NOISE = np.random.default_rng(0).normal(size=(500, 3))


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (NOISE[:, 0], {}, "two channels"),
        (NOISE[:, :1] * [1, 2], {}, "more than a factor"),
        (NOISE[:100], {}, "too few"),
        (NOISE.T, {}, "time must be the first"),
        (NOISE * [1, np.nan, 1], {}, "channel index 1"),
        (NOISE, {"components": 4}, "exceeds the rank"),
        (NOISE, {"score": "kurtosis"}, "only with method 'search'"),
    ],
)
def test_bad_input_names_its_cause(data, options, message):
    with pytest.raises(cs.InputError, match=message):
        cs.extract(data, **options)
