"""Inputs on which a plain recipe gives a confident and wrong answer."""

import brute_force as brute
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from interval_coverage import record, shape
from scipy import signal, stats

import chaosep as cs
from chaosep.recurrence.variables import MEASURES

NOISES = {
    "gaussian": lambda generator, size: generator.normal(size=size),
    "uniform": lambda generator, size: generator.random(size),
    "long tails": lambda generator, size: generator.standard_cauchy(size),
    "faint memory": lambda generator, size: signal.lfilter([1], [1, -0.2], generator.random(size)),
    "alternating": lambda generator, size: np.diff(generator.normal(size=size + 1)),
}


@pytest.mark.parametrize("size", [500, 3000])
@pytest.mark.parametrize("kind", NOISES)
def test_noise_without_memory_is_not_embedded_and_has_few_lines(kind, size):
    for seed in range(3):
        found = cs.rqa(NOISES[kind](np.random.default_rng(seed), size))
        assert found.embedding == 1
        assert abs(found.DET - (1 - 0.95**2)) < 0.03  # either neighbour recurs by chance


@pytest.mark.parametrize("noise", [0, 0.1, 0.3])
def test_a_noisy_map_is_still_embedded(noise):
    x = record("Hénon", 1500, 0)
    assert cs.rqa(x + noise * x.std() * record("white noise", 1500, 0)).embedding > 1


def test_an_oversampled_trajectory_does_not_recur_with_its_own_successors():
    state = cs.simulate(cs.Lorenz(), duration=20, interval=0.005).state
    assert cs.rqa(state, theiler=1).Lmax == len(state) - 1
    assert cs.rqa(state).Lmax < len(state) / 2


@pytest.mark.parametrize(("relation", "measure"), [("cross", "DET"), ("joint", "RR")])
def test_unrelated_chaos_raises_as_many_false_alarms_as_it_should(relation, measure):
    runs, options = 120, shape("Hénon") | {"theiler": None, "count": 19, "alternative": "greater"}
    records = [record("Hénon", 300, seed) for seed in range(runs + 1)]
    p = np.array(
        [
            cs.rqa_significance(records[k], **{relation: records[k + 1]}, seed=k, **options)
            .p_value.sel(measure=measure)
            .item()
            for k in range(runs)
        ]
    )
    for level in 0.05, 0.25, 0.5:
        fewest, most = stats.binom.interval(0.999, runs, level)
        assert fewest <= (p <= level).sum() <= most


def driven_henon(coupling, seed):
    """A Hénon map, and a second one that it drives."""
    x, y = [list(each) for each in np.random.default_rng(seed).uniform(0, 0.1, (2, 2))]
    for _ in range(1100):
        y.append(1.4 - (coupling * x[-1] + (1 - coupling) * y[-1]) * y[-1] + 0.3 * y[-2])
        x.append(1.4 - x[-1] ** 2 + 0.3 * x[-2])
    return np.array(x[100:]), np.array(y[100:])


@pytest.mark.parametrize(
    ("relation", "measure", "coupling"), [("cross", "Lmax", 0.8), ("joint", "RR", 0.4)]
)
def test_coupled_chaos_is_found(relation, measure, coupling):
    for seed in range(3):
        x, y = driven_henon(coupling, seed)
        found = cs.rqa_significance(x, **{relation: y}, seed=seed)
        assert found.p_value.sel(measure=measure) < 0.05


@pytest.mark.parametrize("options", [{}, {"rate": 0.02}, {"neighbours": 9}, {"window": 300}])
def test_a_cross_plot_does_not_depend_on_units(options):
    x = record("Lorenz", 600, 0)
    y = np.roll(x, 7) + record("white noise", 600, 0) / 5
    found, expected = (cs.rqa(x, cross=each, **options) for each in (1000 * y + 5000, y))
    xr.testing.assert_allclose(found, expected)
    assert found.Lmax.min() > 200


SYMBOLS = np.random.default_rng(0).integers(0, 4, 150).repeat(2)
WORDS = np.array(["rest", "walk", "run", "climb"])[SYMBOLS]


@pytest.mark.parametrize(
    ("x", "options"),
    [
        (SYMBOLS, {"threshold": 0}),
        (SYMBOLS, {"threshold": 0, "convention": "julia"}),
        (WORDS, {}),
        (WORDS.tolist(), {"threshold": 0}),
        (WORDS.astype("S"), {}),
        (pd.Series(WORDS), {}),
        (pd.Series(WORDS, dtype="category"), {}),
        (pd.DataFrame({"activity": WORDS}), {}),
        (xr.DataArray(WORDS, dims="time"), {}),
    ],
)
def test_equal_categories_recur(x, options):
    brute.assert_same(cs.rqa(x, **options), brute.measures(np.equal.outer(WORDS, WORDS), 1))


def test_categories_are_matched_by_name_between_series():
    others = np.r_[["swim"] * 3, WORDS[::-1]]
    expected = brute.measures(np.equal.outer(WORDS, others), 0, cross=True)
    brute.assert_same(cs.rqa(WORDS, cross=others), expected)


@pytest.mark.parametrize("missing", [None, "", np.nan])
def test_a_missing_category_is_a_gap(missing):
    words, symbols = WORDS.astype(object), 1.0 * SYMBOLS
    words[40:50], symbols[40:50] = missing, np.nan
    expected = cs.rqa(symbols, threshold=0, gaps="skip")
    brute.assert_same(cs.rqa(words, gaps="skip"), {name: expected[name] for name in MEASURES})


def test_categories_are_tested_against_shuffles():
    found = cs.rqa_significance(WORDS, count=39)
    assert found.p_value.sel(measure="LAM") == 0.05 and found.p_value.sel(measure="RR") == 1
    with pytest.raises(cs.InputError, match="shuffle"):
        cs.rqa_significance(WORDS, kind="phase")
    with pytest.raises(cs.InputError, match="give no threshold"):
        cs.rqa(WORDS, rate=0.1)
