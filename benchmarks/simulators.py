"""Each peer runs at its cheapest setting that keeps the error below 1e-4 after ten time units."""

import functools
import math

import numpy as np
from rkstiff.etd4 import ETD4
from scipy import fft, signal
from scipy.integrate import odeint, solve_ivp

import chaosep as cs
from benchmarks import inputs
from benchmarks.cases import Trial, case
from tests import references
from tests.references import complex_field, relative_error

ERROR, HORIZON = 1e-4, 10
TOLERANCES = np.geomspace(1e-4, 1e-12, 33)


def etd4(linear, nonlinear, forward, backward, steps):
    """A peer gives the states at the times 0, 1, … below the duration."""
    solver = ETD4(linear, nonlinear)

    def advance(state, duration):
        solver.reset()
        modes, states = forward(state), [state]
        for _ in range(duration - 1):
            for _ in range(steps):
                modes = solver.step(modes, 1 / steps)
            states.append(backward(modes))
        return states

    return advance


def local_peers(system):
    linear = 1 - system.diffusion * (1 + 1j * system.c1) * (np.pi * np.arange(system.points)) ** 2

    def nonlinear(modes):
        w = fft.idct(modes)
        return fft.dct(-(1 + 1j * system.c2) * (w.real**2 + w.imag**2) * w)

    return {"rkstiff": (etd4(linear, nonlinear, fft.dct, fft.idct, n) for n in range(6, 100))}


def kuramoto_peers(system):
    wavenumber = 2 * np.pi * fft.rfftfreq(system.points, system.length / system.points)
    linear = wavenumber**2 - wavenumber**4

    def nonlinear(modes):
        return -0.5j * wavenumber * fft.rfft(fft.irfft(modes) ** 2)

    return {"rkstiff": (etd4(linear, nonlinear, fft.rfft, fft.irfft, n) for n in range(2, 100))}


def nonlocal_peers(system):
    spacing = 1 / (system.reach * system.points)
    recursion = [1], [1, -np.exp(-spacing)]

    def derivative(_, w):
        sums = signal.lfilter(*recursion, w) + signal.lfilter(*recursion, w[::-1])[::-1] - w
        pull = system.coupling * (1 + 1j * system.c1) * (spacing / 2 * sums - w)
        return w - (1 + 1j * system.c2) * (w.real**2 + w.imag**2) * w + pull

    def advance(method, tolerance, state, duration):
        options = {"rtol": tolerance, "atol": tolerance}
        span, times = (0, duration - 1), np.arange(duration)
        return solve_ivp(derivative, span, state, method, times, **options).y.T

    return {
        f"SciPy's {method}": [functools.partial(advance, method, each) for each in TOLERANCES]
        for method in ("RK45", "DOP853")
    }


def states_of(result):
    return complex_field(result) if "phase" in result else result["amplitude"].values


@functools.cache
def calibrated(system, reference, families):
    """A state on the attractor, and the cheapest peer of each family that is accurate enough."""
    states = states_of(cs.simulate(system, duration=150, interval=50, seed=inputs.SEED))
    exact = [reference(system, state, HORIZON) for state in states]

    def is_accurate(advance):
        found = [advance(state, HORIZON + 1)[-1] for state in states]
        return np.median(list(map(relative_error, found, exact))) < ERROR

    assert is_accurate(lambda *arguments: states_of(simulate(system, *arguments)))
    return states[0], {name: next(filter(is_accurate, f)) for name, f in families(system).items()}


def simulate(system, state, duration):
    return cs.simulate(system, duration=duration, transient=0, initial=state)


def field_trial(size, system, reference, families):
    state, peers = calibrated(system, reference, families)

    def agree(ours, theirs):
        assert relative_error(states_of(ours)[HORIZON], theirs[HORIZON]) < 5 * ERROR

    calls = {name: functools.partial(peer, state, size) for name, peer in peers.items()}
    return Trial(lambda: simulate(system, state, size), calls, agree)


@case("`LocalCGL`", "time units", 100, 2000)
def local_cgl(size):
    return field_trial(size, cs.LocalCGL(), references.local_cgl, local_peers)


@case("`NonlocalCGL`", "time units", 100, 2000)
def nonlocal_cgl(size):
    return field_trial(size, cs.NonlocalCGL(), references.nonlocal_cgl, nonlocal_peers)


@case("`KuramotoSivashinsky`", "time units", 100, 2000)
def kuramoto_sivashinsky(size):
    system = cs.KuramotoSivashinsky()
    return field_trial(size, system, references.kuramoto_sivashinsky, kuramoto_peers)


def flow_trial(size, system, derivative):
    state = cs.simulate(system, duration=1, seed=inputs.SEED).state.values[0]
    times = np.arange(size) * system.default_interval
    horizon = round(HORIZON / system.default_interval)

    def solve(times, tolerance):
        return odeint(derivative, state, times, rtol=tolerance, atol=tolerance)

    def is_accurate(found):
        return relative_error(found[: horizon + 1], exact) < ERROR

    exact = solve(times[: horizon + 1], 1e-13)
    tolerance = next(each for each in TOLERANCES if is_accurate(solve(times[: horizon + 1], each)))

    def agree(ours, theirs):
        assert is_accurate(ours.state.values) and is_accurate(theirs)

    return Trial(
        lambda: simulate(system, state, size * system.default_interval),
        {"SciPy's odeint": lambda: solve(times, tolerance)},
        agree,
    )


@case("`Lorenz`", "samples", 1000, 20_000)
def lorenz(size):
    def derivative(state, _):
        x, y, z = state.tolist()
        return 10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z

    return flow_trial(size, cs.Lorenz(), derivative)


@case("`Rossler`", "samples", 1000, 20_000)
def rossler(size):
    def derivative(state, _):
        x, y, z = state.tolist()
        return -y - z, x + 0.2 * y, 0.2 + z * (x - 5.7)

    return flow_trial(size, cs.Rossler(), derivative)


class Thomas(cs.Flow):
    variables = ("x", "y", "z")
    start, spread, step, default_interval = (1.0, 0.0, 0.0), 0.1, 0.05, 0.5

    @staticmethod
    def equation(state, constants, out):
        for i in range(3):
            out[i] = np.sin(state[(i + 1) % 3]) - 0.18 * state[i]


@case("A `Flow` of your own", "samples", 1000, 20_000)
def own_flow(size):
    def derivative(state, _):
        x, y, z = state.tolist()
        return math.sin(y) - 0.18 * x, math.sin(z) - 0.18 * y, math.sin(x) - 0.18 * z

    return flow_trial(size, Thomas(), derivative)


@case("`Logistic` and `Henon`", "samples", 1000, 100_000)
def maps(size):
    return Trial(lambda: [cs.simulate(each, duration=size) for each in (cs.Logistic(), cs.Henon())])


@case("`simulate_chunks` and `observe`", "time units", 100, 5000)
def streaming(size):
    def stream():
        chunks = cs.simulate_chunks(cs.LocalCGL(), duration=size)
        return min(float(cs.observe(chunk.amplitude).min()) for chunk in chunks)

    return Trial(stream)


@case("`mix`, coloured noise, 8 channels", "samples", 1000, 100_000)
def mixing(size):
    source = inputs.series(size)
    return Trial(lambda: cs.mix(source, noise="coloured", channels=8))
