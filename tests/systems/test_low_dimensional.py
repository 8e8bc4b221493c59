import inspect
import json

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import chaosep as cs


@pytest.mark.parametrize(
    ("system", "derivative", "time"),
    [
        (cs.Lorenz(), lambda x, y, z: (10 * (y - x), 28 * x - y - x * z, x * y - 8 / 3 * z), 3),
        (
            cs.Lorenz(rho=200),
            lambda x, y, z: (10 * (y - x), 200 * x - y - x * z, x * y - 8 / 3 * z),
            1,
        ),
        (cs.Rossler(), lambda x, y, z: (-y - z, x + 0.2 * y, 0.2 + z * (x - 5.7)), 30),
    ],
)
def test_flows_follow_scipy(system, derivative, time):
    run = cs.simulate(system, duration=time).state
    expected = solve_ivp(
        lambda _, state: derivative(*state),
        (0, time),
        run[0],
        "DOP853",
        run.time,
        rtol=1e-12,
        atol=1e-12,
    )
    assert np.abs(run.values - expected.y.T).max() < 1e-5 * np.abs(run).max()


def test_the_logistic_map_follows_its_closed_form():
    run = cs.simulate(cs.Logistic(), duration=20, transient=0, initial=[np.sin(0.3) ** 2])
    np.testing.assert_allclose(run.state[:, 0], np.sin(0.3 * 2.0 ** np.arange(20)) ** 2, atol=1e-8)


def test_the_henon_map_obeys_its_recurrence():
    x = cs.simulate(cs.Henon(), duration=100).state.sel(variable="x").values
    np.testing.assert_allclose(x[2:], 1 - 1.4 * x[1:-1] ** 2 + 0.3 * x[:-2], atol=1e-14)


@pytest.mark.parametrize(
    ("duration", "interval", "count"), [(20, None, 1000), (0.3, 0.1, 3), (0.31, 0.1, 4)]
)
def test_samples_lie_below_the_duration(duration, interval, count):
    assert cs.simulate(cs.Lorenz(), duration=duration, interval=interval).sizes["time"] == count


def test_a_result_records_how_it_was_made():
    first, again, other = (
        cs.simulate(cs.Lorenz(rho=30), duration=1, seed=seed) for seed in (4, 4, 5)
    )
    assert first.identical(again)
    assert not np.allclose(first.state, other.state)
    assert (first.seed, first.format_version, first.chaosep_version) == (4, 1, cs.__version__)
    used = json.loads(first.parameters)["simulate"]
    assert (used["system"]["rho"], used["interval"]) == (30, 0.02)


@pytest.mark.parametrize("system", [cs.Logistic(r=4.2), cs.Henon(a=2), cs.Rossler(a=1)], ids=repr)
def test_a_blow_up_is_an_error(system):
    with pytest.raises(cs.DivergenceError, match="diverged"):
        cs.simulate(system, duration=100)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cs.LocalCGL(difusion=1e-4), "difusion: unknown key; did you mean 'diffusion'"),
        (lambda: cs.LocalCGL(diffusion=-1), "diffusion: should be greater than 0"),
        (lambda: cs.Lorenz(rho=float("nan")), "rho: should be a finite number"),
        (lambda: cs.simulate(cs.Lorenz()), "duration: is required"),
        (lambda: cs.simulate(cs.Lorenz(), duration=1e12), "limit"),
        (lambda: cs.simulate(cs.LocalCGL(), duration=1e7), "simulate_chunks"),
        (lambda: cs.simulate(cs.Lorenz(), duration=1, initial=[1, 2]), "3 values"),
        (lambda: cs.simulate(cs.Logistic(), duration=5, interval=0.5), "whole numbers"),
        (lambda: cs.simulate("lorenz", duration=5), "expected a system"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(cs.InputError, match=message):
        call()


def test_options_show_in_the_signature():
    refine = inspect.signature(cs.simulate).parameters["refine"]
    assert (refine.default, refine.kind) == (1, inspect.Parameter.KEYWORD_ONLY)
