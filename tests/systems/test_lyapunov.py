"""Lyapunov spectra, against exact and published values."""

import equations
import numpy as np
import pytest

import chaosep as cs


def assert_within_errors(found, expected, digits=1e-3):
    assert (abs(found.exponents - expected) < 4 * found.error + digits).all(), (
        found.exponents.values
    )


def test_the_logistic_map_has_ln_2():
    found = cs.lyapunov(cs.Logistic(), duration=100_000)
    assert found.exponents.item() == pytest.approx(np.log(2), abs=1e-3)


def test_henon():
    found = cs.lyapunov(cs.Henon(), duration=10**6)
    assert_within_errors(found, [0.419, -1.623])
    assert found.exponents.sum() == pytest.approx(np.log(0.3), abs=1e-5)
    assert found.kaplan_yorke == pytest.approx(1.258, abs=0.002)


def test_lorenz():
    found = cs.lyapunov(cs.Lorenz(), duration=5000)
    assert_within_errors(found, [0.906, 0, -14.572])
    assert found.error.max() < 0.01
    assert found.exponents.sum() == pytest.approx(-41 / 3, abs=1e-3)
    assert found.kaplan_yorke == pytest.approx(2.062, abs=0.002)
    assert found.entropy == pytest.approx(0.906, abs=0.02)


def test_the_errors_are_the_scatter_between_seeds():
    runs = [cs.lyapunov(cs.Henon(), duration=5000, seed=seed) for seed in range(100)]
    scatter = np.std([run.exponents[0] for run in runs])
    assert np.median([run.error[0] for run in runs]) == pytest.approx(scatter, rel=0.3)


def test_what_the_exponents_do_not_reach_is_nan():
    one, two = (cs.lyapunov(cs.Lorenz(), duration=200, count=count) for count in (1, 2))
    assert np.isnan([one.kaplan_yorke, one.entropy, two.kaplan_yorke]).all()
    assert two.entropy > 0.8
    assert "higher count" in two.summary
    with pytest.raises(cs.InputError, match="exceeds the 3"):
        cs.lyapunov(cs.Lorenz(), duration=1, count=4)


@pytest.mark.parametrize("seed", range(4))
def test_a_cycle_has_the_dimension_1_and_a_fixed_point_0(seed):
    cycle = cs.lyapunov(cs.Rossler(c=2.5), duration=1000, seed=seed)
    assert (cycle.kaplan_yorke, cycle.entropy) == (1, 0)
    rest = cs.lyapunov(cs.Lorenz(rho=0.5), duration=500, seed=seed)
    jacobian = [[-10, 10, 0], [0.5, -1, 0], [0, 0, -8 / 3]]
    np.testing.assert_allclose(
        rest.exponents, np.sort(np.linalg.eigvals(jacobian))[::-1], rtol=1e-4
    )
    assert rest.kaplan_yorke == 0


def test_a_stiff_flow_with_a_long_step():
    found = cs.lyapunov(equations.Decay(rate=300), duration=20, transient=0)
    assert found.exponents.item() == pytest.approx(-300, rel=1e-3)


@pytest.mark.parametrize(
    ("settings", "waves"),
    [
        ({}, [0, 4, 4, 16, 16]),
        ({"boundary": "neumann"}, [0, 1, 4, 9, 16]),
        ({"dimensions": 2}, [0, 4, 4, 4, 4, 8]),
    ],
)
def test_a_field_at_rest_has_the_rates_of_its_modes(settings, waves):
    system = equations.Heat(points=12, length=10, is_linear=False, **settings)
    found = cs.lyapunov(system, duration=300, transient=0, count=len(waves))
    np.testing.assert_allclose(found.exponents, -1 - np.multiply(waves, np.pi**2 / 100), rtol=2e-3)


@pytest.mark.parametrize("dimensions", [1, 2])
def test_the_uniform_oscillation_has_the_rates_of_its_modes(dimensions):
    """Its phase diffuses, and its amplitude comes back at the rate 2."""
    system = cs.LocalCGL(
        c1=0, c2=0.5, diffusion=0.03, start="uniform", points=16, dimensions=dimensions
    )
    found = cs.lyapunov(system, duration=150, transient=30, count=4)
    waves = [0, 1, 4] if dimensions == 1 else [0, 1, 1, 2]
    expected = [*(-0.03 * np.pi**2 * np.array(waves)), -2][:4]
    np.testing.assert_allclose(found.exponents, expected, atol=5e-3)


def test_it_starts_from_the_end_of_a_run():
    """At this ρ the attractor and two stable points exist side by side."""
    system = cs.Lorenz(rho=24.5)
    at_rest = cs.simulate(system, duration=1, initial=[7.9, 7.9, 23.5])
    chaotic = cs.simulate(cs.Lorenz(), duration=1)
    rest, chaos = (cs.lyapunov(system, duration=500, initial=each) for each in (at_rest, chaotic))
    assert rest.exponents[0] < 0 < 0.6 < chaos.exponents[0]


@pytest.mark.parametrize("duration", [50, 2000])
@pytest.mark.parametrize(
    ("system", "rest", "expected"),
    [
        (equations.AllenCahn(points=64, length=2 * np.pi), np.ones(64), [-2, -3, -3]),
        (equations.AllenCahn(points=16, length=2 * np.pi), None, [-2]),
        (equations.Brusselator(points=16, length=3, b=1.5), np.repeat([1, 1.5], 16), [-0.25] * 2),
    ],
    ids=["exactly at rest", "come to rest", "a focus"],
)
def test_a_steady_state_does_not_let_the_steps_grow(system, rest, expected, duration):
    found = cs.lyapunov(system, duration=duration, count=len(expected), initial=rest)
    np.testing.assert_allclose(found.exponents, expected, rtol=2e-3 + 4 / duration)
    assert found.kaplan_yorke == 0


@pytest.mark.parametrize("phase", [0, 1e6])
def test_an_angle_may_grow_for_ever(phase):
    found = cs.lyapunov(equations.Duffing(), duration=3000, initial=[1, 0, phase])
    assert found.exponents.sum() == pytest.approx(-0.25, abs=1e-3)
    assert found.exponents[0] > 0.05
