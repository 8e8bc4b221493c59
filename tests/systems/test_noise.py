"""Additive white noise, against the variance of the Ornstein–Uhlenbeck process."""

import equations
import numpy as np
import pytest
import xarray as xr
from references import complex_field

import chaosep as cs


@pytest.mark.parametrize("settings", [{"interval": 2}, {"interval": 0.3}, {"refine": 4}])
def test_a_flows_variance_does_not_depend_on_the_step(settings):
    run = cs.simulate(equations.Decay(rate=2), duration=100_000, noise=0.5, **settings)
    assert run.state.var() == pytest.approx(0.5**2 / (2 * 2), rel=0.02)


def test_a_map_is_kicked_once_a_step():
    x = cs.simulate(cs.Logistic(r=2.8), duration=20_000, noise=0.01).state.values[:, 0]
    assert np.std(x[1:] - 2.8 * x[:-1] * (1 - x[:-1])) == pytest.approx(0.01, rel=0.02)


@pytest.mark.parametrize("interval", [0.2, 3])
@pytest.mark.parametrize(
    "system",
    [
        equations.Heat(points=32, length=40),
        equations.Heat(points=16, length=2, is_linear=False),
        equations.Heat(points=15, length=20, boundary="neumann"),
        equations.Heat(points=8, length=12, dimensions=2),
        equations.Heat(points=8, length=12, dimensions=2, boundary="neumann"),
        equations.ComplexHeat(points=16, length=30),
        equations.ComplexHeat(points=16, length=30, boundary="neumann"),
    ],
    ids=repr,
)
def test_a_field_has_the_variance_of_its_modes(system, interval):
    """Each mode is such a process, and the field's variance is the sum of theirs."""
    points = system.points
    waves = 2 * np.fft.fftfreq(points, 1 / points) if system.is_periodic else np.arange(points)
    k2 = sum(np.meshgrid(*[(np.pi * waves / system.length) ** 2] * system.dimensions))
    variances = 0.3**2 / (2 * (1 + k2)) / system.length**system.dimensions
    run = cs.simulate(system, duration=1500, interval=interval, transient=10, noise=0.3)
    # Three standard errors, for samples that are independent after one unit of time.
    scatter = 3 * np.sqrt(2 * max(interval, 1) / 1500 * np.sum(variances**2))
    expected = (1 + system.is_complex) * np.array([variances.sum(), scatter])
    assert (run.amplitude**2).mean() == pytest.approx(expected[0], abs=expected[1])


def test_the_local_fields_long_waves_have_their_variance():
    """Without the phase shifts, |W| − 1 is damped at the rate 2 + Dk²."""
    system = cs.LocalCGL(
        c1=0, c2=0, diffusion=1e-3, points=64, start="uniform", boundary="periodic"
    )
    sizes = abs(complex_field(cs.simulate(system, duration=4000, transient=10, noise=1e-3)))
    powers = np.mean(abs(np.fft.rfft(sizes - 1, norm="forward")[:, 1:9]) ** 2, axis=0)
    expected = 1e-3**2 / (2 * (2 + 1e-3 * (2 * np.pi * np.arange(1, 9)) ** 2))
    np.testing.assert_allclose(powers, expected, rtol=0.07)


@pytest.mark.parametrize(
    "system",
    [
        cs.Lorenz(),
        cs.NonlocalCGL(points=32),
        cs.KuramotoSivashinsky(length=30, points=32),
        cs.LocalCGL(dimensions=2, diffusion=1e-2, points=16),
    ],
    ids=repr,
)
def test_the_seed_sets_the_noise(system):
    start = system.random_state(np.random.default_rng(0))
    first, again, other = (
        cs.simulate(system, duration=3, transient=0, noise=0.01, initial=start, seed=seed)
        for seed in (1, 1, 2)
    )
    xr.testing.assert_identical(first, again)
    assert not first.equals(other)
