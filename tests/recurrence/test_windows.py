"""Thresholds that follow the standard deviation or the window, and bands along windows."""

import band_coverage
import brute_force
import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from pyunicorn.timeseries import RecurrencePlot
from scipy import stats

import chaosep as cs

X, Y = np.random.default_rng(0).normal(size=(2, 1200)) * [[1], [7]]
GROWING = X * np.linspace(1, 4, len(X))
SHAPE = {"embedding": 2, "delay": 1}


@given(share=st.floats(0.05, 2), power=st.integers(-530, 530), variables=st.integers(1, 3))
def test_a_share_of_the_standard_deviation_is_that_threshold_in_any_unit(share, power, variables):
    x = X[: 60 * variables].reshape(60, -1) * [1, 2, 5][:variables] + [0, 9, -3][:variables]
    threshold = share * np.sqrt(x.var(axis=0).mean())
    result = cs.rqa(x * 2.0**power, threshold_std=share, **SHAPE)
    assert result.threshold / 2.0**power == pytest.approx(threshold)
    matrix = brute_force.distances(x, **SHAPE) < threshold
    brute_force.assert_same(result, brute_force.measures(matrix, 1))


def test_pyunicorn_takes_the_same_share():
    peer = RecurrencePlot(Y, dim=2, tau=1, threshold_std=0.4, metric="euclidean", silence_level=2)
    ours = cs.recurrence_matrix(Y, threshold_std=0.4, convention="pyunicorn", **SHAPE)
    np.testing.assert_array_equal(ours, peer.recurrence_matrix())


def test_each_series_has_its_own_standard_deviation():
    batch = cs.rqa(xr.DataArray([X, Y], dims=["name", "time"]), threshold_std=[0.2, 0.5], **SHAPE)
    np.testing.assert_allclose(batch.threshold, np.outer([X.std(), Y.std()], [0.2, 0.5]))
    options = {"threshold_std": 0.5} | SHAPE
    assert cs.rqa(X, joint=Y, **options).joint_threshold == pytest.approx(Y.std() / 2)
    assert cs.rqa(X, cross=Y, **options).threshold == pytest.approx(0.5)
    holed = np.where(np.arange(len(Y)) % 300 == 7, np.nan, Y)
    assert cs.rqa(holed, gaps="skip", **options).threshold == pytest.approx(np.nanstd(holed) / 2)


def test_intervals_allow_for_the_standard_deviation_as_standardising_does():
    scaled = cs.rqa_intervals(Y, threshold=0.5, standardise=True, **SHAPE)
    np.testing.assert_allclose(cs.rqa_intervals(Y, threshold_std=0.5, **SHAPE).error, scaled.error)


@pytest.mark.parametrize("criterion", [{}, {"rate": [0.02, 0.1]}, {"threshold_std": 0.5}])
@pytest.mark.parametrize("second", [None, "cross", "joint"])
def test_a_window_with_its_own_threshold_is_a_record_of_its_own(criterion, second):
    def analyse(part, **options):
        relation = {second: Y[part], "standardise": False} if second else {}
        return cs.rqa(GROWING[part], intervals=True, **SHAPE | criterion | relation | options)

    windows = analyse(slice(None), window=400, step=400, per_window=True)
    for k, start in enumerate(windows.start.values):
        alone = analyse(slice(start, start + 400))
        xr.testing.assert_allclose(
            windows.isel(time=k, drop=True).drop_vars("start", errors="ignore"), alone
        )


def test_only_a_shared_threshold_lets_the_rate_follow_the_amplitude():
    shared, own = (cs.rqa(GROWING, window=300, per_window=each, **SHAPE) for each in (False, True))
    assert shared.threshold == cs.rqa(GROWING, **SHAPE).threshold
    assert shared.RR[0] > 3 * shared.RR[-1]
    np.testing.assert_allclose(own.RR, 0.05, atol=1e-4)


def test_a_band_is_the_interval_of_its_window_at_the_shared_threshold():
    bands = cs.rqa(X, window=600, intervals=True, level=0.9, min_line=[2, 3], **SHAPE)
    alone = cs.rqa_intervals(X[300:900], threshold=bands.threshold, level=0.9, min_line=3, **SHAPE)
    for name in "RR", "DET", "W":
        for end in "low", "high":
            assert bands[f"{name}_{end}"][1, 1] == pytest.approx(
                alone[end].sel(measure=name).item()
            )
    figure = cs.plots.measures(bands, ["DET", "Lmax"])
    assert [len(ax.collections) for ax in figure.axes] == [2, 0]


@pytest.mark.parametrize("threshold", band_coverage.THRESHOLDS)
def test_bands_cover_the_mean_of_the_windows(threshold):
    shares = band_coverage.coverage("AR(1), 0.6", 500, 100, **band_coverage.THRESHOLDS[threshold])
    assert min(shares["DET"], shares["LAM"]) >= stats.binom.ppf(0.001, 100, 0.95) / 100


def test_windows_without_a_band_say_why():
    holed = np.r_[X[:400], np.full(400, np.nan), X[800:]]
    options = {"window": 400, "step": 400, "intervals": True, "gaps": "skip"} | SHAPE
    for criterion in {}, {"per_window": True, "threshold_std": 0.5}:
        result = cs.rqa(holed, **options | criterion)
        assert result.DET_low.isnull().values.tolist() == [False, True, False]
        assert "in 1 of 3 plots: gaps" in result.no_interval
    assert "need 50 states" in cs.rqa(X[:90], window=30, intervals=True, **SHAPE).no_interval


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        (X, {"per_window": True}, "needs a window"),
        (X, {"per_window": True, "window": 100, "threshold": 1}, "give a rate"),
        (X, {"threshold_std": 0.1, "rate": 0.1}, "exclude each other"),
        (X, {"threshold_std": 0}, "greater than 0"),
        (list("abab"), {"threshold_std": 0.1}, "categories"),
    ],
)
def test_contradictions_are_refused(x, options, message):
    with pytest.raises(cs.InputError, match=message):
        cs.rqa(x, **options)
