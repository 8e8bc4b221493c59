import numpy as np
import pytest
from scipy import signal, stats

import chaosep as cs


@pytest.mark.parametrize(("noise", "kurtosis"), [("gaussian", 0), ("uniform", -1.2)])
def test_the_papers_mixture(noise, kurtosis):
    mixed = cs.mix(cs.simulate(cs.Lorenz(), duration=400), noise=noise, ratio_db=10, degrees=30)
    source, added = mixed.originals.values.T
    assert source.var() == pytest.approx(1)
    assert added.var() == pytest.approx(0.1)
    assert stats.kurtosis(added) == pytest.approx(kurtosis, abs=0.15)
    unmixed = mixed.mixtures.values @ [np.cos(np.pi / 3), np.sin(np.pi / 3)]
    np.testing.assert_allclose(unmixed, source, atol=1e-12)


def test_coloured_noise_has_the_autocorrelation_of_its_source():
    source = signal.lfilter([1], [1, -0.8], np.random.default_rng(0).normal(size=50_000))
    noise = cs.mix(source, noise="coloured", order=5).originals[:, 1]
    np.testing.assert_allclose(cs.stats.autocorrelation(noise)[:8], 0.8 ** np.arange(8), atol=0.03)
    assert abs(np.corrcoef(noise, source)[0, 1]) < 0.05


def test_sensor_noise_is_a_share_of_each_amplitude():
    mixed = cs.mix(np.sin(np.arange(20_000)), channels=3, noises=4, sensor_noise=0.2)
    clean = mixed.originals.values @ mixed.mixing.values.T
    np.testing.assert_allclose((mixed.mixtures - clean).std("time") / clean.std(0), 0.2, rtol=0.03)


def test_a_constant_source_is_refused():
    with pytest.raises(cs.InputError, match="constant"):
        cs.mix(np.ones(100))
