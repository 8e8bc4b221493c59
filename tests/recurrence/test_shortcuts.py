"""What only long series or other processors reach."""

import json
import sys

import brute_force as brute
import numpy as np
import pytest
from running import call

import chaosep as cs
from chaosep.recurrence import plot, problem

SHAPE = {"embedding": 2, "delay": 3}
WALK = np.random.default_rng(0).normal(size=1500).cumsum()


@pytest.fixture(autouse=True)
def narrow_strips(monkeypatch):
    monkeypatch.setattr(plot, "_STRIP_BYTES", 1)


@pytest.mark.parametrize("x", [WALK, WALK.round(), 1e9 + WALK], ids=["walk", "ties", "offset"])
@pytest.mark.parametrize("norm", ["euclidean", "max", "manhattan"])
@pytest.mark.parametrize(("theiler", "other"), [(1, None), (40, None), (0, 900), (40, 900)])
def test_thresholds_from_a_sorted_band_are_those_of_all_pairs(x, norm, theiler, other):
    y = other and x[::-1][:other] + 3
    options = {"cross": y, "norm": norm, "theiler": theiler, "convention": "julia", **SHAPE}
    options["standardise"] = False
    distances = brute.distances(x, y, norm=norm, **SHAPE)
    outside = brute.outside(distances.shape, theiler)

    rates = [0.001, 0.05, 0.6]
    expected = np.quantile(distances[outside], rates, method="inverted_cdf")
    np.testing.assert_array_equal(cs.rqa(x, rate=rates, **options).threshold, expected)

    radii = np.sort(np.where(outside, distances, np.inf))[:, [0, 199]]
    found = cs.rqa(x, neighbours=[1, 200], **options).threshold
    np.testing.assert_allclose(found, radii.mean(axis=0), rtol=1e-13)


def test_windows_of_a_very_long_series_reach_the_rate_from_a_sample(monkeypatch):
    monkeypatch.setattr(problem, "_MOST_FOR_EXACT_WINDOWS", 1000)
    threshold = cs.rqa(WALK, window=300, **SHAPE).threshold
    assert float(cs.rqa(WALK, threshold=threshold, **SHAPE).RR) == pytest.approx(0.05, rel=0.005)


def test_a_processor_without_wide_vectors_counts_the_same(tmp_path):
    x = np.random.default_rng(1).normal(size=300)
    np.save(tmp_path / "x.npy", x)
    command = "-m chaosep rqa x.npy --embedding 1 --threshold 1 --json"
    output = call(
        [sys.executable, *command.split()], tmp_path, NUMBA_CPU_NAME="generic", NUMBA_CACHE_DIR="."
    )
    found = json.loads(output.splitlines()[0])
    brute.assert_same(found, brute.measures(brute.distances(x) < 1, theiler=1))
