"""With gaps="skip", every result is that of the whole matrix with the missing cells struck out."""

import brute_force as brute
import numpy as np
import pytest
import xarray as xr
from hypothesis import assume, given
from hypothesis import strategies as st

import chaosep as cs

sizes = st.sampled_from([40, 64, 66, 130, 200])
shapes = st.fixed_dictionaries(
    {
        "embedding": st.integers(1, 3),
        "delay": st.integers(1, 3),
        "norm": st.sampled_from(["euclidean", "max", "manhattan"]),
    }
)
countings = st.fixed_dictionaries(
    {
        "theiler": st.integers(0, 6),
        "convention": st.sampled_from(list(brute.RULES)),
        "min_line": st.integers(1, 3),
    }
)


@st.composite
def series(draw, size):
    """A walk or noise that single precision holds exactly, with up to three gaps."""
    noise = np.random.default_rng(draw(st.integers(0, 999))).normal(size=size)
    values = noise.cumsum() / 4 if draw(st.booleans()) else noise
    values = values.astype(np.float32).astype(float)
    for start, length in draw(
        st.lists(st.tuples(st.integers(0, size - 1), st.integers(1, size // 8)), max_size=3)
    ):
        values[start : start + length] = np.nan
    return values


@st.composite
def relations(draw):
    """A series, with nothing, or with another that it is crossed or joined with."""
    size, kind = draw(sizes), draw(st.sampled_from([None, "cross", "joint"]))
    other = {kind: draw(series(draw(sizes) if kind == "cross" else size))} if kind else {}
    return draw(series(size)), other


def distances(x, other, shape):
    """Those of each plot that must recur, with NaN where any lacks a state."""
    plots = [brute.distances(x, other.get("cross"), **shape)]
    plots += [brute.distances(other["joint"], **shape)] if "joint" in other else []
    plots = np.where(np.isnan(plots).any(axis=0), np.nan, plots)
    known = ~np.isnan(plots[0])
    return plots, known


def assert_measures(found, matrix, known, other, **counting):
    expected = brute.measures(matrix, cross="cross" in other, known=known, **counting)
    brute.assert_same(found, expected)
    assert found.skipped == pytest.approx(1 - np.r_[known.any(0), known.any(1)].mean())


def has_pairs(known, theiler):
    return (known & brute.outside(known.shape, max(theiler, 1))).any()


@given(relations(), shapes, countings, st.sampled_from([0.2, 0.7, 2, 50]))
def test_a_threshold(relation, shape, counting, threshold):
    x, other = relation
    plots, known = distances(x, other, shape)
    assume(has_pairs(known, counting["theiler"]))
    found = cs.rqa(x, gaps="skip", threshold=threshold, **other, **shape, **counting)
    assert_measures(found, (plots < threshold).all(axis=0), known, other, **counting)


@given(relations(), shapes, countings, st.sampled_from([0.01, 0.2, 1]))
def test_a_rate_is_reached_among_the_whole_states(relation, shape, counting, rate):
    x, other = relation
    plots, known = distances(x, other, shape)
    assume(has_pairs(known, counting["theiler"]))
    *_, cuts, shrinks = brute.RULES[counting["convention"]]
    counted, area = (
        known & brute.outside(known.shape, counting["theiler"] * each) for each in (cuts, shrinks)
    )
    rank = min(int(np.ceil(rate * area.sum() - 1e-9)), counted.sum())
    matrix = np.all([each <= np.sort(each[counted])[rank - 1] for each in plots], axis=0)
    found = cs.rqa(x, gaps="skip", rate=rate, standardise=False, **other, **shape, **counting)
    assert_measures(found, matrix, known, other, **counting)


@given(series(130), shapes, st.integers(1, 20), st.integers(0, 6))
def test_neighbours_are_whole_states(x, shape, count, theiler):
    (plot,), known = distances(x, {}, shape)
    others = np.where(known & brute.outside(known.shape, max(theiler, 1)), plot, np.inf)
    found = cs.rqa(x, gaps="skip", neighbours=count, theiler=theiler, **shape)
    assert_measures(found, plot <= np.sort(others)[:, [count - 1]], known, {}, theiler=theiler)


@given(relations(), shapes, st.sampled_from([12, 30]), st.sampled_from([None, 0.7]))
def test_windows_share_the_threshold_and_lost_ones_are_nan(relation, shape, window, threshold):
    x, other = relation
    assume(has_pairs(distances(x, other, shape)[1], 1))
    options = {"gaps": "skip", "threshold": threshold, "standardise": False, "theiler": 1}
    found = cs.rqa(x, window=window, step=23, **options, **other, **shape)
    whole = cs.rqa(x, **options, **other, **shape)
    limits = whole.threshold.item(), whole.get("joint_threshold", whole.threshold).item()
    for k, start in enumerate(found.start.values):
        part = {name: each[start : start + window] for name, each in other.items()}
        plots, known = distances(x[start : start + window], part, shape)
        if has_pairs(known, 1):
            matrix = np.all([each < e for each, e in zip(plots, limits, strict=False)], axis=0)
            assert_measures(found.isel(time=k), matrix, known, other, theiler=1)
        else:
            assert np.isnan([found.RR[k], found.DET[k], found.Lmax[k]]).all()


@given(series(66), series(66), series(66), shapes)
def test_each_member_of_a_batch_has_its_own_gaps(a, b, c, shape):
    members = [distances(each, {}, shape) for each in (a, b, c)]
    assume(all(has_pairs(known, 1) for _, known in members))
    batch = xr.DataArray([a, b, c], dims=["probe", "time"])
    found = cs.rqa(batch, gaps="skip", threshold=0.7, **shape)
    for k, (plots, known) in enumerate(members):
        assert_measures(found.isel(probe=k), plots[0] < 0.7, known, {}, theiler=1)


@given(series(66), series(66))
def test_a_state_lacks_if_one_of_its_variables_does(a, b):
    state = np.column_stack([a, b])
    plots, known = distances(state, {}, {})
    assert_measures(cs.rqa(state, gaps="skip", threshold=1), plots[0] < 1, known, {}, theiler=1)


@given(relations(), shapes, st.integers(1, 50))
def test_dense_sparse_and_binned_matrices(relation, shape, bins):
    x, other = relation
    plots, known = distances(x, other, shape)
    assume(has_pairs(known, 1))
    expected = (plots < 0.7).all(axis=0)
    options = {"gaps": "skip", "threshold": 0.7, **other, **shape}
    dense = cs.recurrence_matrix(x, **options)
    np.testing.assert_array_equal(dense, expected)
    assert dense.skipped == pytest.approx(1 - np.r_[known.any(0), known.any(1)].mean())
    sparse = cs.recurrence_matrix(x, sparse=True, **options)
    np.testing.assert_array_equal(sparse.toarray(), expected)

    width = -(-max(expected.shape) // bins)
    rows, columns = (range(0, size, width) for size in expected.shape)
    points, cells = (
        np.add.reduceat(np.add.reduceat(1.0 * each, rows), columns, axis=1)
        for each in (expected, known)
    )
    shares = points / np.where(cells, cells, np.nan)
    np.testing.assert_allclose(cs.recurrence_density(x, bins=bins, **options), shares)


X = cs.simulate(cs.Lorenz(), duration=60).state.sel(variable="x", drop=True)
HOLED = X.where((X.time < 20) | (X.time > 23))


def test_missing_times_are_gaps_too():
    xr.testing.assert_equal(cs.rqa(HOLED.dropna("time"), gaps="skip"), cs.rqa(HOLED, gaps="skip"))


@pytest.mark.parametrize("share", [0.02, 0.1])
@pytest.mark.parametrize(
    "x",
    [X, cs.simulate(cs.Henon(), duration=2000).state[:, 0], np.random.default_rng(1).random(2000)],
    ids=["flow", "map", "noise"],
)
def test_scattered_gaps_hardly_move_the_estimates(x, share):
    holed = np.where(np.random.default_rng(0).random(len(x)) > share, x, np.nan)
    found, whole = cs.rqa(holed, gaps="skip"), cs.rqa(x)
    assert found.embedding == whole.embedding
    assert abs(found.delay - whole.delay) <= 1


@pytest.mark.parametrize("options", [{}, {"standardise": True}, {"neighbours": 5}])
def test_a_member_without_values_is_refused(options):
    batch = xr.concat([X, X * np.nan], "probe")
    with pytest.raises(cs.InputError, match="only missing values"):
        cs.rqa(batch, gaps="skip", embedding=2, delay=3, **options)


def test_a_lost_window_has_no_neighbours_and_no_lines():
    found = cs.rqa(HOLED, gaps="skip", window=100, neighbours=5, histograms=True, embedding=1)
    lost = found.sel(time=21, method="nearest")
    assert np.isnan(lost.DET) and lost.skipped > 0.95 and lost.diagonal_lines.sum() == 0
    assert np.isfinite(found.threshold)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cs.rqa(HOLED), "missing"),
        (lambda: cs.rqa(X, cross=HOLED), "missing"),
        (lambda: cs.recurrence_matrix(HOLED), "missing"),
        (lambda: cs.rqa_intervals(HOLED), "missing"),
        (lambda: cs.choose_embedding(HOLED), "missing"),
        (lambda: cs.rqa(HOLED, gaps="skip", border="drop"), "border='keep'"),
        (lambda: cs.mix(HOLED), "missing"),
        (lambda: cs.rqa_significance(HOLED, gaps="skip"), "without gaps"),
        (lambda: cs.rqa_significance(X, joint=HOLED, gaps="skip"), "without gaps"),
        (lambda: cs.rqa(X.where(np.arange(len(X)) % 2), gaps="skip", embedding=2, delay=1), "gaps"),
    ],
)
def test_what_cannot_honour_gaps_refuses(call, message):
    with pytest.raises(cs.InputError, match=message):
        call()
