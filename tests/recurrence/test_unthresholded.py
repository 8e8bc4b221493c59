import brute_force
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chaosep as cs
from chaosep.recurrence import unthresholded

X = cs.simulate(cs.Lorenz(), duration=30).state.values[:, 0]


def binned(matrix, width):
    rows, columns = (range(0, size, width) for size in matrix.shape)
    known = np.ma.masked_invalid(matrix)
    squares = [[known[i : i + width, j : j + width] for j in columns] for i in rows]
    return [[each.mean() if each.count() else np.nan for each in row] for row in squares]


@given(
    seed=st.integers(0, 2**32),
    embedding=st.integers(1, 3),
    norm=st.sampled_from(["euclidean", "max", "manhattan"]),
    bins=st.integers(1, 40),
    is_cross=st.booleans(),
    gap=st.integers(0, 5),
    scale=st.sampled_from([1, 2.0**-530, 2.0**530]),
)
def test_bins_hold_the_mean_distance(seed, embedding, norm, bins, is_cross, gap, scale):
    generator = np.random.default_rng(seed)
    x, y = generator.normal(size=31), generator.normal(size=23)
    x[10 : 10 + gap] = np.nan
    shape = {"embedding": embedding, "delay": 2, "norm": norm}
    other = {"cross": scale * y, "standardise": False} if is_cross else {}
    found = cs.distance_matrix(scale * x, bins=bins, gaps="skip", **shape | other)
    expected = brute_force.distances(x, y if is_cross else None, **shape)
    assert max(found.shape) <= bins
    np.testing.assert_allclose(found / scale, binned(expected, found.bin_width), rtol=1e-12)


def test_a_threshold_turns_it_into_the_recurrence_matrix():
    np.testing.assert_array_equal(cs.distance_matrix(X) < 3, cs.recurrence_matrix(X, threshold=3))


def test_a_sample_of_each_bin_does_not_lock_to_a_rhythm(monkeypatch):
    x = np.sin(np.arange(1000) * np.pi / 2 + 1)  # every fourth state is the same
    exact = cs.distance_matrix(x, embedding=2, delay=1, bins=10)
    monkeypatch.setattr(unthresholded, "_MOST_COMPARED", 250)
    np.testing.assert_allclose(cs.distance_matrix(x, embedding=2, delay=1, bins=10), exact, 0.05)


def test_it_refuses_categories_and_thresholds():
    with pytest.raises(cs.InputError, match="categories have no distance"):
        cs.distance_matrix(list("abcabc"))
    with pytest.raises(cs.InputError, match="threshold: unknown key"):
        cs.distance_matrix(X, threshold=1)
