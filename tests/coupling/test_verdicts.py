"""Pairs whose coupling is known."""

import numpy as np
import pytest
from coupling.coupled_pairs import (
    DEVELOPMENT,
    alone,
    coloured,
    cycle,
    labels,
    maps,
    noises,
    observed,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom

import chaosep as cs

HENON = maps("henon")
MIRRORED = {"x_to_y": "y_to_x", "y_to_x": "x_to_y"}


@pytest.fixture
def generator():
    return np.random.default_rng(0)


def test_unrelated_series_seldom_raise_an_alarm(generator):
    kinds = [alone(HENON), coloured(0), coloured(0.999), cycle(23.4, 0.2), cycle(20, 0.05, 0.05)]
    results = [cs.coupling(each(400, generator), each(400, generator)) for each in kinds * 12]
    assert sum(each.p_value < 0.05 for each in results) <= binom.ppf(0.99, len(results), 0.05)
    for each in results:
        assert each.p_value < 0.05 or each.direction == "undecided"


@pytest.mark.parametrize("period", [20, 31.7])
def test_exact_cycles_of_equal_period_are_no_evidence(period, generator):
    result = cs.coupling(*(cycle(period)(1000, generator) for _ in "xy"))
    assert result.p_value > 0.05
    assert result.summary.startswith("No sign")


@pytest.mark.parametrize("image", [np.positive, np.negative, np.square])
@pytest.mark.parametrize("series", [alone(HENON), coloured(0), coloured(0.9)])
def test_a_delayed_image_gives_its_delay(series, image, generator):
    x = series(1013, generator)
    result = cs.coupling(x[13:], observed(image(x[:-13]), 0.2, generator))
    assert (result.best_lag, result.p_value < 0.001) == (13, True)
    assert result.direction in ("x_to_y", "undecided")
    if image is np.positive:
        assert result.profile.idxmax() == 13


@pytest.mark.parametrize("shares", [(0, 0), (0.2, 0), (0, 0.1)])
@pytest.mark.parametrize(
    "name", ["Hénon, Hénon", "logistic, logistic", "Rössler, Lorenz", "resonant noise, slow noise"]
)
def test_the_driver_is_found_whichever_series_is_noisier(name, shares, generator):
    pair = zip(DEVELOPMENT[name](3000, generator, 0.6), shares, strict=True)
    result = cs.coupling(*(observed(each, share, generator) for each, share in pair))
    assert result.attrs["direction"] == result.direction == "x_to_y"


@pytest.mark.parametrize("pair", [HENON, noises(((0.5, 0.0), (0.4, 0.0)), (1.0, 1.0), 2)])
def test_a_mutual_drive_is_both(pair, generator):
    assert cs.coupling(*pair(3000, generator, 0.3, 0.3)).direction == "both"


@pytest.mark.parametrize("shares", [(0, 0), (0.3, 0), (0, 0.3), (0.3, 0.3)])
@pytest.mark.parametrize("series", [alone(HENON), coloured(0.9)])
def test_synchrony_has_no_direction(series, shares, generator):
    shared = series(1500, generator)
    result = cs.coupling(*(observed(shared, share, generator) for share in shares))
    assert (result.best_lag, result.direction, result.p_value < 0.001) == (0, "undecided", True)


def test_categories_show_a_drive_under_other_names_or_against_numbers(generator):
    x, y = noises(((0.5, 0.0), (0.2, 0.0)), (0.0, 1.0), 3)(2000, generator, 1.0)
    for other in labels(y), np.char.upper(labels(y)), y:
        result = cs.coupling(labels(x), other)
        assert (result.best_lag, result.direction) == (3, "x_to_y")


@settings(max_examples=10)
@given(st.integers(0, 2**32), st.floats(0, 0.8), st.integers(-150, 150), st.floats(-1e3, 1e3))
def test_swapping_mirrors_the_result_and_units_leave_it(seed, strength, power, offset):
    x, y = HENON(500, np.random.default_rng(seed), strength)
    result, other = cs.coupling(x, y), cs.coupling((y + offset) * 10.0**power, x)
    assert other.best_lag == -result.best_lag
    assert other.attrs["direction"] == MIRRORED.get(way := result.attrs["direction"], way)
    np.testing.assert_allclose(other.profile[::-1], result.profile, atol=1e-5)
    np.testing.assert_allclose(other.p_value, result.p_value, rtol=1e-2)
    np.testing.assert_allclose(other.gain_y_to_x, result.gain_x_to_y, atol=1e-2)


def test_gaps_and_an_outlier_leave_the_verdict(generator):
    x, y = HENON(2000, generator, 0.5)
    x[300:700] = y[generator.random(2000) < 0.05] = np.nan
    x[1000] = 1e6
    assert cs.coupling(x, y, gaps="skip").direction == "x_to_y"


def test_shared_gaps_are_no_coupling(generator):
    pairs = [np.array([coloured(0.95)(600, generator) for _ in "xy"]) for _ in range(20)]
    for pair in pairs:
        pair[:, generator.random(600) < 0.1] = pair[:, 200:260] = np.nan
    alarms = sum(cs.coupling(*pair, gaps="skip").p_value < 0.05 for pair in pairs)
    assert alarms <= binom.ppf(0.99, len(pairs), 0.05)
