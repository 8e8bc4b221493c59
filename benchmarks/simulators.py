"""Both fields, per time unit. Each peer runs at its cheapest setting that keeps the error."""

import numpy as np
from rkstiff.etd4 import ETD4
from scipy import fft, signal
from scipy.integrate import solve_ivp

import chaosep as cs
from benchmarks.timing import timed
from tests import references
from tests.references import complex_field, relative_error

PEER = "Peer"
ERROR, HORIZON = 1e-4, 10


def etd4(system, steps_per_unit):
    linear = 1 - system.diffusion * (1 + 1j * system.c1) * (np.pi * np.arange(system.points)) ** 2

    def nonlinear(modes):
        w = fft.idct(modes)
        return fft.dct(-(1 + 1j * system.c2) * (w.real**2 + w.imag**2) * w)

    solver = ETD4(linear, nonlinear)

    def advance(state, duration):
        solver.reset()
        modes = fft.dct(state)
        for _ in range(duration * steps_per_unit):
            modes = solver.step(modes, 1 / steps_per_unit)
        return fft.idct(modes)

    return advance


def scipy_solver(system, method, tolerance):
    spacing = 1 / (system.reach * system.points)
    recursion = [1], [1, -np.exp(-spacing)]

    def derivative(_, w):
        sums = signal.lfilter(*recursion, w) + signal.lfilter(*recursion, w[::-1])[::-1] - w
        pull = system.coupling * (1 + 1j * system.c1) * (spacing / 2 * sums - w)
        return w - (1 + 1j * system.c2) * (w.real**2 + w.imag**2) * w + pull

    def advance(state, duration):
        times = np.arange(duration + 1)
        options = {"rtol": tolerance, "atol": tolerance}
        return solve_ivp(derivative, (0, duration), state, method, times, **options).y[:, -1]

    return advance


def compare(system, reference, families):
    """`families` lists each peer's settings from the cheapest to the most accurate."""
    states = complex_field(cs.simulate(system, duration=150, interval=50, seed=1))
    exact = [reference(system, state, HORIZON) for state in states]

    def error(advance):
        found = [advance(state, HORIZON) for state in states]
        return np.median(list(map(relative_error, found, exact)))

    def simulate(state, duration):
        return cs.simulate(system, duration=duration + 1, transient=0, initial=state)

    our_error = error(lambda *arguments: complex_field(simulate(*arguments))[-1])
    assert our_error < ERROR
    ours = timed(lambda: simulate(states[0], 1000))[1] / 1000
    peers = [next(each for each in family if error(each) < ERROR) for family in families]
    theirs, peer = min(
        (timed(lambda p=p: p(states[0], 100))[1] / 100, k) for k, p in enumerate(peers)
    )
    return f"errors {our_error:.0e} and {error(peers[peer]):.0e}", ours, theirs


def run():
    system = cs.LocalCGL()
    family = (etd4(system, steps) for steps in range(6, 100))
    errors, *times = compare(system, references.local_cgl, [family])
    yield f"Local CGL against rkstiff's ETD4 ({errors})", *times, 20

    system = cs.NonlocalCGL()
    tolerances = np.geomspace(1e-4, 1e-9, 21)
    families = [
        [scipy_solver(system, method, each) for each in tolerances] for method in ("RK45", "DOP853")
    ]
    errors, *times = compare(system, references.nonlocal_cgl, families)
    yield f"Nonlocal CGL against solve_ivp ({errors})", *times, 5
