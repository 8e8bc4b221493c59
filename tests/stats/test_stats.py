import itertools
from unittest import mock

import numpy as np
import pytest
import xarray as xr
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

import chaosep as cs

signals = arrays(
    float, st.tuples(st.integers(2, 30), st.integers(1, 3)), elements=st.integers(-4, 4)
)


def timed(values, step=0.5):
    return xr.DataArray(
        values, dims=["time", "component"], coords={"time": step * np.arange(len(values))}
    )


@given(signals)
def test_intervals_match_a_plain_loop(values):
    expected = []
    for signal in values.T:
        events = [t for t in range(1, len(signal)) if signal[t] < -2 <= signal[t - 1]]
        expected += list(0.5 * np.diff(events))
    assert cs.stats.event_intervals(timed(values), threshold=-2).values.tolist() == expected


@given(signals)
def test_laminar_lengths_match_a_plain_loop(values):
    expected = []
    for signal in values.T:
        runs = [(quiet, len(list(run))) for quiet, run in itertools.groupby(abs(signal) < 2)]
        expected += [0.5 * length for quiet, length in runs[1:-1] if quiet]
    assert cs.stats.laminar_lengths(timed(values), threshold=2).values.tolist() == expected


@given(signals, st.lists(st.integers(0, 29), max_size=3))
def test_nothing_that_touches_a_gap_is_counted(values, gaps):
    values[[each for each in gaps if each < len(values)]] = np.nan
    edges = np.flatnonzero(np.isnan(values[:, 0]))
    pieces = [piece[~np.isnan(piece[:, 0])] for piece in np.split(values, edges)]
    pieces = [piece for piece in pieces if len(piece) > 1]
    assume(pieces)
    for measure in cs.stats.event_intervals, cs.stats.laminar_lengths:
        expected = [each for piece in pieces for each in measure(timed(piece)).values]
        with mock.patch("chaosep.stats.events._MOST_LOST", 1):
            assert sorted(measure(timed(values), gaps="skip").values) == sorted(expected)


def test_gaps_that_would_shorten_the_waiting_times_are_refused():
    values = np.random.default_rng(0).normal(size=(50_000, 1))
    values[20_000:20_500] = np.nan
    waits = cs.stats.event_intervals(values, threshold=-2, gaps="skip")
    assert waits.mean() == pytest.approx(1 / (stats.norm.cdf(-2) * stats.norm.cdf(2)), rel=0.1)
    values[::200] = np.nan
    with pytest.raises(cs.InputError, match="too short"):
        cs.stats.event_intervals(values, threshold=-2, gaps="skip")


def test_correlation_averages_over_the_pairs_that_are_whole():
    values = np.random.default_rng(0).normal(size=(50, 1))
    values[[3, 20]] = np.nan
    found = cs.stats.correlation(values, lags=[2], gaps="skip")
    assert found.item() == pytest.approx(np.nanmean(values[:-2] * values[2:]))
    with pytest.raises(cs.InputError, match="missing"):
        cs.stats.correlation(values)


def test_correlation_follows_a_travelling_pattern():
    noise = np.random.default_rng(0).normal(size=20_000)
    travelling = timed(np.column_stack([np.roll(noise, j) for j in range(12)]))
    found = cs.stats.correlation(travelling, lags=[0, 3], offsets=5)
    np.testing.assert_allclose(found, np.eye(11)[[5, 8]], atol=0.04)
    assert found.lag.values.tolist() == [0, 1.5]
    smoothed = cs.stats.correlation(travelling, lags=[0], offsets=5, smoothing=1)
    np.testing.assert_allclose(smoothed[0], np.eye(11)[4:7].mean(0), atol=0.04)


def test_the_spectrum_holds_a_wave_at_its_wavenumber():
    x = np.arange(128) / 512
    wave = xr.DataArray(3 * np.sin(2 * np.pi * 40 * x)[None], dims=["time", "x"], coords={"x": x})
    power = cs.stats.spectrum(wave)
    assert power.idxmax() == pytest.approx(40)
    assert power.sum() * 4 == pytest.approx(4.5)


def test_a_random_walk_has_the_slope_minus_two():
    walks = np.random.default_rng(0).normal(size=(2000, 256)).cumsum(axis=1)
    fit = cs.stats.fit_slope(cs.stats.spectrum(walks), low=4 / 256, high=30 / 256)
    assert fit.slope == pytest.approx(-2, abs=0.06)


@pytest.mark.parametrize("scale", ["linear", "log"])
def test_densities_match_their_distributions(scale):
    generator = np.random.default_rng(0)
    found = cs.stats.density(generator.exponential(size=10**6), scale=scale, low=0.1, high=4)
    np.testing.assert_allclose(found, np.exp(-found.value), rtol=0.08)
    found = cs.stats.density(generator.integers(1, 51, 10**6), scale=scale, bins=17)
    np.testing.assert_allclose(found, 1 / 50, rtol=0.04)


@pytest.mark.parametrize("exponent", [1.5, 2.5])
def test_power_laws_are_fitted_without_bias(exponent):
    generator = np.random.default_rng(0)
    whole, real = generator.zipf(exponent, 200_000), 1 + generator.pareto(exponent - 1, 200_000)
    for values, ends in itertools.product([whole, real], [{"low": 1}, {"low": 2, "high": 29}]):
        fit = cs.stats.fit_power_law(values, **ends)
        assert abs(fit.exponent - exponent) < 4 * fit.error < 0.05
        assert fit.distance < 0.01
    assert cs.stats.fit_power_law(real, low=1).error == pytest.approx(
        (exponent - 1) / 200_000**0.5, rel=0.02
    )


def test_the_lower_end_is_found_and_other_laws_fit_badly():
    generator = np.random.default_rng(0)
    values = np.r_[generator.uniform(0, 5, 50_000), 5 + 5 * generator.pareto(1.5, 50_000)]
    fit = cs.stats.fit_power_law(values)
    assert fit.low > 4.5
    assert fit.exponent == pytest.approx(2.5, abs=0.06)
    assert (
        cs.stats.fit_power_law(
            stats.expon.rvs(size=10**5, random_state=0), low=0.5, high=5
        ).distance
        > 0.05
    )


def test_too_few_values_are_refused():
    with pytest.raises(cs.InputError, match="widen it"):
        cs.stats.fit_power_law([1, 2, 3])


def test_a_constant_channel_does_not_spoil_the_surrogates_of_the_others():
    walk = np.random.default_rng(0).normal(size=400).cumsum()
    alone, beside = (
        cs.stats.surrogates(data, count=2, match_ends=False).values
        for data in (walk, np.c_[walk, np.full(400, 5.1)])
    )
    np.testing.assert_array_equal(beside[:, 0], alone)
