"""Surrogates that keep a cycle or the dynamics."""

import itertools
from collections import Counter

import brute_force
import numpy as np
import pytest
import surrogate_errors as errors
from hypothesis import given
from hypothesis import strategies as st
from interval_coverage import record
from scipy import stats

import chaosep as cs
from chaosep.recurrence.twins import Twins
from chaosep.work import Work

HENON = record("Hénon", 400, 0)
KINDS = ["twin", "pseudo_periodic", "periodic"]


def walked(x, **options):
    """The surrogates, and the times in x of their samples, as (surrogate, time)."""
    found = cs.stats.surrogates(x, match_ends=False, **options)
    order = np.argsort(x)
    return found, order[np.searchsorted(x[order], found.values.T)]


def circular_distances(x, norm):
    scaled = (x - x.mean()) / x.std()
    return brute_force.distances(np.r_[scaled[-1], scaled], embedding=2, norm=norm)


@given(seed=st.integers(0, 2**32), radius=st.sampled_from([None, 0.05, 0.3]))
def test_a_twin_surrogate_visits_each_state_once_and_changes_only_between_twins(seed, radius):
    found, times = walked(
        HENON, kind="twin", count=1, seed=seed, radius=radius, embedding=2, delay=1
    )
    matrix = circular_distances(HENON, "max") <= found.radius
    assert sorted(times[0]) == list(range(len(HENON)))
    np.testing.assert_array_equal(matrix[times[0, :-1]], matrix[times[0, 1:] - 1])
    assert (np.diff(times[0]) % len(HENON) != 1).sum() > 1


def test_all_orders_that_twins_allow_are_equally_likely():
    symbols = np.array([0, 1, 0, 2, 1, 0, 1])
    allowed = [
        order
        for order in itertools.permutations(range(len(symbols)))
        if (symbols[list(order)] == symbols[np.roll(order, -1) - 1]).all()
    ]
    twins, generator = Twins(1.0 * symbols[:, None], 0.5, Work()), np.random.default_rng(0)
    counts = Counter(tuple(twins.walk(generator)) for _ in range(40 * len(allowed)))
    assert set(counts) == set(allowed)
    assert stats.chisquare(list(counts.values())).pvalue > 0.001


def test_a_pseudo_periodic_walk_steps_by_the_exponential_of_the_distance():
    options = {"embedding": 2, "delay": 1, "radius": 0.02, "count": 200}
    _, times = walked(HENON, kind="pseudo_periodic", **options)
    distances = circular_distances(HENON, "euclidean")
    apart = brute_force.outside(distances.shape, int(cs.choose_embedding(HENON).theiler))
    weights = np.exp(-distances / 0.02) * (apart | np.eye(len(HENON), dtype=bool))
    expected = (weights * distances).sum(axis=1) / weights.sum(axis=1)
    jumps = distances[times[:, :-1], times[:, 1:] - 1]
    misses = jumps - expected[times[:, :-1]]
    assert abs(misses.mean()) < 4 * misses.std() / np.sqrt(misses.size)


def test_the_chosen_radius_copies_the_most_stretches_of_two():
    x = errors.cycle(0)

    def short_stretches(radius):
        stays = np.diff(walked(x, kind="pseudo_periodic", count=20, radius=radius)[1]) == 1
        return (~stays[:, :-2] & stays[:, 1:-1] & ~stays[:, 2:]).sum()

    radius = cs.stats.surrogates(x, kind="pseudo_periodic", count=1, match_ends=False).radius
    assert short_stretches(radius) > max(short_stretches(radius / 2), short_stretches(2 * radius))


@given(period=st.floats(7, 90), overtone=st.floats(0, 3), seed=st.integers(0, 2**32))
def test_periodic_surrogates_keep_the_cycle_and_renew_the_noise(period, overtone, seed):
    clean, x = (errors.cycle(seed, noise, period, overtone) for noise in (0, 0.1))
    noise = cs.stats.surrogates(x, kind="periodic", count=1).values[:, 0] - clean
    assert noise.std() == pytest.approx(0.1, rel=0.15)
    assert abs(np.corrcoef(noise, x - clean)[0, 1]) < 0.2


@pytest.mark.parametrize("kind", KINDS)
def test_the_seed_decides_and_the_unit_does_not(kind):
    x = record("Rössler", 400, 0)
    first = cs.stats.surrogates(x, kind=kind, count=2)
    for scale in 2.0**-530, 2.0**530:
        np.testing.assert_allclose(
            cs.stats.surrogates(scale * x, kind=kind, count=2) / scale, first
        )
    assert not first.equals(cs.stats.surrogates(x, kind=kind, count=2, seed=1))
    both = cs.stats.surrogates(np.c_[x, -2 * x], kind=kind, count=2).values
    np.testing.assert_allclose(both[:, 1], -2 * both[:, 0])


def test_twins_find_a_coupling_and_seldom_one_that_is_not_there():
    def rejections(name, count):
        pairs = map(errors.PAIRS[name], range(count))
        tests = (errors.rejects(x, k, kind="twin", joint=y) for k, (x, y) in enumerate(pairs))
        return sum(each.sel(measure="RR").item() for each in tests)

    assert rejections("Unrelated: Hénon", 20) <= stats.binom.ppf(0.999, 20, errors.LEVEL)
    assert rejections("Hénon maps, coupled at 0.4", 3) == 3


def test_periodic_surrogates_tell_chaos_from_a_noisy_cycle():
    def rejections(name, count, kind):
        tests = (errors.rejects(errors.SINGLES[name](k), k, kind=kind) for k in range(count))
        return sum(each.sel(measure="L").item() for each in tests)

    assert rejections("Sine, noise 0.01", 20, "periodic") <= stats.binom.ppf(0.999, 20, 0.05)
    assert rejections("Chaotic Rössler", 3, "periodic") == 3
    assert rejections("Chaotic Rössler", 3, "pseudo_periodic") == 3


def test_a_test_that_misleads_says_so():
    one, other = errors.cycle(0), errors.cycle(1)
    assert "keep their phase" in cs.rqa_significance(one, joint=other, kind="twin", count=1).caution
    assert "periodic" in cs.rqa_significance(one, kind="pseudo_periodic", count=1).caution
    assert "caution" not in cs.rqa_significance(HENON, joint=-HENON, kind="twin", count=1).attrs
    with pytest.raises(cs.InputError, match="give joint or cross"):
        cs.rqa_significance(HENON, kind="twin")


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        (HENON, {"radius": 0.1}, "radius is for the kinds"),
        (HENON, {"kind": "phase", "embedding": 2}, "embedding is for the kinds"),
        (HENON, {"kind": "twin", "radius": 1e-9}, "no state has a twin"),
        (HENON, {"kind": "twin", "embedding": 9, "delay": 40}, "too short"),
        (HENON[:30], {"kind": "pseudo_periodic"}, "need from 50"),
        (HENON[:30], {"kind": "periodic"}, "too few"),
        (np.ones(100), {"kind": "twin"}, "constant"),
    ],
)
def test_bad_input_is_named(x, options, message):
    with pytest.raises(cs.InputError, match=message):
        cs.stats.surrogates(x, **options)
