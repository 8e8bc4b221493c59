"""The curves against brute force, and the null's tail against its own law."""

import numpy as np
import pytest
from coupling.coupled_pairs import coloured
from hypothesis import given, settings
from hypothesis import strategies as st

import chaosep as cs
from chaosep.coupled.lagged import lagged
from chaosep.coupled.shifts import chance

SEEDS = st.integers(0, 2**32)


def overlap(x, y, lag):
    return (x[: len(x) - lag], y[lag:]) if lag >= 0 else (x[-lag:], y[: len(y) + lag])


@given(SEEDS, st.sampled_from([30, 500, 4097, 9000]), st.integers(0, 12), st.floats(0, 0.2))
def test_lagged_means_are_those_of_the_whole_pairs(seed, samples, reach, missing):
    generator = np.random.default_rng(seed)
    x, y = generator.normal(size=(samples, 2)), generator.normal(size=(samples, 3))
    x[generator.random(samples) < missing] = y[generator.random(samples) < missing] = np.nan
    found = lagged(x, y, reach)
    for k, lag in enumerate(range(-reach, reach + 1)):
        a, b = overlap(x, y, lag)
        is_whole = np.isfinite(a[:, 0] + b[:, 0])
        assert found.counts[k] == is_whole.sum()
        expected = np.cov(a[is_whole].T, b[is_whole].T, ddof=0)[:2, 2:]
        np.testing.assert_allclose(found.covariances[k], expected, atol=1e-10)


@settings(max_examples=12)
@given(SEEDS, st.integers(2, 30), st.booleans())
def test_the_profile_of_categories_is_the_share_of_equal_labels(seed, kinds, has_gaps):
    generator = np.random.default_rng(seed)
    x, y = (generator.integers(k, kinds + 1, 300).astype(str).astype(object) for k in (0, 1))
    if has_gaps:
        x[40:55] = y[5:290:17] = None
    result = cs.coupling(x, y, gaps="skip")
    expected = [
        np.mean([a == b for a, b in zip(*overlap(x, y, int(lag)), strict=True) if a and b])
        for lag in result.lag
    ]
    np.testing.assert_allclose(result.profile, expected, atol=1e-9)


def test_the_profile_of_numbers_is_the_mean_share_of_common_cells():
    generator = np.random.default_rng(0)
    x, y = coloured(0.8)(400, generator), coloured(0.3)(400, generator)

    def shares(series):
        cells = np.zeros((len(series), 6))
        for row, value in zip(cells, series, strict=True):
            cell, part = divmod(5 * ((series < value).sum() + 0.5) / len(series), 1)
            row[int(cell) : int(cell) + 2] = np.cos(part * np.pi / 2), np.sin(part * np.pi / 2)
        return cells

    result, cells = cs.coupling(x, y), (shares(x), shares(y))
    expected = [np.multiply(*overlap(*cells, int(lag))).sum(axis=1).mean() for lag in result.lag]
    np.testing.assert_allclose(result.profile, expected, atol=1e-5)


@pytest.mark.parametrize("searches", [1, 3])
def test_the_tail_of_the_null_keeps_its_level_for_maxima(searches):
    peaks = np.random.default_rng(0).chisquare(2, (3000, 20 + searches, 30)).max(axis=2)
    p = np.array([chance(k[:searches].max(), k[searches:], 0, searches) for k in peaks])
    for level in 0.05, 0.01:
        assert level / 4 < np.mean(p < level) < level + 3 * np.sqrt(level / len(p))
