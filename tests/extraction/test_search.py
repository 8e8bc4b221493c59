import json

import brute_force as brute
import numpy as np
import pytest
from scipy import stats
from sklearn.feature_selection import mutual_info_regression

import chaosep as cs
from chaosep.extraction.information import NEIGHBOURS, mutual_information
from chaosep.extraction.quality import evaluate, signal_to_interference
from chaosep.extraction.search import best_index


def papers_mixture(seed=0, interval=0.02, **options):
    source = cs.simulate(cs.Lorenz(), duration=1000 * interval, interval=interval, seed=seed)
    return cs.mix(source, seed=seed, **{"ratio_db": 10, "degrees": 30} | options)


def test_the_scores_are_their_definitions():
    mixture = papers_mixture()
    found = cs.score_angles(mixture, whiten=False, angles=36, min_line=3).isel(angle=12)
    y = mixture.mixtures.values @ [np.cos(np.pi / 3), np.sin(np.pi / 3)]
    matrix = brute.distances(y, embedding=3, delay=3) < 0.1
    lengths = np.array(brute.diagonal_lengths(matrix, range(1, len(matrix))))
    assert found.determinism == pytest.approx(
        lengths[(lengths >= 40) & (lengths <= 60)].sum() / lengths.sum()
    )
    assert found.longest_line == lengths.max()
    assert found.entropy == pytest.approx(stats.entropy(np.bincount(lengths)[3:]))
    assert found["kurtosis"] == pytest.approx(abs(stats.kurtosis(y)) * y.var() ** 2)


@pytest.mark.parametrize("rho", [0, 0.5, 0.95])
def test_mutual_information_of_gaussians(rho):
    x, y = np.random.default_rng(0).multivariate_normal([0, 0], [[1, rho], [rho, 1]], 5000).T
    found = mutual_information(x, 7 * y)
    assert found == pytest.approx(-np.log(1 - rho**2) / 2, abs=0.03)
    theirs = mutual_info_regression(x[:, None], y, n_neighbors=NEIGHBOURS, random_state=0)
    assert max(found, 0) == pytest.approx(theirs[0], abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_the_papers_angle_is_found(seed):
    mixture = papers_mixture(seed, ratio_db=2)
    angles = cs.score_angles(mixture, whiten=False)
    errors = evaluate(cs.extract(mixture, method="search"), mixture, angles).angle_error
    best = np.degrees(angles.best_angle.sel(score=["longest_line", "entropy"]))
    np.testing.assert_allclose(best, 60, atol=3)
    np.testing.assert_allclose(errors.sel(score=best.score), abs(best - 60), atol=1e-9)


@pytest.mark.parametrize("channels", [2, 3])
def test_a_random_mixture_is_unmixed(channels):
    mixture = papers_mixture(degrees=None, channels=channels, ratio_db=0)
    result = cs.extract(mixture, method="search", threshold=0.3)
    assert signal_to_interference(result.sources.values[:, 0], mixture.originals.values[:, 0]) > 25
    np.testing.assert_allclose(
        result.sources, (mixture.mixtures - result["mean"]).values @ result.unmixing.values.T
    )


def test_a_flat_score_has_no_best_angle():
    mixture = papers_mixture(interval=0.5)
    assert np.isnan(cs.score_angles(mixture).best_angle.sel(score="determinism"))
    with pytest.raises(cs.InputError, match="flat"):
        cs.extract(mixture, method="search", score="determinism", threshold=0.1)


def test_a_threshold_that_was_not_given_grows_until_the_score_has_a_maximum():
    result = cs.extract(papers_mixture(sensor_noise=1), method="search", test=False)
    assert json.loads(result.parameters)["extract"]["threshold"] in (0.2, 0.4, 0.8)


def test_the_best_of_a_plateau_is_its_middle_even_across_the_end():
    assert best_index(np.array([0, 5, 5, 5, 0, 5, 0]), "entropy") == 2
    assert best_index(np.array([5, 5, 0, 0, 0, 0, 5]), "entropy") == 0
    assert best_index(np.array([3, 1, 2]), "mutual_information") == 1


def test_the_ratio_in_decibels():
    time = np.arange(1000) * 2 * np.pi / 100
    assert signal_to_interference(
        -np.sin(time) + 0.1 * np.cos(time), np.sin(time)
    ) == pytest.approx(20)
