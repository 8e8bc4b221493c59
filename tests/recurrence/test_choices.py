"""Estimated parameters, surrogates and intervals."""

import numpy as np
import pytest
from scipy import signal

import chaosep as cs


def first(system, **options):
    return cs.simulate(system, **options).state.values[:, 0]


def red_noise(seed, size=400):
    return signal.lfilter([1], [1, -0.8], np.random.default_rng(seed).normal(size=size + 50))[50:]


@pytest.mark.parametrize(
    ("series", "embeddings", "delays"),
    [
        # The usual delay is near 0.16 for Lorenz, and a quarter period for an oscillation.
        (lambda: first(cs.Lorenz(), duration=200, interval=0.01), [3], range(15, 21)),
        (lambda: first(cs.Lorenz(), duration=50, interval=0.001), [3, 4], range(140, 220)),
        (lambda: first(cs.Rossler(), duration=500, interval=0.05), [3], range(25, 33)),
        (lambda: np.sin(np.arange(3000) * 2 * np.pi / 80.3), [2], range(19, 22)),
        (lambda: first(cs.Henon(), duration=2000), [2], [1]),
        (lambda: first(cs.Logistic(), duration=2000), [1], [1]),
    ],
)
def test_known_systems(series, embeddings, delays):
    choice = cs.choose_embedding(series())
    assert choice.embedding.item() in embeddings
    assert choice.delay.item() in delays


def test_rqa_reports_the_same_choice_and_estimates_the_window_only_with_the_embedding():
    x = first(cs.Lorenz(), duration=20, interval=0.01)
    choice, result = cs.choose_embedding(x), cs.rqa(x)
    assert [result[name] for name in ("embedding", "delay", "theiler")] == [
        choice.embedding,
        choice.delay,
        choice.theiler,
    ]
    assert result.theiler > 30
    assert (cs.rqa(x, embedding=3).delay, cs.rqa(x, embedding=3).theiler) == (choice.delay, 1)


def test_the_window_keeps_oversampling_from_passing_for_long_lines():
    smooth = signal.sosfiltfilt(
        signal.butter(4, 0.01, output="sos"), np.random.default_rng(0).normal(size=4000)
    )
    assert cs.rqa(smooth, embedding=3, delay=50).Lmax > 3800
    assert cs.rqa(smooth).Lmax < 1000


def test_surrogates_keep_what_they_should():
    x = np.exp(red_noise(0, 512) / 3)
    power = abs(np.fft.rfft(x))
    shuffled, turned, iterated = (
        cs.stats.surrogates(x, kind=kind, count=3, match_ends=False).values.T
        for kind in ("shuffle", "phase", "iaaft")
    )
    for kept in shuffled, iterated:
        np.testing.assert_array_equal(np.sort(kept), [np.sort(x)] * 3)
    np.testing.assert_allclose(abs(np.fft.rfft(turned)), [power] * 3)
    assert np.linalg.norm(abs(np.fft.rfft(iterated[0])) - power) < 0.05 * np.linalg.norm(power[1:])
    assert abs(np.corrcoef([x, *shuffled, *turned, *iterated])[0, 1:]).max() < 0.4


@pytest.mark.parametrize("kind", ["shuffle", "phase", "iaaft"])
def test_channels_keep_their_correlation(kind):
    data = np.column_stack([red_noise(0), red_noise(0) + red_noise(1)])
    one = cs.stats.surrogates(data, kind=kind, count=1, match_ends=False).values[..., 0]
    assert np.corrcoef(one.T)[0, 1] == pytest.approx(np.corrcoef(data.T)[0, 1], abs=0.02)


def test_matched_ends_keep_a_smooth_series_smooth():
    x = np.sin(np.arange(1000) * 2 * np.pi / 93.1)
    roughness = {
        match: np.diff(
            cs.stats.surrogates(x, kind="phase", count=1, match_ends=match).values[:, 0], 2
        ).std()
        for match in (True, False)
    }
    assert roughness[True] < 1.1 * np.diff(x, 2).std() < roughness[False] / 3


def test_chaos_is_significant():
    result = cs.rqa_significance(first(cs.Henon(), duration=500), count=39, alternative="greater")
    assert result.p_value.sel(measure="DET") == 1 / 40
    assert result.null.sizes == {"surrogate": 39, "measure": 15}


def test_linear_noise_is_rarely_significant():
    options = {"embedding": 2, "delay": 2, "count": 39}
    p = [
        cs.rqa_significance(red_noise(k), seed=k, **options).p_value.sel(measure="DET")
        for k in range(60)
    ]
    assert np.mean(np.less_equal(p, 0.1)) <= 0.2
    assert 0.35 < np.mean(p) < 0.7
