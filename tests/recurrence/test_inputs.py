import brute_force as brute
import numpy as np
import pandas as pd
import pytest
import xarray as xr

import chaosep as cs
from chaosep.recurrence.variables import MEASURES

STATE = cs.simulate(cs.Lorenz(), duration=12).state
X = STATE.sel(variable="x", drop=True)
FIXED = {"embedding": 3, "delay": 4}


def assert_same(result, expected):
    brute.assert_same(result, {name: expected[name] for name in MEASURES})


def test_trajectories_are_not_embedded():
    expected = brute.measures(brute.distances(STATE.values) < 4, theiler=1)
    renamed = STATE.rename(variable="axis").transpose()
    for result in (
        cs.rqa(STATE, threshold=4),
        cs.rqa(STATE.values, threshold=4),
        cs.rqa(renamed, threshold=4, state_dim="axis"),
    ):
        brute.assert_same(result, expected)
    embedded = brute.measures(brute.distances(STATE.values, **FIXED) < 9, theiler=1)
    brute.assert_same(cs.rqa(STATE, threshold=9, **FIXED), embedded)


def test_a_batch_equals_its_members_each_with_its_own_estimates():
    batch = STATE.rename(variable="probe")
    result = cs.rqa(batch)
    for probe in "xyz":
        alone = cs.rqa(batch.sel(probe=probe))
        xr.testing.assert_equal(result.sel(probe=probe), alone.assign_coords(probe=probe))


def test_lists_become_dimensions():
    result = cs.rqa(
        X, embedding=[2, 3], delay=4, norm=["max", "euclidean"], rate=[0.02, 0.1], min_line=[2, 5]
    )
    assert result.DET.dims == ("embedding", "norm", "rate", "min_line")
    one = {"embedding": 3, "norm": "max", "rate": 0.1, "min_line": 5}
    assert_same(result.sel(one), cs.rqa(X, delay=4, **one))


def test_a_hundred_thresholds_equal_a_hundred_calls():
    thresholds = np.linspace(0.1, 20, 100)
    result = cs.rqa(X, threshold=thresholds, **FIXED)
    for threshold in thresholds:
        assert_same(result.sel(threshold=threshold), cs.rqa(X, threshold=threshold, **FIXED))


def test_each_window_equals_a_direct_call_with_the_reported_parameters():
    result = cs.rqa(X, window=250, step=110)
    used = {name: result[name] for name in ("embedding", "delay", "theiler", "threshold")}
    assert result.start.values.tolist() == [0, 110, 220, 330]
    np.testing.assert_array_equal(result.time, X.time[result.start.values + 125])
    for k, start in enumerate(result.start.values):
        assert_same(result.isel(time=k), cs.rqa(X[start : start + 250], **used))


def test_histograms_and_banded_determinism():
    result = cs.rqa(X, threshold=3, histograms=True, band=(5, 20), **FIXED)
    matrix = (brute.distances(X.values, **FIXED) < 3) & brute.outside((592, 592), 1)
    lengths = np.array(brute.diagonal_lengths(matrix, range(-591, 592)))
    for name, expected in {
        "diagonal_lines": lengths,
        "vertical_lines": [n for row in matrix for _, n in brute.runs(row)],
        "white_lines": [n for row in ~matrix for _, n in brute.runs(row)],
    }.items():
        np.testing.assert_array_equal(
            np.repeat(result.length.values, result[name]), np.sort(expected)
        )
    assert result.banded_DET == pytest.approx(
        lengths[(lengths >= 5) & (lengths <= 20)].sum() / lengths.sum()
    )


def test_embedding_one_ignores_the_delay():
    assert_same(
        cs.rqa(X, embedding=1, delay=50, threshold=1), cs.rqa(X, embedding=1, delay=1, threshold=1)
    )


@pytest.mark.parametrize(
    "options", [{}, {"embedding": 2, "delay": 1, "theiler": 17, "threshold": 0.1}]
)
def test_a_constant_series_recurs_everywhere(options):
    assert cs.rqa(np.full(200, 3.3), **options).RR == 1


def test_nothing_recurs():
    result = cs.rqa(np.arange(100), embedding=1, threshold=0.5)
    assert (result.RR, result.Lmax) == (0, 0)
    assert np.isnan([result[name] for name in ("DET", "L", "DIV", "ENTR", "LAM", "TT")]).all()


def test_a_large_offset_changes_nothing():
    x = np.random.default_rng(0).integers(0, 4, 300)
    assert_same(cs.rqa(x + 1e9, threshold=1.2, **FIXED), cs.rqa(x, threshold=1.2, **FIXED))


def test_eight_bit_data_gets_estimates_and_the_rate_that_it_reached():
    x = (cs.simulate(cs.Lorenz(), duration=100).state[:, 0] * 2 + 128).astype(np.uint8)
    result = cs.rqa(x, rate=0.001)
    assert 2 <= result.embedding <= 4
    assert 0.001 < result.RR < 0.003


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cs.rqa(X.where(X.time != X.time[41]), norm="max"), "time index 41"),
        (lambda: cs.rqa(X[:9], **FIXED), "too short"),
        (lambda: cs.rqa(X[:20]), "give embedding and delay"),
        (lambda: cs.rqa(X, threshold=1, rate=0.1), "threshold and rate exclude"),
        (lambda: cs.rqa(X, threshold=[1, -1]), "threshold: should be greater"),
        (lambda: cs.rqa(X, theiler=600, **FIXED), "leaves no pair"),
        (lambda: cs.rqa(X, neighbours=600, **FIXED), "ask for fewer"),
        (lambda: cs.rqa(X, window=601), "longer than"),
        (lambda: cs.rqa(X, joint=X[1:]), "600 samples"),
        (lambda: cs.rqa(X, cross=STATE), "as many variables"),
        (lambda: cs.rqa(X * 1j), "real numbers"),
        (lambda: cs.rqa(np.zeros(6_000_000)), "limit"),
        (lambda: cs.recurrence_matrix(np.arange(300_000.0)), "sparse=True"),
        (lambda: cs.recurrence_matrix(X, threshold=[1, 2]), "not a list"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(cs.InputError, match=message):
        call()


@pytest.mark.parametrize(
    "index", [None, np.arange(600) / 4, pd.date_range("2020", periods=600, freq="h")]
)
def test_series_that_are_paired_must_share_their_times(index):
    series = pd.Series(X.values[:600], index)
    a, b = series.iloc[:500], series.iloc[100:]
    for options in {"joint": b}, {"joint": b.to_xarray()}, {"cross": b, "window": 200}:
        with pytest.raises(cs.InputError, match="align"):
            cs.rqa(a, **options, **FIXED)
    by_position = cs.rqa(a.values, joint=b.values, **FIXED)
    for second in b.values, b.reset_index(drop=True), b.set_axis(a.index):
        assert_same(cs.rqa(a, joint=second, **FIXED), by_position)
    assert_same(cs.rqa(a, cross=b, **FIXED), cs.rqa(a.values, cross=b.values, **FIXED))
