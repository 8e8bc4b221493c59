import brute_force as brute
import numpy as np
import pytest
import xarray as xr
from interval_coverage import AVERAGES, covered, record, shape
from scipy import stats

import chaosep as cs
from chaosep import work
from chaosep.recurrence.gaps import Gaps
from chaosep.recurrence.influence import Bins
from chaosep.recurrence.plot import Pairs
from chaosep.recurrence.spread import spread

RUNS, RARELY = 200, 1e-3
NOISE = "AR(1), 0.6"


def assert_near_95_percent(hits, trials):
    """Coverage anywhere from 93% to 97% would hardly ever give a count outside these bounds."""
    assert (stats.binom.ppf(RARELY, trials, 0.93) <= hits).all(), (hits, trials)
    assert (hits <= stats.binom.isf(RARELY, trials, 0.97)).all(), (hits, trials)


@pytest.mark.parametrize("fixed", ["threshold", "rate"])
@pytest.mark.parametrize("kind", [NOISE, "Hénon"])
def test_intervals_cover_the_mean_of_independent_records(kind, fixed):
    results = [cs.rqa_intervals(record(kind, 1000, k), **shape(kind, fixed)) for k in range(RUNS)]
    hits, given = covered(results)
    assert given[AVERAGES.index("DET")] == RUNS
    assert_near_95_percent(hits, given)
    assert hits.sum() / given.sum() < 0.98  # which intervals that are simply wide would exceed

    det = xr.concat([each[["estimate", "error"]].sel(measure="DET") for each in results], "run")
    assert float(det.error.mean()) == pytest.approx(float(det.estimate.std()), rel=0.25)


@pytest.mark.parametrize(("single", "pairwise"), [(1, 0), (1, 20), (0, 1)])
def test_the_error_of_a_sum_over_pairs_with_a_known_variance(single, pairwise):
    generator, size = np.random.default_rng(0), 100
    times = single * generator.normal(size=(400, size, 1))
    parts = times + times.swapaxes(1, 2) + pairwise * generator.normal(size=(400, size, size))
    error = spread(parts - parts.mean(axis=(1, 2), keepdims=True), 10, 0.95).error
    variance = 4 * size**3 * single**2 + size**2 * pairwise**2
    assert np.mean(error**2) == pytest.approx(variance, rel=0.1 if single else 0.5)


@pytest.mark.parametrize("theiler", [0, 1, 9, 40])
def test_the_cells_of_each_bin_are_counted_exactly(theiler):
    rows, columns = (np.random.default_rng(n).random(n) < 0.8 for n in (70, 95))
    bins = Bins(Pairs(np.ones((70, 1)), np.ones((95, 1)), "max", Gaps(rows, columns)), 8)
    expected = np.zeros((8, 8))
    exists = np.outer(rows, columns) & brute.outside((70, 95), theiler)
    np.add.at(expected, np.ix_(bins.rows, bins.columns), exists)
    np.testing.assert_array_equal(bins.cells(theiler), expected)


X, Y = record("Lorenz", 900, 0), record("Lorenz", 900, 1)
HOLED = np.where(np.arange(900) % 300 < 20, np.nan, Y)


@pytest.mark.parametrize(
    "options",
    [
        {"band": (3, 9), "border": "drop"},
        {"cross": Y[:700]},
        {"joint": HOLED, "gaps": "skip", "rate": 0.3},
        {"neighbours": 40},
        {"threshold": 0.5, "standardise": True},
    ],
    ids=lambda options: next(iter(options)),
)
def test_estimates_are_those_of_rqa_and_threads_change_nothing(monkeypatch, options):
    options = {"embedding": 3, "delay": 2, "theiler": 10} | options
    found = cs.rqa_intervals(X, **options)
    brute.assert_same(cs.rqa(X, **options), found.estimate.to_series().to_dict())
    det = found.sel(measure="DET")
    assert det.low < det.estimate < det.high and det.reason == ""

    monkeypatch.setattr(work, "thread_count", lambda: 3)
    monkeypatch.setattr(work, "_WORTH_THREADS", 0)
    xr.testing.assert_allclose(cs.rqa_intervals(X, **options), found)


@pytest.mark.parametrize(
    ("x", "options", "measure", "reason"),
    [
        (X, {}, "Lmax", "one longest line"),
        (X, {}, "TREND", "drift"),
        (X, {}, "RR", "chosen to fix it"),
        (record("white noise", 2000, 0).cumsum(), {}, "DET", "too short for its memory"),
        (record("white noise", 300, 0), {"embedding": 1, "rate": 0.01}, "L", "lines tell"),
        (record("white noise", 900, 0).round(), {"embedding": 1}, "DET", "tied distances"),
        (np.ones(200), {"threshold": 1}, "DET", "lines tell"),
    ],
)
def test_what_the_data_does_not_bear_is_nan_with_a_reason(x, options, measure, reason):
    found = cs.rqa_intervals(x, **options).sel(measure=measure)
    assert reason in found.reason.item()
    assert np.isfinite(found.estimate) and np.isnan([found.error, found.low, found.high]).all()
