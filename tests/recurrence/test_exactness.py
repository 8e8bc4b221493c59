import brute_force as brute
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chaosep as cs
from chaosep import work
from chaosep.recurrence import thresholds

KINDS = {
    "noise": lambda draw: draw,
    "walk": lambda draw: draw.cumsum() / 5,
    "ties": lambda draw: np.round(draw * 2) / 2,
    "periodic": lambda draw: np.resize(draw[:7], len(draw)),
    "outlier": lambda draw: np.r_[1e12, draw[1:]],
    "offset": lambda draw: 1e9 + np.round(draw),
}


@st.composite
def series(draw, size=None):
    size = size or draw(st.sampled_from([20, 63, 64, 65, 70, 129, 140, 300]))
    values = np.random.default_rng(draw(st.integers(0, 999))).normal(size=size)
    return KINDS[draw(st.sampled_from(list(KINDS)))](values)


states = st.fixed_dictionaries(
    {
        "embedding": st.integers(1, 4),
        "delay": st.integers(1, 3),
        "norm": st.sampled_from(["euclidean", "max", "manhattan"]),
    }
)
conventions = st.sampled_from(list(brute.RULES))
theilers = st.integers(0, 9)
radii = st.sampled_from([0, 0.1, 0.5, 1, 1.5, 4])


def seen(convention, *series):
    """pyunicorn rounds its input to single precision."""
    kind = np.float32 if convention == "pyunicorn" else float
    return [None if each is None else each.astype(kind) for each in series]


def within(distances, threshold, convention="crptoolbox"):
    is_inclusive = brute.RULES[convention][0] or threshold == 0
    return distances <= threshold if is_inclusive else distances < threshold


@given(
    series(),
    states,
    radii,
    theilers,
    conventions,
    st.integers(1, 4),
    st.sampled_from(["keep", "drop", "longest"]),
)
def test_one_series(x, shape, threshold, theiler, convention, min_line, border):
    counting = {
        "theiler": theiler,
        "convention": convention,
        "min_line": min_line,
        "border": border,
    }
    matrix = within(brute.distances(*seen(convention, x), **shape), threshold, convention)
    brute.assert_same(
        cs.rqa(x, threshold=threshold, **shape, **counting), brute.measures(matrix, **counting)
    )


@given(series(), series(), states, radii, theilers, conventions, st.sampled_from(["keep", "drop"]))
def test_cross(x, y, shape, threshold, theiler, convention, border):
    counting = {"theiler": theiler, "convention": convention, "border": border}
    matrix = within(brute.distances(*seen(convention, x, y), **shape), threshold, convention)
    found = cs.rqa(x, cross=y, threshold=threshold, **shape, **counting)
    brute.assert_same(found, brute.measures(matrix, cross=True, **counting))


@given(series(140), series(140), states, theilers)
def test_joint_series_each_reach_the_rate(x, y, shape, theiler):
    found = cs.rqa(x, joint=y, rate=0.3, theiler=theiler, **shape)
    first, second = (
        cs.rqa(each, rate=0.3, theiler=theiler, **shape).threshold.item() for each in (x, y)
    )
    assert (found.threshold, found.joint_threshold) == (first, second)
    matrix = (brute.distances(x, **shape) < first) & (brute.distances(y, **shape) < second)
    brute.assert_same(found, brute.measures(matrix, theiler))


@given(
    series(),
    st.none() | series(),
    states,
    st.sampled_from([0.001, 0.05, 0.5, 1]),
    theilers,
    conventions,
)
def test_a_rate_gets_the_smallest_threshold_that_reaches_it(x, y, shape, rate, theiler, convention):
    options = {"cross": y, "standardise": False, "theiler": theiler, "convention": convention}
    options |= shape
    found = cs.rqa(x, rate=rate, **options)
    distances = brute.distances(*seen(convention, x, y), **shape)
    *_, cuts, shrinks = brute.RULES[convention]
    ordered = np.sort(distances[brute.outside(distances.shape, theiler if cuts else 0)])
    needed = int(
        np.ceil(rate * brute.outside(distances.shape, theiler if shrinks else 0).sum() - 1e-9)
    )
    matrix = distances <= ordered[min(needed, len(ordered)) - 1]
    expected = brute.measures(matrix, theiler, convention, cross=y is not None)
    brute.assert_same(found, expected)
    brute.assert_same(cs.rqa(x, threshold=found.threshold, **options), expected)


@pytest.mark.parametrize("kind", ["noise", "ties"])
@pytest.mark.parametrize(("margin", "most"), [(0, 2**23), (3.5, 300)])
def test_a_rate_is_exact_when_brackets_miss_or_overflow(monkeypatch, kind, margin, most):
    x = KINDS[kind](np.random.default_rng(0).normal(size=700))
    options = {"embedding": 3, "delay": 1, "rate": list(np.linspace(0.01, 0.9, 12))}
    expected = cs.rqa(x, **options)
    monkeypatch.setattr(thresholds, "_MARGIN", margin)
    monkeypatch.setattr(thresholds, "_MOST_KEPT", most)
    assert cs.rqa(x, **options).identical(expected)


@given(series(140), states, st.integers(1, 60), theilers)
def test_neighbours(x, shape, count, theiler):
    distances = brute.distances(x, **shape)
    others = np.where(brute.outside(distances.shape, max(theiler, 1)), distances, np.inf)
    matrix = distances <= np.sort(others)[:, [count - 1]]
    brute.assert_same(
        cs.rqa(x, neighbours=count, theiler=theiler, **shape), brute.measures(matrix, theiler)
    )


@given(series(), st.none() | series(), states, radii, st.none() | theilers, st.integers(1, 80))
def test_dense_sparse_and_binned_matrices(x, y, shape, threshold, theiler, bins):
    options = {"cross": y, "threshold": threshold, "theiler": theiler, **shape}
    expected = within(brute.distances(x, y, **shape), threshold)
    expected &= brute.outside(expected.shape, theiler or 0)
    np.testing.assert_array_equal(cs.recurrence_matrix(x, **options), expected)
    np.testing.assert_array_equal(
        cs.recurrence_matrix(x, sparse=True, **options).toarray(), expected
    )
    width = -(-max(expected.shape) // bins)
    rows, columns = (range(0, size, width) for size in expected.shape)
    means = [[expected[i : i + width, j : j + width].mean() for j in columns] for i in rows]
    np.testing.assert_allclose(cs.recurrence_density(x, bins=bins, **options), means)


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_a_threshold_one_rounding_step_from_a_distance(scale):
    x = np.random.default_rng(0).normal(size=200)
    distances = brute.distances(x, embedding=3)
    scale = 2.0 ** round(np.log2(scale))
    for threshold in distances[5, 50], np.nextafter(distances[5, 50], 9):
        found = cs.recurrence_matrix(x * scale, embedding=3, delay=1, threshold=threshold * scale)
        np.testing.assert_array_equal(found, distances < threshold)


@pytest.mark.parametrize("threads", [2, 7])
@pytest.mark.parametrize(
    "options", [{"rate": [0.02, 0.3]}, {"neighbours": 30}, {"threshold": 0.4, "border": "drop"}]
)
def test_threads_change_nothing(monkeypatch, threads, options):
    x = np.sin(0.05 * np.arange(900)) + np.random.default_rng(0).normal(0, 0.02, 900)
    monkeypatch.setattr(work, "thread_count", lambda: 1)
    serial = cs.rqa(x, embedding=2, delay=9, histograms=True, **options)
    monkeypatch.setattr(work, "thread_count", lambda: threads)
    monkeypatch.setattr(work, "_WORTH_THREADS", 0)
    assert cs.rqa(x, embedding=2, delay=9, histograms=True, **options).identical(serial)
